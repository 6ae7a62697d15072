/* Each part is optimised in a module of its own, just as if it ran alone, so that the same products
 * are contracted. Only then do the parts meet, and a value goes from one's store to the next one's
 * load in a register. */
#include "compiler/fusion/fuse.h"

#include "compiler/analysis/cfg.h"
#include "compiler/fusion/terms.h"
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"

#include <string.h>

/* These promises hold within one launch only. */
static void forget_promises(Compilation *compilation, LLVMValueRef instruction)
{
    static const char *const kinds[] = {"invariant.load", "tbaa", "tbaa.struct"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        LLVMSetMetadata(
            instruction,
            LLVMGetMDKindIDInContext(compilation->context, kinds[i], (unsigned)strlen(kinds[i])),
            NULL);
}

/* No optimiser, Apple's included, may fold a later part's arithmetic into what this one stores. */
static void hide_stored_value(Compilation *compilation, LLVMValueRef store)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (!ir_scalar_bits(LLVMTypeOf(value)) ||
        LLVMIsAAllocaInst(ir_pointer_base(ir_accessed_address(store))))
        return;
    ir_position(builder, store);
    LLVMValueRef bits = ir_to_bits(builder, value);
    LLVMValueRef zero = LLVMBuildIntCast2(
        builder, LAUNCH_FIELD(compilation, zero, compilation->i32), LLVMTypeOf(bits), true, "");
    LLVMSetOperand(store, 0,
                   ir_from_bits(builder, LLVMBuildXor(builder, bits, zero, ""), LLVMTypeOf(value)));
}

static void set_variables_linkage(Compilation *compilation, LLVMLinkage linkage)
{
    FOR_EACH_GLOBAL (variable, compilation->module)
        if (!LLVMIsDeclaration(variable) &&
            image_find_variable(compilation->image, ir_name(variable)))
            LLVMSetLinkage(variable, linkage);
}

static void prepare_part(Compilation *compilation, const char *name, bool is_last)
{
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        forget_promises(compilation, *instruction);
        if (!is_last && LLVMIsAStoreInst(*instruction))
            hide_stored_value(compilation, *instruction);
    }
    ir_set_name(compilation->kernel, name);
    LLVMSetFunctionCallConv(compilation->kernel, LLVMCCallConv);
    ir_add_attribute(compilation->kernel, "alwaysinline");
    set_variables_linkage(compilation, LLVMWeakODRLinkage);
}

static void call_parts(Compilation *compilation, StringList names)
{
    LLVMBuilderRef builder = compilation->builder;
    compilation_add_kernel(compilation);
    FOR_EACH (name, names)
        LLVMSetLinkage(ir_callee(ir_call(builder, *name, compilation->void_type, NULL, 0)),
                       LLVMInternalLinkage);
    LLVMBuildRetVoid(builder);
    set_variables_linkage(compilation, LLVMExternalLinkage);
}

static bool is_index_work(Compilation *compilation, LLVMValueRef instruction)
{
    uint64_t offset;
    Intrinsic intrinsic = intrinsic_of(instruction);
    if (LLVMIsALoadInst(instruction))
        return argument_offset(compilation, LLVMGetOperand(instruction, 0), &offset);
    if (LLVMIsACallInst(instruction))
        return intrinsic >= INTRINSIC_THREAD_X && intrinsic <= INTRINSIC_GRID_SIZE_Z;
    LLVMOpcode opcode = ir_opcode(instruction);
    return opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl || opcode == LLVMOr ||
           opcode == LLVMAnd || opcode == LLVMSelect || opcode == LLVMICmp || opcode == LLVMZExt ||
           opcode == LLVMSExt || opcode == LLVMTrunc || opcode == LLVMAddrSpaceCast ||
           opcode == LLVMGetElementPtr;
}

/* Moves what each part works out before its first branch to the kernel's start. The parts' tests of
 * `i < n` are then one value, with nothing between them, and simplifycfg joins their bodies. */
static void hoist_index_work(Compilation *compilation)
{
    Cfg cfg = cfg_build(compilation->scratch, compilation->kernel);
    LLVMBasicBlockRef entry = cfg.nodes.items[0]->block;
    LLVMPositionBuilderBefore(compilation->builder, LLVMGetBasicBlockTerminator(entry));
    for (Node *node = cfg.nodes.items[0]->post_dominator; node; node = node->post_dominator) {
        LLVMValueRef next = LLVMGetFirstInstruction(node->block);
        for (LLVMValueRef instruction; (instruction = next);) {
            next = LLVMGetNextInstruction(instruction);
            bool movable = is_index_work(compilation, instruction);
            for (int i = 0; movable && i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, (unsigned)i));
                movable = !operand || LLVMGetInstructionParent(operand) == entry;
            }
            if (movable) {
                LLVMInstructionRemoveFromParent(instruction);
                LLVMInsertIntoBuilder(compilation->builder, instruction);
            }
        }
    }
}

static const Pass joining[] = {
    LLVM_PASSES("always-inline,globaldce,function(simplifycfg)"),
    OWN_PASS(hoist_index_work),
    LLVM_PASSES("function(early-cse,simplifycfg,gvn,simplifycfg,gvn,dse,adce)"),
};

bool fuse_kernels(Compilation *compilation, const FusedKernel *fused, const Pass *optimisation,
                  size_t count)
{
    LLVMModuleRef whole = LLVMModuleCreateWithNameInContext("kernel", compilation->context);
    StringList names = {0};
    FOR_EACH (part, fused->parts) {
        compilation->image_kernel = part;
        if (!compilation_run(compilation, optimisation, count))
            return false;
        const char *name = arena_format(compilation->arena, "cupel.part%zu", names.count);
        LIST_PUSH(compilation->arena, &names, name);
        prepare_part(compilation, name, names.count == fused->parts.count);
        LLVMModuleRef module = compilation->module;
        compilation->module = whole;
        if (!compilation_link(compilation, module))
            return false;
    }
    compilation->image_kernel = &fused->whole;
    compilation->translation.variant_name = "fused";
    call_parts(compilation, names);
    return compilation_run(compilation, joining, COUNT_OF(joining));
}
