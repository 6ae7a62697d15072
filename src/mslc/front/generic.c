/* clang reaches members and copies structs through generic pointers. Once everything is inlined,
 * each is a cast of a pointer whose space is known. */
#include "mslc/front/program.h"

enum { MAX_INDICES = 16 };

static bool is_generic(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
           mslc_space(value) == MSLC_GENERIC;
}

/* The same address in its own space, or NULL. */
static LLVMValueRef specific(LLVMBuilderRef builder, LLVMValueRef pointer)
{
    if (!is_generic(pointer))
        return pointer;
    if (mslc_opcode(pointer) == LLVMAddrSpaceCast)
        return LLVMGetOperand(pointer, 0);
    if (mslc_opcode(pointer) != LLVMGetElementPtr || LLVMGetNumOperands(pointer) > MAX_INDICES)
        return NULL;
    LLVMValueRef base = specific(builder, LLVMGetOperand(pointer, 0)), indices[MAX_INDICES];
    unsigned count = (unsigned)LLVMGetNumOperands(pointer) - 1;
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(pointer, i + 1);
    return base ? LLVMBuildInBoundsGEP2(builder, LLVMGetGEPSourceElementType(pointer), base,
                                        indices, count, "")
                : NULL;
}

static void resolve_block_operation(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef to = specific(builder, LLVMGetOperand(call, 0));
    LLVMValueRef from = specific(builder, LLVMGetOperand(call, 1)), size = LLVMGetOperand(call, 2);
    if (!to || !from)
        return;
    if (LLVMIsAMemSetInst(call))
        LLVMBuildMemSet(builder, to, from, size, 1);
    else
        LLVMBuildMemMove(builder, to, 1, from, 1, size);
    LLVMInstructionEraseFromParent(call);
}

static void resolve(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMValueRef pointer = mslc_accessed_pointer(instruction);
    bool block = LLVMIsAMemIntrinsic(instruction), cast = LLVMIsAAddrSpaceCastInst(instruction);
    if (block || cast)
        pointer = LLVMGetOperand(instruction, 0);
    if (!pointer || !(is_generic(pointer) || (block && is_generic(LLVMGetOperand(instruction, 1)))))
        return;

    LLVMPositionBuilderBefore(builder, instruction);
    if (block) {
        resolve_block_operation(builder, instruction);
        return;
    }
    pointer = specific(builder, pointer);
    if (pointer && cast)
        mslc_replace(instruction,
                     LLVMBuildPointerCast(builder, pointer, LLVMTypeOf(instruction), ""));
    else if (pointer)
        LLVMSetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0, pointer);
}

void resolve_generic_pointers(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    MSLC_EACH_FUNCTION (function, module)
        MSLC_EACH_INSTRUCTION (instruction, function)
            resolve(builder, instruction);
    LLVMDisposeBuilder(builder);
}
