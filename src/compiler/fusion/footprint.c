/* Finds a kernel's footprint, or else what keeps it from ever being fused. A kernel qualifies if
 * its threads only compute, load and store: none waits for another, and none can fail. */
#include "compiler/fusion/footprint.h"

#include "compiler/analysis/call_cycles.h"
#include "compiler/fusion/terms.h"
#include "compiler/intrinsics.h"
#include "compiler/library.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

enum { MOST_TOUCHES = 128, MOST_ROUNDS = 4 };

static const Pass extraction[] = {
    OWN_PASS(extract_kernel),
    OWN_PASS(pack_parameters),
    OWN_PASS(choose_inlining),
    OWN_PASS(inline_functions),
    LLVM_PASSES("function(sroa,early-cse,simplifycfg)"),
};

/* Loops stay as they were written, with their tests at the top. */
static const Pass linking[] = {
    OWN_PASS(bind_intrinsics),
    OWN_PASS(link_library),
    OWN_PASS(choose_inlining),
    OWN_PASS(fold_launch_constants),
    LLVM_PASSES("always-inline,globaldce,function(sroa," INSTCOMBINE ",early-cse,simplifycfg)"),
};

static bool is_copy(LLVMValueRef instruction)
{
    Intrinsic intrinsic = intrinsic_of(instruction);
    return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET;
}

/* What the user wrote, before the device library hides it. */
static const char *plain_obstacle(LLVMValueRef instruction)
{
    const char *callee = ir_callee_name(instruction);
    Intrinsic intrinsic = intrinsic_of(instruction);
    if (is_block_barrier(instruction))
        return "it has a barrier";
    if (warp_mask_argument(instruction) >= 0)
        return "it has a warp operation";
    if (LLVMIsAtomic(instruction) ||
        (intrinsic >= INTRINSIC_FENCE_BLOCK && intrinsic <= INTRINSIC_FENCE_SYSTEM))
        return "it has an atomic operation or a fence";
    if (ir_accessed_address(instruction) && LLVMGetVolatile(instruction))
        return "it has a volatile access";
    if ((intrinsic >= INTRINSIC_TRAP && intrinsic <= INTRINSIC_EXIT) ||
        string_equals(callee, "__assertfail"))
        return "it may assert, trap or exit";
    if (string_equals(callee, "vprintf"))
        return "it prints";
    if (LLVMIsACallInst(instruction) && !*callee)
        return "it calls through a pointer";
    return NULL;
}

static bool only_computes(LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic)
        return intrinsic <= INTRINSIC_LANE || intrinsic >= INTRINSIC_IS_GLOBAL;
    /* choose_inlining leaves this only on functions of plain numbers. */
    if (!LLVMIsDeclaration(callee))
        return ir_has_attribute(callee, "noinline");
    enum { PURE, CONVERGENT, EFFECT };
#define METAL(name, result, parameters, kind, spelling) \
    if (string_equals(ir_name(callee), "__msl_" #name)) \
        return (kind) == PURE;
#include "devlib/metal.def"
#undef METAL
    return false;
}

static bool is_followed(Terms *terms, LLVMValueRef base)
{
    TermKind kind = terms->footprint->terms.items[term_of(terms, base)].kind;
    return kind != TERM_UNKNOWN;
}

static const char *add_touch(Terms *terms, LLVMValueRef instruction, LLVMValueRef address,
                             uint64_t size, bool writes)
{
    LLVMValueRef base = ir_pointer_base(address);
    if (ir_space(base) == NVPTX_SHARED)
        return "it uses shared memory";
    if (LLVMIsAAllocaInst(base) || (LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) &&
                                    !image_find_variable(terms->compilation->image, ir_name(base))))
        return NULL;
    if (!is_followed(terms, base))
        return "it uses a pointer that is not an argument or a variable";
    if (terms->footprint->touches.count == MOST_TOUCHES)
        return "it has too many loads and stores";
    Touch touch = {.address = term_of(terms, address), .size = (uint32_t)size, .writes = writes};
    terms_add_guards(terms, instruction, &touch);
    LIST_PUSH(terms->compilation->arena, &terms->footprint->touches, touch);
    return NULL;
}

static const char *add_copy(Terms *terms, LLVMValueRef copy)
{
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(copy, 2));
    uint64_t size = length ? LLVMConstIntGetZExtValue(length) : UINT64_MAX;
    if (size > UINT32_MAX)
        return "it copies a varying number of bytes";
    const char *obstacle = add_touch(terms, copy, LLVMGetOperand(copy, 0), size, true);
    return obstacle || intrinsic_of(copy) == INTRINSIC_MEMSET
               ? obstacle
               : add_touch(terms, copy, LLVMGetOperand(copy, 1), size, false);
}

static const char *add_instruction(Terms *terms, LLVMValueRef instruction)
{
    LLVMValueRef address = ir_accessed_address(instruction);
    if (plain_obstacle(instruction) || (ir_callee(instruction) && !only_computes(instruction)) ||
        (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))))
        return "it does more than compute, load and store";
    if (is_copy(instruction))
        return add_copy(terms, instruction);
    if (!address)
        return NULL;
    bool writes = LLVMIsAStoreInst(instruction);
    LLVMTypeRef type = LLVMTypeOf(writes ? LLVMGetOperand(instruction, 0) : instruction);
    return add_touch(terms, instruction, address, ir_size_of(terms->compilation->module, type),
                     writes);
}

static bool calls_library(Compilation *compilation)
{
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (call, instructions)
        if (ir_callee(*call) && !only_computes(*call))
            return true;
    return false;
}

static const char *survey(Compilation *compilation, Footprint *footprint)
{
    const char *obstacle = NULL;
    if (!compilation_run(compilation, extraction, COUNT_OF(extraction)))
        return NULL;
    if (find_call_cycles(compilation).count)
        return "it is recursive";
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions)
        if ((obstacle = plain_obstacle(*instruction)))
            return obstacle;
    for (unsigned round = 0; !round || (round < MOST_ROUNDS && calls_library(compilation)); round++)
        if (!compilation_run(compilation, linking, COUNT_OF(linking)))
            return NULL;

    Terms terms = terms_start(compilation, footprint);
    instructions = cfg_instructions(compilation->scratch, &terms.cfg);
    FOR_EACH (instruction, instructions)
        if ((obstacle = add_instruction(&terms, *instruction)))
            break;
    return obstacle;
}

bool compiler_find_footprint(Arena *arena, const Image *image, const char *kernel_name,
                             Footprint *footprint, Diagnostics *diagnostics)
{
    const ImageKernel *kernel = image_find_kernel(image, kernel_name);
    if (!kernel)
        return diagnose_error(diagnostics, NO_LOCATION, "the module has no kernel named '%s'",
                              kernel_name);
    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    compilation.image = image;
    compilation.image_kernel = kernel;
    *footprint = (Footprint){.obstacle = ""};
    const char *obstacle = survey(&compilation, footprint);
    if (obstacle)
        *footprint = (Footprint){.obstacle = obstacle};
    return compilation_finish(&compilation);
}
