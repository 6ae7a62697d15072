/* The processors that code is built for. The object format is always ELF, which link.c reads. */
#include "mslc/cpu/backend.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <string.h>

#define X86_64 "x86_64-unknown-linux-gnu"

/* AVX2's masked stores and gathers are left alone: on AMD's cores a loop is faster. Apple reserves
 * register x18. */
static const Processor processors[] = {
    {"x86-64", X86_64, "x86-64", "", 0, 0, 0, NULL, NULL},
    {"x86-64-v2", X86_64, "x86-64-v2", "", 0, 0, 0, NULL, NULL},
    {"x86-64-v3", X86_64, "x86-64-v3", "", 4, 0, 0, "llvm.x86.avx2.permd", NULL},
    {"x86-64-v4", X86_64, "x86-64-v4", "", 1, 1, 4, NULL, "llvm.x86.avx512.vpermi2var.d.512"},
    {"arm64", "aarch64-unknown-linux-gnu", "generic", "+neon,+reserve-x18", 0, 0, 0, NULL, NULL},
};

const Processor *cpu_find_processor(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(processors); i++)
        if (string_equals(processors[i].name, name))
            return &processors[i];
    return NULL;
}

/* Three of LLVM's passes take time with the square of a kernel's size, up to limits that suit
 * scalar code. Widened code reaches that cost sooner. */
static void lower_limits(void)
{
    const char *const words[] = {
        "cupel",
        "-cgpp-huge-func=100",                 /* blocks, past which preparation never restarts */
        "-dag-maps-huge-region=128",           /* accesses that the scheduler orders pair by pair */
        "-grow-region-complexity-budget=1000", /* edges over which a live range is split */
    };
    LLVMParseCommandLineOptions(COUNT_OF(words), words, "");
}

static void initialise_targets(void)
{
    lower_limits();
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
}

LLVMTargetMachineRef cpu_create_machine(Backend *backend)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialise_targets);

    const Processor *processor = backend->processor;
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(processor->triple, &target, &message)) {
        diagnose_error(backend->diagnostics, NO_LOCATION, "%s", message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    return LLVMCreateTargetMachine(target, processor->triple, processor->cpu, processor->features,
                                   LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
}

void cpu_retarget(Backend *backend, LLVMTargetMachineRef machine)
{
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(backend->module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(backend->module, backend->processor->triple);
}

void cpu_tune_function(const Backend *backend, LLVMValueRef function)
{
    static const char *const attributes[][2] = {
        {"prefer-vector-width", "512"},
        {"min-legal-vector-width", "512"},
        {"probe-stack", "inline-asm"},
        {"no-builtins", ""},
    };
    ir_add_attribute(function, "nounwind");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateStringAttribute(backend->context, attributes[i][0],
                                                          (unsigned)strlen(attributes[i][0]),
                                                          attributes[i][1],
                                                          (unsigned)strlen(attributes[i][1])));
}
