/* From units to an image. */
#include "compiler/stored.h"
#include "compiler/unit/passes.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>
#include <string.h>

/* Function addresses count up from zero, where no data lies. */
enum { FUNCTION_ADDRESS_STEP = 16 };

static void read_options(Compilation *compilation, Image *image)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(compilation->module, UNIT_METADATA);
    LLVMValueRef *nodes = ARENA_NEW(compilation->scratch, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(compilation->module, UNIT_METADATA, nodes);
    image->flags = IMAGE_FLUSH_SUBNORMALS;
    for (unsigned i = 0; i < count; i++) {
        uint64_t version = LLVMConstIntGetZExtValue(LLVMGetOperand(nodes[i], 0));
        if (version != UNIT_VERSION) {
            diagnose_error(compilation->diagnostics, NO_LOCATION,
                           "an object's device code has format version %llu, and this cupel reads "
                           "up to version %d; upgrade cupel",
                           (unsigned long long)version, UNIT_VERSION);
            return;
        }
        uint32_t architecture = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(nodes[i], 1));
        if (architecture > image->architecture)
            image->architecture = architecture;
        image->flags &= (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(nodes[i], 2));
    }
    if (LLVMGetNamedFunction(compilation->module, STATEMENT_MARKER))
        image->flags |= IMAGE_DEBUGGABLE;
}

static void resolve_aliases(Compilation *compilation)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(compilation->module); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
}

static bool is_used_as_value(LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && use == LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1U))
            continue;
        if (LLVMIsAGlobalValue(user) ? !string_starts_with(ir_name(user), "llvm.")
                                     : LLVMIsAInstruction(user) || is_used_as_value(user))
            return true;
    }
    return false;
}

static void number_functions(Compilation *compilation)
{
    ValueList table = {0};
    size_t address = 0;
    FOR_EACH_FUNCTION (function, compilation->module) {
        if (!is_used_as_value(function))
            continue;
        address += FUNCTION_ADDRESS_STEP;
        LLVMAddTargetDependentFunctionAttr(function, ADDRESS_ATTRIBUTE,
                                           arena_format(compilation->scratch, "%zu", address));
        if (!ir_is_kernel(function))
            LIST_PUSH(compilation->scratch, &table, function);
    }
    LLVMValueRef entries = LLVMConstArray2(compilation->pointer, table.items, table.count);
    LLVMSetInitializer(LLVMAddGlobal(compilation->module, LLVMTypeOf(entries), FUNCTION_TABLE),
                       entries);
}

uint64_t function_address(Arena *arena, LLVMValueRef function)
{
    const char *digits = ir_string_attribute(arena, function, ADDRESS_ATTRIBUTE);
    return digits ? strtoull(digits, NULL, 10) : 0;
}

static void make_link_once(LLVMValueRef global)
{
    LLVMSetComdat(global, NULL);
    if (!LLVMIsDeclaration(global))
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

/* With everything link-once, linking the bitcode lazily reads only what one kernel uses. */
static void prepare_for_extraction(Compilation *compilation)
{
    ValueList globals = ir_globals(compilation->scratch, compilation->module);
    FOR_EACH (global, globals) {
        if (string_starts_with(ir_name(*global), "llvm."))
            LLVMDeleteGlobal(*global);
        else
            make_link_once(*global);
    }
    FOR_EACH_FUNCTION (function, compilation->module)
        make_link_once(function);
}

static const Pass pipeline[] = {
    OWN_PASS(resolve_aliases),
    OWN_PASS(internalize_functions),
    LLVM_PASSES("globaldce,name-anon-globals"),
    OWN_PASS(check_defined),
    OWN_PASS(number_functions),
};

static void link_units(Compilation *compilation, const Bytes *units, size_t unit_count)
{
    compilation->module = unit_count ? compilation_parse(compilation, units[0])
                                     : LLVMModuleCreateWithNameInContext("", compilation->context);
    for (size_t i = 1; i < unit_count && !compilation_failed(compilation); i++)
        compilation_link(compilation, compilation_parse(compilation, units[i]));
}

bool compiler_link_image(Arena *arena, const Bytes *units, size_t unit_count, Bytes *encoded,
                         Diagnostics *diagnostics)
{
    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    Image image = {0};
    link_units(&compilation, units, unit_count);
    if (!compilation_failed(&compilation))
        read_options(&compilation, &image);
    if (compilation_run(&compilation, pipeline, COUNT_OF(pipeline))) {
        describe_kernels(&compilation, &image);
        place_variables(&compilation, &image);
    }
    if (!compilation_failed(&compilation)) {
        prepare_for_extraction(&compilation);
        image.bitcode = compilation_bitcode(&compilation);
        *encoded = image_write(arena, &image);
    }
    return compilation_finish(&compilation);
}
