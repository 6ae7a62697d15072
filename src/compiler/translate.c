/* From one kernel of an image to MSL: the whole pipeline, in order. */
#include "compiler/analysis/cfg.h"
#include "compiler/analysis/costs.h"
#include "compiler/fusion/fuse.h"
#include "compiler/library.h"
#include "compiler/lower/passes.h"
#include "compiler/msl/printer.h"
#include "compiler/observe/observe.h"
#include "compiler/tensor/tensor.h"

/* The kernel becomes one function, and is optimised while CUDA's own operations are still plain
 * to see. Partial unrolling waits for the device's compiler, which knows the block's shape. */
static const Pass optimisation[] = {
    OWN_PASS(extract_kernel),
    OWN_PASS(pack_parameters),
    OWN_PASS(link_math_library),
    OWN_PASS(lower_indirect_calls),
    OWN_PASS(choose_inlining),
    OWN_PASS(inline_functions),
    OWN_PASS(align_locals),
    OWN_PASS(observe_kernel),
    OWN_PASS(lower_recursion),
    OWN_PASS(lower_stack),
    OWN_PASS(fold_launch_constants),
    LLVM_PASSES(
        "thinlto-pre-link<O3>,function(loop-unroll<O3;no-partial;no-runtime;no-peeling>,sroa)"),
    OWN_PASS(expand_local_copies),
    LLVM_PASSES("function(sroa,infer-address-spaces," SCALARIZE "," INSTCOMBINE
                ",simplifycfg," SCALARIZE ")"),
    OWN_PASS(note_costs),
    OWN_PASS(contract_floats),
    OWN_PASS(schedule_lanes),
    OWN_PASS(lower_matrix_instructions),
    OWN_PASS(schedule_copies),
    OWN_PASS(lower_grid_sync),
};

/* What MSL lacks calls the device library, which may in turn need more of the same. */
static const Pass emulation[] = {
    LLVM_PASSES("function(" SCALARIZE ")"),
    OWN_PASS(fold_launch_constants),
    OWN_PASS(lower_exits),
    OWN_PASS(lower_atomics),
    OWN_PASS(emulate_wide_arithmetic),
    OWN_PASS(emulate_floats),
    OWN_PASS(bind_intrinsics),
    OWN_PASS(link_library),
    OWN_PASS(choose_inlining),
};

/* instcombine would bring back operations on doubles for ever, so only the first rounds have it. */
enum { TIDY_ROUNDS = 2 };
static const char tidy_round[] =
    "always-inline,globaldce,function(sroa,early-cse," INSTCOMBINE
    ",lower-constant-intrinsics,simplifycfg,infer-address-spaces," INSTCOMBINE
    ",loop-mssa(licm),early-cse<memssa>,adce,simplifycfg)";
static const char plain_round[] =
    "always-inline,globaldce,function(sroa,instsimplify,lower-constant-intrinsics,simplifycfg)";

static void simplify_loops(Compilation *compilation)
{
    Arena *arena = compilation->scratch;
    compilation_run_llvm(compilation,
                         arena_format(arena, "function(%s,loop-simplify)",
                                      cfg_reducing_passes(arena, compilation->module)));
}

/* From here on, no pass of LLVM's may bring back what has been lowered. */
static const Pass legalisation[] = {
    OWN_PASS(expand_float_intrinsics),
    OWN_PASS(expand_integer_intrinsics),
    OWN_PASS(lower_copies),
    LLVM_PASSES("function(lower-constant-intrinsics,lower-switch,unreachableblockelim,dce)"),
    OWN_PASS(vectorize_accesses),
    OWN_PASS(hoist_loads),
    OWN_PASS(split_composites),
    OWN_PASS(clear_shared_variables),
    OWN_PASS(lower_variables),
    OWN_PASS(take_ticket),
    OWN_PASS(lower_registers),
    OWN_PASS(split_accesses),
    OWN_PASS(split_wide_integers),
    LLVM_PASSES("function(instsimplify,dce)"),
    OWN_PASS(expand_constants),
    OWN_PASS(lower_address_spaces),
    LLVM_PASSES("function(early-cse,adce,unreachableblockelim)"),
    OWN_PASS(simplify_loops),
    OWN_PASS(compilation_verify),
    OWN_PASS(print_msl),
};

static bool has_calls_to_inline(const Compilation *compilation)
{
    FOR_EACH_FUNCTION (function, compilation->module)
        if (ir_has_attribute(function, "alwaysinline") && !LLVMIsDeclaration(function) &&
            LLVMGetFirstUse(function))
            return true;
    return false;
}

static void emulate_what_msl_lacks(Compilation *compilation)
{
    enum { MOST_ROUNDS = 16 };
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        size_t functions = ir_defined_functions(compilation->scratch, compilation->module).count;
        if (!compilation_run(compilation, emulation, COUNT_OF(emulation)))
            return;
        if (!has_calls_to_inline(compilation) &&
            functions == ir_defined_functions(compilation->scratch, compilation->module).count)
            return;
        compilation_run(compilation,
                        &(Pass)LLVM_PASSES(round < TIDY_ROUNDS ? tidy_round : plain_round), 1);
    }
    diagnose_error(compilation->diagnostics, NO_LOCATION, "a function cannot be inlined");
}

bool compiler_translate(Arena *arena, const Image *image, const char *kernel_name, Variant variant,
                        Translation *translation, Diagnostics *diagnostics)
{
    const ImageKernel *kernel = image_find_kernel(image, kernel_name);
    FusedKernel fused;
    if (!kernel && !fused_name_read(arena, image, kernel_name, &fused))
        return diagnose_error(diagnostics, NO_LOCATION, "the module has no kernel named '%s'",
                              kernel_name);
    if (!image_is_intact(image))
        return diagnose_error(diagnostics, NO_LOCATION, "the module image is damaged");

    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    compilation.image = image;
    compilation.image_kernel = kernel;
    compilation.variant = variant;
    compilation.translation =
        (Translation){.variant_name = "plain", .report = "", .missed = "", .language = 310};
    if (kernel ? compilation_run(&compilation, optimisation, COUNT_OF(optimisation))
               : fuse_kernels(&compilation, &fused, optimisation, COUNT_OF(optimisation)))
        emulate_what_msl_lacks(&compilation);
    if (compilation_run(&compilation, legalisation, COUNT_OF(legalisation)))
        *translation = compilation.translation;
    else
        diagnose_note(diagnostics, compilation.kernel_location, "while translating the kernel '%s'",
                      compiler_demangle(arena, kernel_name));
    return compilation_finish(&compilation);
}

bool compiler_print_ir(Arena *arena, Bytes bitcode, const char *kernel_name, const char **text,
                       Diagnostics *diagnostics)
{
    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    if (kernel_name)
        extract_from(&compilation, bitcode, kernel_name);
    else
        compilation.module = compilation_parse(&compilation, bitcode);
    if (!compilation_failed(&compilation)) {
        char *printed = LLVMPrintModuleToString(compilation.module);
        *text = arena_string(arena, printed);
        LLVMDisposeMessage(printed);
    }
    return compilation_finish(&compilation);
}
