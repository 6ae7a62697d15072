/* `cupel rtc`: NVRTC's compiler process. nvrtc/protocol.h says what goes in and out. */
#include "driver/tools.h"

#include "compiler/ptx/units.h"
#include "driver/bitcode.h"
#include "driver/compile.h"
#include "driver/messages.h"
#include "driver/preamble.h"
#include "driver/precompiled.h"
#include "nvrtc/protocol.h"
#include "service/server.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HOLDER_NAME "__cupel_name_expression_%zu"

/* NVRTC's own options that change nothing here. A value may follow an equals sign. */
static const char ignored_options[] =
    "minimal builtin-move-forward builtin-initializer-list device-int128 device-float128 "
    "no-source-include version-ident dQ pch pch-dir pch-messages pch-verbose create-pch use-pch "
    "instantiate-templates-in-pch no-cache time modify-stack-limit";

typedef struct {
    StringList for_nvcc, macros;
    bool default_device, for_linking;
} RtcOptions;

static bool is_named(const char *word, const char *name)
{
    const char *start = word + strspn(word, "-");
    return start != word && string_starts_with(start, name) && strchr("=", start[strlen(name)]);
}

static bool is_ignored(Arena *arena, const char *word)
{
    StringList names = words_split(arena, ignored_options, ' ');
    FOR_EACH (name, names)
        if (is_named(word, *name))
            return true;
    return false;
}

/* A word holds an option with its value, and a macro's value may hold commas. */
static void sort_option(Arena *arena, const char *word, RtcOptions *options)
{
    word += strspn(word, " ");
    size_t name_size = strcspn(word, " =");
    bool is_false = string_ends_with(word, "=false");
    if (is_named(word, "default-device") || is_named(word, "device-as-default-execution-space"))
        options->default_device = true;
    else if (is_named(word, "dlto") || is_named(word, "dlink-time-opt"))
        options->for_linking = true;
    else if (is_named(word, "builtin-move-forward") && is_false)
        LIST_PUSH(arena, &options->macros, "__CUPEL_NO_MOVE_FORWARD__");
    else if (is_named(word, "builtin-initializer-list") && is_false)
        LIST_PUSH(arena, &options->macros, "__CUPEL_NO_INITIALIZER_LIST__");
    else if (string_starts_with(word, "-D") && word[2])
        LIST_PUSH(arena, &options->macros, word + 2 + strspn(word + 2, " ="));
    else if (string_starts_with(word, "--define-macro="))
        LIST_PUSH(arena, &options->macros, word + name_size + 1);
    else if (word[name_size] == ' ' && (!string_starts_with(word, "-I") || name_size == 2))
        WORDS_ADD(arena, &options->for_nvcc, arena_copy(arena, word, name_size),
                  word + name_size + 1);
    else if (!is_ignored(arena, word))
        LIST_PUSH(arena, &options->for_nvcc, word);
}

static bool parse_options(Arena *arena, StringList words, RtcOptions *sorted, Options *options)
{
    WORDS_ADD(arena, &sorted->for_nvcc, "-forward-unknown-opts", "-arch=compute_75",
              "-extended-lambda", "-expt-relaxed-constexpr");
    FOR_EACH (word, words)
        sort_option(arena, *word, sorted);
    if (sorted->for_linking)
        LIST_PUSH(arena, &sorted->for_nvcc, "-rdc=true");
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
    if (!options_parse(arena, sorted->for_nvcc, options))
        return false;
    StringList unknown = options->host_flags.count ? options->host_flags : options->inputs;
    return !unknown.count || report_fatal("Unknown option '%s'", unknown.items[0]);
}

/* Has messages about what follows name the file as the caller knows it. */
static void add_file(Text *out, const char *name, const char *contents)
{
    text_add(out, "#line 1 \"");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        text_format(out, *c < ' ' || *c == '"' || *c == '\\' ? "\\%03o" : "%c", *c);
    text_format(out, "\"\n%s\n", contents + (string_starts_with(contents, "\xef\xbb\xbf") ? 3 : 0));
}

/* A header's name may be any path, so clang is told to see the file there. */
static bool write_headers(Build *build, const RtcRequest *request, StringList *flags)
{
    Arena *arena = build->arena;
    for (size_t i = 0; i < request->headers.count; i++) {
        const char *name = request->header_names.items[i];
        const char *path = build_intermediate(build, "header", ".h");
        Text text = {.arena = arena};
        add_file(&text, name, request->headers.items[i]);
        if (!build_write(build, path, text_bytes(&text)))
            return false;
        const char *place =
            *name == '/' ? name : arena_format(arena, "%s/%s", build->workspace, name);
        WORDS_ADD(arena, flags, "-Xclang", "-remap-file", "-Xclang",
                  arena_format(arena, "%s;%s", place, path));
    }
    return true;
}

/* Each name expression initialises a variable, which instantiates what it names. */
static bool write_source(Build *build, const RtcRequest *request, bool default_device,
                         const char *path)
{
    Text text = {.arena = build->arena};
    const char *begin = default_device ? "#pragma clang force_cuda_host_device begin\n" : "";
    const char *end = default_device ? "#pragma clang force_cuda_host_device end\n" : "";
    text_add(&text, begin);
    /* Headers that the caller gave as text last only as long as this compilation. */
    add_file(&text, request->name,
             request->headers.count ? request->source
                                    : preamble_take(build, request->source, begin, end));
    text_add(&text, "\n");
    for (size_t i = 0; i < request->expressions.count; i++)
        add_file(&text, "name expression",
                 arena_format(build->arena, "__device__ void *" HOLDER_NAME " = (void *)(%s);", i,
                              request->expressions.items[i]));
    return build_write(build, path, text_bytes(&text));
}

static const char *lower_name(Arena *arena, LLVMModuleRef module, size_t index)
{
    LLVMValueRef holder = LLVMGetNamedGlobal(module, arena_format(arena, HOLDER_NAME, index));
    LLVMValueRef named = holder ? LLVMGetInitializer(holder) : NULL;
    while (named && LLVMIsAConstantExpr(named))
        named = LLVMGetOperand(named, 0);
    return named && LLVMIsAGlobalValue(named) ? arena_string(arena, bitcode_name(named)) : NULL;
}

static bool lower_names(Arena *arena, const RtcRequest *request, Bytes bitcode, RtcAnswer *answer,
                        Diagnostics *diagnostics)
{
    if (!request->expressions.count)
        return true;
    LLVMModuleRef module = bitcode_open(bitcode, diagnostics);
    if (!module)
        return false;
    for (size_t i = 0; i < request->expressions.count; i++) {
        LIST_PUSH(arena, &answer->lowered_names, lower_name(arena, module, i));
        if (!answer->lowered_names.items[i])
            diagnose_error(diagnostics, NO_LOCATION,
                           "the name expression '%s' is no kernel or address of a device variable",
                           request->expressions.items[i]);
    }
    LLVMContextDispose(LLVMGetModuleContext(module));
    return !diagnostics->errors;
}

/* A relocatable program's cubin and LTO IR are its PTX, which the linkers take under any name. */
static bool make_code(Build *build, Bytes bitcode, bool for_linking, RtcAnswer *answer,
                      Diagnostics *diagnostics)
{
    Arena *arena = build->arena;
    Bytes unit;
    const char *ptx;
    if (!compiler_compile_unit(arena, bitcode, &build->unit, &unit, diagnostics) ||
        !compiler_print_ptx(arena, unit, &ptx, diagnostics))
        return false;
    Bytes terminated = {(const uint8_t *)ptx, strlen(ptx) + 1};
    if (for_linking) {
        answer->lto = terminated;
        return true;
    }
    answer->ptx = string_bytes(ptx);
    if (!string_starts_with(build->options.architecture, "sm_"))
        return true;
    answer->cubin = terminated;
    return build->unit.relocatable ||
           compiler_link_image(arena, &unit, 1, &answer->cubin, diagnostics);
}

/* The other macros stay out of the precompiled header, so that one copy serves them all. */
static bool concerns_built_ins(const char *macro)
{
    return string_starts_with(macro, "__") || string_starts_with(macro, "NDEBUG") ||
           string_starts_with(macro, "CUDA_");
}

static bool set_up_preprocessor(Build *build, const RtcRequest *request, StringList macros)
{
    Arena *arena = build->arena;
    StringList users = build->options.preprocessor, *flags = &build->options.preprocessor;
    *flags = (StringList){0};
    WORDS_ADD(arena, flags, "-D__CUDACC_RTC__", "-D__CUDACC_RTC_INT128__", "-U__NVCC__",
              "-nostdlibinc");
    /* Under NVRTC, CCCL silences its own warnings with pragmas that clang does not know. */
    WORDS_ADD(arena, flags, "--system-header-prefix=cuda/", "--system-header-prefix=cub/",
              "--system-header-prefix=thrust/");
    FOR_EACH (macro, macros)
        if (concerns_built_ins(*macro))
            WORDS_ADD(arena, flags, "-D", *macro);
    WORDS_ADD(arena, flags, "-include", toolkit_path(arena, "include/cupel/rtc.h"));
    precompiled_add_wanted(arena, request->source, request->header_names, users, flags);
    build->precompiled_header = precompiled_header(build);
    /* Both folders may be new each time, and would keep a preamble from being found again. */
    if (request->headers.count)
        WORDS_ADD(arena, flags, "-I", build->workspace);
    if (file_exists(path_parent(arena, request->name)))
        WORDS_ADD(arena, flags, "-iquote", path_parent(arena, request->name));
    FOR_EACH (macro, macros)
        if (!concerns_built_ins(*macro))
            WORDS_ADD(arena, flags, "-D", *macro);
    words_extend(arena, flags, users);
    return write_headers(build, request, flags);
}

static RtcStatus compile(Build *build, const RtcRequest *request, const RtcOptions *options,
                         RtcAnswer *answer)
{
    Arena *arena = build->arena;
    const char *path = build_intermediate(build, "cupel-program", ".cu");
    if (!set_up_preprocessor(build, request, options->macros) ||
        !write_source(build, request, options->default_device, path))
        return RTC_FAILED;

    Source source = source_describe(build, path, "");
    Bytes bitcode;
    if (!front_end_compile(build, &source, &bitcode, NULL))
        return build->failure_status == RTC_BAD_SOURCE ? RTC_BAD_SOURCE : RTC_FAILED;
    Diagnostics diagnostics = {.text.arena = arena};
    bool compiled = lower_names(arena, request, bitcode, answer, &diagnostics) &&
                    make_code(build, bitcode, options->for_linking, answer, &diagnostics);
    report_diagnostics(&diagnostics);
    return compiled ? RTC_COMPILED : RTC_BAD_SOURCE;
}

static RtcStatus carry_out(Arena *arena, Bytes message, RtcAnswer *answer)
{
    RtcRequest request;
    if (!rtc_request_read(arena, message, &request)) {
        report_fatal("libnvrtc and the compiler are of different releases; check CUPEL_ROOT");
        return RTC_FAILED;
    }
    if (chdir(request.folder) != 0)
        report_warning("Could not enter '%s': %s", request.folder, strerror(errno));

    RtcOptions sorted = {0};
    Options options;
    Architecture architecture;
    if (!parse_options(arena, request.options, &sorted, &options) ||
        !architecture_choose(arena, options.architectures, &architecture))
        return RTC_BAD_OPTION;
    Build build;
    if (!build_start(&build, arena, &options))
        return RTC_FAILED;
    RtcStatus status = compile(&build, &request, &sorted, answer);
    build_finish(&build);
    return status;
}

/* The log is whatever the driver and clang write to standard error. */
static Bytes answer_request(Arena *arena, Bytes request)
{
    RtcAnswer answer = {.status = RTC_FAILED,
                        .log = string_bytes("cannot make a temporary file for the log\n")};
    FILE *log = tmpfile();
    if (log && dup2(fileno(log), STDERR_FILENO) >= 0) {
        answer.status = carry_out(arena, request, &answer);
        lseek(STDERR_FILENO, 0, SEEK_SET);
        if (file_read_descriptor(arena, STDERR_FILENO, &answer.log))
            answer.log = string_bytes(messages_reword_for_nvrtc(arena, (char *)answer.log.data));
    }
    if (log)
        fclose(log);
    return rtc_answer_write(arena, &answer);
}

int tool_rtc(Arena *arena, StringList words)
{
    (void)arena;
    report_as("nvrtc");
    return words.count ? !report_fatal("'rtc' takes no arguments")
                       : service_answer_with(answer_request);
}
