#include "compiler/library.h"

#include "support/file.h"
#include "support/settings.h"

#include <errno.h>
#include <string.h>

LLVMModuleRef library_open(Compilation *compilation)
{
    if (!compilation->library.data) {
        const char *path = toolkit_path(compilation->arena, "lib/cupel/devlib.bc");
        if (!file_read(compilation->arena, path, &compilation->library)) {
            diagnose_error(compilation->diagnostics, (SourceLocation){path, 0},
                           "cannot read the device library: %s; run `cupel doctor`",
                           strerror(errno));
            return NULL;
        }
    }
    return compilation_parse_lazily(compilation, compilation->library);
}

static bool is_offered(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return !LLVMIsDeclaration(global) && linkage != LLVMInternalLinkage &&
           linkage != LLVMPrivateLinkage;
}

LLVMValueRef library_find(LLVMModuleRef library, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(library, name);
    return function && is_offered(function) ? function : NULL;
}

bool library_offers(Compilation *compilation, const char *name)
{
    static Arena storage;
    static Map names = {.arena = &storage, .string_keys = true};
    LLVMModuleRef library = names.count ? NULL : library_open(compilation);
    if (library) {
        FOR_EACH_FUNCTION (function, library)
            if (is_offered(function))
                map_put_number(&names, arena_string(&storage, ir_name(function)), 1);
        LLVMDisposeModule(library);
    }
    return map_get_number(&names, name);
}

const char *library_name_of_intrinsic(Arena *arena, const char *intrinsic)
{
    const char *stem =
        string_starts_with(intrinsic, "llvm.nvvm.") ? intrinsic + strlen("llvm.") : intrinsic;
    char *name = arena_format(arena, "__cupel_%s", stem);
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '_';
    return name;
}

static bool wants_anything(LLVMModuleRef module, LLVMModuleRef library, const char *prefix)
{
    FOR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            string_starts_with(ir_name(function), prefix) &&
            library_find(library, ir_name(function)))
            return true;
    return false;
}

static void link_named(Compilation *compilation, const char *prefix)
{
    LLVMModuleRef library = library_open(compilation);
    if (!library)
        return;
    if (!wants_anything(compilation->module, library, prefix)) {
        LLVMDisposeModule(library);
        return;
    }
    /* The linker takes a link-once definition only if something uses it, and the optimiser leaves
     * its signature alone. */
    FOR_EACH_FUNCTION (function, library)
        if (is_offered(function))
            LLVMSetLinkage(function, string_starts_with(ir_name(function), prefix) ||
                                             ir_has_attribute(function, "noinline")
                                         ? LLVMLinkOnceODRLinkage
                                         : LLVMInternalLinkage);
    FOR_EACH_GLOBAL (variable, library)
        if (is_offered(variable) && !string_starts_with(ir_name(variable), "llvm."))
            LLVMSetLinkage(variable, LLVMLinkOnceODRLinkage);
    compilation_link(compilation, library);
}

void link_library(Compilation *compilation)
{
    link_named(compilation, "");
}

void link_math_library(Compilation *compilation)
{
    link_named(compilation, "__nv_");
}
