/* `cupel diff`: compares two files' device code, kernel by kernel. Two kernels are the same if
 * they become the same MSL, so lines, paths and the order of a source do not count. */
#include "driver/inspect/listing.h"

#include "driver/build.h"
#include "driver/tools.h"

#include <string.h>

/* As diff(1) has them. */
enum { STATUS_SAME, STATUS_DIFFERENT, STATUS_TROUBLE };

/* A kernel, a variable, or a Metal library's function. */
typedef struct {
    const char *title, *description;
    Bytes body;
    bool is_msl;
} Item;

typedef struct {
    const char *path;
    LIST(Item) items;
    Map numbers; /* by title, from 1 */
} Side;

/* Static kernels of several modules may share a name. */
static void add_item(Arena *arena, Side *side, Item item)
{
    const char *title = item.title;
    for (size_t use = 2; map_get_number(&side->numbers, item.title); use++)
        item.title = arena_format(arena, "%s #%zu", title, use);
    LIST_PUSH(arena, &side->items, item);
    map_put_number(&side->numbers, item.title, side->items.count);
}

static const char *title_of(Arena *arena, const char *kind, const char *name)
{
    return arena_format(arena, "%s %s", kind, printable_name(arena, name));
}

/* Without the zeros at its end, which an image may leave out. */
static Bytes initial_value(const Image *image, const ImageVariable *variable)
{
    Bytes initial = image->segments[variable->segment].initial;
    if (variable->offset >= initial.size)
        return string_bytes("");
    Bytes value = {initial.data + variable->offset, initial.size - variable->offset};
    if (value.size > variable->size)
        value.size = variable->size;
    while (value.size && !value.data[value.size - 1])
        value.size--;
    return value;
}

static bool add_image(Arena *arena, Side *side, const Image *image, Diagnostics *diagnostics)
{
    FOR_EACH (kernel, image->kernels) {
        Arena scratch = {0};
        Translation translation;
        bool translated =
            compiler_translate(&scratch, image, kernel->name, (Variant){.flags = VARIANT_RECOVERED},
                               &translation, diagnostics);
        if (translated)
            add_item(
                arena, side,
                (Item){title_of(arena, "kernel", kernel->name),
                       arena_format(arena, "%s, %s%s", describe_kernel(arena, kernel),
                                    translation.variant_name,
                                    image->flags & IMAGE_FLUSH_SUBNORMALS ? ", -ftz=true" : ""),
                       string_bytes(arena_string(arena, translation.source)), true});
        arena_free(&scratch);
        if (!translated)
            return false;
    }
    FOR_EACH (variable, image->variables)
        add_item(arena, side,
                 (Item){title_of(arena, "variable", variable->name),
                        describe_variable(arena, variable), initial_value(image, variable), false});
    return true;
}

static bool read_side(Arena *arena, Side *side, bool *is_metallib, Diagnostics *diagnostics)
{
    Contents contents;
    ImageList images = {0};
    side->numbers = (Map){.arena = arena, .string_keys = true};
    if (!contents_read(arena, side->path, &contents, diagnostics) ||
        (!contents.is_metallib && !contents_images(arena, &contents, &images, diagnostics)))
        return false;
    *is_metallib = contents.is_metallib;
    FOR_EACH (library, contents.metallib.libraries)
        FOR_EACH (function, library->functions)
            add_item(arena, side,
                     (Item){title_of(arena, "function", function->name),
                            describe_function(arena, function), function->module, false});
    FOR_EACH (image, images)
        if (!add_image(arena, side, image, diagnostics))
            return false;
    return true;
}

static size_t count_lines(Bytes text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}

static bool print_patch(Build *build, const Side sides[2], const Item *const pair[2], Text *out)
{
    StringList command = {0};
    WORDS_ADD(build->arena, &command, "diff", "-u", "-L", sides[0].path, "-L", sides[1].path);
    for (int i = 0; i < 2; i++) {
        const char *path = build_intermediate(build, "kernel", ".metal");
        if (!build_write(build, path, pair[i]->body))
            return false;
        LIST_PUSH(build->arena, &command, path);
    }
    Bytes patch, errors;
    int status = process_capture(build->arena, command, string_bytes(""), &patch, &errors);
    text_append(out, patch.data, patch.size);
    return status == STATUS_DIFFERENT || report_fatal("Could not run 'diff'");
}

typedef enum { SAME, CHANGED, REMOVED, ADDED, VERDICT_COUNT } Verdict;

static bool have_one_body(const Item *left, const Item *right)
{
    return left->body.size == right->body.size &&
           memcmp(left->body.data, right->body.data, left->body.size) == 0;
}

static Verdict compare(const Item *left, const Item *right, Text *out)
{
    if (!left || !right) {
        text_format(out, "%s %s\n", left ? "removed" : "added  ", (left ? left : right)->title);
        return left ? REMOVED : ADDED;
    }
    bool one_body = have_one_body(left, right);
    bool one_description = string_equals(left->description, right->description);
    text_format(out, "%s %s\n", one_body && one_description ? "same   " : "changed", left->title);
    if (!one_description)
        text_format(out, "  was %s\n  now %s\n", left->description, right->description);
    if (!one_body && left->is_msl)
        text_format(out, "  its MSL differs: %zu lines, now %zu\n", count_lines(left->body),
                    count_lines(right->body));
    else if (!one_body)
        text_add(out, "  its contents differ\n");
    return one_body && one_description ? SAME : CHANGED;
}

static const Item *find_item(const Side *side, const char *title)
{
    size_t number = map_get_number(&side->numbers, title);
    return number ? &side->items.items[number - 1] : NULL;
}

static int compare_sides(Build *build, const Side sides[2], bool with_patches)
{
    Text out = {.arena = build->arena};
    size_t counts[VERDICT_COUNT] = {0};
    FOR_EACH (item, sides[0].items) {
        const Item *const pair[2] = {item, find_item(&sides[1], item->title)};
        counts[compare(pair[0], pair[1], &out)]++;
        if (with_patches && item->is_msl && pair[1] && !have_one_body(item, pair[1]) &&
            !print_patch(build, sides, pair, &out))
            return STATUS_TROUBLE;
    }
    FOR_EACH (item, sides[1].items)
        if (!find_item(&sides[0], item->title))
            counts[compare(NULL, item, &out)]++;
    text_format(&out, "%zu the same, %zu changed, %zu removed, %zu added\n", counts[SAME],
                counts[CHANGED], counts[REMOVED], counts[ADDED]);
    if (!build_write(build, NULL, text_bytes(&out)))
        return STATUS_TROUBLE;
    return counts[CHANGED] || counts[REMOVED] || counts[ADDED] ? STATUS_DIFFERENT : STATUS_SAME;
}

static bool read_sides(Arena *arena, StringList paths, Side sides[2])
{
    if (paths.count != 2)
        return report_fatal("Two files are needed, not %zu", paths.count);
    Diagnostics diagnostics = {.text.arena = arena};
    bool read = true, is_metallib[2] = {false};
    for (size_t i = 0; read && i < 2; i++) {
        sides[i].path = paths.items[i];
        read = read_side(arena, &sides[i], &is_metallib[i], &diagnostics);
    }
    report_diagnostics(&diagnostics);
    return read && (is_metallib[0] == is_metallib[1] ||
                    report_fatal("A Metal library can only be compared with another"));
}

int tool_diff(Arena *arena, StringList words)
{
    bool with_patches = tool_take_flag(&words, "--msl");
    Side sides[2] = {0};
    Build build;
    if (!tool_has_only_files(words) || !read_sides(arena, words, sides) ||
        !build_start(&build, arena, &(Options){0}))
        return STATUS_TROUBLE;
    int status = compare_sides(&build, sides, with_patches);
    build_finish(&build);
    return status;
}
