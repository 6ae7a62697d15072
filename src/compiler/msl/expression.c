/* Types, constants and arithmetic. Every integer is held unsigned, so that overflow wraps, and is
 * viewed as signed only inside an operation that needs it. A double or a bfloat is its bits. */
#include "compiler/msl/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *type_name(Printer *printer, LLVMTypeRef type)
{
    static const char *const pointers[] = {[NVPTX_GENERIC] = "thread uchar *",
                                           [NVPTX_GLOBAL] = "device uchar *",
                                           [NVPTX_SHARED] = "threadgroup uchar *",
                                           [NVPTX_CONSTANT] = "constant uchar *"};
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return "void";
    case LLVMHalfTypeKind: return "half";
    case LLVMFloatTypeKind: return "float";
    case LLVMVectorTypeKind: return "uint4";
    case LLVMTargetExtTypeKind: return "cu::words<16>"; /* the sums of a tensor product */
    case LLVMPointerTypeKind: return pointers[LLVMGetPointerAddressSpace(type)];
    case LLVMStructTypeKind: return type_name(printer, ir_member_type(type, 0)); /* of a cmpxchg */
    default: break;
    }
    unsigned bits = ir_scalar_bits(type);
    return bits == 1    ? "bool"
           : bits == 8  ? "uchar"
           : bits == 16 ? "ushort"
           : bits == 32 ? "uint"
                        : "ulong";
}

const char *declarator(Printer *printer, LLVMTypeRef type, const char *name)
{
    return arena_format(printer->arena, "%s%s%s", type_name(printer, type),
                        LLVMGetTypeKind(type) == LLVMPointerTypeKind ? "" : " ", name);
}

Expression unprintable(Printer *printer, LLVMValueRef value)
{
    char *text = LLVMPrintValueToString(value);
    diagnose_error(printer->compilation->diagnostics, NO_LOCATION,
                   "cannot translate this operation: %.300s", text);
    LLVMDisposeMessage(text);
    return SIMPLE(printer, "0");
}

static unsigned bits_of(LLVMValueRef value)
{
    return ir_scalar_bits(LLVMTypeOf(value));
}

static Expression integer_constant(Printer *printer, uint64_t number, unsigned bits)
{
    if (bits == 1)
        return SIMPLE(printer, "%s", number ? "true" : "false");
    const char *digits = arena_format(
        printer->arena, number < 0x10000 || number % 1000 == 0 ? "%" PRIu64 : "0x%" PRIx64, number);
    if (bits < 32)
        return SIMPLE(printer, "%s(%s)", bits == 8 ? "uchar" : "ushort", digits);
    return SIMPLE(printer, "%s%s", digits, bits == 32 ? "u" : "ul");
}

static Expression float_constant(Printer *printer, uint32_t pattern)
{
    float number;
    memcpy(&number, &pattern, sizeof number);
    if (pattern && !isnormal(number))
        return SIMPLE(printer, "as_type<float>(0x%08" PRIx32 "u)", pattern);
    /* Nine digits name any float exactly; fewer often do. */
    const char *digits = arena_format(printer->arena, "%.6g", (double)number);
    if (strtof(digits, NULL) != number)
        digits = arena_format(printer->arena, "%.9g", (double)number);
    Expression constant = SIMPLE(printer, "%s%sf", digits, strpbrk(digits, ".e") ? "" : ".0");
    constant.needs_brackets = number < 0;
    return constant;
}

/* An undefined value is zero, so that Apple's optimiser has nothing to exploit. */
static Expression constant_expression(Printer *printer, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAGlobalVariable(constant))
        return SIMPLE(printer, "%s", global_name(printer, constant));
    if (LLVMIsAConstantExpr(constant))
        return operation_expression(printer, constant);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return COMPOUND(printer, "(%s)0ul", type_name(printer, type));
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMIsUndef(constant) ? SIMPLE(printer, "uint4{0u, 0u, 0u, 0u}")
                                     : unprintable(printer, constant);
    uint64_t pattern =
        LLVMIsUndef(constant)
            ? 0
            : LLVMConstIntGetZExtValue(ir_to_bits(printer->compilation->builder, constant));
    if (LLVMGetTypeKind(type) == LLVMFloatTypeKind)
        return float_constant(printer, (uint32_t)pattern);
    if (LLVMGetTypeKind(type) == LLVMHalfTypeKind)
        return SIMPLE(printer, "as_type<half>(ushort(0x%04" PRIx64 "))", pattern);
    return integer_constant(printer, pattern, bits_of(constant));
}

Expression expression_of(Printer *printer, LLVMValueRef value)
{
    const Expression *bound = map_get(&printer->expressions, value);
    return bound                    ? *bound
           : LLVMIsAConstant(value) ? constant_expression(printer, value)
                                    : unprintable(printer, value);
}

void bind_expression(Printer *printer, LLVMValueRef value, Expression expression)
{
    map_put(&printer->expressions, value,
            arena_copy(printer->arena, &expression, sizeof expression));
}

static const char *bracketed(Printer *printer, Expression expression)
{
    return expression.needs_brackets ? arena_format(printer->arena, "(%s)", expression.text)
                                     : expression.text;
}

const char *operand_text(Printer *printer, LLVMValueRef value)
{
    return bracketed(printer, expression_of(printer, value));
}

/* As uint or ulong. C++ would promote a narrower operand to a signed int. */
static Expression unsigned_view(Printer *printer, LLVMValueRef value)
{
    if (bits_of(value) >= 32 || ir_kind(value) == LLVMPointerTypeKind)
        return expression_of(printer, value);
    if (LLVMIsAConstantInt(value))
        return integer_constant(printer, LLVMConstIntGetZExtValue(value), 32);
    return SIMPLE(printer, "uint(%s)", expression_of(printer, value).text);
}

/* As int or long. */
static Expression signed_view(Printer *printer, LLVMValueRef value)
{
    unsigned bits = bits_of(value);
    if (LLVMIsAConstantInt(value) && llabs(LLVMConstIntGetSExtValue(value) / 2) < 1 << 29) {
        long long number = LLVMConstIntGetSExtValue(value);
        return (Expression){arena_format(printer->arena, "%lld%s", number, bits == 64 ? "l" : ""),
                            number < 0, 0};
    }
    if (bits == 1)
        return COMPOUND(printer, "%s ? -1 : 0", operand_text(printer, value));
    const char *text = expression_of(printer, value).text;
    if (bits < 32)
        return SIMPLE(printer, "int(%s(%s))", bits == 8 ? "char" : "short", text);
    return SIMPLE(printer, "%s(%s)", bits == 32 ? "int" : "long", text);
}

static Expression converted(Printer *printer, LLVMTypeRef type, Expression expression)
{
    if (ir_scalar_bits(type) == 1)
        return COMPOUND(printer, "(%s & 1u) != 0u", bracketed(printer, expression));
    return SIMPLE(printer, "%s(%s)", type_name(printer, type), expression.text);
}

static Expression infix(Printer *printer, Expression left, const char *sign, Expression right)
{
    const char *first = bracketed(printer, left);
    return COMPOUND(printer, "%s %s %s", first, sign, bracketed(printer, right));
}

static Expression helper(Printer *printer, const char *name, Expression left, Expression right)
{
    return SIMPLE(printer, "cu::%s(%s, %s)", name, left.text, right.text);
}

/* Whether a shift count is plainly below `width`, a power of two. */
static bool is_below(LLVMValueRef count, unsigned width)
{
    switch (ir_opcode(count)) {
    case LLVMAnd:
        return is_below(LLVMGetOperand(count, 0), width) ||
               is_below(LLVMGetOperand(count, 1), width);
    case LLVMOr:
    case LLVMXor:
        return is_below(LLVMGetOperand(count, 0), width) &&
               is_below(LLVMGetOperand(count, 1), width);
    case LLVMZExt: return is_below(LLVMGetOperand(count, 0), width);
    default: return LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) < width;
    }
}

static Expression shift(Printer *printer, LLVMValueRef operation, Expression a, Expression b)
{
    LLVMOpcode opcode = ir_opcode(operation);
    bool in_range = is_below(LLVMGetOperand(operation, 1), bits_of(operation) == 64 ? 64 : 32);
    if (opcode != LLVMAShr && in_range)
        return infix(printer, a, opcode == LLVMShl ? "<<" : ">>", b);
    if (opcode != LLVMAShr)
        return helper(printer, opcode == LLVMShl ? "shift_left" : "shift_right", a, b);
    const char *word = bits_of(operation) == 64 ? "ulong" : "uint";
    Expression extended = signed_view(printer, LLVMGetOperand(operation, 0));
    if (in_range)
        return SIMPLE(printer, "%s(%s)", word, infix(printer, extended, ">>", b).text);
    return helper(printer, "shift_right_signed",
                  bits_of(operation) < 32 ? SIMPLE(printer, "uint(%s)", extended.text) : a, b);
}

static Expression signed_division(Printer *printer, LLVMValueRef operation)
{
    const char *word = bits_of(operation) == 64 ? "ulong" : "uint";
    Expression a = signed_view(printer, LLVMGetOperand(operation, 0));
    Expression b = signed_view(printer, LLVMGetOperand(operation, 1));
    if (ir_opcode(operation) == LLVMSDiv)
        return SIMPLE(printer, "%s(%s)", word, infix(printer, a, "/", b).text);
    return SIMPLE(printer, "cu::remainder_signed(%s(%s), %s(%s))", word, a.text, word, b.text);
}

static bool is_large_constant(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && bits_of(value) == 32 && LLVMConstIntGetSExtValue(value) < 0;
}

static bool divides_large_constant(LLVMValueRef division)
{
    LLVMValueRef dividend = LLVMGetOperand(division, 0);
    if (LLVMIsAPHINode(dividend) || LLVMIsASelectInst(dividend))
        for (int i = 0; i < LLVMGetNumOperands(dividend); i++)
            if (is_large_constant(LLVMGetOperand(dividend, (unsigned)i)))
                return true;
    return is_large_constant(dividend);
}

/* The result is a uint or a ulong. */
static Expression word_arithmetic(Printer *printer, LLVMValueRef operation)
{
    LLVMValueRef right = LLVMGetOperand(operation, 1);
    Expression a = unsigned_view(printer, LLVMGetOperand(operation, 0));
    Expression b = unsigned_view(printer, right);
    LLVMOpcode opcode = ir_opcode(operation);
    bool is_int = bits_of(operation) == 32 && LLVMIsAInstruction(operation);
    uint64_t constant = LLVMIsAConstantInt(right) ? LLVMConstIntGetZExtValue(right) : UINT64_MAX;
    switch (opcode) {
    case LLVMAdd:
        return is_int && LLVMGetNSW(operation) ? helper(printer, "add_signed", a, b)
                                               : infix(printer, a, "+", b);
    case LLVMSub:
        return is_int && LLVMGetNSW(operation) ? helper(printer, "subtract_signed", a, b)
                                               : infix(printer, a, "-", b);
    case LLVMMul:
        return is_int && LLVMGetNSW(operation) ? helper(printer, "multiply_signed", a, b)
                                               : infix(printer, a, "*", b);
    case LLVMUDiv:
        return divides_large_constant(operation) ? helper(printer, "quotient", a, b)
                                                 : infix(printer, a, "/", b);
    case LLVMURem:
        return divides_large_constant(operation)
                   ? infix(printer, a, "-",
                           infix(printer, b, "*", helper(printer, "quotient", a, b)))
                   : infix(printer, a, "%", b);
    case LLVMSDiv:
    case LLVMSRem: return signed_division(printer, operation);
    case LLVMAnd: return infix(printer, a, "&", b);
    case LLVMOr: return infix(printer, a, "|", b);
    case LLVMXor: return infix(printer, a, "^", b);
    default:
        if (opcode == LLVMShl && is_int && LLVMGetNSW(operation) && constant < 31)
            return helper(printer, "multiply_signed", a,
                          integer_constant(printer, 1U << constant, 32));
        return shift(printer, operation, a, b);
    }
}

static Expression integer_arithmetic(Printer *printer, LLVMValueRef operation)
{
    LLVMOpcode opcode = ir_opcode(operation);
    if (bits_of(operation) == 1 && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)) {
        LLVMValueRef left = LLVMGetOperand(operation, 0), right = LLVMGetOperand(operation, 1);
        if (opcode == LLVMXor && LLVMIsAConstantInt(right) && !ir_is_zero(right))
            return SIMPLE(printer, "!%s", operand_text(printer, left));
        Expression a = expression_of(printer, left);
        return infix(printer, a,
                     opcode == LLVMAnd  ? "&&"
                     : opcode == LLVMOr ? "||"
                                        : "!=",
                     expression_of(printer, right));
    }
    Expression word = word_arithmetic(printer, operation);
    return bits_of(operation) < 32 ? converted(printer, LLVMTypeOf(operation), word) : word;
}

static Expression integer_comparison(Printer *printer, LLVMValueRef comparison)
{
    static const char *const signs[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    Expression (*view)(Printer *, LLVMValueRef) =
        predicate >= LLVMIntSGT ? signed_view : unsigned_view;
    Expression left = view(printer, LLVMGetOperand(comparison, 0));
    return infix(printer, left, signs[predicate - LLVMIntEQ],
                 view(printer, LLVMGetOperand(comparison, 1)));
}

static Expression float_comparison(Printer *printer, LLVMRealPredicate predicate, Expression a,
                                   Expression b)
{
    static const char *const signs[] = {[LLVMRealOEQ] = "==",          [LLVMRealOGT] = ">",
                                        [LLVMRealOGE] = ">=",          [LLVMRealOLT] = "<",
                                        [LLVMRealOLE] = "<=",          [LLVMRealUNE] = "!=",
                                        [LLVMRealPredicateTrue] = NULL};
    if (signs[predicate])
        return infix(printer, a, signs[predicate], b);
    if (predicate == LLVMRealONE || predicate == LLVMRealUNO)
        return helper(printer, predicate == LLVMRealONE ? "differ" : "unordered", a, b);
    if (predicate == LLVMRealPredicateFalse)
        return SIMPLE(printer, "false");
    return SIMPLE(
        printer, "!%s",
        bracketed(printer, float_comparison(printer, predicate ^ LLVMRealPredicateTrue, a, b)));
}

static Expression float_arithmetic(Printer *printer, LLVMValueRef operation)
{
    Expression a = expression_of(printer, LLVMGetOperand(operation, 0));
    Expression b = expression_of(printer, LLVMGetOperand(operation, 1));
    switch (ir_opcode(operation)) {
    case LLVMFAdd: return infix(printer, a, "+", b);
    case LLVMFSub: return infix(printer, a, "-", b);
    case LLVMFMul: return infix(printer, a, "*", b);
    case LLVMFCmp: return float_comparison(printer, LLVMGetFCmpPredicate(operation), a, b);
    default:
        if (LLVMGetFastMathFlags(operation) & LLVMFastMathApproxFunc)
            return SIMPLE(printer, "fast::divide(%s, %s)", a.text, b.text);
        return infix(printer, a, "/", b);
    }
}

static Expression element_address(Printer *printer, LLVMValueRef gep)
{
    ElementAddress address = ir_element_address(printer->arena, printer->compilation->module, gep);
    Expression result = expression_of(printer, LLVMGetOperand(gep, 0));
    FOR_EACH (term, address.terms)
        result = SIMPLE(printer, "cu::at<%" PRIu64 ">(%s, %s)", term->stride, result.text,
                        signed_view(printer, term->index).text);
    if (address.offset)
        result = infix(
            printer, result, "+",
            signed_view(printer, constant_i64(printer->compilation, (uint64_t)address.offset)));
    return result;
}

static Expression conversion(Printer *printer, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMTypeRef type = LLVMTypeOf(cast);
    const char *name = type_name(printer, type);
    switch (ir_opcode(cast)) {
    case LLVMSExt:
    case LLVMSIToFP: return converted(printer, type, signed_view(printer, source));
    case LLVMTrunc:
    case LLVMUIToFP: return converted(printer, type, unsigned_view(printer, source));
    case LLVMZExt:
    case LLVMFPExt:
    case LLVMFPTrunc: return converted(printer, type, expression_of(printer, source));
    case LLVMFPToSI:
    case LLVMFPToUI: {
        bool wide = bits_of(cast) == 64, is_signed = ir_opcode(cast) == LLVMFPToSI;
        Expression word = SIMPLE(printer, "%s%s(%s)", is_signed ? "" : "u", wide ? "long" : "int",
                                 expression_of(printer, source).text);
        return !is_signed && bits_of(cast) >= 32 ? word : converted(printer, type, word);
    }
    case LLVMPtrToInt:
        return converted(printer, type,
                         COMPOUND(printer, "(ulong)%s", operand_text(printer, source)));
    case LLVMIntToPtr:
        return COMPOUND(printer, "(%s)ulong(%s)", name, expression_of(printer, source).text);
    case LLVMBitCast:
        if (string_equals(name, type_name(printer, LLVMTypeOf(source))))
            return expression_of(printer, source);
        return SIMPLE(printer, "as_type<%s>(%s)", name, expression_of(printer, source).text);
    default: return unprintable(printer, cast);
    }
}

Expression operation_expression(Printer *printer, LLVMValueRef operation)
{
    if (ir_accessed_address(operation))
        return access_expression(printer, operation);
    LLVMOpcode opcode = ir_opcode(operation);
    LLVMValueRef first = LLVMGetOperand(operation, 0);
    switch (opcode) {
    case LLVMCall: return call_expression(printer, operation);
    case LLVMGetElementPtr: return element_address(printer, operation);
    case LLVMICmp: return integer_comparison(printer, operation);
    case LLVMFreeze:
    case LLVMExtractValue: return expression_of(printer, first);
    case LLVMExtractElement:
        return SIMPLE(printer, "%s.%c", operand_text(printer, first),
                      "xyzw"[LLVMConstIntGetZExtValue(LLVMGetOperand(operation, 1))]);
    case LLVMFNeg: return COMPOUND(printer, "-%s", operand_text(printer, first));
    case LLVMSelect: {
        const char *condition = operand_text(printer, first),
                   *chosen = operand_text(printer, LLVMGetOperand(operation, 1));
        return COMPOUND(printer, "%s ? %s : %s", condition, chosen,
                        operand_text(printer, LLVMGetOperand(operation, 2)));
    }
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFCmp: return float_arithmetic(printer, operation);
    default:
        return opcode >= LLVMAdd && opcode <= LLVMXor && opcode != LLVMFRem
                   ? integer_arithmetic(printer, operation)
                   : conversion(printer, operation);
    }
}
