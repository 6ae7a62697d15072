/* expand_constants: turns each constant expression into instructions, and reaches each global
 * through a freeze in the entry block, so that later passes need think of instructions only.
 */
#include "compiler/lower/passes.h"

typedef struct {
    Compilation *compilation;
    AddressBuilder *address_of;
    void *context;
    Map expanded;
} Expansion;

static LLVMValueRef expand(Expansion *expansion, LLVMValueRef value);

/* The builder would fold an operation on constants straight back, so the first operand is frozen.
 */
static LLVMValueRef build_expression(Expansion *expansion, LLVMValueRef expression)
{
    LLVMBuilderRef builder = expansion->compilation->builder;
    unsigned count = (unsigned)LLVMGetNumOperands(expression);
    LLVMValueRef *operands = ARENA_NEW(expansion->compilation->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = expand(expansion, LLVMGetOperand(expression, i));
    if (LLVMIsAConstant(operands[0]))
        operands[0] = LLVMBuildFreeze(builder, operands[0], "");
    LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(expression), operands[0],
                             operands + 1, count - 1, "");
    if (count == 1)
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(expression), "");
    return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef expand(Expansion *expansion, LLVMValueRef value)
{
    if (!LLVMIsAGlobalVariable(value) && !LLVMIsAConstantExpr(value))
        return value;
    LLVMValueRef instruction = map_get(&expansion->expanded, value);
    if (instruction)
        return instruction;
    if (LLVMIsAGlobalVariable(value))
        instruction = expansion->address_of(expansion->compilation, value, expansion->context);
    else
        instruction = build_expression(expansion, value);
    map_put(&expansion->expanded, value, instruction);
    return instruction;
}

void replace_globals(Compilation *compilation, ValueList instructions, AddressBuilder *address_of,
                     void *context)
{
    Expansion expansion = {compilation, address_of, context, scratch_map(compilation)};
    FOR_EACH (instruction, instructions)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*instruction); i++)
            LLVMSetOperand(*instruction, i, expand(&expansion, LLVMGetOperand(*instruction, i)));
}

static LLVMValueRef freeze_global(Compilation *compilation, LLVMValueRef global, void *context)
{
    (void)context;
    return LLVMBuildFreeze(compilation->builder, global, "");
}

void expand_constants(Compilation *compilation)
{
    ValueList functions = ir_defined_functions(compilation->scratch, compilation->module);
    FOR_EACH (function, functions) {
        ValueList instructions = ir_instructions(compilation->scratch, *function);
        ir_position(compilation->builder, instructions.items[0]);
        replace_globals(compilation, instructions, freeze_global, NULL);
    }
}
