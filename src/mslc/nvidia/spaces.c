/* NVPTX shares mslc's numbers for thread, device and threadgroup memory. Coherent memory becomes
 * device memory, which a fence makes coherent there. Constant memory becomes generic, since it may
 * be a kernel parameter. LLVM's C API cannot change a type, so the spaces are renumbered in the
 * module's text. */
#include "mslc/nvidia/lower.h"
#include "support/map.h"

#include <llvm-c/IRReader.h>
#include <string.h>

/* Adds the pointers derived from one to `derived`. Fails if the address goes anywhere else. */
static bool only_loaded(LLVMValueRef pointer, Map *derived)
{
    if (map_get_number(derived, pointer))
        return true;
    map_put_number(derived, pointer, 1);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on =
            LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
        if (passes_on
                ? !only_loaded(user, derived)
                : !LLVMIsALoadInst(user) && !LLVMIsAICmpInst(user) && !LLVMIsAMemIntrinsic(user))
            return false;
    }
    return true;
}

/* A constant that is surely no kernel parameter lies in device memory, where a load that is known
 * to be invariant takes the read-only path. */
static void mark_constant_loads(Arena *arena, const MslcKernel *kernel, LLVMBuilderRef builder)
{
    Map parameters = {.arena = arena};
    for (unsigned i = 0; i < kernel->parameters.count; i++)
        if (nvidia_by_value(&kernel->parameters.items[i]) &&
            !only_loaded(LLVMGetParam(kernel->function, i), &parameters))
            return;

    static const char name[] = "invariant.load";
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    unsigned invariant = LLVMGetMDKindIDInContext(context, name, sizeof name - 1);
    MSLC_EACH_INSTRUCTION (load, kernel->function) {
        LLVMValueRef pointer = LLVMIsALoadInst(load) ? LLVMGetOperand(load, 0) : NULL;
        if (!pointer || mslc_space(pointer) != MSLC_CONSTANT ||
            map_get_number(&parameters, pointer))
            continue;
        LLVMPositionBuilderBefore(builder, load);
        LLVMSetOperand(load, 0,
                       LLVMBuildAddrSpaceCast(builder, pointer,
                                              LLVMPointerTypeInContext(context, MSLC_DEVICE), ""));
        LLVMSetMetadata(load, invariant,
                        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    }
}

static void prepare(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    static const char scope[] = "device";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        LLVMSetAtomicSyncScopeID(instruction, LLVMGetSyncScopeID(context, scope, sizeof scope - 1));
    if (!LLVMIsAAddrSpaceCastInst(instruction))
        return;
    /* A cast must not come to join a space with itself. */
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, 0),
                                             LLVMInt64TypeInContext(context), "");
    mslc_replace(instruction, LLVMBuildIntToPtr(builder, address, LLVMTypeOf(instruction), ""));
}

static void renumber(char *text)
{
    static const char keyword[] = "addrspace(";
    for (char *at = text; (at = strpbrk(at, "\"a")); at++) {
        if (*at == '"') {
            at = strchr(at + 1, '"');
        } else if (string_starts_with(at, keyword)) {
            at += strlen(keyword);
            if (*at == '0' + MSLC_CONSTANT)
                *at = '0';
            else if (*at == '0' + MSLC_COHERENT)
                *at = '0' + MSLC_DEVICE;
        }
    }
}

bool nvidia_lower_spaces(Arena *arena, MslcKernel *kernel, Diagnostics *diagnostics)
{
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    MSLC_EACH_FUNCTION (function, kernel->module)
        MSLC_EACH_INSTRUCTION (instruction, function)
            prepare(builder, instruction);
    mark_constant_loads(arena, kernel, builder);
    LLVMDisposeBuilder(builder);

    char *text = LLVMPrintModuleToString(kernel->module), *message;
    renumber(text);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "kernel", true);
    LLVMModuleRef module;
    bool failed = LLVMParseIRInContext2(context, buffer, &module, &message);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeMessage(text);
    if (failed) {
        diagnose_error(diagnostics, NO_LOCATION, "cannot renumber address spaces: %s", message);
        LLVMDisposeMessage(message);
        return false;
    }
    kernel->module = module;
    kernel->function = LLVMGetNamedFunction(module, mslc_name(kernel->function));
    return true;
}
