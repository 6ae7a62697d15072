/* From MSL text to unoptimised IR, through the token pass and clang. */
#include "mslc/front/program.h"
#include "support/process.h"
#include "support/settings.h"

#include <errno.h>
#include <llvm-c/BitReader.h>
#include <string.h>

static const char *const common_options[] = {
    "-cc1",
    "-triple=spir64",
    "-xclcpp",
    "-cl-std=clc++2021",
    /* The generic space lets a struct be copied to and from device and threadgroup memory. */
    ("-cl-ext=-all,+cl_khr_fp16,+__opencl_c_generic_address_space,+__cl_clang_function_pointers,"
     "+__cl_clang_non_portable_kernel_param_types"),
    "-nostdsysteminc",
    "-nobuiltininc",
    "-fno-caret-diagnostics",
    "-fno-show-column",
    "-ferror-limit",
    "5",
    "-Wno-everything",
    "-Werror=unused-label",
    "-Werror=c++20-extensions",
    "-Werror=c++11-narrowing",
    "-Werror=user-defined-warnings",
    "-o",
    "-",
};

static const char *const compile_options[] = {
    "-emit-llvm-bc",
    "-O2",
    "-disable-llvm-passes",
    "-disable-llvm-verifier",
    "-disable-free",
    /* They make each `break` a switch, and the optimiser then loses the loop's pragmas. */
    "-disable-lifetime-markers",
    "-discard-value-names",
    "-debug-info-kind=line-tables-only",
    "-fdelayed-template-parsing",
    "-ffp-contract=on",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-include",
    "metal_types",
};

static const char *const preprocess_options[] = {"-E", "-imacros", "metal_macros"};

/* Passes on clang's errors. Its notes, which mostly point into our headers, are left out. */
static bool report_clang(const Source *source, const char *errors, int status)
{
    Diagnostics *diagnostics = source->diagnostics;
    unsigned before = diagnostics->errors;
    for (const char *at = errors; *at;) {
        size_t length = strcspn(at, "\n");
        const char *line = arena_copy(source->arena, at, length);
        at += length + (at[length] == '\n');
        bool error = strstr(line, "error: ");
        if (error || strstr(line, "requested here"))
            text_format(&diagnostics->text, "%s\n", line);
        diagnostics->errors += error;
    }
    if (diagnostics->errors == before)
        source_error(source, 0, "%s ended with status %d: %s", toolkit_clang(), status, errors);
    return false;
}

static bool run_clang(const Source *source, const char *const *options, size_t option_count,
                      Bytes *output)
{
    Arena *arena = source->arena;
    StringList command = {0};
    LIST_PUSH(arena, &command, toolkit_clang());
    for (size_t i = 0; i < COUNT_OF(common_options); i++)
        LIST_PUSH(arena, &command, common_options[i]);
    for (size_t i = 0; i < option_count; i++)
        LIST_PUSH(arena, &command, options[i]);
    LIST_PUSH(arena, &command, "-I");
    LIST_PUSH(arena, &command, toolkit_path(arena, "lib/cupel/msl"));
    LIST_PUSH(arena, &command,
              arena_format(arena, "-D__METAL_VERSION__=%u", source->input->language));
    LIST_PUSH(arena, &command, arena_format(arena, "-D__MSLC_POLICY__=%d", source->input->policy));

    Bytes errors;
    int status = process_capture(arena, command, source_print(source), output, &errors);
    if (status < 0)
        return source_error(source, 0, "cannot run %s: %s", toolkit_clang(), strerror(errno));
    return !status || report_clang(source, arena_copy(arena, errors.data, errors.size), status);
}

/* Most sources have no macros, and are spared this run of clang. */
static bool preprocess(Source *source)
{
    if (!source_needs_preprocessing(source))
        return true;
    source_hide_includes(source);
    Bytes text;
    return run_clang(source, preprocess_options, COUNT_OF(preprocess_options), &text) &&
           source_tokenize(source, arena_copy(source->arena, text.data, text.size));
}

bool program_parse(Program *program, LLVMContextRef context)
{
    Source *source = &program->source;
    Bytes bitcode;
    if (!source_tokenize(source, source->input->text) || !preprocess(source) ||
        !source_match_brackets(source) || !source_check_tokens(source) ||
        !source_check_pointers(source) || !source_read_attributes(source) ||
        !source_rewrite(source) ||
        !run_clang(source, compile_options, COUNT_OF(compile_options), &bitcode))
        return false;

    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode.data,
                                                                       bitcode.size, "msl", false);
    bool failed = LLVMParseBitcodeInContext2(context, buffer, &program->module);
    LLVMDisposeMemoryBuffer(buffer);
    return !failed || source_error(source, 0, "%s is not clang 22", toolkit_clang());
}

LLVMValueRef program_kernel_body(const Program *program, const KernelOutline *kernel)
{
    return LLVMGetNamedFunction(
        program->module,
        arena_format(program->source.arena, "__clang_ocl_kern_imp_%s", kernel->name));
}
