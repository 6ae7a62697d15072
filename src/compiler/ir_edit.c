/* The half of ir.h that changes a module. */
#include "compiler/ir.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void ir_erase_all(ValueList instructions)
{
    FOR_EACH (instruction, instructions)
        if (LLVMGetFirstUse(*instruction))
            LLVMReplaceAllUsesWith(*instruction, LLVMGetPoison(LLVMTypeOf(*instruction)));
    FOR_EACH (instruction, instructions)
        LLVMInstructionEraseFromParent(*instruction);
}

void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block)
{
    LLVMAddIncoming(phi, &value, &block, 1);
}

LLVMBasicBlockRef ir_block_before(LLVMBasicBlockRef block)
{
    return LLVMInsertBasicBlockInContext(LLVMGetValueContext(LLVMBasicBlockAsValue(block)), block,
                                         "");
}

void ir_retarget(LLVMValueRef terminator, LLVMBasicBlockRef old, LLVMBasicBlockRef replacement)
{
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == old)
            LLVMSetSuccessor(terminator, i, replacement);
}

/* The tail keeps the block's identity, because the C API cannot change the blocks that the phis
 * of its successors name. */
LLVMBasicBlockRef ir_split_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction), head = ir_block_before(tail);
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)));)
        ir_retarget(LLVMGetUser(use), tail, head);

    LLVMPositionBuilderAtEnd(builder, head);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(first));
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilder(builder, first);
    }
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    return head;
}

LLVMBasicBlockRef ir_split_edge(LLVMBuilderRef builder, LLVMBasicBlockRef from,
                                LLVMBasicBlockRef to)
{
    LLVMBasicBlockRef between = ir_block_before(to);
    ir_retarget(LLVMGetBasicBlockTerminator(from), to, between);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to), next; LLVMIsAPHINode(phi); phi = next) {
        next = LLVMGetNextInstruction(phi);
        LLVMPositionBuilderBefore(builder, phi);
        LLVMValueRef rebuilt = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        bool moved = false;
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, i);
            if (source != from || !moved)
                ir_add_incoming(rebuilt, LLVMGetIncomingValue(phi, i),
                                source == from ? between : source);
            moved |= source == from;
        }
        ir_replace(phi, rebuilt);
    }
    LLVMPositionBuilderAtEnd(builder, between);
    LLVMBuildBr(builder, to);
    return between;
}

LLVMValueRef ir_entry_alloca(LLVMValueRef function, LLVMTypeRef type)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(type));
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef slot = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return slot;
}

static LLVMModuleRef module_of(LLVMBuilderRef builder)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

LLVMValueRef ir_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                     LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef parameters[64];
    assert(count <= COUNT_OF(parameters));
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(module_of(builder), name);
    if (!function)
        function = LLVMAddFunction(module_of(builder), name, type);
    return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(module_of(builder), id, &overload, overload != NULL);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

void ir_copy_access(LLVMValueRef access, LLVMValueRef original, uint64_t offset)
{
    LLVMSetAlignment(access, 1U << __builtin_ctzll(LLVMGetAlignment(original) | offset));
    LLVMSetVolatile(access, LLVMGetVolatile(original));
    LLVMSetOrdering(access, LLVMGetOrdering(original));
}

void ir_position(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef ir_constant_like(LLVMValueRef like, uint64_t number)
{
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(like));
    return LLVMConstInt(LLVMTypeOf(like), bits < 64 ? number & ((UINT64_C(1) << bits) - 1) : number,
                        false);
}

LLVMValueRef ir_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes)
{
    if (ir_is_zero(bytes))
        return pointer;
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(LLVMGetValueContext(pointer)), pointer,
                         &bytes, 1, "");
}

LLVMValueRef ir_to_bits(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMContextRef context = LLVMGetValueContext(value);
    if (ir_kind(value) == LLVMPointerTypeKind)
        return LLVMBuildPtrToInt(builder, value, LLVMInt64TypeInContext(context), "");
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_kind(value) == LLVMVectorTypeKind
                        ? LLVMGetVectorSize(type) * ir_scalar_bits(LLVMGetElementType(type))
                        : ir_scalar_bits(type);
    return LLVMBuildBitCast(builder, value, LLVMIntTypeInContext(context, bits), "");
}

LLVMValueRef ir_from_bits(LLVMBuilderRef builder, LLVMValueRef bits, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildIntToPtr(builder, bits, type, "");
    return LLVMBuildBitCast(builder, bits, type, "");
}
