/* Inline PTX: each asm statement is parsed, its operands become registers, and its instructions
 * take its place.
 *
 * nvcc pastes the statements of a function into one text, so a declaration that no brace of its
 * own statement closes is visible to the others. Such names live in a scope of the function. */
#include "compiler/ptx/ptx.h"

#include "compiler/ptx/operation.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    LLVMValueRef input; /* or NULL */
    LLVMTypeRef type;
    bool is_immediate;
    long tied_to; /* the output that this input is the first value of, or -1 */
    PtxSymbol symbol;
} AsmOperand;

typedef struct {
    LLVMValueRef call;
    SourceLocation where;
    LIST(AsmOperand) operands; /* outputs first */
    unsigned output_count;
    PtxStatementList body;
    PtxVariableList lasting; /* declarations that outlive the statement */
} AsmStatement;

/* What a register operand is called in the text that is parsed, and so in messages. */
static const char *operand_name(Arena *arena, size_t index)
{
    return arena_format(arena, "%%%zu", index);
}

static bool fits_register(LLVMTypeRef type)
{
    return ir_scalar_bits(type) || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* Any other operand travels as an integer of its size. */
static LLVMTypeRef register_type(PtxLowering *lowering, LLVMTypeRef type)
{
    if (fits_register(type))
        return type;
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        ptx_fail(lowering, "an operand of type %s does not fit a register",
                 ir_type_text(lowering->arena, type));
    return LLVMIntTypeInContext(lowering->context,
                                8 * (unsigned)ir_size_of(lowering->module, type));
}

static void add_operand(PtxLowering *lowering, AsmStatement *statement, const char *constraint)
{
    AsmOperand operand = {.tied_to = -1};
    LLVMTypeRef result = LLVMTypeOf(statement->call);
    if (strchr(constraint, '*') || *constraint == '!') {
        ptx_fail(lowering,
                 "operands of inline PTX are registers or constants, not memory or labels");
        return;
    }
    if (*constraint == '=') {
        bool several = LLVMGetTypeKind(result) == LLVMStructTypeKind;
        operand.type = several ? LLVMStructGetTypeAtIndex(result, statement->output_count) : result;
        statement->output_count++;
    } else {
        operand.input = LLVMGetOperand(statement->call, (unsigned)statement->operands.count -
                                                            statement->output_count);
        operand.type = LLVMTypeOf(operand.input);
        if (isdigit((unsigned char)*constraint))
            operand.tied_to = strtol(constraint, NULL, 10);
        operand.is_immediate = strpbrk(constraint, "ni") && LLVMIsAConstantInt(operand.input);
        if (string_equals(constraint, "n") && !operand.is_immediate)
            ptx_fail(lowering, "operand %%%zu must be a constant, for its constraint is \"n\"",
                     statement->operands.count);
    }
    LIST_PUSH(lowering->arena, &statement->operands, operand);
}

static void find_operands(PtxLowering *lowering, AsmStatement *statement)
{
    size_t size;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(statement->call), &size);
    char *rest, *constraints = arena_copy(lowering->arena, text, size);
    for (char *constraint = strtok_r(constraints, ",", &rest); constraint && !lowering->failed;
         constraint = strtok_r(NULL, ",", &rest))
        if (*constraint != '~')
            add_operand(lowering, statement, constraint);
}

/* Expands what follows a '$' in LLVM's template, and returns the rest. */
static const char *expand_escape(PtxLowering *lowering, const AsmStatement *statement,
                                 const char *escape, Text *text)
{
    static const char escapes[] = "$(|)", meanings[] = "${|}";
    const char *known = *escape ? strchr(escapes, *escape) : NULL;
    if (known) {
        text_append(text, &meanings[known - escapes], 1);
        return escape + 1;
    }
    bool braced = *escape == '{';
    const char *end = escape + (braced ? strcspn(escape, "}") : strspn(escape, "0123456789"));
    if (string_starts_with(escape, "{:uid}")) {
        /* Labels belong to their statement, so any number is unique enough. */
        text_add(text, "0");
        return end + 1;
    }
    size_t index = strtoul(escape + braced, NULL, 10);
    if (!isdigit((unsigned char)escape[braced]) || index >= statement->operands.count)
        ptx_fail(lowering, "the text refers to an operand that the statement lacks");
    else if (statement->operands.items[index].is_immediate)
        text_format(text, "%lld", LLVMConstIntGetSExtValue(statement->operands.items[index].input));
    else
        text_add(text, operand_name(lowering->arena, index));
    return end + (braced && *end);
}

static const char *expand_template(PtxLowering *lowering, const AsmStatement *statement)
{
    size_t size;
    const char *template = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(statement->call), &size);
    template = arena_copy(lowering->arena, template, size);
    Text text = {.arena = lowering->arena};
    while (*template) {
        size_t plain = strcspn(template, "$");
        text_append(&text, template, plain);
        template += plain;
        if (*template)
            template = expand_escape(lowering, statement, template + 1, &text);
    }
    return text_string(&text);
}

/* Drops the braces that lack a partner, and sets aside the declarations that no pair encloses. */
static void separate_lasting(Arena *arena, AsmStatement *statement, PtxStatementList parsed)
{
    bool *is_paired = ARENA_NEW(arena, bool, parsed.count);
    LIST(size_t) open = {0};
    for (size_t i = 0; i < parsed.count; i++) {
        if (parsed.items[i].kind == STATEMENT_OPEN)
            LIST_PUSH(arena, &open, i);
        else if (parsed.items[i].kind == STATEMENT_CLOSE && open.count)
            is_paired[i] = is_paired[open.items[--open.count]] = true;
    }
    size_t depth = 0;
    for (size_t i = 0; i < parsed.count; i++) {
        PtxStatement item = parsed.items[i];
        bool is_brace = item.kind == STATEMENT_OPEN || item.kind == STATEMENT_CLOSE;
        if (is_paired[i])
            depth = item.kind == STATEMENT_OPEN ? depth + 1 : depth - 1;
        if (item.kind == STATEMENT_VARIABLE && depth == 0)
            LIST_PUSH(arena, &statement->lasting, *item.variable);
        else if (!is_brace || is_paired[i])
            LIST_PUSH(arena, &statement->body, item);
    }
}

static PtxLexer start_lexer(PtxLowering *lowering, const char *text)
{
    PtxLexer lexer = {.arena = lowering->arena,
                      .diagnostics = lowering->diagnostics,
                      .next = text,
                      .where = lowering->where};
    ptx_advance(&lexer);
    return lexer;
}

static AsmStatement parse_statement(PtxLowering *lowering, LLVMValueRef call)
{
    AsmStatement statement = {.call = call, .where = ir_location(lowering->arena, call)};
    lowering->where = statement.where;
    find_operands(lowering, &statement);
    const char *text = expand_template(lowering, &statement);
    if (lowering->failed)
        return statement;
    PtxLexer lexer = start_lexer(lowering, text);
    separate_lasting(lowering->arena, &statement, ptx_parse_statements(&lexer));
    lowering->failed = lexer.failed;
    return statement;
}

/* Inlining and unrolling repeat a declaration, and each copy means the same register. */
static void declare_lasting(PtxLowering *lowering, const AsmStatement *statement)
{
    PtxScope *scope = lowering->scope;
    FOR_EACH (variable, statement->lasting) {
        const PtxSymbol *known = map_get(&scope->symbols, variable->name);
        if (known && known->variable->type == variable->type &&
            known->variable->size == variable->size && known->variable->space == variable->space)
            continue;
        if (known && !variable->is_range)
            map_put(&scope->symbols, variable->name, NULL);
        ptx_declare(lowering, scope, variable);
    }
}

static void bind_operands(PtxLowering *lowering, AsmStatement *statement)
{
    for (size_t i = 0; i < statement->operands.count; i++) {
        AsmOperand *operand = &statement->operands.items[i];
        if (operand->is_immediate)
            continue;
        operand->symbol =
            operand->tied_to >= 0
                ? statement->operands.items[operand->tied_to].symbol
                : ptx_new_register(lowering, register_type(lowering, operand->type), 1);
        ptx_bind(lowering, lowering->scope, operand_name(lowering->arena, i), operand->symbol);
        /* An input may be the result of another statement, which has since been replaced. */
        if (i >= statement->output_count)
            LLVMBuildStore(lowering->builder,
                           LLVMGetOperand(statement->call, (unsigned)i - statement->output_count),
                           operand->symbol.storage[0]);
    }
}

static void replace_with_outputs(PtxLowering *lowering, const AsmStatement *statement)
{
    LLVMTypeRef type = LLVMTypeOf(statement->call);
    LLVMValueRef result = statement->output_count ? LLVMGetPoison(type) : NULL;
    for (unsigned i = 0; i < statement->output_count; i++) {
        const AsmOperand *output = &statement->operands.items[i];
        LLVMValueRef value =
            LLVMBuildLoad2(lowering->builder, output->type, output->symbol.storage[0], "");
        result = output->type == type
                     ? value
                     : LLVMBuildInsertValue(lowering->builder, result, value, i, "");
    }
    if (result)
        LLVMReplaceAllUsesWith(statement->call, result);
    LLVMInstructionEraseFromParent(statement->call);
}

static void lower_statement(PtxLowering *lowering, AsmStatement *statement)
{
    lowering->where = statement->where;
    declare_lasting(lowering, statement);
    ir_split_before(lowering->builder, statement->call);
    LLVMSetCurrentDebugLocation2(lowering->builder, LLVMInstructionGetDebugLoc(statement->call));
    lowering->following = LLVMGetInstructionParent(statement->call);

    lowering->scope = ptx_new_scope(lowering->arena, lowering->scope);
    bind_operands(lowering, statement);
    ptx_lower_statements(lowering, statement->body);
    lowering->scope = lowering->scope->parent;

    replace_with_outputs(lowering, statement);
    LLVMBuildBr(lowering->builder, lowering->following);
}

static bool lower_function(PtxLowering lowering, LLVMValueRef function)
{
    lowering.function = function;
    lowering.scope = ptx_new_scope(lowering.arena, NULL);
    LIST(AsmStatement) statements = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            bool is_call = LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction);
            if (is_call && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) && !lowering.failed)
                LIST_PUSH(lowering.arena, &statements, parse_statement(&lowering, instruction));
        }
    }
    /* The order of blocks says nothing of which statement runs first. */
    FOR_EACH (statement, statements)
        if (!lowering.failed)
            declare_lasting(&lowering, statement);
    FOR_EACH (statement, statements)
        if (!lowering.failed)
            lower_statement(&lowering, statement);
    return !lowering.failed;
}

static void lower_file_scope(PtxLowering *lowering)
{
    size_t size;
    const char *text = LLVMGetModuleInlineAsm(lowering->module, &size);
    if (!size)
        return;
    text = arena_copy(lowering->arena, text, size);
    LLVMSetModuleInlineAsm2(lowering->module, "", 0);
    const char *file = LLVMGetSourceFileName(lowering->module, &size);
    lowering->where.file = arena_copy(lowering->arena, file, size);
    PtxLexer lexer = start_lexer(lowering, text);
    PtxProgram program = ptx_parse_program(&lexer);
    lowering->failed = lexer.failed;
    if (!lowering->failed)
        ptx_lower_program(lowering, &program);
}

bool ptx_lower_inline(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    PtxLowering lowering = {.arena = arena,
                            .diagnostics = diagnostics,
                            .module = module,
                            .context = context,
                            .builder = LLVMCreateBuilderInContext(context)};
    lower_file_scope(&lowering);
    FOR_EACH_FUNCTION (function, module)
        lowering.failed = lowering.failed || !lower_function(lowering, function);
    LLVMDisposeBuilder(lowering.builder);
    return !lowering.failed;
}
