/* Makes an access fault if it goes through a kernel parameter that points at the host's own memory.
 * It would work on a CPU, and then fail on a GPU. The pointer's value stays as it is for every
 * other purpose, and the test is made once, where the parameter is loaded. */
#include "mslc/cpu/backend.h"

/* Programs' heaps and stacks lie between these. A smaller number may be an offset that is added to
 * a pointer. */
#define HOST_START (UINT64_C(1) << 40)
#define HOST_END (UINT64_C(1) << 48)
/* Unmapped on every system, and below the byte that arm64 ignores. */
#define UNMAPPED (UINT64_C(1) << 54)

static bool is_parameter(LLVMValueRef pointer)
{
    LLVMValueRef source = LLVMIsAIntToPtrInst(pointer) ? LLVMGetOperand(pointer, 0) : pointer;
    if (!LLVMIsALoadInst(source))
        return false;
    LLVMValueRef binding = ir_pointer_base(LLVMGetOperand(source, 0));
    return LLVMIsAArgument(binding) && ir_space(binding) == MSLC_CONSTANT;
}

static LLVMValueRef lies_in(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef start,
                            LLVMValueRef size)
{
    return LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, address, start, ""), size, "");
}

static LLVMValueRef guard_parameter(Backend *backend, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef address = ir_to_bits(builder, pointer), zero = ir_constant_like(address, 0);
    LLVMValueRef range[2];
    for (unsigned i = 0; i < 2; i++)
        range[i] = ir_call(builder, MEMBER_NAME, backend->i64,
                           IR_ARGUMENTS(cpu_int32(backend, i ? offsetof(CpuGroup, memory_size)
                                                             : offsetof(CpuGroup, memory_start))));
    LLVMValueRef in_host = lies_in(builder, address, ir_constant_like(address, HOST_START),
                                   ir_constant_like(address, HOST_END - HOST_START));
    LLVMValueRef bias =
        LLVMBuildSelect(builder, in_host, ir_constant_like(address, UNMAPPED), zero, "");
    bias = LLVMBuildSelect(builder, lies_in(builder, address, range[0], range[1]), zero, bias, "");
    return ir_offset(builder, pointer, bias);
}

/* The same address, derived from the guarded parameter if it comes from one. */
static LLVMValueRef guarded(Backend *backend, Map *known, LLVMValueRef pointer)
{
    LLVMValueRef result = map_get(known, pointer);
    if (result)
        return result;
    result = pointer;
    if (is_parameter(pointer)) {
        LLVMPositionBuilderBefore(backend->builder, LLVMGetNextInstruction(pointer));
        result = guard_parameter(backend, pointer);
    } else if (LLVMIsAGetElementPtrInst(pointer)) {
        LLVMValueRef base = guarded(backend, known, LLVMGetOperand(pointer, 0));
        if (base != LLVMGetOperand(pointer, 0)) {
            result = LLVMInstructionClone(pointer);
            LLVMSetOperand(result, 0, base);
            LLVMGEPSetNoWrapFlags(result, 0);
            LLVMPositionBuilderBefore(backend->builder, pointer);
            LLVMInsertIntoBuilder(backend->builder, result);
        }
    }
    map_put(known, pointer, result);
    return result;
}

void cpu_guard_host_pointers(Backend *backend)
{
    Map known = {.arena = backend->arena};
    ValueList instructions = ir_instructions(backend->arena, backend->kernel->function);
    FOR_EACH (instruction, instructions) {
        LLVMValueRef address = ir_accessed_address(*instruction);
        if (address && !space_is_local(ir_space(address)))
            LLVMSetOperand(*instruction, LLVMIsAStoreInst(*instruction) ? 1 : 0,
                           guarded(backend, &known, address));
    }
}
