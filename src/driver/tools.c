#include "driver/tools.h"

#include "driver/compile.h"
#include "driver/phases.h"
#include "driver/stages.h"
#include "mslc/mslc.h"

#include <errno.h>
#include <string.h>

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

static bool print_stage(Build *build, Stage stage, const char *entry)
{
    const Options *options = &build->options;
    if (options->inputs.count != 1)
        return report_fatal("One source is needed, not %zu", options->inputs.count);
    Source source = source_describe(build, options->inputs.items[0], "");
    Bytes image;
    if (!compile_image(build, &source, &image))
        return false;
    Text text = {.arena = build->arena};
    Diagnostics diagnostics = {.text.arena = build->arena};
    bool printed =
        options->dry_run || stages_print(build->arena, image, stage, entry, &text, &diagnostics);
    report_diagnostics(&diagnostics);
    return printed && build_write(build, options->output, text_bytes(&text));
}

static int emit(Arena *arena, const Options *options, Stage stage, const char *entry)
{
    Build build;
    if (!build_start(&build, arena, options))
        return 1;
    int status = print_stage(&build, stage, entry) ? 0 : build.failure_status;
    build_finish(&build);
    return status;
}

int tool_compile(Arena *arena, StringList words)
{
    const char *form = take_option(arena, &words, "--emit");
    const char *entry = take_option(arena, &words, "--entry");
    Options options;
    if (!options_parse(arena, words, &options))
        return 1;
    /* PTX has no host code to make a program of. */
    if (!form && options.phase == PHASE_LINK && options.inputs.count == 1 &&
        source_is_ptx(options.inputs.items[0]))
        form = "msl";
    if (!form || string_equals(form, "exe"))
        return entry ? !report_fatal("--entry needs --emit=ir or --emit=msl")
                     : phases_run(arena, &options);
    if (!string_equals(form, "ir") && !string_equals(form, "msl"))
        return !report_fatal("Value '%s' is not defined for --emit; use ir, msl or exe", form);

    return emit(arena, &options, string_equals(form, "ir") ? STAGE_IR : STAGE_MSL, entry);
}

int tool_explain(Arena *arena, StringList words)
{
    const char *entry = take_option(arena, &words, "--entry");
    Options options;
    return options_parse(arena, words, &options) ? emit(arena, &options, STAGE_EXPLANATION, entry)
                                                 : 1;
}

static uint32_t language_number(const char *name)
{
    if (!name || string_equals(name, "4.0"))
        return 400;
    if (string_equals(name, "3.2"))
        return 320;
    return string_equals(name, "3.1") ? 310 : 0;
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
                         .policy = words_contain(words, "--policy")};
    if (!source.language)
        return !report_fatal("Value '%s' is not defined for --std; use 3.1, 3.2 or 4.0", language);
    bool accepted = true;
    FOR_EACH (word, words) {
        if (string_equals(*word, "--policy"))
            continue;
        if (**word == '-')
            return !report_fatal("Unknown option '%s'", *word);
        source.name = *word;
        accepted &= check_file(arena, source);
    }
    return source.name ? !accepted : !report_fatal("No file to check");
}
