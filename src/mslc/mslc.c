#include "mslc/mslc.h"

#include "mslc/front/program.h"

/* Left to itself, LLVM would end the process on bitcode that it cannot read. */
static void report_llvm(LLVMDiagnosticInfoRef info, void *diagnostics)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(info);
    diagnose_error(diagnostics, NO_LOCATION, "%s", message);
    LLVMDisposeMessage(message);
}

/* `request` is NULL unless code is wanted. */
static bool check(Program *program, LLVMContextRef context, const MslcRequest *request)
{
    if (!program_parse(program, context) || !program_reflect(program) ||
        !program_check_code(program, request != NULL))
        return false;
    if (!request && !program->source.input->policy)
        return true;
    return program_bind(program, request) && program_flatten(program) &&
           program_check_flow(program);
}

static bool emit(Program *program, const MslcRequest *request, Bytes *artifact)
{
    Arena *arena = program->source.arena;
    if (request->target == MSLC_TARGET_REFLECTION) {
        Text out = {.arena = arena};
        mslc_reflection_write(&out, &program->reflection);
        *artifact = text_bytes(&out);
        return true;
    }
    MslcKernel kernel = {.request = request};
    if (!program_extract(program, &kernel))
        return false;
    return request->target == MSLC_TARGET_CPU
               ? mslc_emit_cpu(arena, &kernel, artifact, program->source.diagnostics)
               : mslc_emit_nvidia(arena, &kernel, artifact, program->source.diagnostics);
}

/* Without a request, the source is only checked. */
static bool compile(Arena *arena, const MslcSource *source, const MslcRequest *request,
                    Bytes *artifact, Diagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, report_llvm, diagnostics);
    Program program = {.source = {.arena = arena, .input = source, .diagnostics = diagnostics}};
    bool wants_code = request && request->target != MSLC_TARGET_REFLECTION;
    bool fine = check(&program, context, wants_code ? request : NULL) &&
                (!request || emit(&program, request, artifact));
    LLVMContextDispose(context);
    return fine && diagnostics->errors == errors;
}

bool mslc_check(Arena *arena, const MslcSource *source, Diagnostics *diagnostics)
{
    return compile(arena, source, NULL, NULL, diagnostics);
}

bool mslc_build(Arena *arena, const MslcRequest *request, Bytes *artifact, Diagnostics *diagnostics)
{
    return compile(arena, &request->source, request, artifact, diagnostics);
}
