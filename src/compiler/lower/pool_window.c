/* An array that only just fails to fit in threadgroup memory keeps its start there. Each access to
 * the pool then tests its offset, which the device's compiler can often work out. */
#include "compiler/analysis/per_thread.h"
#include "compiler/lower/passes.h"

static LLVMValueRef build_twin(LLVMBuilderRef builder, LLVMValueRef access, LLVMValueRef address)
{
    LLVMValueRef twin = LLVMInstructionClone(access);
    LLVMSetOperand(twin, LLVMIsAStoreInst(access) ? 1 : 0, address);
    LLVMInsertIntoBuilder(builder, twin);
    return LLVMIsAAtomicCmpXchgInst(twin) ? LLVMBuildExtractValue(builder, twin, 0, "") : twin;
}

static LLVMValueRef build_offset(Compilation *compilation, LLVMValueRef address, LLVMValueRef slot)
{
    LLVMBuilderRef builder = compilation->builder;
    if (address == slot)
        return constant_i32(compilation, 0);
    if (!LLVMIsAGetElementPtrInst(address))
        return LLVMBuildTrunc(
            builder,
            LLVMBuildSub(builder, ir_to_bits(builder, address), ir_to_bits(builder, slot), ""),
            compilation->i32, "");
    ElementAddress element = ir_element_address(compilation->scratch, compilation->module, address);
    LLVMValueRef offset =
        LLVMBuildAdd(builder, build_offset(compilation, LLVMGetOperand(address, 0), slot),
                     constant_i32(compilation, (uint32_t)element.offset), "");
    FOR_EACH (term, element.terms)
        offset = build_term_sum(builder, offset, *term);
    return offset;
}

void divert_to_pool_window(Compilation *compilation, LLVMValueRef access, LLVMValueRef slot)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef window = LLVMGetNamedGlobal(compilation->module, POOL_WINDOW),
                 address = ir_accessed_address(access);
    LLVMValueRef result =
        LLVMIsAAtomicCmpXchgInst(access) ? LLVMGetNextInstruction(access) : access;
    ir_split_before(builder, access);
    LLVMBasicBlockRef after = LLVMGetInstructionParent(access),
                      arms[] = {ir_block_before(after), ir_block_before(after)};
    LLVMValueRef offset = build_offset(compilation, address, slot);
    LLVMValueRef size =
        constant_i32(compilation, (uint32_t)ir_object_size(compilation->module, window));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, offset, size, ""), arms[0],
                    arms[1]);

    LLVMValueRef values[2];
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        LLVMPositionBuilderAtEnd(builder, arms[i]);
        LLVMValueRef index = i ? NULL : LLVMBuildZExt(builder, offset, compilation->i64, "");
        values[i] = build_twin(builder, access, i ? address : ir_offset(builder, window, index));
        LLVMBuildBr(builder, after);
    }
    if (!LLVMIsAStoreInst(access)) {
        ir_position(builder, access);
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(result), "");
        LLVMAddIncoming(phi, values, arms, COUNT_OF(arms));
        ir_replace(result, phi);
    }
    if (result != access || LLVMIsAStoreInst(values[0]))
        LLVMInstructionEraseFromParent(access);
}
