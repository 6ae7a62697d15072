/* Branches, calls and the ends of threads. */
#include "compiler/ptx/build.h"

/* What follows a jump is reached only through a label, but needs a block all the same. */
static LLVMValueRef start_dead_block(Operation *op)
{
    LLVMPositionBuilderAtEnd(op->builder, ptx_new_block(op->lowering, ""));
    return NULL;
}

static LLVMBasicBlockRef find_label(Operation *op, const char *name)
{
    const PtxSymbol *symbol = name ? ptx_lookup(op->lowering, name) : NULL;
    if (symbol && symbol->kind == SYMBOL_LABEL)
        return symbol->block;
    ptx_fail(op->lowering, "there is no label '%s' in this %s", name ? name : "",
             op->lowering->exit ? "scope" : "asm statement");
    return op->lowering->following;
}

LLVMValueRef ptx_branch(Operation *op)
{
    LLVMBuildBr(op->builder, find_label(op, op->sources[0].name));
    return start_dead_block(op);
}

LLVMValueRef ptx_branch_table(Operation *op)
{
    const PtxSymbol *table =
        op->sources[1].name ? ptx_lookup(op->lowering, op->sources[1].name) : NULL;
    if (!table || !table->targets.count) {
        ptx_fail(op->lowering, "the second operand must name a .branchtargets list");
        return NULL;
    }
    unsigned last = (unsigned)table->targets.count - 1;
    LLVMValueRef choice =
        LLVMBuildSwitch(op->builder, op->in[0], find_label(op, table->targets.items[last]), last);
    for (unsigned i = 0; i < last; i++)
        LLVMAddCase(choice, word(op, i), find_label(op, table->targets.items[i]));
    return start_dead_block(op);
}

static LLVMValueRef stop_with(Operation *op, const char *intrinsic)
{
    ir_call(op->builder, intrinsic, void_type(op), NULL, 0);
    LLVMBuildUnreachable(op->builder);
    return start_dead_block(op);
}

LLVMValueRef ptx_stop(Operation *op)
{
    return stop_with(op, op->detail);
}

LLVMValueRef ptx_return(Operation *op)
{
    if (op->lowering->exit) {
        LLVMBuildBr(op->builder, op->lowering->exit);
        return start_dead_block(op);
    }
    if (!ir_is_kernel(op->lowering->function))
        ptx_fail(op->lowering, "inline PTX can return only from a kernel");
    return stop_with(op, "__cupel_exit");
}

/* What an argument or a result of a call names: a .param variable or a register. */
static const PtxSymbol *passed_symbol(Operation *op, const PtxOperand *operand)
{
    const PtxSymbol *symbol =
        operand->kind == OPERAND_NAME ? ptx_lookup(op->lowering, operand->name) : NULL;
    return symbol && (symbol->space == PTX_PARAM ||
                      (symbol->kind == SYMBOL_REGISTER && symbol->lanes == 1))
               ? symbol
               : NULL;
}

static LLVMTypeRef passed_type(Operation *op, const PtxSymbol *symbol)
{
    if (symbol->variable)
        return ptx_passed_type(op->lowering, symbol->variable);
    unsigned bits = ir_scalar_bits(symbol->type);
    return integer_type(op, bits ? bits : 64);
}

/* `declared` is the parameter's type if the callee is known, and serves to size a constant. */
static LLVMValueRef read_argument(Operation *op, const PtxOperand *operand, LLVMTypeRef declared)
{
    const PtxSymbol *symbol = passed_symbol(op, operand);
    if (symbol) {
        LLVMValueRef load =
            LLVMBuildLoad2(op->builder, passed_type(op, symbol), symbol->storage[0], "");
        LLVMSetAlignment(load, LLVMGetAlignment(symbol->storage[0]));
        return load;
    }
    unsigned bits = declared ? ir_scalar_bits(declared) : 32;
    return ptx_read(op->lowering, operand, bits == 16 ? PTX_B16 : bits == 32 ? PTX_B32 : PTX_B64);
}

static LLVMValueRef find_callee(Operation *op, const PtxOperand *operand)
{
    const PtxSymbol *symbol =
        operand->kind == OPERAND_NAME ? ptx_lookup(op->lowering, operand->name) : NULL;
    if (symbol && symbol->kind == SYMBOL_VARIABLE) {
        if (!LLVMIsAFunction(symbol->storage[0]) || ir_is_kernel(symbol->storage[0]))
            ptx_fail(op->lowering, "'%s' is not a device function", operand->name);
        return symbol->storage[0];
    }
    return ptx_pointer_in(op->lowering, ptx_read(op->lowering, operand, PTX_U64), PTX_GENERIC);
}

static LLVMTypeRef result_type(Operation *op, PtxOperandList results)
{
    LLVMTypeRef *types = ARENA_NEW(op->lowering->arena, LLVMTypeRef, results.count);
    for (size_t i = 0; i < results.count; i++) {
        const PtxSymbol *symbol = passed_symbol(op, &results.items[i]);
        if (!symbol)
            ptx_fail(op->lowering, "a result goes to a register or a .param variable");
        types[i] = symbol ? passed_type(op, symbol) : integer_type(op, 32);
    }
    return ptx_result_type(op->lowering, types, results.count);
}

static void write_results(Operation *op, PtxOperandList results, LLVMValueRef call)
{
    for (unsigned i = 0; i < results.count; i++) {
        LLVMValueRef storage = passed_symbol(op, &results.items[i])->storage[0];
        LLVMValueRef value =
            results.count == 1 ? call : LLVMBuildExtractValue(op->builder, call, i, "");
        LLVMSetAlignment(LLVMBuildStore(op->builder, value, storage), LLVMGetAlignment(storage));
    }
}

/* call (results), callee, (arguments), prototype; only the callee must be there. */
LLVMValueRef ptx_call(Operation *op)
{
    const PtxOperand *next = op->sources, *end = next + op->source_count;
    PtxOperandList results = {0}, arguments = {0};
    if (next->kind == OPERAND_LIST && op->source_count > 1)
        results = next++->items;
    const PtxOperand *target = next++;
    if (next < end && next->kind == OPERAND_LIST)
        arguments = next->items;

    LLVMValueRef callee = find_callee(op, target);
    bool is_direct = LLVMIsAFunction(callee);
    LLVMValueRef *values = ARENA_NEW(op->lowering->arena, LLVMValueRef, arguments.count);
    LLVMTypeRef *types = ARENA_NEW(op->lowering->arena, LLVMTypeRef, arguments.count);
    for (unsigned i = 0; i < arguments.count; i++) {
        bool is_declared = is_direct && i < LLVMCountParams(callee);
        values[i] = read_argument(op, &arguments.items[i],
                                  is_declared ? LLVMTypeOf(LLVMGetParam(callee, i)) : NULL);
        types[i] = LLVMTypeOf(values[i]);
    }
    LLVMTypeRef type =
        LLVMFunctionType(result_type(op, results), types, (unsigned)arguments.count, false);
    if (is_direct && type != LLVMGlobalGetValueType(callee))
        ptx_fail(op->lowering, "the operands do not match the declaration of '%s'", target->name);
    if (!op->lowering->failed)
        write_results(
            op, results,
            LLVMBuildCall2(op->builder, type, callee, values, (unsigned)arguments.count, ""));
    return NULL;
}
