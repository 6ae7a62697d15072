/* From clang's IR to a unit. The optimisation here is light: enough to drop dead code before it
 * is checked. The rest waits until a kernel is launched. */
#include "compiler/analysis/call_cycles.h"
#include "compiler/observe/observe.h"
#include "compiler/ptx/ptx.h"
#include "compiler/stored.h"
#include "compiler/tensor/slices.h"
#include "compiler/unit/passes.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

void mark_managed_variables(Compilation *compilation)
{
    LLVMValueRef annotations = LLVMGetNamedGlobal(compilation->module, "llvm.global.annotations");
    if (!annotations)
        return;
    LLVMValueRef entries = LLVMGetInitializer(annotations), entry;
    for (unsigned i = 0; (entry = LLVMGetAggregateElement(entries, i)); i++) {
        LLVMValueRef variable = ir_pointer_base(LLVMGetOperand(entry, 0));
        LLVMValueRef text = LLVMGetInitializer(ir_pointer_base(LLVMGetOperand(entry, 1)));
        size_t length;
        if (LLVMIsAConstantDataArray(text) &&
            string_equals(LLVMGetAsString(text, &length), "cupel.managed"))
            LLVMSetSection(variable, MANAGED_SECTION);
    }
    LLVMDeleteGlobal(annotations);
}

void internalize_functions(Compilation *compilation)
{
    FOR_EACH_FUNCTION (function, compilation->module) {
        if (LLVMIsDeclaration(function) || ir_is_kernel(function))
            continue;
        LLVMSetVisibility(function, LLVMDefaultVisibility);
        LLVMSetLinkage(function, LLVMInternalLinkage);
        LLVMSetComdat(function, NULL);
    }
}

static void record_location(Arena *arena, LLVMValueRef kernel)
{
    SourceLocation where = ir_location(arena, kernel);
    if (where.file)
        LLVMAddTargetDependentFunctionAttr(kernel, LOCATION_ATTRIBUTE,
                                           arena_format(arena, "%u:%s", where.line, where.file));
}

static void prepare_functions(Compilation *compilation)
{
    FOR_EACH_FUNCTION (function, compilation->module) {
        ir_remove_attribute(function, "optnone");
        if (!ir_is_kernel(function))
            continue;
        record_location(compilation->scratch, function);
        LLVMLinkage linkage = LLVMGetLinkage(function);
        if (linkage == LLVMLinkOnceODRLinkage || linkage == LLVMInternalLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    }
    if (!compilation->options->relocatable)
        internalize_functions(compilation);
}

/* Inlined into one another, these would multiply their recursive calls. */
static void keep_cycles_apart(Compilation *compilation)
{
    CallCycles cycles = find_call_cycles(compilation);
    FOR_EACH (cycle, cycles)
        FOR_EACH (function, *cycle)
            if (cycle->count > 1 && !ir_has_attribute(*function, "alwaysinline"))
                ir_add_attribute(*function, "noinline");
}

static void lower_inline_ptx(Compilation *compilation)
{
    ptx_lower_inline(compilation->scratch, compilation->module, compilation->diagnostics);
}

static void check_references(Compilation *compilation)
{
    if (!compilation->options->relocatable)
        check_defined(compilation);
}

static void record_options(Compilation *compilation)
{
    const UnitOptions *options = compilation->options;
    LLVMValueRef fields[] = {
        constant_i32(compilation, UNIT_VERSION),
        constant_i32(compilation, options->architecture),
        constant_i32(compilation, options->flush_subnormals ? IMAGE_FLUSH_SUBNORMALS : 0),
    };
    LLVMAddNamedMetadataOperand(
        compilation->module, UNIT_METADATA,
        LLVMMDNodeInContext(compilation->context, fields, COUNT_OF(fields)));
    if (!options->keep_lines)
        LLVMStripModuleDebugInfo(compilation->module);
}

static const Pass pipeline[] = {
    OWN_PASS(compilation_verify),
    OWN_PASS(mark_managed_variables),
    OWN_PASS(prepare_functions),
    LLVM_PASSES("globaldce"),
    OWN_PASS(lower_variadics),
    OWN_PASS(add_debug_markers),
    LLVM_PASSES("function(lower-expect,sroa,early-cse,simplifycfg)"),
    OWN_PASS(apply_float_options),
    OWN_PASS(keep_cycles_apart),
    LLVM_PASSES("cgscc(inline,function(sroa,early-cse," INSTCOMBINE ",simplifycfg)),globaldce"),
    OWN_PASS(lower_inline_ptx),
    OWN_PASS(mark_matrix_instructions),
    OWN_PASS(apply_fp64_mode),
    LLVM_PASSES("function(sroa,instsimplify,simplifycfg),globaldce"),
    OWN_PASS(check_translatable),
    OWN_PASS(check_references),
    OWN_PASS(record_options),
};

bool compiler_compile_unit(Arena *arena, Bytes input, const UnitOptions *options, Bytes *unit,
                           Diagnostics *diagnostics)
{
    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    compilation.options = options;
    compilation.module = compilation_parse(&compilation, input);
    if (compilation_run(&compilation, pipeline, COUNT_OF(pipeline)))
        *unit = compilation_bitcode(&compilation);
    return compilation_finish(&compilation);
}
