#include "compiler/compilation.h"

#include "support/settings.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

static void report_llvm_diagnostic(LLVMDiagnosticInfoRef info, void *context)
{
    Compilation *compilation = context;
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(info);
    diagnose_error(compilation->diagnostics, NO_LOCATION, "%s", message);
    LLVMDisposeMessage(message);
}

/* No PTX is made with it. It tells the optimiser that branches diverge and that address spaces
 * do not overlap, which holds for Apple's GPUs too. */
static LLVMTargetMachineRef create_machine(void)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), "nvptx64-nvidia-cuda", "sm_90",
                                   "+ptx88", LLVMCodeGenLevelAggressive, LLVMRelocDefault,
                                   LLVMCodeModelDefault);
}

void compilation_start(Compilation *compilation, Arena *arena, Diagnostics *diagnostics)
{
    LLVMContextRef context = LLVMContextCreate();
    *compilation = (Compilation){
        .arena = arena,
        .scratch = &compilation->scratch_storage,
        .diagnostics = diagnostics,
        .earlier_errors = diagnostics->errors,
        .context = context,
        .machine = create_machine(),
        .builder = LLVMCreateBuilderInContext(context),
        .void_type = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i16 = LLVMInt16TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f32 = LLVMFloatTypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, NVPTX_GENERIC),
    };
    LLVMContextSetDiagnosticHandler(context, report_llvm_diagnostic, compilation);
}

bool compilation_finish(Compilation *compilation)
{
    LLVMDisposeBuilder(compilation->builder);
    LLVMContextDispose(compilation->context);
    LLVMDisposeTargetMachine(compilation->machine);
    arena_free(compilation->scratch);
    return !compilation_failed(compilation);
}

bool compilation_failed(const Compilation *compilation)
{
    return compilation->diagnostics->errors > compilation->earlier_errors;
}

/* A NULL function stands for the whole module. */
void compilation_run_llvm_on(Compilation *compilation, LLVMValueRef function, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error =
        function ? LLVMRunPassesOnFunction(function, passes, compilation->machine, options)
                 : LLVMRunPasses(compilation->module, passes, compilation->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return;
    char *message = LLVMGetErrorMessage(error);
    diagnose_error(compilation->diagnostics, NO_LOCATION, "LLVM cannot run its passes: %s",
                   message);
    LLVMDisposeErrorMessage(message);
}

void compilation_run_llvm(Compilation *compilation, const char *passes)
{
    compilation_run_llvm_on(compilation, NULL, passes);
}

void compilation_add_kernel(Compilation *compilation)
{
    compilation->kernel = LLVMAddFunction(compilation->module, "cupel.kernel",
                                          LLVMFunctionType(compilation->void_type, NULL, 0, false));
    LLVMSetFunctionCallConv(compilation->kernel, LLVMPTXKernelCallConv);
    ir_add_attribute(compilation->kernel, "convergent");
    LLVMPositionBuilderAtEnd(
        compilation->builder,
        LLVMAppendBasicBlockInContext(compilation->context, compilation->kernel, ""));
}

void compilation_verify(Compilation *compilation)
{
    char *message = NULL;
    if (LLVMVerifyModule(compilation->module, LLVMReturnStatusAction, &message))
        diagnose_error(compilation->diagnostics, NO_LOCATION, "the IR is not valid: %.2000s",
                       message);
    LLVMDisposeMessage(message);
}

bool compilation_run(Compilation *compilation, const Pass *passes, size_t count)
{
    bool dump = setting_enabled("DUMP_PASSES");
    for (const Pass *pass = passes; pass < passes + count && !compilation_failed(compilation);
         pass++) {
        if (pass->run)
            pass->run(compilation);
        else
            compilation_run_llvm(compilation, pass->name);
        LLVMClearInsertionPosition(compilation->builder);
        LLVMSetCurrentDebugLocation2(compilation->builder, NULL);
        arena_free(compilation->scratch);
        if (dump && compilation->module) {
            fprintf(stderr, "; after %s\n", pass->name);
            LLVMDumpModule(compilation->module);
            compilation_verify(compilation);
        }
    }
    return !compilation_failed(compilation);
}

void replace_instructions(Compilation *compilation, Rewrite *rewrite)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions) {
        ir_position(compilation->builder, *instruction);
        LLVMValueRef replacement = rewrite(compilation, *instruction);
        if (replacement)
            ir_replace(*instruction, replacement);
    }
}

LLVMModuleRef compilation_parse(Compilation *compilation, Bytes input)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        (const char *)input.data, input.size, "device code");
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext2(compilation->context, buffer, &module, &message))
        diagnose_error(compilation->diagnostics, NO_LOCATION, "cannot read the device code: %s",
                       message);
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

LLVMModuleRef compilation_parse_lazily(Compilation *compilation, Bytes bitcode)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
        (const char *)bitcode.data, bitcode.size, "device code", false);
    LLVMModuleRef module = NULL;
    /* The module owns the buffer, and a failure goes to the diagnostic handler. */
    if (LLVMGetBitcodeModuleInContext2(compilation->context, buffer, &module))
        LLVMDisposeMemoryBuffer(buffer);
    return module;
}

bool compilation_link(Compilation *compilation, LLVMModuleRef source)
{
    return source && !LLVMLinkModules2(compilation->module, source);
}

Bytes compilation_bitcode(Compilation *compilation)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(compilation->module);
    size_t size = LLVMGetBufferSize(buffer);
    Bytes bitcode = {arena_copy(compilation->arena, LLVMGetBufferStart(buffer), size), size};
    LLVMDisposeMemoryBuffer(buffer);
    return bitcode;
}
