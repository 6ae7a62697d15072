/* Operands, and the constant expressions in them, which follow C's precedence. */
#include "compiler/ptx/syntax.h"

#include <string.h>

typedef enum {
    OPERATOR_EITHER,
    OPERATOR_BOTH,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_AND,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_GREATER,
    OPERATOR_AT_MOST,
    OPERATOR_AT_LEAST,
    OPERATOR_LEFT,
    OPERATOR_RIGHT,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_COUNT,
} Operator;

static const struct {
    const char *spelling;
    int precedence;
} operators[OPERATOR_COUNT] = {
    [OPERATOR_EITHER] = {"||", 1},   [OPERATOR_BOTH] = {"&&", 2},
    [OPERATOR_OR] = {"|", 3},        [OPERATOR_XOR] = {"^", 4},
    [OPERATOR_AND] = {"&", 5},       [OPERATOR_EQUAL] = {"==", 6},
    [OPERATOR_UNEQUAL] = {"!=", 6},  [OPERATOR_LESS] = {"<", 7},
    [OPERATOR_GREATER] = {">", 7},   [OPERATOR_AT_MOST] = {"<=", 7},
    [OPERATOR_AT_LEAST] = {">=", 7}, [OPERATOR_LEFT] = {"<<", 8},
    [OPERATOR_RIGHT] = {">>", 8},    [OPERATOR_ADD] = {"+", 9},
    [OPERATOR_SUBTRACT] = {"-", 9},  [OPERATOR_MULTIPLY] = {"*", 10},
    [OPERATOR_DIVIDE] = {"/", 10},   [OPERATOR_REMAINDER] = {"%", 10},
};

/* An integer is signed unless it has a U, needs all 64 bits, or comes from one that is not. */
typedef struct {
    PtxOperand value;
    bool is_unsigned;
} Constant;

static Constant parse_conditional(PtxLexer *lexer);

double ptx_real_value(const PtxOperand *operand)
{
    if (operand->kind == OPERAND_FLOAT) {
        uint32_t bits = (uint32_t)operand->bits;
        float single;
        memcpy(&single, &bits, sizeof single);
        return single;
    }
    double value;
    memcpy(&value, &operand->bits, sizeof value);
    return value;
}

static Constant integer(uint64_t bits, bool is_unsigned)
{
    return (Constant){{.kind = OPERAND_INTEGER, .bits = bits}, is_unsigned};
}

static Constant truth(bool value)
{
    return integer(value ? 1 : 0, false);
}

static Constant real(double value)
{
    Constant constant = {.value.kind = OPERAND_DOUBLE};
    memcpy(&constant.value.bits, &value, sizeof value);
    return constant;
}

static uint64_t integer_bits(PtxLexer *lexer, Constant constant)
{
    if (constant.value.kind != OPERAND_INTEGER)
        ptx_syntax_error(lexer, "expected an integer, found a floating-point constant");
    return constant.value.bits;
}

static Constant apply_to_reals(PtxLexer *lexer, Operator sign, double left, double right)
{
    switch (sign) {
    case OPERATOR_ADD: return real(left + right);
    case OPERATOR_SUBTRACT: return real(left - right);
    case OPERATOR_MULTIPLY: return real(left * right);
    case OPERATOR_DIVIDE: return real(left / right);
    default:
        ptx_syntax_error(lexer, "'%s' needs integers", operators[sign].spelling);
        return integer(0, false);
    }
}

static uint64_t divide(PtxLexer *lexer, Operator sign, uint64_t a, uint64_t b, bool is_unsigned)
{
    if (b == 0) {
        ptx_syntax_error(lexer, "a constant is divided by zero");
        return 0;
    }
    if (sign == OPERATOR_REMAINDER)
        return a % b;
    if (is_unsigned)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static Constant apply(PtxLexer *lexer, Operator sign, Constant left, Constant right)
{
    if (left.value.kind != OPERAND_INTEGER && right.value.kind != OPERAND_INTEGER)
        return apply_to_reals(lexer, sign, ptx_real_value(&left.value),
                              ptx_real_value(&right.value));
    uint64_t a = integer_bits(lexer, left), b = integer_bits(lexer, right);
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    switch (sign) {
    case OPERATOR_EITHER: return truth(a || b);
    case OPERATOR_BOTH: return truth(a && b);
    case OPERATOR_OR: return integer(a | b, is_unsigned);
    case OPERATOR_XOR: return integer(a ^ b, is_unsigned);
    case OPERATOR_AND: return integer(a & b, is_unsigned);
    case OPERATOR_EQUAL: return truth(a == b);
    case OPERATOR_UNEQUAL: return truth(a != b);
    case OPERATOR_LESS: return truth(less);
    case OPERATOR_GREATER: return truth(!less && a != b);
    case OPERATOR_AT_MOST: return truth(less || a == b);
    case OPERATOR_AT_LEAST: return truth(!less);
    case OPERATOR_LEFT: return integer(a << b % 64, left.is_unsigned);
    case OPERATOR_RIGHT:
        return integer(left.is_unsigned ? a >> b % 64 : (uint64_t)((int64_t)a >> b % 64),
                       left.is_unsigned);
    case OPERATOR_ADD: return integer(a + b, is_unsigned);
    case OPERATOR_SUBTRACT: return integer(a - b, is_unsigned);
    case OPERATOR_MULTIPLY: return integer(a * b, is_unsigned);
    default: return integer(divide(lexer, sign, a, b, is_unsigned), is_unsigned);
    }
}

static Constant negate(Constant constant)
{
    PtxOperand *value = &constant.value;
    if (value->kind == OPERAND_INTEGER)
        value->bits = -value->bits;
    else
        value->bits ^= UINT64_C(1) << (value->kind == OPERAND_FLOAT ? 31 : 63);
    return constant;
}

static bool at_warp_size(const PtxLexer *lexer)
{
    return lexer->token.kind == TOKEN_NAME && string_equals(lexer->token.text, "WARP_SZ");
}

static Constant parse_literal(PtxLexer *lexer)
{
    if (at_warp_size(lexer)) {
        ptx_advance(lexer);
        return integer(32, false);
    }
    PtxToken token = lexer->token;
    if (token.kind != TOKEN_INTEGER && token.kind != TOKEN_FLOAT && token.kind != TOKEN_DOUBLE)
        ptx_unexpected(lexer, "an operand");
    ptx_advance(lexer);
    if (token.kind == TOKEN_FLOAT || token.kind == TOKEN_DOUBLE)
        return (Constant){
            .value = {.kind = token.kind == TOKEN_FLOAT ? OPERAND_FLOAT : OPERAND_DOUBLE,
                      .bits = token.bits}};
    return integer(token.bits, token.bits > INT64_MAX || string_ends_with(token.text, "U"));
}

static Constant parse_unary(PtxLexer *lexer)
{
    if (!ptx_nest(lexer))
        return integer(0, false);
    Constant result;
    if (ptx_accept(lexer, "-")) {
        result = negate(parse_unary(lexer));
    } else if (ptx_accept(lexer, "+")) {
        result = parse_unary(lexer);
    } else if (ptx_accept(lexer, "~")) {
        result = integer(~integer_bits(lexer, parse_unary(lexer)), true);
    } else if (ptx_accept(lexer, "!")) {
        result = truth(!integer_bits(lexer, parse_unary(lexer)));
    } else if (!ptx_accept(lexer, "(")) {
        result = parse_literal(lexer);
    } else if (ptx_at(lexer, ".s64") || ptx_at(lexer, ".u64")) {
        bool is_unsigned = *ptx_advance(lexer).text == 'u';
        ptx_expect(lexer, ")");
        result = integer(integer_bits(lexer, parse_unary(lexer)), is_unsigned);
    } else {
        result = parse_conditional(lexer);
        ptx_expect(lexer, ")");
    }
    lexer->depth--;
    return result;
}

static Constant parse_binary(PtxLexer *lexer, int least_precedence)
{
    Constant left = parse_unary(lexer);
    while (!ptx_at(lexer, ",") && !ptx_at(lexer, ";")) {
        Operator sign = 0;
        while (sign < OPERATOR_COUNT && !ptx_at(lexer, operators[sign].spelling))
            sign++;
        if (sign == OPERATOR_COUNT || operators[sign].precedence < least_precedence)
            break;
        ptx_advance(lexer);
        left = apply(lexer, sign, left, parse_binary(lexer, operators[sign].precedence + 1));
    }
    return left;
}

static Constant parse_conditional(PtxLexer *lexer)
{
    Constant condition = parse_binary(lexer, 1);
    if (!ptx_accept(lexer, "?") || !ptx_nest(lexer))
        return condition;
    Constant if_true = parse_conditional(lexer);
    ptx_expect(lexer, ":");
    Constant if_false = parse_conditional(lexer);
    lexer->depth--;
    return integer_bits(lexer, condition) ? if_true : if_false;
}

uint64_t ptx_parse_integer(PtxLexer *lexer)
{
    return integer_bits(lexer, parse_conditional(lexer));
}

static PtxOperand parse_name(PtxLexer *lexer)
{
    PtxOperand operand = {.kind = OPERAND_NAME};
    operand.inverted = ptx_accept(lexer, "!");
    operand.negated = ptx_accept(lexer, "-");
    operand.name = ptx_expect_name(lexer);
    if (string_equals(operand.name, "generic") && ptx_accept(lexer, "(")) {
        operand.generic = true;
        operand.name = ptx_expect_name(lexer);
        ptx_expect(lexer, ")");
    }
    if (lexer->token.kind == TOKEN_DIRECTIVE) {
        operand.selector = ptx_advance(lexer).text;
    } else if (ptx_accept(lexer, "[")) {
        operand.indexed = true;
        operand.bits = ptx_parse_integer(lexer);
        ptx_expect(lexer, "]");
    } else if (ptx_at(lexer, "+") || ptx_at(lexer, "-")) {
        operand.bits = ptx_parse_integer(lexer);
    }
    return operand;
}

static bool at_name(const PtxLexer *lexer)
{
    PtxLexer ahead = *lexer;
    if (ptx_at(lexer, "!") || ptx_at(lexer, "-")) {
        /* An error in the next token is reported when it is read in earnest. */
        ahead.diagnostics = &(Diagnostics){.text.arena = lexer->arena};
        ptx_advance(&ahead);
    }
    return ahead.token.kind == TOKEN_NAME && !at_warp_size(&ahead);
}

static PtxOperand parse_items(PtxLexer *lexer, PtxOperandKind kind, const char *close)
{
    PtxOperand operand = {.kind = kind};
    if (!ptx_nest(lexer))
        return operand;
    if (!ptx_at(lexer, close)) {
        do
            LIST_PUSH(lexer->arena, &operand.items, ptx_parse_operand(lexer));
        while (ptx_accept(lexer, ","));
    }
    ptx_expect(lexer, close);
    lexer->depth--;
    return operand;
}

PtxOperand ptx_parse_list(PtxLexer *lexer)
{
    ptx_expect(lexer, "(");
    return parse_items(lexer, OPERAND_LIST, ")");
}

PtxOperand ptx_parse_operand(PtxLexer *lexer)
{
    if (ptx_accept(lexer, "["))
        return parse_items(lexer, OPERAND_ADDRESS, "]");
    PtxOperand operand;
    if (ptx_accept(lexer, "{"))
        operand = parse_items(lexer, OPERAND_VECTOR, "}");
    else if (at_name(lexer))
        operand = parse_name(lexer);
    else
        return parse_conditional(lexer).value;
    if (ptx_accept(lexer, "|")) {
        operand.second = ARENA_NEW(lexer->arena, PtxOperand, 1);
        *operand.second = parse_name(lexer);
    }
    return operand;
}
