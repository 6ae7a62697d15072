/* A run of statements: scopes, labels and guards. */
#include "compiler/ptx/operation.h"

#include <llvm-c/DebugInfo.h>

void ptx_fail(PtxLowering *lowering, const char *format, ...)
{
    if (lowering->failed)
        return;
    lowering->failed = true;
    Text message = {.arena = lowering->arena};
    text_add(&message, "PTX");
    if (lowering->instruction) {
        text_format(&message, " instruction '%s", lowering->instruction->opcode);
        FOR_EACH (modifier, lowering->instruction->modifiers)
            text_format(&message, ".%s", *modifier);
        text_add(&message, "'");
    }
    text_add(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    diagnose_error(lowering->diagnostics, lowering->where, "%s", text_string(&message));
}

LLVMBasicBlockRef ptx_new_block(PtxLowering *lowering, const char *name)
{
    return LLVMInsertBasicBlockInContext(lowering->context, lowering->following, name);
}

/* A branch may come before its label, so scopes are made and labels bound first. Returns the
 * scope that each statement lies in. */
static PtxScope **bind_labels(PtxLowering *lowering, PtxStatementList statements)
{
    PtxScope **scopes = ARENA_NEW(lowering->arena, PtxScope *, statements.count);
    PtxScope *scope = lowering->scope;
    for (size_t i = 0; i < statements.count; i++) {
        const PtxStatement *statement = &statements.items[i];
        lowering->where = statement->where;
        if (statement->kind == STATEMENT_OPEN)
            scope = ptx_new_scope(lowering->arena, scope);
        else if (statement->kind == STATEMENT_CLOSE)
            scope = scope->parent;
        else if (statement->kind == STATEMENT_LABEL)
            ptx_bind(lowering, scope, statement->name,
                     (PtxSymbol){.kind = SYMBOL_LABEL, .block = ptx_new_block(lowering, "label")});
        else if (statement->kind == STATEMENT_TARGETS)
            ptx_bind(lowering, scope, statement->name,
                     (PtxSymbol){.kind = SYMBOL_TARGETS, .targets = statement->targets});
        scopes[i] = scope;
    }
    return scopes;
}

static void continue_in(PtxLowering *lowering, LLVMBasicBlockRef block)
{
    LLVMBuildBr(lowering->builder, block);
    LLVMMoveBasicBlockBefore(block, lowering->following);
    LLVMPositionBuilderAtEnd(lowering->builder, block);
}

static void lower_guarded(PtxLowering *lowering, const PtxInstruction *instruction)
{
    lowering->instruction = instruction;
    LLVMBasicBlockRef after = NULL;
    if (instruction->guard) {
        LLVMValueRef condition = ptx_read(lowering, instruction->guard, PTX_PRED);
        LLVMBasicBlockRef guarded = ptx_new_block(lowering, "guarded");
        after = ptx_new_block(lowering, "");
        LLVMBuildCondBr(lowering->builder, condition, guarded, after);
        LLVMPositionBuilderAtEnd(lowering->builder, guarded);
    }
    ptx_lower_instruction(lowering, instruction);
    if (after)
        continue_in(lowering, after);
    lowering->instruction = NULL;
}

void ptx_lower_statements(PtxLowering *lowering, PtxStatementList statements)
{
    PtxScope *outermost = lowering->scope;
    PtxScope **scopes = bind_labels(lowering, statements);
    for (size_t i = 0; i < statements.count && !lowering->failed; i++) {
        const PtxStatement *statement = &statements.items[i];
        lowering->scope = scopes[i];
        lowering->where = statement->where;
        if (lowering->subprogram)
            LLVMSetCurrentDebugLocation2(
                lowering->builder,
                LLVMDIBuilderCreateDebugLocation(lowering->context, statement->where.line, 0,
                                                 lowering->subprogram, NULL));
        if (statement->kind == STATEMENT_INSTRUCTION)
            lower_guarded(lowering, &statement->instruction);
        else if (statement->kind == STATEMENT_VARIABLE)
            ptx_declare(lowering, lowering->scope, statement->variable);
        else if (statement->kind == STATEMENT_LABEL)
            continue_in(lowering, ptx_lookup(lowering, statement->name)->block);
    }
    lowering->scope = outermost;
}
