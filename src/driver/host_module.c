#include "driver/host_module.h"

#include "driver/bitcode.h"
#include "driver/managed.h"
#include "driver/relocatable.h"
#include "support/settings.h"

#include <string.h>

/* The earliest priority that is not reserved for the implementation of C++. */
enum { REGISTRATION_PRIORITY = 101 };

static LLVMValueRef add_bytes(LLVMModuleRef module, const char *name, Bytes bytes)
{
    LLVMValueRef contents = LLVMConstStringInContext2(LLVMGetModuleContext(module),
                                                      (const char *)bytes.data, bytes.size, false);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    return global;
}

/* The wrapper is {magic, version, fat binary, unused}. */
static void embed(LLVMModuleRef module, LLVMValueRef wrapper, Bytes device_code)
{
    LLVMValueRef placeholder = LLVMGetOperand(LLVMGetInitializer(wrapper), 2);
    LLVMValueRef embedded = add_bytes(module, "__cupel_device_code", device_code);
    LLVMSetLinkage(embedded, LLVMPrivateLinkage);
    LLVMSetAlignment(embedded, 16);
    LLVMSetSection(embedded, LLVMGetSection(placeholder));
    LLVMReplaceAllUsesWith(placeholder, embedded);
    LLVMDeleteGlobal(placeholder);
}

/* A constructor is {priority, function, data}. Mach-O ignores priorities between objects, but
 * honours them within one. */
static void register_first(Arena *arena, LLVMModuleRef module)
{
    LLVMValueRef registration = LLVMGetNamedFunction(module, "__cuda_module_ctor");
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    unsigned count = (unsigned)LLVMGetNumOperands(LLVMGetInitializer(list));
    LLVMValueRef *entries = ARENA_NEW(arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        entries[i] = LLVMGetOperand(LLVMGetInitializer(list), i);
        if (LLVMGetOperand(entries[i], 1) != registration)
            continue;
        LLVMTypeRef priority_type = LLVMTypeOf(LLVMGetOperand(entries[i], 0));
        LLVMValueRef fields[] = {LLVMConstInt(priority_type, REGISTRATION_PRIORITY, false),
                                 registration, LLVMGetOperand(entries[i], 2)};
        entries[i] = LLVMConstNamedStruct(LLVMTypeOf(entries[i]), fields, COUNT_OF(fields));
    }
    LLVMSetInitializer(list, LLVMConstArray2(LLVMTypeOf(entries[0]), entries, count));
}

/* clang names these after the source's path as given, which two sources may share. */
static void name_after_unit(Arena *arena, LLVMModuleRef module, const char *unit_id)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (string_starts_with(bitcode_name(function), RELOCATABLE_HOOK_PREFIX)) {
            const char *name = arena_format(arena, RELOCATABLE_HOOK_PREFIX "%s", unit_id);
            LLVMSetValueName2(function, name, strlen(name));
        }
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        if (string_starts_with(bitcode_name(alias), "__fatbinwrap"))
            LLVMSetLinkage(alias, LLVMPrivateLinkage);
}

/* libcudart_static.a looks for the runtime here, since a plain host link sets no search path. */
static void record_toolkit_root(LLVMModuleRef module)
{
    LLVMValueRef root = add_bytes(module, "__cupel_toolkit_root", string_bytes(toolkit_root()));
    LLVMSetLinkage(root, LLVMWeakAnyLinkage);
    LLVMSetVisibility(root, LLVMHiddenVisibility);
}

bool host_module_complete(Arena *arena, Bytes *host, Bytes device_code, const char *unit_id,
                          Diagnostics *diagnostics)
{
    LLVMModuleRef module = bitcode_open(*host, diagnostics);
    if (!module)
        return false;
    /* A source without kernels or device variables has nothing to register. */
    LLVMValueRef wrapper = LLVMGetNamedGlobal(module, "__cuda_fatbin_wrapper");
    if (wrapper) {
        embed(module, wrapper, device_code);
        register_first(arena, module);
    }
    if (unit_id)
        name_after_unit(arena, module, unit_id);
    record_toolkit_root(module);
    bool completed = managed_redirect(arena, module, diagnostics);
    *host = bitcode_close(arena, module);
    return completed;
}
