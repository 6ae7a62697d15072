/* Statements, declarations and whole programs. */
#include "compiler/ptx/ptx.h"
#include "compiler/ptx/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ALIGNMENT = 1 << 20 };

static bool at_space(const PtxLexer *lexer)
{
    return lexer->token.kind == TOKEN_DIRECTIVE &&
           ptx_space_named(lexer->token.text) != PTX_GENERIC;
}

static bool accept_linkage(PtxLexer *lexer, PtxLinkage *linkage)
{
    if (ptx_accept(lexer, ".visible"))
        *linkage = LINKAGE_VISIBLE;
    else if (ptx_accept(lexer, ".weak") || ptx_accept(lexer, ".common"))
        *linkage = LINKAGE_WEAK;
    else if (ptx_accept(lexer, ".extern"))
        *linkage = LINKAGE_EXTERN;
    else
        return false;
    return true;
}

static unsigned parse_alignment(PtxLexer *lexer)
{
    uint64_t alignment = ptx_parse_integer(lexer);
    if (alignment == 0 || alignment > MAX_ALIGNMENT || (alignment & (alignment - 1)))
        ptx_syntax_error(lexer, "an alignment must be a power of two, up to %d", MAX_ALIGNMENT);
    return (unsigned)alignment;
}

static void parse_qualifier(PtxLexer *lexer, PtxVariable *variable)
{
    PtxType type = ptx_type_named(lexer->token.text);
    if (type != PTX_UNTYPED) {
        variable->type = type;
        ptx_advance(lexer);
    } else if (ptx_at(lexer, ".v2") || ptx_at(lexer, ".v4")) {
        variable->lanes = (unsigned)(ptx_advance(lexer).text[1] - '0');
    } else if (ptx_accept(lexer, ".align")) {
        variable->alignment = parse_alignment(lexer);
    } else if (ptx_accept(lexer, ".ptr")) {
        /* These describe what the parameter points to. */
        if (at_space(lexer))
            ptx_advance(lexer);
        if (ptx_accept(lexer, ".align"))
            parse_alignment(lexer);
    } else if (ptx_accept(lexer, ".attribute")) {
        ptx_expect(lexer, "(");
        ptx_expect(lexer, ".managed");
        ptx_expect(lexer, ")");
        variable->managed = true;
    } else {
        ptx_unexpected(lexer, "a type");
    }
}

/* What the names of one declaration have in common. */
static PtxVariable parse_qualifiers(PtxLexer *lexer, PtxLinkage linkage)
{
    PtxVariable variable = {.where = lexer->token.where, .linkage = linkage, .lanes = 1};
    if (!at_space(lexer))
        ptx_unexpected(lexer, "a state space");
    variable.space = ptx_space_named(ptx_advance(lexer).text);
    while (lexer->token.kind == TOKEN_DIRECTIVE)
        parse_qualifier(lexer, &variable);

    unsigned bits = ptx_types[variable.type].bits;
    if (variable.type == PTX_UNTYPED)
        ptx_unexpected(lexer, "a type");
    else if (bits < 8 && !(variable.type == PTX_PRED && variable.space == PTX_REG))
        ptx_syntax_error(lexer, "this variable cannot have type .%s",
                         ptx_types[variable.type].name);
    variable.size = (uint64_t)variable.lanes * ((bits + 7) / 8);
    if (!variable.alignment)
        variable.alignment = (unsigned)variable.size;
    return variable;
}

static PtxVariable parse_declarator(PtxLexer *lexer, PtxVariable variable)
{
    variable.name = ptx_expect_name(lexer);
    if (variable.space == PTX_REG && ptx_accept(lexer, "<")) {
        if (lexer->token.kind != TOKEN_INTEGER)
            ptx_unexpected(lexer, "a number of registers");
        variable.is_range = true;
        variable.range = ptx_advance(lexer).bits;
        ptx_expect(lexer, ">");
    }
    while (variable.space != PTX_REG && ptx_accept(lexer, "[")) {
        LIST_PUSH(lexer->arena, &variable.dimensions,
                  ptx_at(lexer, "]") ? 0 : ptx_parse_integer(lexer));
        ptx_expect(lexer, "]");
    }
    if ((variable.space == PTX_GLOBAL || variable.space == PTX_CONST) && ptx_accept(lexer, "="))
        variable.initialiser = ptx_parse_operand(lexer);
    if (variable.dimensions.count && !variable.dimensions.items[0])
        variable.dimensions.items[0] = variable.initialiser.items.count;

    uint64_t limit = variable.initialiser.kind ? PTX_MAX_INITIALISER_SIZE : PTX_MAX_VARIABLE_SIZE;
    FOR_EACH (dimension, variable.dimensions) {
        if (__builtin_mul_overflow(variable.size, *dimension, &variable.size) ||
            variable.size > limit)
            ptx_syntax_error(lexer, "'%s' is larger than %llu bytes", variable.name,
                             (unsigned long long)limit);
    }
    return variable;
}

static void parse_declaration(PtxLexer *lexer, PtxLinkage linkage, PtxVariableList *variables)
{
    PtxVariable common = parse_qualifiers(lexer, linkage);
    do
        LIST_PUSH(lexer->arena, variables, parse_declarator(lexer, common));
    while (ptx_accept(lexer, ","));
    ptx_expect(lexer, ";");
}

static PtxVariableList parse_parameters(PtxLexer *lexer)
{
    PtxVariableList parameters = {0};
    if (!ptx_accept(lexer, "(") || ptx_accept(lexer, ")"))
        return parameters;
    do {
        if (!ptx_at(lexer, ".param") && !ptx_at(lexer, ".reg"))
            ptx_unexpected(lexer, ".param or .reg");
        PtxVariable parameter = parse_declarator(lexer, parse_qualifiers(lexer, LINKAGE_INTERNAL));
        if (parameter.is_range || (parameter.space == PTX_REG && parameter.lanes > 1))
            ptx_syntax_error(lexer, "a .reg parameter is one scalar");
        LIST_PUSH(lexer->arena, &parameters, parameter);
    } while (ptx_accept(lexer, ","));
    ptx_expect(lexer, ")");
    return parameters;
}

static void skip_through(PtxLexer *lexer, const char *symbol)
{
    while (lexer->token.kind != TOKEN_END && !ptx_at(lexer, symbol))
        ptx_advance(lexer);
    ptx_expect(lexer, symbol);
}

/* `.loc 1 20 5, function_name name+4, inlined_at 1 9 2` and `.file 1 "name", 0, 0` have no
 * terminator: each part is a run of numbers and strings, after at most two names. */
static void skip_debug_line(PtxLexer *lexer)
{
    do {
        for (int names = 0; names < 2 && lexer->token.kind == TOKEN_NAME; names++)
            ptx_advance(lexer);
        while (lexer->token.kind == TOKEN_INTEGER || lexer->token.kind == TOKEN_STRING ||
               ptx_at(lexer, "+"))
            ptx_advance(lexer);
    } while (ptx_accept(lexer, ","));
}

/* Passes over a directive that does not bear on what the program computes. */
static bool skip_annotation(PtxLexer *lexer)
{
    if (ptx_accept(lexer, ".loc") || ptx_accept(lexer, ".file"))
        skip_debug_line(lexer);
    else if (ptx_accept(lexer, ".pragma"))
        skip_through(lexer, ";");
    else if (ptx_accept(lexer, ".section"))
        skip_through(lexer, "}");
    else
        return false;
    return true;
}

static PtxInstruction parse_instruction(PtxLexer *lexer, PtxOperand *guard, const char *opcode)
{
    PtxInstruction instruction = {.opcode = opcode, .guard = guard};
    while (lexer->token.kind == TOKEN_DIRECTIVE)
        LIST_PUSH(lexer->arena, &instruction.modifiers, ptx_advance(lexer).text);
    bool has_lists = string_equals(opcode, "call");
    if (!ptx_at(lexer, ";")) {
        do
            LIST_PUSH(lexer->arena, &instruction.operands,
                      has_lists && ptx_at(lexer, "(") ? ptx_parse_list(lexer)
                                                      : ptx_parse_operand(lexer));
        while (ptx_accept(lexer, ","));
    }
    if (!ptx_accept(lexer, ";"))
        ptx_unexpected(lexer, arena_format(lexer->arena, "';' to end '%.60s'", opcode));
    return instruction;
}

static void parse_labelled(PtxLexer *lexer, PtxStatement *statement)
{
    statement->kind = STATEMENT_TARGETS;
    if (ptx_accept(lexer, ".branchtargets")) {
        do
            LIST_PUSH(lexer->arena, &statement->targets, ptx_expect_name(lexer));
        while (ptx_accept(lexer, ","));
        ptx_expect(lexer, ";");
    } else if (ptx_accept(lexer, ".calltargets") || ptx_accept(lexer, ".callprototype")) {
        /* A call's own operands give its type. */
        skip_through(lexer, ";");
    } else {
        statement->kind = STATEMENT_LABEL;
    }
}

static void parse_local_declaration(PtxLexer *lexer, PtxStatementList *statements)
{
    PtxLinkage linkage = LINKAGE_INTERNAL;
    accept_linkage(lexer, &linkage);
    PtxVariableList variables = {0};
    parse_declaration(lexer, linkage, &variables);
    FOR_EACH (variable, variables)
        LIST_PUSH(lexer->arena, statements,
                  {.kind = STATEMENT_VARIABLE, .where = variable->where, .variable = variable});
}

static void parse_statement(PtxLexer *lexer, PtxStatementList *statements)
{
    if (ptx_accept(lexer, ";") || skip_annotation(lexer))
        return;
    if (lexer->token.kind == TOKEN_DIRECTIVE) {
        parse_local_declaration(lexer, statements);
        return;
    }
    PtxStatement statement = {.where = lexer->token.where};
    if (ptx_accept(lexer, "{")) {
        statement.kind = STATEMENT_OPEN;
        ptx_nest(lexer);
    } else if (ptx_accept(lexer, "}")) {
        statement.kind = STATEMENT_CLOSE;
        lexer->depth -= lexer->depth > 0;
    } else if (ptx_accept(lexer, "@")) {
        PtxOperand *guard = ARENA_NEW(lexer->arena, PtxOperand, 1);
        guard->kind = OPERAND_NAME;
        guard->inverted = ptx_accept(lexer, "!");
        guard->name = ptx_expect_name(lexer);
        statement.instruction = parse_instruction(lexer, guard, ptx_expect_name(lexer));
    } else {
        statement.name = ptx_expect_name(lexer);
        if (ptx_accept(lexer, ":"))
            parse_labelled(lexer, &statement);
        else
            statement.instruction = parse_instruction(lexer, NULL, statement.name);
    }
    LIST_PUSH(lexer->arena, statements, statement);
}

PtxStatementList ptx_parse_statements(PtxLexer *lexer)
{
    PtxStatementList statements = {0};
    while (lexer->token.kind != TOKEN_END)
        parse_statement(lexer, &statements);
    return statements;
}

static PtxStatementList parse_body(PtxLexer *lexer)
{
    PtxStatementList statements = {0};
    do {
        if (lexer->token.kind == TOKEN_END)
            ptx_unexpected(lexer, "'}'");
        else
            parse_statement(lexer, &statements);
    } while (lexer->depth > 0 && !lexer->failed);
    return statements;
}

static const char *parse_counts(PtxLexer *lexer)
{
    Text counts = {.arena = lexer->arena};
    for (int i = 0; i < 3 && (i == 0 || ptx_accept(lexer, ",")); i++) {
        uint64_t count = ptx_parse_integer(lexer);
        if (count == 0 || count > INT32_MAX)
            ptx_syntax_error(lexer, "a count is out of range");
        text_format(&counts, "%s%u", i ? "," : "", (unsigned)count);
    }
    return text_string(&counts);
}

static void parse_tuning(PtxLexer *lexer, PtxFunction *function)
{
    if (ptx_accept(lexer, ".maxntid"))
        function->maximum_threads = parse_counts(lexer);
    else if (ptx_accept(lexer, ".reqntid"))
        function->required_threads = parse_counts(lexer);
    else if (ptx_accept(lexer, ".minnctapersm") || ptx_accept(lexer, ".maxnctapersm") ||
             ptx_accept(lexer, ".maxnreg") || ptx_accept(lexer, ".maxclusterrank"))
        parse_counts(lexer);
    else if (!ptx_accept(lexer, ".noreturn") && !skip_annotation(lexer))
        ptx_syntax_error(lexer, "'.%.60s' is not supported", lexer->token.text);
}

static PtxFunction parse_function(PtxLexer *lexer, PtxLinkage linkage)
{
    PtxFunction function = {.where = lexer->token.where, .linkage = linkage};
    function.is_kernel = string_equals(ptx_advance(lexer).text, "entry");
    if (!function.is_kernel)
        function.signature.results = parse_parameters(lexer);
    function.name = ptx_expect_name(lexer);
    function.signature.parameters = parse_parameters(lexer);
    while (lexer->token.kind == TOKEN_DIRECTIVE)
        parse_tuning(lexer, &function);
    function.is_defined = ptx_at(lexer, "{");
    if (function.is_defined)
        function.body = parse_body(lexer);
    else
        ptx_expect(lexer, ";");
    return function;
}

static PtxFunction parse_alias(PtxLexer *lexer)
{
    PtxFunction alias = {.where = lexer->token.where};
    alias.name = ptx_expect_name(lexer);
    ptx_expect(lexer, ",");
    alias.alias_of = ptx_expect_name(lexer);
    ptx_expect(lexer, ";");
    return alias;
}

static uint32_t parse_architecture(PtxLexer *lexer)
{
    const char *name = ptx_expect_name(lexer), *number = strchr(name, '_');
    unsigned long architecture = number ? strtoul(number + 1, NULL, 10) : 0;
    if (architecture < 10 || architecture > 999)
        ptx_syntax_error(lexer, "'%.60s' is not a target such as sm_89", name);
    return (uint32_t)architecture;
}

static bool accept_header(PtxLexer *lexer, PtxProgram *program)
{
    if (ptx_accept(lexer, ".version")) {
        if (lexer->token.kind != TOKEN_DOUBLE)
            ptx_unexpected(lexer, "a version such as 8.0");
        ptx_advance(lexer);
    } else if (ptx_accept(lexer, ".target")) {
        program->architecture = parse_architecture(lexer);
        while (ptx_accept(lexer, ","))
            ptx_expect_name(lexer);
    } else if (ptx_accept(lexer, ".address_size")) {
        if (ptx_parse_integer(lexer) != 64)
            ptx_syntax_error(lexer, "only .address_size 64 is supported");
    } else {
        return false;
    }
    return true;
}

PtxProgram ptx_parse_program(PtxLexer *lexer)
{
    PtxProgram program = {0};
    while (lexer->token.kind != TOKEN_END) {
        if (ptx_accept(lexer, ";") || accept_header(lexer, &program) || skip_annotation(lexer))
            continue;
        PtxLinkage linkage = LINKAGE_INTERNAL;
        accept_linkage(lexer, &linkage);
        if (ptx_at(lexer, ".entry") || ptx_at(lexer, ".func"))
            LIST_PUSH(lexer->arena, &program.functions, parse_function(lexer, linkage));
        else if (ptx_accept(lexer, ".alias"))
            LIST_PUSH(lexer->arena, &program.functions, parse_alias(lexer));
        else if (ptx_at(lexer, ".global") || ptx_at(lexer, ".const") || ptx_at(lexer, ".shared"))
            parse_declaration(lexer, linkage, &program.variables);
        else
            ptx_unexpected(lexer, "a function or a variable");
    }
    return program;
}
