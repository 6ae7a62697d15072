/* `cupel inspect`: lists the device code in files, and with --validate checks all of it. */
#include "driver/inspect/listing.h"

#include "driver/stages.h"
#include "driver/tools.h"

static bool validate(Build *build, const Contents *contents, Diagnostics *diagnostics)
{
    if (contents->is_metallib && !contents->metallib.libraries.count)
        return diagnose_error(diagnostics, (SourceLocation){contents->path, 0},
                              "the fat archive has no library, and cupel can check no other slice");
    bool valid = true;
    FOR_EACH (library, contents->metallib.libraries)
        valid &= metallib_validate(contents->path, library, diagnostics);
    /* A unit may need others before it can be translated. Its digest has been checked. */
    bool has_only_units =
        !contents->images.count && !contents->fat_binaries.count && !contents->ptx_modules.count;
    if (contents->is_metallib || has_only_units)
        return valid;

    ImageList images;
    valid = contents_images(build->arena, contents, &images, diagnostics);
    FOR_EACH (image, images)
        valid &= stages_verify(build, image->encoded, diagnostics);
    return valid;
}

static bool inspect(const char *path, bool validating)
{
    Arena arena = {0};
    Build build = {.arena = &arena};
    Text out = {.arena = &arena};
    Diagnostics diagnostics = {.text.arena = &arena};
    Contents contents;
    bool sound = contents_read(&arena, path, &contents, &diagnostics);
    if (sound && contents.is_metallib)
        list_metallib(&out, &contents);
    else if (sound)
        sound = list_modules(&out, &contents, &diagnostics);
    if (sound && validating) {
        sound = validate(&build, &contents, &diagnostics);
        text_format(&out, "%s: %s\n", path, sound ? "valid" : "not valid");
    }
    sound &= build_write(&build, NULL, text_bytes(&out));
    report_diagnostics(&diagnostics);
    arena_free(&arena);
    return sound;
}

int tool_inspect(Arena *arena, StringList words)
{
    (void)arena;
    bool validating = tool_take_flag(&words, "--validate"), sound = true;
    if (!tool_has_only_files(words))
        return 1;
    FOR_EACH (path, words)
        sound &= inspect(*path, validating);
    return words.count ? !sound : !report_fatal("No file to inspect");
}
