/* extract_kernel: reads one kernel, and what it uses, out of an image.
 * pack_parameters: gives it an entry point that takes its parameters from buffer 0.
 */
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"
#include "compiler/observe/observe.h"
#include "compiler/stored.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

static bool has_indirect_call(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions)
        if (LLVMIsACallInst(*instruction) && !ir_callee(*instruction))
            return true;
    return false;
}

static void make_root(LLVMValueRef global)
{
    if (global)
        LLVMSetLinkage(global, LLVMExternalLinkage);
}

static bool link_from_roots(Compilation *compilation, Bytes bitcode, const char *kernel_name,
                            bool with_table)
{
    LLVMModuleRef source = compilation_parse_lazily(compilation, bitcode);
    if (!source)
        return false;
    make_root(LLVMGetNamedFunction(source, kernel_name));
    make_root(with_table ? LLVMGetNamedGlobal(source, FUNCTION_TABLE) : NULL);
    compilation->module = LLVMModuleCreateWithNameInContext("kernel", compilation->context);
    return compilation_link(compilation, source);
}

void extract_from(Compilation *compilation, Bytes bitcode, const char *kernel_name)
{
    if (!link_from_roots(compilation, bitcode, kernel_name, false))
        return;
    if (has_indirect_call(compilation) && !link_from_roots(compilation, bitcode, kernel_name, true))
        return;
    compilation->kernel = LLVMGetNamedFunction(compilation->module, kernel_name);
    if (!compilation->kernel || !ir_is_kernel(compilation->kernel))
        diagnose_error(compilation->diagnostics, NO_LOCATION, "the module has no kernel named '%s'",
                       kernel_name);
}

static SourceLocation recorded_location(Arena *arena, LLVMValueRef kernel)
{
    const char *text = ir_string_attribute(arena, kernel, LOCATION_ATTRIBUTE);
    const char *colon = text ? strchr(text, ':') : NULL;
    return colon ? (SourceLocation){colon + 1, (unsigned)strtoul(text, NULL, 10)} : NO_LOCATION;
}

void extract_kernel(Compilation *compilation)
{
    extract_from(compilation, compilation->image->bitcode, compilation->image_kernel->name);
    if (compilation_failed(compilation))
        return;
    compilation->kernel_location = recorded_location(compilation->arena, compilation->kernel);
    prepare_observation(compilation);
    /* The image has placed these, so the optimiser must not merge, split or rename them. */
    FOR_EACH_GLOBAL (variable, compilation->module) {
        LLVMSetLinkage(variable, LLVMExternalLinkage);
        LLVMSetUnnamedAddress(variable, LLVMNoUnnamedAddr);
    }
    /* A kernel that this one launches is only an address here. */
    ValueList functions = ir_defined_functions(compilation->scratch, compilation->module);
    FOR_EACH (function, functions) {
        if (!ir_is_kernel(*function) || *function == compilation->kernel)
            continue;
        LLVMValueRef address = constant_i64(
            compilation, image_find_kernel(compilation->image, ir_name(*function))->address);
        LLVMReplaceAllUsesWith(*function, LLVMConstIntToPtr(address, compilation->pointer));
        LLVMDeleteFunction(*function);
    }
}

static LLVMValueRef build_argument(Compilation *compilation, LLVMValueRef body, unsigned index)
{
    LLVMBuilderRef builder = compilation->builder;
    ImageParameter parameter = compilation->image_kernel->parameters.items[index];
    size_t offset = sizeof(LaunchHeader) + parameter.offset;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(body, index));
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    if (LLVMGetEnumAttributeAtIndex(body, index + 1, by_value)) {
        /* The optimiser drops this copy unless the kernel writes to it or lets its address out. */
        LLVMRemoveEnumAttributeAtIndex(body, index + 1, by_value);
        LLVMAttributeRef aligned = LLVMGetEnumAttributeAtIndex(
            body, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
        unsigned alignment =
            aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned) : ir_alignment_at(offset);
        LLVMValueRef copy =
            ir_entry_alloca(compilation->kernel, LLVMArrayType2(compilation->i8, parameter.size));
        LLVMSetAlignment(copy, alignment);
        LLVMValueRef source =
            LLVMConstAddrSpaceCast(launch_address(compilation, offset), compilation->pointer);
        LLVMValueRef copying =
            LLVMBuildMemCpy(builder, copy, alignment, source, ir_alignment_at(offset),
                            constant_i64(compilation, parameter.size));
        /* Buffer 0 moves between the passes of a kernel that pauses, so nothing may point into it.
         */
        if (LLVMGetNamedFunction(compilation->module, "__cupel_grid_sync"))
            LLVMSetOperand(copying, 3, LLVMConstAllOnes(compilation->i1));
        return LLVMBuildPointerCast(builder, copy, type, "");
    }
    if (type == compilation->pointer)
        return LLVMBuildAddrSpaceCast(builder, launch_pointer(compilation, offset), type, "");
    return launch_field(compilation, offset, type);
}

void pack_parameters(Compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef body = compilation->kernel;
    LLVMValueRef own_address = constant_i64(compilation, compilation->image_kernel->address);
    LLVMReplaceAllUsesWith(body, LLVMConstIntToPtr(own_address, compilation->pointer));
    LLVMSetFunctionCallConv(body, LLVMCCallConv);
    LLVMSetLinkage(body, LLVMLinkOnceODRLinkage);
    ir_remove_attribute(body, "noinline");

    compilation_add_kernel(compilation);
    unsigned count = LLVMCountParams(body);
    LLVMValueRef *arguments = ARENA_NEW(compilation->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = build_argument(compilation, body, i);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(body), body, arguments, count, "");
    LLVMBuildRetVoid(builder);
}
