/* Operations of a warp's threads together, and a block's barriers. */
#include "compiler/ptx/build.h"

static LLVMValueRef call_for_word(Operation *op, const char *name)
{
    return ir_call(op->builder, name, integer_type(op, 32), NULL, 0);
}

static LLVMValueRef this_lane(Operation *op)
{
    return call_for_word(op, "llvm.nvvm.read.ptx.sreg.laneid");
}

static LLVMValueRef members(Operation *op, size_t source)
{
    return op->in[source] ? op->in[source] : call_for_word(op, "llvm.nvvm.activemask");
}

/* Calls an intrinsic that gives a word and a predicate. */
static LLVMValueRef call_for_both(Operation *op, const char *name, LLVMValueRef *arguments,
                                  unsigned count)
{
    LLVMTypeRef parts[] = {integer_type(op, 32), integer_type(op, 1)};
    LLVMTypeRef type = LLVMStructTypeInContext(op->lowering->context, parts, 2, false);
    LLVMValueRef both = ir_call(op->builder, name, type, arguments, count);
    op->second = LLVMBuildExtractValue(op->builder, both, 1, "");
    return LLVMBuildExtractValue(op->builder, both, 0, "");
}

LLVMValueRef ptx_shuffle(Operation *op)
{
    static const char *const modes[] = {"up", "down", "bfly", "idx"};
    const char *name = arena_format(op->lowering->arena, "llvm.nvvm.shfl.sync.%s.i32%s",
                                    modes[ptx_require(op, "up down bfly idx")],
                                    op->destination->second ? "p" : "");
    LLVMValueRef arguments[] = {members(op, 3), op->in[0], op->in[1], op->in[2]};
    return op->destination->second
               ? call_for_both(op, name, arguments, COUNT_OF(arguments))
               : ir_call(op->builder, name, op->result_type, arguments, COUNT_OF(arguments));
}

LLVMValueRef ptx_collective(Operation *op)
{
    return ir_call(op->builder, op->detail, op->result_type,
                   IR_ARGUMENTS(members(op, 1), op->in[0]));
}

LLVMValueRef ptx_match_all(Operation *op)
{
    return call_for_both(op, op->detail, IR_ARGUMENTS(op->in[1], op->in[0]));
}

LLVMValueRef ptx_elect(Operation *op)
{
    LLVMValueRef yes = LLVMConstAllOnes(integer_type(op, 1));
    LLVMValueRef present = ir_call(op->builder, "llvm.nvvm.vote.ballot.sync", op->result_type,
                                   IR_ARGUMENTS(op->in[0], yes));
    LLVMValueRef leader = generic(op, "llvm.cttz", IR_ARGUMENTS(present, yes));
    op->second = compare(op, this_lane(op), LLVMIntEQ, leader);
    return leader;
}

/* The number of the barrier comes first, and the count of threads, if any, second. */
static LLVMValueRef call_barrier(Operation *op, const char *kind, bool has_count)
{
    const char *name = arena_format(op->lowering->arena, "llvm.nvvm.barrier.cta.%s.aligned.%s",
                                    kind, has_count ? "count" : "all");
    return ir_call(op->builder, name, op->result_type, op->in, (unsigned)op->source_count);
}

LLVMValueRef ptx_barrier(Operation *op)
{
    return call_barrier(op, op->detail, op->source_count == 2);
}

LLVMValueRef ptx_barrier_reduce(Operation *op)
{
    static const char *const kinds[] = {"red.and", "red.or", "red.popc"};
    int kind = op->type == PTX_PRED ? ptx_require(op, "and or") : 2 + ptx_require(op, "popc");
    for (size_t i = 1; i < op->source_count; i++)
        op->in[i] =
            ptx_read(op->lowering, &op->sources[i], i + 1 == op->source_count ? PTX_PRED : PTX_U32);
    return call_barrier(op, kinds[kind], op->source_count == 3);
}

LLVMValueRef ptx_cluster_barrier(Operation *op)
{
    return ir_call(op->builder, "llvm.nvvm.barrier.cta.sync.aligned.all", void_type(op),
                   IR_ARGUMENTS(word(op, 0)));
}
