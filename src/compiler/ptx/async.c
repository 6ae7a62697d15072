/* cp.async and mbarrier, as calls to src/devlib/ptx. */
#include "compiler/ptx/build.h"

static LLVMValueRef address_of(Operation *op, size_t source, PtxSpace space)
{
    return to_generic(op, ptx_address(op->lowering, &op->sources[source], space));
}

static bool is_predicate(Operation *op, const PtxOperand *operand)
{
    const PtxSymbol *symbol =
        operand->kind == OPERAND_NAME ? ptx_lookup(op->lowering, operand->name) : NULL;
    return symbol && symbol->type == integer_type(op, 1);
}

LLVMValueRef ptx_copy_async(Operation *op)
{
    ptx_require(op, "shared shared::cta");
    uint64_t size = ptx_immediate(op->lowering, &op->sources[2]);
    if (size != 4 && size != 8 && size != 16) {
        ptx_fail(op->lowering, "copies 4, 8 or 16 bytes");
        return NULL;
    }
    LLVMValueRef present = word(op, (uint32_t)size);
    if (op->source_count > 3U + ptx_take(op, "L2::cache_hint")) {
        const PtxOperand *limit = &op->sources[3];
        present = is_predicate(op, limit)
                      ? choose(op, ptx_read(op->lowering, limit, PTX_PRED), word(op, 0), present)
                      : ptx_read(op->lowering, limit, PTX_U32);
    }
    const char *name = arena_format(op->lowering->arena, "__cupel_copy_async_%u", (unsigned)size);
    LLVMValueRef destination = address_of(op, 0, PTX_SHARED);
    return ir_call(op->builder, name, void_type(op),
                   IR_ARGUMENTS(destination, address_of(op, 1, PTX_GLOBAL), present));
}

LLVMValueRef ptx_copy_bulk(Operation *op)
{
    PtxSpace to = ptx_take_space(op);
    op->space = PTX_GENERIC;
    PtxSpace from = ptx_take_space(op);
    bool signals = ptx_take(op, "mbarrier::complete_tx::bytes");
    if (from == PTX_GENERIC || (signals && op->source_count < 4)) {
        ptx_fail(op->lowering, "needs two state spaces, and a barrier if it signals one");
        return NULL;
    }
    LLVMValueRef destination = address_of(op, 0, to);
    ir_call(op->builder, "__cupel_copy_bulk", void_type(op),
            IR_ARGUMENTS(destination, address_of(op, 1, from), op->in[2]));
    if (signals)
        ir_call(op->builder, "__cupel_mbarrier_complete", void_type(op),
                IR_ARGUMENTS(address_of(op, 3, PTX_SHARED), op->in[2]));
    return NULL;
}

static LLVMValueRef arrive(Operation *op, LLVMValueRef count, LLVMValueRef dropped,
                           LLVMValueRef bytes)
{
    return ir_call(op->builder, "__cupel_mbarrier_arrive", integer_type(op, 64),
                   IR_ARGUMENTS(to_generic(op, op->in[0]), count, dropped, bytes));
}

LLVMValueRef ptx_copy_wait(Operation *op)
{
    return ir_call(op->builder, "__cupel_copy_wait", void_type(op), NULL, 0);
}

/* The copies are waited for, so without .noinc the increment and the arrival cancel. */
LLVMValueRef ptx_copy_arrive(Operation *op)
{
    ptx_copy_wait(op);
    return ptx_take(op, "noinc") ? arrive(op, word(op, 1), word(op, 0), word(op, 0)) : NULL;
}

LLVMValueRef ptx_mbarrier_arrive(Operation *op)
{
    bool expects = op->in[1] && ptx_take(op, "expect_tx");
    LLVMValueRef count = op->in[1] && !expects ? op->in[1] : word(op, 1);
    return arrive(op, count, *op->detail ? count : word(op, 0), expects ? op->in[1] : word(op, 0));
}

LLVMValueRef ptx_mbarrier_test(Operation *op)
{
    bool by_parity = ptx_take(op, "parity");
    LLVMValueRef phase = ptx_read(op->lowering, &op->sources[1], by_parity ? PTX_B32 : PTX_B64);
    return ir_call(op->builder,
                   by_parity ? "__cupel_mbarrier_test_parity" : "__cupel_mbarrier_test",
                   op->result_type, IR_ARGUMENTS(to_generic(op, op->in[0]), phase));
}
