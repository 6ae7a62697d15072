#include "driver/phases.h"

#include "driver/compile.h"
#include "driver/dependencies.h"
#include "driver/link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { INPUT_UNKNOWN, INPUT_CUDA, INPUT_CXX, INPUT_C, INPUT_PTX, INPUT_LINKED } InputKind;

static InputKind input_kind(const Options *options, const char *path)
{
    static const struct {
        const char *suffix;
        InputKind kind;
    } suffixes[] = {
        {".cu", INPUT_CUDA},    {".c", INPUT_C},        {".cc", INPUT_CXX},
        {".cpp", INPUT_CXX},    {".cxx", INPUT_CXX},    {".C", INPUT_CXX},
        {".o", INPUT_LINKED},   {".obj", INPUT_LINKED}, {".a", INPUT_LINKED},
        {".so", INPUT_LINKED},  {".lo", INPUT_LINKED},  {".dylib", INPUT_LINKED},
        {".tbd", INPUT_LINKED}, {".ptx", INPUT_PTX},
    };
    InputKind kind = strstr(path_name(path), ".so.") ? INPUT_LINKED : INPUT_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (string_ends_with(path, suffixes[i].suffix))
            kind = suffixes[i].kind;
    if (!options->language || kind == INPUT_LINKED || kind == INPUT_PTX)
        return kind;
    if (string_equals(options->language, "cu"))
        return INPUT_CUDA;
    return string_equals(options->language, "c") ? INPUT_C : INPUT_CXX;
}

static bool check_inputs(const Options *options)
{
    if (!options->inputs.count)
        return report_fatal("No input files specified; use option --help for more information");
    if (options->output && options->phase >= PHASE_COMPILE && options->inputs.count > 1)
        return report_fatal("A single input file is required for a non-link phase when an "
                            "output file is specified");
    FOR_EACH (input, options->inputs) {
        InputKind kind = input_kind(options, *input);
        if (kind == INPUT_UNKNOWN)
            return report_fatal("Don't know what to do with '%s'", *input);
        /* The host compiler opens its own sources: `nvcc .c -Xcompiler --version` names none. */
        bool opened_here = kind != INPUT_C && kind != INPUT_CXX;
        if (opened_here && !options->dry_run && access(*input, R_OK) != 0)
            return report_fatal("Could not open input file '%s': %s", *input, strerror(errno));
        if (options->output && file_is_same(*input, options->output))
            return report_fatal("The output would overwrite input file '%s'", *input);
        bool makes_module = options->phase == PHASE_FATBIN || options->phase == PHASE_CUBIN;
        if (kind == INPUT_PTX && !makes_module)
            return report_fatal("'%s' is PTX, which only -cubin and -fatbin take", *input);
        if ((makes_module || options->phase == PHASE_PTX) && kind != INPUT_CUDA &&
            kind != INPUT_PTX)
            return report_fatal("'%s' is no CUDA source; name it .cu, or pass -x cu", *input);
    }
    return true;
}

static const char *output_path(const Build *build, const char *default_name)
{
    const Options *options = &build->options;
    const char *name = options->output ? options->output : default_name;
    if (!options->output_directory || *name == '/')
        return name;
    return arena_format(build->arena, "%s/%s", options->output_directory, name);
}

static const char *named_after(const Build *build, const char *input, const char *suffix)
{
    return path_with_suffix(build->arena, path_name(input), suffix);
}

/* An earlier build's output must not pass for the result of one that failed. */
static bool discard(const Build *build, const char *output)
{
    struct stat status;
    if (!build->options.dry_run && lstat(output, &status) == 0 && S_ISREG(status.st_mode))
        unlink(output);
    return false;
}

static StringList host_source_command(Build *build, Source *source, InputKind kind)
{
    StringList command = command_host_compiler(build, kind == INPUT_CXX);
    LIST_PUSH(build->arena, &command, source->path);
    dependencies_request(build, source, SIDE_HOST, &command);
    return command;
}

static bool preprocess(Build *build, Source *source, Side side, const char *output)
{
    InputKind kind = input_kind(&build->options, source->path);
    if (kind == INPUT_CUDA)
        return front_end_preprocess(build, source, side, output);
    StringList command = host_source_command(build, source, kind);
    WORDS_ADD(build->arena, &command, "-E", "-o", output);
    return build_run(build, command);
}

static bool make_object(Build *build, Source *source, const char *output)
{
    InputKind kind = input_kind(&build->options, source->path);
    if (kind == INPUT_CUDA)
        return compile_object(build, source, output);
    StringList command = host_source_command(build, source, kind);
    WORDS_ADD(build->arena, &command, "-c", "-o", output);
    if (!build_run(build, command))
        return false;
    if (!build->options.dry_run && access(source->path, R_OK) != 0)
        return report_fatal("Could not open input file '%s': %s", source->path, strerror(errno));
    return dependencies_check(build, source);
}

static bool write_rule(Build *build, const Source *source, const char *output)
{
    const Options *options = &build->options;
    const char *path = options->dependency_file ? options->dependency_file
                                                : path_with_suffix(build->arena, output, ".d");
    Text rule = {.arena = build->arena};
    if (!options->write_dependencies)
        return true;
    dependencies_merge(build, source, output, &rule);
    return build_write(build, path, text_bytes(&rule));
}

static bool print_rules(Build *build)
{
    const Options *options = &build->options;
    Text rules = {.arena = build->arena};
    FOR_EACH (input, options->inputs) {
        const char *target = named_after(build, *input, ".o");
        if (options->output_directory)
            target = arena_format(build->arena, "%s/%s", options->output_directory, target);
        Source source = source_describe(build, *input, target);
        if (!preprocess(build, &source, SIDE_HOST, "/dev/null") ||
            (input_kind(options, *input) == INPUT_CUDA &&
             !preprocess(build, &source, SIDE_DEVICE, "/dev/null")))
            return false;
        dependencies_merge(build, &source, target, &rules);
    }
    return build_write(build, options->dependency_file ? options->dependency_file : options->output,
                       text_bytes(&rules));
}

static bool make_module(Build *build, Source *source, const char *output)
{
    Bytes image;
    return compile_image(build, source, &image) && build_write(build, output, image);
}

static bool make_ptx(Build *build, Source *source, const char *output)
{
    Bytes text;
    return compile_ptx(build, source, &text) && build_write(build, output, text);
}

static bool make_preprocessed(Build *build, Source *source, const char *output)
{
    return preprocess(build, source, SIDE_DEVICE, build->options.output ? output : "-");
}

/* Runs a phase that has one output for each source. */
static bool make_each(Build *build, const char *suffix,
                      bool (*make)(Build *build, Source *source, const char *output))
{
    FOR_EACH (input, build->options.inputs) {
        if (input_kind(&build->options, *input) == INPUT_LINKED) {
            report_warning("'%s' is not used, since nothing is linked", *input);
            continue;
        }
        const char *output = output_path(build, named_after(build, *input, suffix));
        Source source = source_describe(build, *input, output);
        /* The rule comes first: a new object beside an old rule would miss a new header. */
        const char *draft = build_draft(build, output);
        if (!make(build, &source, draft) || !write_rule(build, &source, output) ||
            !build_publish(draft, output))
            return discard(build, output);
    }
    return true;
}

/* Whether the linker puts its output's name into what it writes. Apple's always does. */
static bool link_records_name(const Options *options)
{
    if (options->phase > PHASE_RUN)
        return false;
    const StringList lists[] = {options->linker_flags, options->host_flags};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (flag, lists[i])
            if (strstr(*flag, "-Map") || strstr(*flag, "-dependency-file") ||
                strstr(*flag, "-default-symver") || strstr(*flag, "-version-script"))
                return true;
    return HOST_IS_APPLE;
}

/* Runs a phase that makes one output of all the inputs. */
static bool make_one(Build *build, const char *output,
                     bool (*combine)(Build *build, StringList objects, const char *output))
{
    StringList objects = {0};
    FOR_EACH (input, build->options.inputs) {
        const char *object = *input;
        if (input_kind(&build->options, *input) != INPUT_LINKED) {
            object = build_intermediate(build, *input, ".o");
            Source source = source_describe(build, *input, output);
            if (!make_object(build, &source, object) || !write_rule(build, &source, output))
                return discard(build, output);
        }
        LIST_PUSH(build->arena, &objects, object);
    }
    const char *draft = link_records_name(&build->options) ? output : build_draft(build, output);
    return (combine(build, objects, draft) && build_publish(draft, output)) ||
           discard(build, output);
}

static bool run_program(Build *build, const char *program)
{
    StringList command = {0};
    LIST_PUSH(build->arena, &command,
              *program == '/' ? program : arena_format(build->arena, "./%s", program));
    words_extend(build->arena, &command, build->options.run_arguments);
    build_show(build, "%s", process_command_text(build->arena, command));
    int status = build->options.dry_run ? 0 : process_wait(process_start(command, PROCESS_INHERIT));
    if (status > 0)
        build->failure_status = status;
    return build_check_status(command, status);
}

/* CMake learns the toolkit's layout from these lines. */
static void show_layout(const Build *build)
{
    Arena *arena = build->arena;
    StringList libraries = {0};
    LIST_PUSH(arena, &libraries, link_toolkit_option(arena));
    build_show(build, "_HERE_=%s", toolkit_path(arena, "bin"));
    build_show(build, "TOP=%s", toolkit_root());
    build_show(build, "NVVMIR_LIBRARY_DIR=%s", toolkit_path(arena, "nvvm/libdevice"));
    build_show(build, "PATH=%s", getenv("PATH") ? getenv("PATH") : "");
    build_show(build, "INCLUDES=\"-I%s\"", command_include_path(arena));
    build_show(build, "SYSTEM_INCLUDES=\"-isystem\" \"%s\"", command_cccl_path(arena));
    build_show(build, "LIBRARIES=%s", process_command_text(arena, libraries));
}

static bool run_phase(Build *build)
{
    const Options *options = &build->options;
    show_layout(build);
    /* Meson has nvcc run a program that is already linked. */
    if (options->phase == PHASE_RUN && options->inputs.count == 1 &&
        input_kind(options, options->inputs.items[0]) == INPUT_UNKNOWN)
        return run_program(build, options->inputs.items[0]);
    if (!check_inputs(options))
        return false;
    const char *program = output_path(build, "a.out");
    switch (options->phase) {
    case PHASE_RUN: return make_one(build, program, link_program) && run_program(build, program);
    case PHASE_LIBRARY: return make_one(build, output_path(build, "a.a"), link_archive);
    case PHASE_DEVICE_LINK:
        if (options->linked_module)
            return make_one(build, output_path(build, options->linked_module), link_device_module);
        return make_one(build, output_path(build, "a_dlink.o"), link_device_object);
    case PHASE_COMPILE: return make_each(build, ".o", make_object);
    case PHASE_FATBIN: return make_each(build, ".fatbin", make_module);
    case PHASE_CUBIN: return make_each(build, ".cubin", make_module);
    case PHASE_PTX: return make_each(build, ".ptx", make_ptx);
    case PHASE_PREPROCESS: return make_each(build, ".ii", make_preprocessed);
    case PHASE_DEPENDENCIES: return print_rules(build);
    default: return make_one(build, program, link_program);
    }
}

/* Build systems match the first and the last lines. Meson takes the version from after the last
 * capital V. */
static void print_version(void)
{
    puts("nvcc: NVIDIA (R) Cuda compiler driver interface, provided by cupel " CUPEL_VERSION "\n"
         "cupel is an independent project, and no product of NVIDIA's\n"
         "Cuda compilation tools, release " CUDA_MAJOR "." CUDA_MINOR ", V" CUDA_MAJOR
         "." CUDA_MINOR "." CUDA_BUILD);
}

int phases_run(Arena *arena, const Options *options)
{
    switch (options->phase) {
    case PHASE_HELP: options_print_help(); return 0;
    case PHASE_VERSION: print_version(); return 0;
    case PHASE_LIST_CODES: architecture_print_all("sm_"); return 0;
    case PHASE_LIST_ARCHITECTURES: architecture_print_all("compute_"); return 0;
    default: break;
    }
    Build build;
    if (!build_start(&build, arena, options))
        return 1;
    int status = run_phase(&build) ? 0 : build.failure_status;
    build_finish(&build);
    return status;
}
