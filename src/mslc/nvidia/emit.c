/* The NVIDIA back end: one mslc kernel to PTX, through LLVM's NVPTX target. */
#include "mslc/nvidia/artifact.h"
#include "mslc/nvidia/lower.h"
#include "mslc/nvidia/unrolling.h"
#include "support/file.h"
#include "support/settings.h"
#include "support/wire.h"

#include <errno.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <string.h>

#define TRIPLE "nvptx64-nvidia-cuda"

static void add_string_attribute(LLVMValueRef function, unsigned index, const char *key,
                                 const char *value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateStringAttribute(context, key, (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

static LLVMValueRef dynamic_shared_memory(LLVMModuleRef module)
{
    LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(LLVMGetModuleContext(module)), 0);
    LLVMValueRef memory = LLVMAddGlobalInAddressSpace(module, bytes, "dynamic", MSLC_THREADGROUP);
    LLVMSetAlignment(memory, 16);
    return memory;
}

static void pass_by_value(LLVMValueRef entry, unsigned position, uint64_t size)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(entry));
    LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(context), size);
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAddAttributeAtIndex(entry, position + 1, LLVMCreateTypeAttribute(context, byval, bytes));
    mslc_add_attribute(entry, position + 1, "align", 16);
    mslc_add_attribute(entry, position + 1, "readonly", 0);
    add_string_attribute(entry, position + 1, "nvvm.grid_constant", "");
}

/* Makes the PTX entry, whose parameters are the kernel's buffers. */
static void build_entry(Arena *arena, MslcKernel *kernel)
{
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    LLVMTypeRef types[NVIDIA_MAX_PARAMETERS];
    unsigned count = 0;
    for (unsigned i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].space != MSLC_THREADGROUP)
            types[count++] = LLVMTypeOf(LLVMGetParam(kernel->function, i));
    LLVMSetValueName2(kernel->function, "", 0);
    LLVMValueRef entry =
        LLVMAddFunction(kernel->module, NVIDIA_ENTRY,
                        LLVMFunctionType(LLVMVoidTypeInContext(context), types, count, false));
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    mslc_add_attribute(entry, LLVMAttributeFunctionIndex, "convergent", 0);
    const uint32_t *threads = kernel->request->threads;
    /* Not reqntid: given that, CUDA 13.0's assembler can leave a warp divided at a barrier, after a
     * branch on the warp's number in which threads may exit. */
    add_string_attribute(entry, LLVMAttributeFunctionIndex, "nvvm.maxntid",
                         arena_format(arena, "%u,%u,%u", threads[0], threads[1], threads[2]));

    LLVMValueRef *arguments = ARENA_NEW(arena, LLVMValueRef, kernel->parameters.count);
    for (unsigned i = 0, position = 0; i < kernel->parameters.count; i++) {
        const MslcParameter *parameter = &kernel->parameters.items[i];
        if (nvidia_by_value(parameter))
            pass_by_value(entry, position, parameter->size);
        arguments[i] = parameter->space == MSLC_THREADGROUP ? dynamic_shared_memory(kernel->module)
                                                            : LLVMGetParam(entry, position++);
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, entry, ""));
    mslc_build_call(builder, kernel->function, arguments);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    kernel->function = entry;
}

static bool check_parameters(const MslcKernel *kernel, Diagnostics *diagnostics)
{
    uint64_t bytes = 0;
    FOR_EACH (parameter, kernel->parameters) {
        if (parameter->space == MSLC_THREADGROUP && parameter->index)
            return diagnose_error(diagnostics, NO_LOCATION,
                                  "the nvidia device has only [[threadgroup(0)]]");
        if (parameter->space != MSLC_THREADGROUP)
            bytes = align_up(bytes, 16) + (nvidia_by_value(parameter) ? parameter->size : 8);
    }
    return bytes <= NVIDIA_PARAMETER_BYTES ||
           diagnose_error(diagnostics, NO_LOCATION,
                          "the nvidia device takes at most %d bytes of arguments",
                          NVIDIA_PARAMETER_BYTES);
}

static bool link_library(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics)
{
    const char *path = toolkit_path(arena, "lib/cupel/mslc-nvidia.bc");
    Bytes bitcode;
    if (!file_read(arena, path, &bitcode))
        return diagnose_error(diagnostics, (SourceLocation){path, 0}, "%s", strerror(errno));
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode.data,
                                                                       bitcode.size, path, false);
    LLVMModuleRef library;
    bool failed = LLVMParseBitcodeInContext2(LLVMGetModuleContext(module), buffer, &library);
    LLVMDisposeMemoryBuffer(buffer);
    return !failed && !LLVMLinkModules2(module, library);
}

static void configure_functions(Arena *arena, const MslcKernel *kernel, bool renumbers)
{
    static const char *const inherited[] = {"target-cpu", "target-features"};
    const unsigned whole = LLVMAttributeFunctionIndex;
    bool flushes = kernel->request->flags & MSLC_FLUSH_SUBNORMALS;
    mslc_answer(arena, kernel->module, "nvidia_flushes", flushes);
    mslc_answer(arena, kernel->module, "nvidia_renumbers", renumbers);

    MSLC_EACH_FUNCTION (function, kernel->module) {
        if (LLVMIsDeclaration(function))
            continue;
        for (size_t i = 0; i < COUNT_OF(inherited); i++)
            LLVMRemoveStringAttributeAtIndex(function, whole, inherited[i],
                                             (unsigned)strlen(inherited[i]));
        nvidia_limit_unrolling(arena, function);
        if (flushes)
            add_string_attribute(function, whole, "denormal-fp-math-f32",
                                 "preserve-sign,preserve-sign");
        if (function == kernel->function)
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        if (!mslc_has_attribute(function, "noinline"))
            mslc_add_attribute(function, whole, "alwaysinline", 0);
    }
}

/* LLVM unrolls little for NVPTX and leaves the rest to the assembler, which does not take it up. */
static void unroll_further(void)
{
    const char *const words[] = {"cupel", "-unroll-partial-threshold=300"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, "");
}

static LLVMTargetMachineRef create_machine(const char *processor, Diagnostics *diagnostics)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, unroll_further);
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMTargetRef target = LLVMGetTargetFromName("nvptx64");
    if (!processor || !(string_equals(processor, "sm_80") || string_equals(processor, "sm_90"))) {
        diagnose_error(diagnostics, NO_LOCATION, "mslc makes PTX for sm_80 and sm_90 only");
        return NULL;
    }
    return LLVMCreateTargetMachine(target, TRIPLE, processor, "+ptx81", LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

/* CUDA 13.0's assembler miscompiles loops that take the high half of a product by unpacking it, so
 * each such instruction becomes a shift. */
static const char *without_unpacking(Arena *arena, const char *ptx)
{
    static const char unpack[] = "mov.b64 \t{_, ";
    Text text = {.arena = arena};
    for (const char *found; (found = strstr(ptx, unpack));) {
        const char *high = found + strlen(unpack), *whole = strchr(high, '}') + strlen("}, ");
        int high_size = (int)strcspn(high, "}"), whole_size = (int)strcspn(whole, ";");
        text_append(&text, ptx, (size_t)(found - ptx));
        text_format(&text, "{ .reg .b64 t; shr.u64 t, %.*s, 32; cvt.u32.u64 %.*s, t; }", whole_size,
                    whole, high_size, high);
        ptx = whole + whole_size + 1;
    }
    text_add(&text, ptx);
    return text_string(&text);
}

static bool write_artifact(Arena *arena, const MslcKernel *kernel, LLVMTargetMachineRef machine,
                           Bytes *artifact, Diagnostics *diagnostics)
{
    LLVMMemoryBufferRef ptx;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, kernel->module, LLVMAssemblyFile, &message,
                                            &ptx)) {
        diagnose_error(diagnostics, NO_LOCATION, "cannot make PTX: %s", message);
        LLVMDisposeMessage(message);
        return false;
    }
    Text out = {.arena = arena};
    wire_put_string(&out, without_unpacking(arena, arena_copy(arena, LLVMGetBufferStart(ptx),
                                                              LLVMGetBufferSize(ptx))));
    LLVMDisposeMemoryBuffer(ptx);
    wire_put_u32(&out, LLVMCountParams(kernel->function));
    FOR_EACH (parameter, kernel->parameters) {
        if (parameter->space == MSLC_THREADGROUP)
            continue;
        wire_put_u32(&out, parameter->index);
        wire_put_u32(&out, nvidia_by_value(parameter) ? (uint32_t)parameter->size : 0);
    }
    *artifact = text_bytes(&out);
    return true;
}

static bool compile(Arena *arena, MslcKernel *kernel, LLVMTargetMachineRef machine,
                    Diagnostics *diagnostics)
{
    bool renumbers = nvidia_renumbers_lanes(arena, kernel);
    if (!check_parameters(kernel, diagnostics) ||
        !nvidia_lower_builtins(arena, kernel, renumbers, diagnostics) ||
        !nvidia_lower_spaces(arena, kernel, diagnostics))
        return false;
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(kernel->module, TRIPLE);
    LLVMSetModuleDataLayout(kernel->module, layout);
    LLVMDisposeTargetData(layout);
    build_entry(arena, kernel);
    if (!link_library(arena, kernel->module, diagnostics))
        return false;
    configure_functions(arena, kernel, renumbers);
    if (!mslc_run_passes(kernel->module, "always-inline,globaldce,default<O3>", machine,
                         diagnostics))
        return false;
    nvidia_pair_halves(arena, kernel->module);
    return mslc_run_passes(kernel->module, "function(dce)", machine, diagnostics);
}

bool mslc_emit_nvidia(Arena *arena, MslcKernel *kernel, Bytes *artifact, Diagnostics *diagnostics)
{
    LLVMTargetMachineRef machine = create_machine(kernel->request->processor, diagnostics);
    if (!machine)
        return false;
    bool fine = compile(arena, kernel, machine, diagnostics) &&
                write_artifact(arena, kernel, machine, artifact, diagnostics);
    LLVMDisposeTargetMachine(machine);
    return fine;
}
