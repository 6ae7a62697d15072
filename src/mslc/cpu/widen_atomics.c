/* Atomic operations, lane by lane. A group stays on one CPU thread, so those on threadgroup memory
 * are plain loads and stores. */
#include "mslc/cpu/access.h"

typedef struct {
    bool local, compares;
    LLVMAtomicRMWBinOp operation;
} Atomic;

/* The value that the operation leaves in memory, or NULL for one that MSL does not have. */
static LLVMValueRef combine(LLVMBuilderRef builder, LLVMAtomicRMWBinOp operation, LLVMValueRef old,
                            LLVMValueRef operand)
{
    const char *intrinsic;
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg: return operand;
    case LLVMAtomicRMWBinOpAdd: return LLVMBuildAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpSub: return LLVMBuildSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpAnd: return LLVMBuildAnd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpOr: return LLVMBuildOr(builder, old, operand, "");
    case LLVMAtomicRMWBinOpXor: return LLVMBuildXor(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFAdd: return LLVMBuildFAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpMin: intrinsic = "llvm.smin"; break;
    case LLVMAtomicRMWBinOpMax: intrinsic = "llvm.smax"; break;
    case LLVMAtomicRMWBinOpUMin: intrinsic = "llvm.umin"; break;
    case LLVMAtomicRMWBinOpUMax: intrinsic = "llvm.umax"; break;
    default: return NULL;
    }
    return ir_call_intrinsic(builder, intrinsic, LLVMTypeOf(old), IR_ARGUMENTS(old, operand));
}

/* The arguments are the window, the address, and the operand or the expected and desired values. */
static LLVMValueRef update_lane(Widener *widener, const LLVMValueRef *arguments, const void *detail)
{
    const Atomic *atomic = detail;
    LLVMBuilderRef builder = widener->builder;
    LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
    LLVMValueRef pointer = access_pointer(widener, arguments[0], arguments[1]);
    if (atomic->local) {
        LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(arguments[2]), pointer, "");
        LLVMValueRef updated =
            atomic->compares
                ? LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, old, arguments[2], ""),
                                  arguments[3], old, "")
                : combine(builder, atomic->operation, old, arguments[2]);
        if (updated) {
            LLVMBuildStore(builder, updated, pointer);
            return old;
        }
    }
    if (!atomic->compares)
        return LLVMBuildAtomicRMW(builder, atomic->operation, pointer, arguments[2], relaxed,
                                  false);
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(builder, pointer, arguments[2], arguments[3],
                                               relaxed, relaxed, false);
    return LLVMBuildExtractValue(builder, pair, 0, "");
}

/* Lanes that add to one counter do so with one operation, so that cores contend less. */
static LLVMValueRef add_together(Widener *widener, const Atomic *atomic, const Access *access,
                                 LLVMValueRef operands)
{
    LLVMValueRef arguments[] = {widener->window, access_address(widener, access, 0, 0),
                                widen_reduce(widener, MSLC_BUILTIN_SUM, operands)};
    LLVMValueRef old = wide_splat(widener, update_lane(widener, arguments, atomic), CPU_LANES);
    return LLVMBuildAdd(widener->builder, old, widen_prefix_sum(widener, operands), "");
}

void widen_atomic(Widener *widener, LLVMValueRef instruction)
{
    const Backend *backend = widener->backend;
    LLVMValueRef operand = LLVMGetOperand(instruction, 1);
    Access access = access_begin(widener, instruction, LLVMTypeOf(operand));
    Atomic atomic = {.local = access.local, .compares = LLVMIsAAtomicCmpXchgInst(instruction)};
    if (!atomic.compares)
        atomic.operation = LLVMGetAtomicRMWBinOp(instruction);

    LLVMValueRef operands = wide_part(widener, operand, 0, EVERY_LANE);
    LLVMValueRef *parts = wide_define_parts(widener, instruction);
    if (atomic.operation == LLVMAtomicRMWBinOpAdd && LLVMTypeOf(operand) == backend->i32 &&
        shape_is_uniform(access.shape) && !access.translated) {
        parts[0] = add_together(widener, &atomic, &access, operands);
        return;
    }

    LLVMValueRef arguments[4] = {widener->window, access_address(widener, &access, EVERY_LANE, 0),
                                 operands};
    if (atomic.compares)
        arguments[3] = wide_part(widener, LLVMGetOperand(instruction, 2), 0, EVERY_LANE);
    parts[0] = lanes_call(widener, arena_format(widener->arena, "atomic%d", atomic.operation),
                          !atomic.local, update_lane, &atomic, wide_element_type(operands),
                          arguments, atomic.compares ? 4 : 3);
    if (atomic.compares)
        parts[1] = LLVMBuildICmp(widener->builder, LLVMIntEQ, parts[0], operands, "");
}
