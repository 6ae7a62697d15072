/* MSLC_OBSERVE, as a call of CpuGroup.observe for each active lane in turn. */
#include "mslc/cpu/wide.h"

enum { OBSERVE_ARGUMENTS = 4 };

static LLVMValueRef observe_lane(Widener *widener, const LLVMValueRef *arguments,
                                 const void *detail)
{
    (void)detail;
    const Backend *backend = widener->backend;
    LLVMTypeRef types[] = {backend->pointer, backend->i32, backend->i64, backend->i64};
    LLVMValueRef hook =
        LLVMBuildLoad2(widener->builder, backend->pointer,
                       cpu_offset(backend, arguments[0], offsetof(CpuGroup, observe)), "");
    return LLVMBuildCall2(widener->builder,
                          LLVMFunctionType(backend->nothing, types, OBSERVE_ARGUMENTS, false), hook,
                          (LLVMValueRef *)arguments, OBSERVE_ARGUMENTS, "");
}

void widen_observation(Widener *widener, LLVMValueRef call)
{
    LLVMValueRef arguments[OBSERVE_ARGUMENTS] = {widener->group};
    for (unsigned i = 1; i < OBSERVE_ARGUMENTS; i++)
        arguments[i] = wide_part(widener, LLVMGetOperand(call, i - 1), 0, EVERY_LANE);
    lanes_call(widener, "observe", true, observe_lane, NULL, widener->backend->nothing, arguments,
               OBSERVE_ARGUMENTS);
}
