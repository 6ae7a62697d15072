#include "mslc/ir.h"

#include <assert.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static LLVMValueRef first_from(LLVMBasicBlockRef block)
{
    while (block && !LLVMGetFirstInstruction(block))
        block = LLVMGetNextBasicBlock(block);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef mslc_first_instruction(LLVMValueRef function)
{
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef mslc_next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef mslc_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

const char *mslc_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

unsigned mslc_space(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

LLVMValueRef mslc_callee(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

LLVMValueRef mslc_accessed_pointer(LLVMValueRef instruction)
{
    switch (mslc_opcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction, 0);
    case LLVMStore: return LLVMGetOperand(instruction, 1);
    default: return NULL;
    }
}

LLVMOpcode mslc_opcode(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

MslcValues mslc_calls(Arena *arena, LLVMValueRef function)
{
    MslcValues calls = {0};
    for (LLVMUseRef use = function ? LLVMGetFirstUse(function) : NULL; use;
         use = LLVMGetNextUse(use))
        if (mslc_callee(LLVMGetUser(use)) == function)
            LIST_PUSH(arena, &calls, LLVMGetUser(use));
    return calls;
}

void mslc_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void mslc_answer(Arena *arena, LLVMModuleRef module, const char *question, bool value)
{
    MslcValues calls = mslc_calls(arena, LLVMGetNamedFunction(module, question));
    FOR_EACH (call, calls)
        mslc_replace(*call, LLVMConstInt(LLVMTypeOf(*call), value, false));
}

static unsigned attribute_kind(const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    assert(kind);
    return kind;
}

void mslc_add_attribute(LLVMValueRef function, unsigned index, const char *name, uint64_t value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void mslc_remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    if (LLVMIsACallInst(function))
        LLVMRemoveCallSiteEnumAttribute(function, index, attribute_kind(name));
    else
        LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

bool mslc_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void mslc_set_range(LLVMValueRef call, uint64_t limit)
{
    const uint64_t zero = 0;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeReturnIndex,
        LLVMCreateConstantRangeAttribute(context, attribute_kind("range"), 32, &zero, &limit));
}

LLVMValueRef mslc_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments)
{
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments,
                          LLVMCountParams(function), "");
}

LLVMValueRef mslc_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                                  LLVMValueRef *arguments)
{
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id);
    return mslc_build_call(
        builder, LLVMGetIntrinsicDeclaration(module, id, &overload, overload != NULL), arguments);
}

bool mslc_run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine,
                     Diagnostics *diagnostics)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    diagnose_error(diagnostics, NO_LOCATION, "LLVM cannot run mslc's passes: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}
