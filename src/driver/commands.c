#include "driver/commands.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* clang warns about other things than nvcc does, and rejects by default some things that nvcc
 * accepts. So everything is off but the warnings that the two share. */
static const char *const shared_warnings[] = {
    "-Wno-everything",    "-Wdeprecated-declarations", "-W#warnings",
    "-W#pragma-messages", "-Wmacro-redefined",         "-Wreturn-type",
    "-Wdivision-by-zero", "-Wreturn-stack-address",    NULL};

/* Host options that change what a source means, and so apply to its device code too. */
static const char *const meaningful_prefixes[] = {"-D",
                                                  "-U",
                                                  "-I",
                                                  "-i",
                                                  "-m",
                                                  "-std",
                                                  "--sysroot",
                                                  "--gcc-",
                                                  "-pthread",
                                                  "-fopenmp",
                                                  "-fexceptions",
                                                  "-fno-except",
                                                  "-frtti",
                                                  "-fno-rtti",
                                                  "-fwrapv",
                                                  "-fsigned-",
                                                  "-funsigned-",
                                                  "-fshort-",
                                                  "-fchar8_t",
                                                  "-fno-char8_t",
                                                  "-ftemplate-",
                                                  "-fconstexpr-",
                                                  "-fms-",
                                                  "-fpermissive",
                                                  "-fmacro-prefix-map",
                                                  "-ffile-prefix-map",
                                                  "-fdiagnostics-color",
                                                  "-fno-access-control",
                                                  NULL};

/* Host options that are not for clang: the linker's, and those that would promote its warnings. */
static const char *const withheld_prefixes[] = {
    "-Wl,", "-Werror", "-pedantic-errors", "-flto", "-ffat-lto", "-fno-fat-lto", "-rdynamic", NULL};

static bool has_prefix(const char *word, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (string_starts_with(word, *prefixes))
            return true;
    return false;
}

/* The device side reads a -m option only for the macros that it defines. These only steer the
 * host's code generator, and clang refuses them for a GPU. */
static bool is_host_machine_option(const char *flag)
{
    static const char *const prefixes[] = {"-mfpmath=", "-mtls-", "-mfunction-return=", NULL};
    return has_prefix(flag, prefixes);
}

/* A word that is no option is the value of the one before it. */
static void add_host_flags(Build *build, StringList *command, Side side)
{
    bool wanted = false;
    FOR_EACH (flag, build->options.host_flags) {
        if (**flag == '-')
            wanted = !words_contain(build->gcc_only_flags, *flag) &&
                     (side == SIDE_DEVICE
                          ? has_prefix(*flag, meaningful_prefixes) && !is_host_machine_option(*flag)
                          : !has_prefix(*flag, withheld_prefixes));
        if (wanted)
            LIST_PUSH(build->arena, command, *flag);
    }
}

bool command_drop_refused_flags(Build *build, const char *log)
{
    size_t known = build->gcc_only_flags.count;
    FOR_EACH (flag, build->options.host_flags) {
        if ((!string_starts_with(*flag, "-f") && !string_starts_with(*flag, "-m")) ||
            words_contain(build->gcc_only_flags, *flag))
            continue;
        if (strstr(log, arena_format(build->arena, "unknown argument: '%s'", *flag)) ||
            strstr(log, arena_format(build->arena, "unknown argument '%s'", *flag))) {
            if (!build->options.no_warnings)
                report_warning("clang compiles the host code of CUDA sources, and ignores '%s'",
                               *flag);
            LIST_PUSH(build->arena, &build->gcc_only_flags, *flag);
        }
    }
    return build->gcc_only_flags.count > known;
}

static void add_optimization(Build *build, StringList *command)
{
    const char *level = build->options.optimization;
    if (level)
        LIST_PUSH(build->arena, command,
                  *level > '3' ? "-O3" : arena_format(build->arena, "-O%s", level));
    if (build->options.host_debug)
        LIST_PUSH(build->arena, command, "-g");
    else if (build->unit.keep_lines) /* for the sanitizer to say where memory was allocated */
        LIST_PUSH(build->arena, command, "-g1");
}

static const char *apple_sdk(Arena *arena)
{
    static const char *sdk;
    if (!sdk)
        sdk = getenv("SDKROOT");
    if (!sdk) {
        StringList command = {0};
        Bytes output, errors;
        WORDS_ADD(arena, &command, "xcrun", "--show-sdk-path");
        if (process_capture(arena, command, string_bytes(""), &output, &errors) == 0)
            sdk = arena_copy(arena, output.data, strcspn((const char *)output.data, "\n"));
    }
    return sdk;
}

static StringList clang_command(Build *build)
{
    StringList command = {0};
    WORDS_ADD(build->arena, &command, toolkit_clang(), "--cuda-path=/nonexistent",
              "-Qunused-arguments");
    const char *sdk = HOST_IS_APPLE ? apple_sdk(build->arena) : NULL;
    /* Programs link the system's libc++, which lacks symbols that LLVM's newer headers use. */
    if (sdk)
        WORDS_ADD(build->arena, &command, "-isysroot", sdk, "-stdlib++-isystem",
                  arena_format(build->arena, "%s/usr/include/c++/v1", sdk));
    return command;
}

static void add_warning_policy(Build *build, StringList *command)
{
    const Options *options = &build->options;
    if (options->no_warnings) {
        LIST_PUSH(build->arena, command, "-w");
    } else if (options->no_deprecation_warnings) {
        LIST_PUSH(build->arena, command, "-Wno-deprecated-declarations");
    } else if (words_contain(options->errors_from_warnings, "all-warnings") ||
               words_contain(options->errors_from_warnings, "deprecated-declarations")) {
        LIST_PUSH(build->arena, command, "-Werror=deprecated-declarations");
    }
}

static bool defines_per_thread_streams(StringList flags)
{
    FOR_EACH (flag, flags)
        if (!string_starts_with(*flag, "-U") && strstr(*flag, "CUDA_API_PER_THREAD_DEFAULT_STREAM"))
            return true;
    return false;
}

static bool has_per_thread_streams(const Options *options)
{
    return (options->default_stream && string_equals(options->default_stream, "per-thread")) ||
           defines_per_thread_streams(options->preprocessor) ||
           defines_per_thread_streams(options->host_flags);
}

StringList command_front_end(Build *build, Side side, const char *unit_id)
{
    Arena *arena = build->arena;
    const Options *options = &build->options;
    StringList command = clang_command(build);
    /* The target only decides which built-ins exist: __CUDA_ARCH__ is set apart. Without a known
     * SDK version, clang would use the obsolete launch protocol. */
    WORDS_ADD(
        arena, &command, "-nocudainc", "-nocudalib", "--no-offload-new-driver",
        "--cuda-gpu-arch=sm_90", "--cuda-feature=+ptx88", "-Xclang",
        ("-target-sdk-version=" CUDA_MAJOR "." CUDA_MINOR), "-Xclang", "-disable-llvm-passes",
        arena_format(arena, "-cuid=%s", unit_id),
        arena_format(arena, "-std=gnu%s", options->standard ? options->standard + 1 : "++17"));
    if (build->unit.relocatable)
        LIST_PUSH(arena, &command, "-fgpu-rdc");
    if (has_per_thread_streams(options))
        WORDS_ADD(arena, &command, "-Xclang", "-fgpu-default-stream=per-thread");
    words_add(arena, &command, shared_warnings);
    if (!words_contain(options->suppressed_warnings, "177"))
        WORDS_ADD(arena, &command, "-Wunused-variable", "-Wno-unused-const-variable");
    /* With nvcc, a function may end without its result, and an unset variable may be passed on, as
     * to a shuffle that reads only another lane's. clang would take both paths to be dead. */
    WORDS_ADD(arena, &command, "-fno-strict-return", "-Xclang", "-no-enable-noundef-analysis");

    if (side == SIDE_DEVICE) {
        /* CUDA code puns types freely, and nvcc lets it. */
        WORDS_ADD(arena, &command, "--cuda-device-only", "-O3", "-gline-tables-only",
                  "-fno-strict-aliasing", "-fno-math-errno", "-fno-discard-value-names",
                  "-fno-threadsafe-statics",
                  option_is_true(options->fused_multiply_add, true) ? "-ffp-contract=fast"
                                                                    : "-ffp-contract=off");
        if (options->device_debug)
            WORDS_ADD(arena, &command, "-g", "--cuda-noopt-device-debug");
    } else {
        /* Host code was written for GCC, which seldom exploits a signed overflow. */
        WORDS_ADD(arena, &command, "--cuda-host-only", "-fwrapv");
        add_optimization(build, &command);
    }
    add_host_flags(build, &command, side);
    /* The device pass reports the first two, without being misled by tests of __CUDA_ARCH__. The
     * options that bring the others in clang do not in GCC. */
    if (side == SIDE_HOST)
        WORDS_ADD(arena, &command, "-Wno-unused-variable", "-Wno-return-type",
                  "-Wno-missing-braces", "-Wno-c++98-compat-extra-semi");
    add_warning_policy(build, &command);
    return command;
}

const char *command_include_path(Arena *arena)
{
    return toolkit_path(arena, "include");
}

const char *command_cccl_path(Arena *arena)
{
    return toolkit_path(arena, "include/cccl");
}

static void add_preprocessor(Build *build, StringList *command)
{
    Arena *arena = build->arena;
    const Options *options = &build->options;
    WORDS_ADD(arena, command, "-D__NVCC__", "-D__CUPEL__", "-D__CUDACC_VER_MAJOR__=" CUDA_MAJOR,
              "-D__CUDACC_VER_MINOR__=" CUDA_MINOR, "-D__CUDACC_VER_BUILD__=" CUDA_BUILD,
              "-D__CUDA_API_VER_MAJOR__=" CUDA_MAJOR, "-D__CUDA_API_VER_MINOR__=" CUDA_MINOR,
              "-D__NVCC_DIAG_PRAGMA_SUPPORT__", "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__",
              "-U__CUDA_ARCH_LIST__",
              arena_format(arena, "-D__CUDA_ARCH_LIST__=%s", build->architecture.list));
    if (options->default_stream && string_equals(options->default_stream, "per-thread"))
        LIST_PUSH(arena, command, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    words_extend(arena, command, options->preprocessor);
    WORDS_ADD(arena, command, "-isystem", command_include_path(arena), "-isystem",
              command_cccl_path(arena));
}

void command_add_cuda_preprocessor(Build *build, StringList *command, Side side)
{
    Arena *arena = build->arena;
    const Options *options = &build->options;
    const struct {
        bool defined;
        const char *flag;
    } macros[] = {
        {true, "-D__CUDACC__"},
        {build->unit.relocatable, "-D__CUDACC_RDC__"},
        {options->device_debug, "-D__CUDACC_DEBUG__"},
        {options->extended_lambda, "-D__CUDACC_EXTENDED_LAMBDA__"},
        /* Unlike nvcc, clang needs no stand-in type for a device lambda in host code. */
        {true, "-D__nv_is_extended_device_lambda_closure_type(...)=false"},
        {true, "-D__nv_is_extended_host_device_lambda_closure_type(...)=false"},
        {true, "-D__nv_is_extended_device_lambda_with_preserved_return_type(...)=false"},
        {options->relaxed_constexpr, "-D__CUDACC_RELAXED_CONSTEXPR__"},
        {options->fast_math, "-D__CUPEL_FAST_MATH__"},
        {side == SIDE_DEVICE, "-DCUDA_DOUBLE_MATH_FUNCTIONS"},
    };
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (macros[i].defined)
            LIST_PUSH(arena, command, macros[i].flag);
    if (side == SIDE_DEVICE)
        WORDS_ADD(arena, command, "-U__CUDA_ARCH__",
                  arena_format(arena, "-D__CUDA_ARCH__=%u0", build->architecture.number));
    /* CUB would use any NVTX headers that it finds, and those are NVIDIA's. */
    WORDS_ADD(arena, command, "-DCCCL_DISABLE_NVTX", "-include",
              toolkit_path(arena, "include/cuda_runtime.h"));
    add_preprocessor(build, command);
}

StringList command_host_back_end(Build *build)
{
    StringList command = clang_command(build);
    add_optimization(build, &command);
    add_host_flags(build, &command, SIDE_HOST);
    WORDS_ADD(build->arena, &command, "-w", "-c");
    return command;
}

/* -ccbin names a program or the folder that holds one. */
static const char *host_program(const Build *build)
{
    const char *chosen = build->options.host_compiler;
    const char *name = HOST_IS_APPLE ? "clang++" : "g++";
    struct stat status;
    if (!chosen || !*chosen)
        return "c++";
    bool is_folder = stat(chosen, &status) == 0 && S_ISDIR(status.st_mode);
    return is_folder ? arena_format(build->arena, "%s/%s", chosen, name) : chosen;
}

static StringList host_command(Build *build, const char *standard)
{
    StringList command = {0};
    LIST_PUSH(build->arena, &command, host_program(build));
    if (standard)
        LIST_PUSH(build->arena, &command, arena_format(build->arena, "-std=%s", standard));
    add_optimization(build, &command);
    words_extend(build->arena, &command, build->options.host_flags);
    return command;
}

StringList command_host_linker(Build *build)
{
    return host_command(build, NULL);
}

StringList command_host_compiler(Build *build, bool is_cxx)
{
    const char *standard = build->options.standard;
    /* Apple's compiler would default to an older dialect than CUDA sources get. */
    if (!standard && HOST_IS_APPLE)
        standard = "gnu++17";
    StringList command = host_command(build, is_cxx ? standard : NULL);
    add_preprocessor(build, &command);
    add_warning_policy(build, &command);
    WORDS_ADD(build->arena, &command, "-x", is_cxx ? "c++" : "c");
    return command;
}
