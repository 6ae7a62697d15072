/* Work that has no vector form, as a loop over the active lanes. The loop is a function of its own,
 * since a copy at every use would cost more compile time than the call costs at run time. */
#include "mslc/cpu/wide.h"

#include <assert.h>

enum { MAX_ARGUMENTS = 8 };

LLVMValueRef lanes_add_function(Backend *backend, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(backend->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, "noinline");
    LLVMAppendBasicBlockInContext(backend->context, function, "");
    return function;
}

static LLVMValueRef element_address(Widener *widener, LLVMValueRef array, LLVMValueRef lane)
{
    LLVMTypeRef element = LLVMGetElementType(LLVMGetAllocatedType(array));
    return LLVMBuildGEP2(widener->builder, element, array, &lane, 1, "");
}

/* Returns from the function if all lanes are active, having done their work without a loop. */
static void write_full_warp(Widener *widener, LLVMValueRef function, LaneWork *work,
                            const void *detail)
{
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMBasicBlockRef full = cpu_new_block(backend), partial = cpu_new_block(backend);
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetLastParam(function),
                                  LLVMConstAllOnes(backend->i32), ""),
                    full, partial);

    LLVMPositionBuilderAtEnd(builder, full);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef results = type == backend->nothing ? NULL : LLVMGetPoison(type);
    for (unsigned lane = 0; lane < CPU_LANES; lane++) {
        LLVMValueRef arguments[MAX_ARGUMENTS], index = cpu_int32(backend, lane);
        LLVMGetParams(function, arguments);
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            if (ir_kind(arguments[i]) == LLVMVectorTypeKind)
                arguments[i] = LLVMBuildExtractElement(builder, arguments[i], index, "");
        LLVMValueRef result = work(widener, arguments, detail);
        if (results)
            results = LLVMBuildInsertElement(builder, results, result, index, "");
    }
    LLVMBuildRet(builder, results);
    LLVMPositionBuilderAtEnd(builder, partial);
}

/* The function's last parameter is the mask, as bits. */
static void write_body(Widener *widener, LLVMValueRef function, LaneWork *work, const void *detail,
                       bool hot)
{
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(function));
    if (hot)
        write_full_warp(widener, function, work, detail);
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder);

    unsigned count = LLVMCountParams(function) - 1;
    LLVMValueRef arguments[MAX_ARGUMENTS];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = arguments[i] = LLVMGetParam(function, i);
        if (ir_kind(parameter) == LLVMVectorTypeKind) {
            arguments[i] = ir_entry_alloca(function, LLVMTypeOf(parameter));
            LLVMBuildStore(builder, parameter, arguments[i]);
        }
    }
    LLVMTypeRef result_type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef results =
        result_type == backend->nothing ? NULL : ir_entry_alloca(function, result_type);
    LLVMBasicBlockRef loop = cpu_new_block(backend), done = cpu_new_block(backend);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef left = LLVMBuildPhi(builder, backend->i32, "");
    LLVMValueRef lane = ir_call_intrinsic(builder, "llvm.cttz", backend->i32,
                                          IR_ARGUMENTS(left, LLVMConstAllOnes(backend->i1)));
    lane = LLVMBuildZExt(builder, lane, backend->i64, "");
    for (unsigned i = 0; i < count; i++)
        if (LLVMIsAAllocaInst(arguments[i]))
            arguments[i] = LLVMBuildLoad2(builder, wide_element_type(LLVMGetParam(function, i)),
                                          element_address(widener, arguments[i], lane), "");
    LLVMValueRef result = work(widener, arguments, detail);
    if (results)
        LLVMBuildStore(builder, result, element_address(widener, results, lane));
    LLVMValueRef rest =
        LLVMBuildAnd(builder, left, LLVMBuildSub(builder, left, cpu_int32(backend, 1), ""), "");
    ir_add_incoming(left, LLVMGetLastParam(function), entry);
    ir_add_incoming(left, rest, LLVMGetInsertBlock(builder));
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), loop, done);

    LLVMPositionBuilderAtEnd(builder, done);
    if (results)
        LLVMBuildRet(builder, LLVMBuildLoad2(builder, result_type, results, ""));
    else
        LLVMBuildRetVoid(builder);
}

LLVMValueRef lanes_call(Widener *widener, const char *name, bool rare, LaneWork *work,
                        const void *detail, LLVMTypeRef lane_result, LLVMValueRef *arguments,
                        unsigned count)
{
    Backend *backend = widener->backend;
    assert(count < MAX_ARGUMENTS);
    LLVMValueRef values[MAX_ARGUMENTS];
    LLVMTypeRef types[MAX_ARGUMENTS];
    Text full_name = {.arena = widener->arena};
    text_format(&full_name, "%s.%s.%s", rare ? "rare" : "lanes", name,
                ir_type_text(widener->arena, lane_result));
    for (unsigned i = 0; i <= count; i++) {
        values[i] = i < count ? arguments[i] : wide_mask_bits(widener, widener->mask);
        types[i] = LLVMTypeOf(values[i]);
        text_format(&full_name, ".%s", ir_type_text(widener->arena, types[i]));
    }

    LLVMTypeRef result =
        lane_result == backend->nothing ? lane_result : LLVMVectorType(lane_result, CPU_LANES);
    if (!LLVMGetNamedFunction(backend->module, text_string(&full_name))) {
        LLVMBasicBlockRef caller = LLVMGetInsertBlock(widener->builder);
        LLVMTypeRef type = LLVMFunctionType(result, types, count + 1, false);
        write_body(widener, lanes_add_function(backend, text_string(&full_name), type), work,
                   detail, !rare);
        LLVMPositionBuilderAtEnd(widener->builder, caller);
    }
    return ir_call(widener->builder, text_string(&full_name), result, values, count + 1);
}
