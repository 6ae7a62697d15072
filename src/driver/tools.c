#include "driver/tools.h"

#include "driver/compile.h"
#include "driver/inspect/contents.h"
#include "driver/metallibs.h"
#include "driver/phases.h"
#include "driver/stages.h"
#include "mslc/mslc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Removes `NAME=VALUE` or `NAME VALUE` from the words, and returns the last value or NULL. */
static const char *take_option(Arena *arena, StringList *words, const char *name)
{
    StringList rest = {0};
    const char *value = NULL, *joined = arena_format(arena, "%s=", name);
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (string_starts_with(word, joined))
            value = word + strlen(joined);
        else if (string_equals(word, name))
            value = i + 1 < words->count ? words->items[++i] : "";
        else
            LIST_PUSH(arena, &rest, word);
    }
    *words = rest;
    return value;
}

bool tool_take_flag(StringList *words, const char *name)
{
    size_t before = words->count;
    words->count = 0;
    for (size_t i = 0; i < before; i++)
        if (!string_equals(words->items[i], name))
            words->items[words->count++] = words->items[i];
    return words->count < before;
}

bool tool_has_only_files(StringList words)
{
    FOR_EACH (word, words)
        if (**word == '-')
            return report_fatal("Unknown option '%s'", *word);
    return true;
}

static uint32_t language_number(const char *name)
{
    if (!name || string_equals(name, "4.0"))
        return 400;
    if (string_equals(name, "3.2"))
        return 320;
    return string_equals(name, "3.1") ? 310 : 0;
}

static bool take_newest_language(Arena *arena, StringList *words, MetalSources *sources)
{
    const char *name = take_option(arena, words, "--msl");
    sources->newest_language = language_number(name);
    return sources->newest_language ||
           report_fatal("Value '%s' is not defined for --msl; use 3.1, 3.2 or 4.0", name);
}

static bool has_sources(const MetalSources *sources, const char *entry)
{
    if (sources->sources.count)
        return true;
    return entry ? report_fatal("There is no kernel named '%s'", entry)
                 : report_fatal("There is no kernel to compile");
}

/* What to make of a source's image: a library if `sources` is set, and otherwise text. */
typedef struct {
    const char *entry;
    Stage stage;
    MetalSources *sources;
} Emission;

static bool print_stage(Build *build, Bytes image, const Emission *emission)
{
    Text text = {.arena = build->arena};
    Diagnostics diagnostics = {.text.arena = build->arena};
    bool printed =
        stages_print(build->arena, image, emission->stage, emission->entry, &text, &diagnostics);
    report_diagnostics(&diagnostics);
    return printed && build_write(build, build->options.output, text_bytes(&text));
}

static bool write_library(Build *build, Bytes encoded, const Emission *emission)
{
    const Options *options = &build->options;
    const char *path =
        options->output
            ? options->output
            : path_with_suffix(build->arena, path_name(options->inputs.items[0]), ".metallib");
    MetalSources *sources = emission->sources;
    Diagnostics diagnostics = {.text.arena = build->arena};
    Image image;
    bool read = image_read(build->arena, encoded, &image, &diagnostics);
    report_diagnostics(&diagnostics);
    return read && metallibs_gather(build, &image, emission->entry, sources) &&
           has_sources(sources, emission->entry) &&
           metallibs_write(build, sources->sources.items, sources->sources.count, path);
}

/* PTX may end with a zero byte, and a pipe cannot be read twice. */
static bool is_binary(Arena *arena, const char *path)
{
    struct stat status;
    Bytes contents;
    return !source_is_ptx(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           file_read(arena, path, &contents) && memchr(contents.data, 0, contents.size);
}

static bool emit_source(Build *build, const Emission *emission)
{
    const Options *options = &build->options;
    if (options->inputs.count != 1)
        return report_fatal("One source is needed, not %zu", options->inputs.count);
    if (options->output && file_is_same(options->inputs.items[0], options->output))
        return report_fatal("The output would overwrite input file '%s'", options->output);
    if (is_binary(build->arena, options->inputs.items[0]))
        return report_fatal("'%s' is not a source; use cupel inspect for compiled code",
                            options->inputs.items[0]);
    Source source = source_describe(build, options->inputs.items[0], "");
    Bytes image;
    return compile_image(build, &source, &image) &&
           (options->dry_run ||
            (emission->sources ? write_library : print_stage)(build, image, emission));
}

static int emit(Arena *arena, const Options *options, Emission emission)
{
    Build build;
    if (!build_start(&build, arena, options))
        return 1;
    int status = emit_source(&build, &emission) ? 0 : build.failure_status;
    build_finish(&build);
    return status;
}

int tool_compile(Arena *arena, StringList words)
{
    const char *form = take_option(arena, &words, "--emit");
    const char *entry = take_option(arena, &words, "--entry");
    bool wants_library = form && string_equals(form, "metallib");
    MetalSources sources = {0};
    Options options;
    if ((wants_library && !take_newest_language(arena, &words, &sources)) ||
        !options_parse(arena, words, &options))
        return 1;
    if (wants_library)
        return emit(arena, &options, (Emission){.entry = entry, .sources = &sources});
    /* PTX has no host code to make a program of. */
    if (!form && options.phase == PHASE_LINK && options.inputs.count == 1 &&
        source_is_ptx(options.inputs.items[0]))
        form = "msl";
    if (!form || string_equals(form, "exe"))
        return entry ? !report_fatal("--entry needs --emit=ir, --emit=msl or --emit=metallib")
                     : phases_run(arena, &options);
    if (!string_equals(form, "ir") && !string_equals(form, "msl"))
        return !report_fatal("Value '%s' is not defined for --emit; use ir, msl, metallib or exe",
                             form);

    return emit(
        arena, &options,
        (Emission){.entry = entry, .stage = string_equals(form, "ir") ? STAGE_IR : STAGE_MSL});
}

static bool gather_file(Build *build, const char *path, const char *entry, MetalSources *sources)
{
    Diagnostics diagnostics = {.text.arena = build->arena};
    Contents contents;
    ImageList images = {0};
    bool read = contents_read(build->arena, path, &contents, &diagnostics) &&
                contents_images(build->arena, &contents, &images, &diagnostics);
    report_diagnostics(&diagnostics);
    FOR_EACH (image, images)
        read = read && metallibs_gather(build, image, entry, sources);
    return read;
}

int tool_precompile(Arena *arena, StringList words)
{
    const char *entry = take_option(arena, &words, "--entry");
    const char *folder = take_option(arena, &words, "-o");
    MetalSources sources = {0};
    if (!take_newest_language(arena, &words, &sources) || !tool_has_only_files(words))
        return 1;
    if (!words.count)
        return !report_fatal("No file to precompile");
    folder = folder ? folder : setting("METALLIB_DIR");
    if (!folder || !*folder)
        return !report_fatal("No folder for the libraries; give -o, or set CUPEL_METALLIB_DIR");
    Build build;
    if (!build_start(&build, arena, &(Options){0}))
        return 1;
    bool done = true;
    FOR_EACH (path, words)
        done = done && gather_file(&build, *path, entry, &sources);
    done = done && has_sources(&sources, entry) && metallibs_fill(&build, &sources, folder);
    build_finish(&build);
    return !done;
}

int tool_explain(Arena *arena, StringList words)
{
    if (words.count && string_equals(words.items[0], "--run")) {
        setenv("CUPEL_EXPLAIN", "1", 1);
        return tool_run(arena, (StringList){.items = words.items + 1, .count = words.count - 1});
    }
    const char *entry = take_option(arena, &words, "--entry");
    Options options;
    return options_parse(arena, words, &options)
               ? emit(arena, &options, (Emission){.entry = entry, .stage = STAGE_EXPLANATION})
               : 1;
}

static bool check_file(Arena *arena, MslcSource source)
{
    Bytes contents;
    if (!file_read(arena, source.name, &contents))
        return report_fatal("Could not read '%s': %s", source.name, strerror(errno));
    source.text = (const char *)contents.data;
    if (strlen(source.text) != contents.size)
        return report_fatal("'%s' is not UTF-8 text", source.name);
    Diagnostics diagnostics = {.text.arena = arena};
    bool accepted = mslc_check(arena, &source, &diagnostics);
    report_diagnostics(&diagnostics);
    return accepted;
}

int tool_check(Arena *arena, StringList words)
{
    const char *language = take_option(arena, &words, "--std");
    MslcSource source = {.language = language_number(language),
                         .policy = tool_take_flag(&words, "--policy")};
    if (!source.language)
        return !report_fatal("Value '%s' is not defined for --std; use 3.1, 3.2 or 4.0", language);
    if (!tool_has_only_files(words))
        return 1;
    bool accepted = true;
    FOR_EACH (word, words) {
        source.name = *word;
        accepted &= check_file(arena, source);
    }
    return source.name ? !accepted : !report_fatal("No file to check");
}
