#include "driver/bitcode.h"

#include "compiler/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <string.h>

LLVMModuleRef bitcode_open(Bytes bitcode, Diagnostics *diagnostics)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode.data, bitcode.size, "", false);
    LLVMModuleRef module;
    if (LLVMParseBitcodeInContext2(context, buffer, &module)) {
        diagnose_error(diagnostics, NO_LOCATION, "clang's bitcode is unreadable; is it clang 22?");
        LLVMContextDispose(context);
        module = NULL;
    }
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

Bytes bitcode_close(Arena *arena, LLVMModuleRef module)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    size_t size = LLVMGetBufferSize(buffer);
    Bytes bitcode = {arena_copy(arena, LLVMGetBufferStart(buffer), size), size};
    LLVMDisposeMemoryBuffer(buffer);
    LLVMContextDispose(LLVMGetModuleContext(module));
    return bitcode;
}

const char *bitcode_name(LLVMValueRef value)
{
    size_t size;
    return LLVMGetValueName2(value, &size);
}

bool bitcode_join_statics(Arena *arena, Bytes *device, Diagnostics *diagnostics)
{
    LLVMModuleRef module = bitcode_open(*device, diagnostics);
    if (!module)
        return false;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        const char *name = bitcode_name(global), *suffix = strstr(name, "__static__");
        LLVMValueRef old =
            suffix ? LLVMGetNamedGlobalWithLength(module, name, (size_t)(suffix - name)) : NULL;
        if (old && LLVMIsDeclaration(old)) {
            LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(global, LLVMTypeOf(old)));
            LLVMDeleteGlobal(old);
        }
    }
    *device = bitcode_close(arena, module);
    return true;
}

/* Only __constant__ and __managed__ annotate a variable of the device. */
static bool is_annotated(LLVMModuleRef module, LLVMValueRef global)
{
    LLVMValueRef annotations = LLVMGetNamedGlobal(module, "llvm.global.annotations"), entry;
    for (unsigned i = 0;
         annotations && (entry = LLVMGetAggregateElement(LLVMGetInitializer(annotations), i)); i++)
        if (ir_pointer_base(LLVMGetOperand(entry, 0)) == global)
            return true;
    return false;
}

bool bitcode_expose_statics(Arena *arena, Bytes *device, Diagnostics *diagnostics)
{
    /* Bitcode holds the names of globals as plain text. */
    if (!memmem(device->data, device->size, "_ZL", strlen("_ZL")))
        return true;
    LLVMModuleRef module = bitcode_open(*device, diagnostics);
    if (!module)
        return false;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
        if (!string_starts_with(bitcode_name(global), "_ZL") || LLVMIsDeclaration(global) ||
            (space != NVPTX_GLOBAL && space != NVPTX_CONSTANT) ||
            (LLVMIsGlobalConstant(global) && !is_annotated(module, global)))
            continue;
        const char *length = bitcode_name(global) + strlen("_ZL");
        const char *plain = arena_string(arena, length + strspn(length, "0123456789"));
        LLVMSetValueName2(global, plain, strlen(plain));
        LLVMSetLinkage(global, LLVMExternalLinkage);
        LLVMSetGlobalConstant(global, false);
        LLVMSetExternallyInitialized(global, true);
    }
    *device = bitcode_close(arena, module);
    return true;
}
