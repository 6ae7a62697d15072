#include "driver/metallibs.h"

#include "driver/stages.h"
#include "image/metallib.h"
#include "service/client.h"
#include "service/precompiled.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name, *flags;
} MathMode;

/* Fast math is Apple's default. The first spelling is the one that every Xcode knows. */
static const MathMode math_modes[] = {
    {"safe", "-fno-fast-math"},
    {"relaxed", "-fmetal-math-mode=relaxed -fmetal-math-fp32-functions=precise"},
    {"fast", "-ffast-math"},
};

static const MathMode *math_mode(void)
{
    const char *name = setting("MATH_MODE");
    for (size_t i = 0; i < COUNT_OF(math_modes); i++)
        if (!name || string_equals(name, math_modes[i].name))
            return &math_modes[i];
    return NULL;
}

static void add_source(Arena *arena, MetalSources *sources, const char *text, const char *entry,
                       uint32_t language)
{
    Digest key = precompiled_key(text, language, math_mode()->name);
    const char *name = digest_hex(arena, key);
    if (language > sources->newest_language || map_get_number(&sources->keys, name))
        return;
    map_put_number(&sources->keys, name, 1);
    LIST_PUSH(arena, &sources->sources,
              (MetalSource){arena_string(arena, text), arena_string(arena, entry), language, key});
}

static bool add_variants(Arena *arena, const Image *image, const char *kernel, uint32_t flags,
                         MetalSources *sources)
{
    Arena scratch = {0};
    Diagnostics diagnostics = {.text.arena = &scratch};
    Translation translation;
    bool cached;
    bool added = service_translate(&scratch, image, kernel, (Variant){.flags = flags}, &translation,
                                   &cached, &diagnostics);
    report_diagnostics(&diagnostics);
    if (added) {
        add_source(arena, sources, translation.source, translation.entry, translation.language);
        if (*translation.probe)
            add_source(arena, sources, translation.probe, PROBE_ENTRY, translation.language);
        if ((translation.features & KERNEL_USES_DYNAMIC_SHARED) && !(flags & VARIANT_POOL_DYNAMIC))
            added = add_variants(arena, image, kernel, flags | VARIANT_POOL_DYNAMIC, sources);
    }
    arena_free(&scratch);
    return added;
}

bool metallibs_gather(Build *build, const Image *image, const char *entry, MetalSources *sources)
{
    Arena *arena = build->arena;
    if (!math_mode())
        return report_fatal("CUPEL_MATH_MODE is '%s'; use safe, relaxed or fast",
                            setting("MATH_MODE"));
    sources->keys.arena = arena;
    sources->keys.string_keys = true;
    bool recovers = sources->newest_language >= 400 && !setting_enabled("TENSOR_EXACT");
    FOR_EACH (kernel, image->kernels) {
        if (entry && !stages_is_named(arena, kernel, entry))
            continue;
        if (!add_variants(arena, image, kernel->name, 0, sources) ||
            (recovers && !add_variants(arena, image, kernel->name, VARIANT_RECOVERED, sources)))
            return false;
    }
    return true;
}

/* Without a minimum version, the output may load only on the macOS of Xcode's own SDK. */
static StringList metal_command(Arena *arena, uint32_t language)
{
    StringList command = {0};
    WORDS_ADD(arena, &command, "xcrun", "-sdk", "macosx", "metal",
              language >= 400   ? "-mmacosx-version-min=26.0"
              : language >= 320 ? "-mmacosx-version-min=15.0"
                                : "-mmacosx-version-min=14.0");
    return command;
}

static bool run_metal(Build *build, StringList command, const char *subject, uint32_t language)
{
    build_show(build, "%s", process_command_text(build->arena, command));
    Bytes output, errors;
    int status = process_capture(build->arena, command, string_bytes(""), &output, &errors);
    if (status < 0)
        return report_fatal("Could not run xcrun: %s; precompile on a Mac that has Xcode",
                            strerror(errno));
    if (status == 0)
        return true;
    fwrite(errors.data, 1, errors.size, stderr);
    return report_fatal("xcrun metal failed on %s; it needs Xcode's Metal toolchain%s", subject,
                        language >= 400 ? ", and before Xcode 26, --msl=3.2" : "");
}

/* The entry point's name appears once, where it is defined. */
static Bytes with_entry(Arena *arena, const MetalSource *source, const char *function)
{
    const char *old = arena_format(arena, "[[kernel]] void %s(", source->entry);
    const char *place = strstr(source->source, old);
    return string_bytes(arena_format(arena, "%.*s[[kernel]] void %s(%s",
                                     (int)(place - source->source), source->source, function,
                                     place + strlen(old)));
}

static bool compile_to_air(Build *build, const MetalSource *source, const char *function,
                           StringList *objects)
{
    Arena *arena = build->arena;
    const char *text = build_intermediate(build, function, ".metal");
    const char *air = build_intermediate(build, function, ".air");
    StringList command = metal_command(arena, source->language);
    WORDS_ADD(
        arena, &command,
        arena_format(arena, "-std=metal%u.%u", source->language / 100, source->language / 10 % 10));
    words_extend(arena, &command, words_split(arena, math_mode()->flags, ' '));
    WORDS_ADD(arena, &command, "-c", text, "-o", air);
    LIST_PUSH(arena, objects, air);
    return build_write(build, text, with_entry(arena, source, function)) &&
           run_metal(build, command, source->entry, source->language);
}

/* A link that drops its inputs can still succeed. */
static bool check_library(Arena *arena, const char *path, Bytes library, StringList functions)
{
    Diagnostics diagnostics = {.text.arena = arena};
    MetallibFile file;
    bool valid = metallib_read(arena, path, library, &file, &diagnostics);
    Map present = {.arena = arena, .string_keys = true};
    FOR_EACH (each, file.libraries) {
        valid &= metallib_validate(path, each, &diagnostics);
        FOR_EACH (function, each->functions)
            map_put_number(&present, function->name, 1);
    }
    report_diagnostics(&diagnostics);
    FOR_EACH (function, functions)
        if (!valid || !map_get_number(&present, *function))
            return report_fatal("xcrun metal made no valid library of %s", *function);
    return true;
}

static bool add_to_index(Arena *arena, const MetalSource *sources, StringList functions,
                         const char *path, Bytes library)
{
    struct stat status;
    if (string_equals(path, "-") || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    const char *folder = path_parent(arena, path);
    Precompiled entry = {.file = path_name(path), .contents = hash_bytes(library)};
    for (size_t i = 0; i < functions.count; i++) {
        entry.function = functions.items[i];
        if (!precompiled_add(arena, folder, sources[i].key, &entry))
            return report_fatal("Could not write the index in '%s': %s", folder, strerror(errno));
    }
    return true;
}

bool metallibs_write(Build *build, const MetalSource *sources, size_t count, const char *path)
{
    Arena *arena = build->arena;
    StringList functions = {0}, objects = {0};
    uint32_t language = 0;
    for (const MetalSource *source = sources; source < sources + count; source++) {
        /* A template's instances, and a kernel's variants, share a name. */
        const char *function = source->entry;
        for (size_t use = 2; words_contain(functions, function); use++)
            function = arena_format(arena, "%s_%zu", source->entry, use);
        LIST_PUSH(arena, &functions, function);
        language = source->language > language ? source->language : language;
        if (!compile_to_air(build, source, function, &objects))
            return false;
    }
    const char *linked = build_intermediate(build, "linked", ".metallib");
    StringList command = metal_command(arena, language);
    words_extend(arena, &command, objects);
    WORDS_ADD(arena, &command, "-o", linked);
    Bytes library;
    return run_metal(build, command, path, language) && build_read(build, linked, &library) &&
           check_library(arena, path, library, functions) && build_write(build, path, library) &&
           add_to_index(arena, sources, functions, path, library);
}

static bool is_present(const char *folder, const MetalSource *source)
{
    Arena arena = {0};
    Precompiled found;
    bool present = !precompiled_find(&arena, folder, source->key, &found) &&
                   !precompiled_check(&arena, folder, &found);
    arena_free(&arena);
    return present;
}

bool metallibs_fill(Build *build, const MetalSources *sources, const char *folder)
{
    Arena *arena = build->arena;
    if (!directory_create(folder))
        return report_fatal("Could not make '%s': %s", folder, strerror(errno));
    size_t made = 0;
    FOR_EACH (source, sources->sources) {
        if (is_present(folder, source))
            continue;
        const char *path = arena_format(arena, "%s/%s-%.16s.metallib", folder, source->entry,
                                        digest_hex(arena, source->key));
        if (!metallibs_write(build, source, 1, path))
            return false;
        made++;
    }
    printf("%s: %zu compiled, %zu up to date\n", folder, made, sources->sources.count - made);
    return true;
}
