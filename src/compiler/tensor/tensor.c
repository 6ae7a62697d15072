/* lower_matrix_instructions: replaces them by matmul2d where the variant allows and the proof
 * holds, and otherwise by simdgroup_matrix. Leaves a report of what it did.
 *
 * Ensures: no function that is_matrix_routine names is called.
 */
#include "compiler/tensor/tensor.h"

#include "compiler/intrinsics.h"
#include "compiler/tensor/exact.h"
#include "compiler/tensor/rewrite.h"
#include "compiler/tensor/slices.h"

typedef struct {
    Compilation *compilation;
    Text report, proved;
    const char *place; /* the line of the first product, after a comma */
} Lowering;

static void run(Compilation *compilation, const char *passes)
{
    compilation_run_llvm_on(compilation, compilation->kernel, passes);
}

static bool uses_matrices(const Compilation *compilation)
{
    FOR_EACH_FUNCTION (function, compilation->module)
        if (LLVMGetFirstUse(function) &&
            (is_matrix_routine(ir_name(function)) ||
             is_matrix_product(LLVMGetUser(LLVMGetFirstUse(function)))))
            return true;
    return false;
}

/* The hardware ignores the low bits of a tf32. */
static LLVMValueRef truncate_tf32(Compilation *compilation, LLVMValueRef instruction)
{
    Slice slice = slice_of(instruction);
    for (unsigned i = SLICE_A; slice.call && slice.a->per_word == 1 && i <= SLICE_B; i++)
        LLVMSetOperand(instruction, i,
                       LLVMBuildAnd(compilation->builder, LLVMGetOperand(instruction, i),
                                    constant_i32(compilation, 0xffffe000), ""));
    return NULL;
}

static void miss(Lowering *lowering, const char *reason)
{
    Translation *translation = &lowering->compilation->translation;
    if (!*translation->missed)
        translation->missed =
            arena_format(lowering->compilation->arena, "%s%s", reason, lowering->place);
}

static bool carry_out(Lowering *lowering, Facts *facts, const Claims *claims)
{
    const char *objection = refute(facts, claims);
    if (objection) {
        miss(lowering, arena_format(facts->arena, "the proof failed: %s", objection));
        return false;
    }
    FOR_EACH (claim, claims->replacements)
        LLVMReplaceAllUsesWith(claim->old, claim->replacement);
    return true;
}

static void recover(Lowering *lowering)
{
    Compilation *compilation = lowering->compilation;
    Facts facts = facts_find(compilation);
    Claims claims = group_slices(compilation);
    if (carry_out(lowering, &facts, &claims)) {
        size_t products = 0, steps = claims.replacements.count;
        ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
        FOR_EACH (instruction, instructions)
            products += LLVMGetTypeKind(LLVMTypeOf(*instruction)) == LLVMTargetExtTypeKind;
        FOR_EACH (claim, claims.replacements)
            LLVMInstructionEraseFromParent(claim->old);
        sort_blocks(compilation);
        text_format(&lowering->proved,
                    "proved: %zu matmul2d of 16 x 32 x 16, %zu%% used, sum the same products in "
                    "every register\n",
                    products, 100 * steps / (8 * products));
        compilation->translation.variant_name = "recovered";
    }
    run(compilation, "adce,early-cse");
}

static void push(Lowering *lowering)
{
    Compilation *compilation = lowering->compilation;
    run(compilation, "adce,early-cse,loop-simplify,lcssa");
    settle_loads(compilation);
    Facts facts = facts_find(compilation);
    Claims claims = push_gathers(compilation, &facts);
    bool proved = carry_out(lowering, &facts, &claims);
    run(compilation, "adce");

    size_t loads = 0;
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions)
        loads += LLVMIsALoadInst(*instruction) && !is_original(&facts, *instruction);
    if (proved && loads)
        text_format(
            &lowering->proved,
            "proved: %zu loads, done by other lanes, read the same bytes with no write between\n",
            loads);
}

static void count_shuffles(Lowering *lowering)
{
    Compilation *compilation = lowering->compilation;
    Cfg cfg = cfg_build(compilation->scratch, compilation->kernel);
    ValueList instructions = cfg_instructions(compilation->scratch, &cfg);
    size_t added = 0, own = 0;
    FOR_EACH (instruction, instructions) {
        const char *name = ir_callee_name(*instruction);
        bool in_loop = cfg_node_of(&cfg, *instruction)->loop;
        added += in_loop && string_equals(name, "__msl_shuffle");
        own += in_loop && string_starts_with(name, "llvm.nvvm.shfl.");
    }
    text_format(&lowering->proved, "shuffles left in the loop: %zu", added);
    text_format(&lowering->proved, own ? ", beside the kernel's own %zu\n" : "\n", own);
}

/* Returns whether the kernel has slices. */
static bool survey(Lowering *lowering)
{
    Compilation *compilation = lowering->compilation;
    Translation *translation = &compilation->translation;
    bool has_slices = false;
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        if (!is_matrix_product(*instruction))
            continue;
        const char *objection = product_objection(*instruction);
        if (objection && !*translation->missed)
            translation->missed = product_blame(compilation->arena, *instruction, objection);
        if (!objection && !has_slices)
            lowering->place = product_blame(compilation->scratch, *instruction, "");
        has_slices |= !objection;
        translation->variant_name = "exact";
    }
    return has_slices;
}

void lower_matrix_instructions(Compilation *compilation)
{
    if (!uses_matrices(compilation))
        return;
    Lowering lowering = {
        compilation, {.arena = compilation->arena}, {.arena = compilation->scratch}, ""};
    compilation->translation.features |= KERNEL_USES_MATRICES;
    unroll_fragment_loops(compilation);
    run(compilation, INSTCOMBINE ",early-cse");
    bool recovers = survey(&lowering) && compilation->variant.flags & VARIANT_RECOVERED &&
                    !*compilation->translation.missed;
    describe_products(compilation, &lowering.report);
    if (compilation->variant.block[0])
        keep_one_stage(compilation);
    replace_instructions(compilation, truncate_tf32);
    widen_slices(compilation, recovers);
    run(compilation, "early-cse,lower-switch,unreachableblockelim,loop-simplify,lcssa");
    if (recovers)
        recover(&lowering);

    widen_slices(compilation, false);
    multiply_exactly(compilation);
    expand_matrix_moves(compilation);
    push(&lowering);
    lower_gathers(compilation);
    count_shuffles(&lowering);
    run(compilation, SCALARIZE ",early-cse," INSTCOMBINE ",loop-mssa(licm),early-cse,adce");
    if (!string_equals(compilation->translation.variant_name, "plain")) {
        text_add(&lowering.report, text_string(&lowering.proved));
        compilation->translation.report = text_string(&lowering.report);
    }
}
