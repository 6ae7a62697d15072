/* The CpuEntry: a loop over the warps of one threadgroup. Thread memory holds each warp's variables
 * and then its frame. Warps that never wait run one after another, and share theirs. */
#include "image/launch.h"
#include "mslc/cpu/backend.h"

static LLVMValueRef run_warp(const Backend *backend, LLVMValueRef warp, LLVMValueRef group,
                             LLVMValueRef index, LLVMValueRef place, uint64_t stride)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef memory = LLVMBuildAdd(
        builder, LLVMBuildMul(builder, index, cpu_int32(backend, (uint32_t)stride), ""),
        cpu_int32(backend, CPU_THREAD_ORIGIN), "");
    LLVMValueRef window = LLVMBuildLoad2(
        builder, backend->pointer, cpu_offset(backend, group, offsetof(CpuGroup, window)), "");
    LLVMValueRef frame =
        cpu_offset(backend, ir_offset(builder, window, memory), backend->warp_bytes);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(warp), warp,
                          IR_ARGUMENTS(group, memory, index, frame, place), "");
}

/* Resumes the warp unless it is held or has finished, and gives its place afterwards. */
static LLVMValueRef give_turn(const Backend *backend, LLVMValueRef warp, LLVMValueRef group,
                              LLVMValueRef held, LLVMValueRef index, uint64_t stride)
{
    LLVMBuilderRef builder = backend->builder;

    LLVMValueRef places = cpu_offset(backend, group, offsetof(CpuGroup, places));
    LLVMValueRef slot = LLVMBuildGEP2(builder, backend->i32, places, &index, 1, "");
    LLVMValueRef place = LLVMBuildLoad2(builder, backend->i32, slot, "");
    LLVMValueRef is_free = LLVMBuildIsNull(builder, LLVMBuildAnd(builder, place, held, ""), "");
    LLVMValueRef has_work =
        LLVMBuildICmp(builder, LLVMIntNE, place, cpu_int32(backend, CPU_WARP_FINISHED), "");
    LLVMBasicBlockRef run = cpu_new_block(backend), done = cpu_new_block(backend);
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, is_free, has_work, ""), run, done);

    LLVMPositionBuilderAtEnd(builder, run);
    LLVMBuildStore(builder, run_warp(backend, warp, group, index, place, stride), slot);
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
    return LLVMBuildLoad2(builder, backend->i32, slot, "");
}

/* Runs the same warp of each joined group, which in a picture is one long row. */
static LLVMValueRef run_across(const Backend *backend, LLVMValueRef warp, LLVMValueRef group,
                               LLVMValueRef index)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef x = cpu_offset(backend, group, offsetof(CpuGroup, position));
    LLVMValueRef width = cpu_offset(backend, group, offsetof(CpuGroup, width));
    LLVMValueRef first = LLVMBuildLoad2(builder, backend->i32, x, "");
    LLVMValueRef end =
        LLVMBuildAdd(builder, first, LLVMBuildLoad2(builder, backend->i32, width, ""), "");
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder), loop = cpu_new_block(backend);
    LLVMBasicBlockRef done = cpu_new_block(backend);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef at = LLVMBuildPhi(builder, backend->i32, "");
    LLVMBuildStore(builder, at, x);
    LLVMValueRef place = run_warp(backend, warp, group, index, cpu_int32(backend, 0), 0);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, at, cpu_int32(backend, 1), "");
    ir_add_incoming(at, first, start);
    ir_add_incoming(at, next, loop);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, end, ""), loop, done);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildStore(builder, first, x);
    return place;
}

/* One turn for each warp. Gives the union of their places. */
static LLVMValueRef run_round(const Backend *backend, LLVMValueRef warp, LLVMValueRef group,
                              LLVMValueRef held, uint64_t stride)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder), loop = cpu_new_block(backend);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef zero = cpu_int32(backend, 0), index = LLVMBuildPhi(builder, backend->i32, "");
    LLVMValueRef so_far = LLVMBuildPhi(builder, backend->i32, "");
    LLVMValueRef place = held             ? give_turn(backend, warp, group, held, index, stride)
                         : backend->joins ? run_across(backend, warp, group, index)
                                          : run_warp(backend, warp, group, index, zero, 0);
    LLVMValueRef places = LLVMBuildOr(builder, so_far, place, "");
    LLVMValueRef next = LLVMBuildNUWAdd(builder, index, cpu_int32(backend, 1), "");
    ir_add_incoming(index, zero, start);
    ir_add_incoming(index, next, LLVMGetInsertBlock(builder));
    ir_add_incoming(so_far, zero, start);
    ir_add_incoming(so_far, places, LLVMGetInsertBlock(builder));
    LLVMValueRef more =
        LLVMBuildICmp(builder, LLVMIntULT, next, cpu_int32(backend, backend->warp_count), "");
    LLVMBasicBlockRef end = cpu_new_block(backend);
    LLVMBuildCondBr(builder, more, loop, end);
    LLVMPositionBuilderAtEnd(builder, end);
    return places;
}

/* Under hooks, each barrier gives other groups a turn. */
static LLVMValueRef run_rounds(const Backend *backend, LLVMValueRef warp, LLVMValueRef entry,
                               uint64_t stride)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder), loop = cpu_new_block(backend);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef held = LLVMBuildPhi(builder, backend->i32, "");
    LLVMValueRef places = run_round(backend, warp, LLVMGetParam(entry, 0), held, stride);
    LLVMValueRef waits = cpu_int32(backend, CPU_WARP_AT_BARRIER | CPU_WARP_POLLING);
    LLVMValueRef reasons = LLVMBuildAnd(builder, places, waits, "");
    LLVMValueRef gave_way = LLVMBuildIsNotNull(
        builder, LLVMBuildAnd(builder, places, cpu_int32(backend, CPU_WARP_GIVING_WAY), ""), "");
    ir_add_incoming(held, LLVMGetParam(entry, 1), start);
    ir_add_incoming(held, LLVMBuildSelect(builder, gave_way, waits, cpu_int32(backend, 0), ""),
                    LLVMGetInsertBlock(builder));
    LLVMValueRef opens = backend->kernel->request->flags & MSLC_CHECK_ACCESSES
                             ? LLVMConstNull(backend->i1)
                             : LLVMBuildICmp(builder, LLVMIntEQ, reasons,
                                             cpu_int32(backend, CPU_WARP_AT_BARRIER), "");
    LLVMBasicBlockRef end = cpu_new_block(backend);
    LLVMBuildCondBr(builder, LLVMBuildOr(builder, opens, gave_way, ""), loop, end);
    LLVMPositionBuilderAtEnd(builder, end);
    return reasons;
}

/* Groups may be joined if their warps share nothing. It pays where each warp has rows of its own.
 */
static bool joins_groups(const Backend *backend)
{
    const MslcRequest *request = backend->kernel->request;
    FOR_EACH (parameter, backend->kernel->parameters)
        if (parameter->space == MSLC_THREADGROUP)
            return false;
    return backend->threadgroup_bytes == 0 && !(request->flags & MSLC_CHECK_ACCESSES) &&
           request->source.policy && request->constant_count > CONSTANT_BLOCK_Y &&
           request->constants[CONSTANT_BLOCK_X] <= CPU_LANES &&
           request->constants[CONSTANT_BLOCK_Y] > 1;
}

uint64_t cpu_add_entry(Backend *backend, LLVMValueRef warp, bool waits, uint64_t frame_bytes)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef parameters[] = {backend->pointer, backend->i32};
    LLVMValueRef entry = LLVMAddFunction(backend->module, ENTRY_NAME,
                                         LLVMFunctionType(backend->i32, parameters, 2, false));
    mslc_add_attribute(entry, 1, "noalias", 0);
    mslc_add_attribute(entry, 1, "dereferenceable", sizeof(CpuGroup));
    mslc_add_attribute(entry, 1, "align", _Alignof(CpuGroup));
    mslc_add_attribute(warp, 1 + WARP_FRAME, "noalias", 0);
    ir_remove_attribute(warp, "noinline");
    ir_add_attribute(warp, "alwaysinline");

    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(backend->context, entry, ""));
    uint64_t stride = backend->warp_bytes + frame_bytes;
    if (waits) {
        LLVMBuildRet(builder, run_rounds(backend, warp, entry, stride));
        return stride * backend->warp_count;
    }
    backend->joins = joins_groups(backend);
    run_round(backend, warp, LLVMGetParam(entry, 0), NULL, 0);
    LLVMBuildRet(builder, cpu_int32(backend, 0));
    return stride;
}
