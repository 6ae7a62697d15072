#include "compiler/lower/launch.h"

LLVMValueRef launch_address(Compilation *compilation, size_t offset)
{
    LLVMValueRef arguments = LLVMGetNamedGlobal(compilation->module, ARGUMENTS_GLOBAL);
    if (!arguments) {
        uint64_t size =
            align_up(sizeof(LaunchHeader) + compilation->image_kernel->parameter_bytes, 16);
        arguments =
            LLVMAddGlobalInAddressSpace(compilation->module, LLVMArrayType2(compilation->i8, size),
                                        ARGUMENTS_GLOBAL, NVPTX_CONSTANT);
        LLVMSetGlobalConstant(arguments, true);
        LLVMSetAlignment(arguments, 16);
    }
    LLVMValueRef index = constant_i64(compilation, offset);
    return LLVMConstInBoundsGEP2(compilation->i8, arguments, &index, 1);
}

LLVMValueRef launch_field(Compilation *compilation, size_t offset, LLVMTypeRef type)
{
    return LLVMBuildLoad2(compilation->builder, type, launch_address(compilation, offset), "");
}

LLVMValueRef launch_pointer(Compilation *compilation, size_t offset)
{
    return launch_field(compilation, offset,
                        LLVMPointerTypeInContext(compilation->context, NVPTX_GLOBAL));
}

LLVMValueRef launch_control_field(Compilation *compilation, size_t offset)
{
    return ir_offset(compilation->builder,
                     launch_pointer(compilation, offsetof(LaunchHeader, control)),
                     constant_i64(compilation, offset));
}

LLVMValueRef build_primitive(Compilation *compilation, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = ir_call(compilation->builder, name, result, arguments, count);
    ir_mark_pure(ir_callee(call));
    ir_add_attribute(ir_callee(call), "speculatable");
    return call;
}

LLVMValueRef build_convergent(Compilation *compilation, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = ir_call(compilation->builder, name, result, arguments, count);
    ir_add_attribute(ir_callee(call), "convergent");
    return call;
}

LLVMValueRef build_pool_slot(Compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef block = constant_i64(compilation, 0);
    for (int axis = 2; axis >= 0; axis--) {
        const char *name =
            arena_format(compilation->scratch, "llvm.nvvm.read.ptx.sreg.ctaid.%c", "xyz"[axis]);
        LLVMValueRef index = ir_call_intrinsic(builder, name, NULL, NULL, 0);
        LLVMValueRef extent = launch_field(
            compilation, offsetof(LaunchHeader, grid) + sizeof(uint32_t) * (size_t)axis,
            compilation->i32);
        block =
            LLVMBuildMul(builder, block, LLVMBuildZExt(builder, extent, compilation->i64, ""), "");
        block =
            LLVMBuildAdd(builder, block, LLVMBuildZExt(builder, index, compilation->i64, ""), "");
    }
    LLVMValueRef slots = LLVMBuildZExt(
        builder, LAUNCH_FIELD(compilation, pool_slots, compilation->i32), compilation->i64, "");
    LLVMValueRef stride = LLVMBuildZExt(
        builder, LAUNCH_FIELD(compilation, pool_stride, compilation->i32), compilation->i64, "");
    LLVMValueRef offset =
        LLVMBuildMul(builder, LLVMBuildURem(builder, block, slots, ""), stride, "");
    return ir_offset(builder, launch_pointer(compilation, offsetof(LaunchHeader, pool)), offset);
}

/* The layout of a slot is not known until lower_variables, which replaces the marker. */
LLVMValueRef build_thread_pool_address(Compilation *compilation, uint32_t offset)
{
    LLVMValueRef part =
        build_primitive(compilation, THREAD_POOL_MARKER,
                        LLVMPointerTypeInContext(compilation->context, NVPTX_GLOBAL), NULL, 0);
    return ir_offset(compilation->builder, part, constant_i64(compilation, offset));
}

uint32_t reserve_thread_pool(Compilation *compilation, uint64_t bytes)
{
    uint32_t offset = compilation->translation.pool_thread_bytes;
    compilation->translation.pool_thread_bytes += (uint32_t)align_up(bytes, 16);
    return offset;
}

void build_fault(Compilation *compilation, Fault fault)
{
    LLVMBuilderRef builder = compilation->builder;
    compilation->translation.features |= KERNEL_USES_SERVICES;
    ir_call(builder, "__cupel_fault", compilation->void_type,
            IR_ARGUMENTS(constant_i32(compilation, fault)));
    ir_call(builder, "__cupel_exit", compilation->void_type, NULL, 0);
    LLVMBuildUnreachable(builder);
}

void build_fault_if(Compilation *compilation, LLVMValueRef before, LLVMValueRef condition,
                    Fault fault)
{
    LLVMBuilderRef builder = compilation->builder;
    ir_split_before(builder, before);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(before), failed = ir_block_before(rest);
    LLVMBuildCondBr(builder, condition, failed, rest);
    LLVMPositionBuilderAtEnd(builder, failed);
    build_fault(compilation, fault);
    LLVMPositionBuilderBefore(builder, before);
}
