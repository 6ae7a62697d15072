/* Under one key, the cache holds up to three files:
 *
 *     KEY.h           the preamble, written when it is first met
 *     KEY.files       a stamp of the headers that it read, and then their paths
 *     KEY-STAMP.pch   what clang made of it, which is empty if clang had anything to say
 *
 * clang's own check of a precompiled header goes by whole seconds, and does not notice a new file
 * earlier in the search path. The stamp notices both. */
#include "driver/preamble.h"

#include "driver/commands.h"
#include "service/client.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

typedef struct {
    Build *build;
    StringList command, search_path;
    const char *stem, *header, *record;
} Preamble;

/* Up to the last #include that has only others, blank lines and line comments before it. */
static size_t preamble_size(const char *source)
{
    size_t size = 0;
    for (const char *line = source, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *start = line + strspn(line, " \t\r");
        bool includes = string_starts_with(start, "#include");
        if (strcspn(line, "\\*\n") < (size_t)(end - line) ||
            !(includes || start == end || string_starts_with(start, "//")))
            break;
        if (includes)
            size = (size_t)(end + 1 - source);
    }
    return size;
}

static StringList search_path(Arena *arena, StringList command)
{
    static const char *const options[] = {"-I", "-iquote", "-isystem"};
    StringList folders = {0};
    for (size_t i = 0; i + 1 < command.count; i++) {
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            if (!string_starts_with(command.items[i], options[j]))
                continue;
            const char *attached = command.items[i] + strlen(options[j]);
            LIST_PUSH(arena, &folders, *attached ? attached : command.items[i + 1]);
        }
    }
    return folders;
}

static bool stamp_file(Hasher *stamp, const char *path)
{
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec};
    hash_add(stamp, facts, sizeof facts);
    return exists;
}

/* A folder changes when a file appears in it. This one has a namesake under each of the path. */
static void stamp_folder(const Preamble *preamble, Hasher *stamp, const char *folder)
{
    stamp_file(stamp, folder);
    FOR_EACH (root, preamble->search_path)
        if (string_starts_with(folder, *root))
            FOR_EACH (other, preamble->search_path)
                stamp_file(stamp, arena_format(preamble->build->arena, "%s/%s", *other,
                                               folder + strlen(*root)));
}

/* NULL if a file is missing. */
static const char *stamp_of(const Preamble *preamble, StringList files)
{
    Arena *arena = preamble->build->arena;
    Hasher stamp = hash_start();
    Map folders = {.arena = arena, .string_keys = true};
    FOR_EACH (root, preamble->search_path)
        stamp_file(&stamp, *root);
    FOR_EACH (file, files) {
        if (!stamp_file(&stamp, *file))
            return NULL;
        const char *folder = path_parent(arena, *file);
        if (!string_equals(*file, preamble->header) && !map_get_number(&folders, folder))
            stamp_folder(preamble, &stamp, folder);
        map_put_number(&folders, folder, 1);
    }
    return digest_hex(arena, hash_finish(&stamp));
}

static const char *compiled_path(const Preamble *preamble, const char *stamp)
{
    return arena_format(preamble->build->arena, "%s-%s.pch", preamble->stem, stamp);
}

/* What is out of date is removed, and not made again until the next compilation: its headers may
 * change every time. */
static const char *look_up(const Preamble *preamble, const char *record)
{
    Arena *arena = preamble->build->arena;
    const char *recorded = arena_copy(arena, record, strspn(record, "0123456789abcdef"));
    const char *stamp = stamp_of(preamble, words_split(arena, record + strlen(recorded), '\n'));
    const char *path = compiled_path(preamble, recorded);
    struct stat status;
    if (stamp && string_equals(stamp, recorded) && stat(path, &status) == 0)
        return status.st_size ? path : NULL;
    unlink(preamble->record);
    unlink(path);
    return NULL;
}

/* Each compilation must repeat a header's messages, so one that has any is not precompiled. */
static const char *precompile(const Preamble *preamble)
{
    Build *build = preamble->build;
    Arena *arena = build->arena;
    const char *list_path = build_intermediate(build, "preamble", ".files");
    const char *output = build_intermediate(build, "preamble", ".pch");
    StringList command = preamble->command;
    WORDS_ADD(arena, &command, "-include", preamble->header, "-Xclang", "-sys-header-deps",
              "-Xclang", "-header-include-file", "-Xclang", list_path, "-emit-llvm", "-c",
              "-Xclang", "-emit-pch", "-x", "cuda", "/dev/null", "-o", output);
    Bytes printed, messages, list, compiled = {0};
    int status = process_capture(arena, command, string_bytes(""), &printed, &messages);
    bool is_clean = status == 0 && !messages.size;
    if ((status != 0 && status != 1) || !file_read(arena, list_path, &list) ||
        (is_clean && !file_read(arena, output, &compiled)))
        return NULL;

    const char *stamp = stamp_of(preamble, words_split(arena, (const char *)list.data, '\n'));
    if (!stamp)
        return NULL;
    const char *path = compiled_path(preamble, stamp);
    bool is_kept =
        file_write(path, compiled) &&
        file_write(preamble->record,
                   string_bytes(arena_format(arena, "%s\n%s", stamp, (char *)list.data)));
    return is_kept && is_clean ? path : NULL;
}

/* Precompiling costs more than compiling, so it waits until a preamble comes again. */
static const char *find_compiled(const Preamble *preamble, const char *text)
{
    Arena *arena = preamble->build->arena;
    Bytes record;
    if (file_read(arena, preamble->record, &record))
        return look_up(preamble, (const char *)record.data);
    if (file_exists(preamble->header))
        return precompile(preamble);
    if (directory_create(path_parent(arena, preamble->header)))
        file_write(preamble->header, string_bytes(text));
    return NULL;
}

const char *preamble_take(Build *build, const char *source, const char *before, const char *after)
{
    Arena *arena = build->arena;
    size_t size = preamble_size(source);
    const char *cache = service_cache_directory(arena);
    char folder[PATH_MAX];
    if (!size || !cache || !getcwd(folder, sizeof folder))
        return source;

    const char *text =
        arena_format(arena, "%s#line 1 \"the program\"\n%.*s%s", before, (int)size, source, after);
    Preamble preamble = {.build = build, .command = command_front_end(build, SIDE_DEVICE, "0")};
    command_add_cuda_preprocessor(build, &preamble.command, SIDE_DEVICE);
    preamble.search_path = search_path(arena, preamble.command);
    const char *identity = arena_format(arena, "%s\n%s\n%s", folder,
                                        process_command_text(arena, preamble.command), text);
    preamble.stem = arena_format(arena, "%s/headers/%s", cache,
                                 digest_hex(arena, hash_bytes(string_bytes(identity))));
    preamble.header = arena_format(arena, "%s.h", preamble.stem);
    preamble.record = arena_format(arena, "%s.files", preamble.stem);
    const char *compiled = find_compiled(&preamble, text);
    if (!compiled)
        return source;

    build->precompiled_header = compiled;
    WORDS_ADD(arena, &build->options.preprocessor, "-include", preamble.header);
    Text rest = {.arena = arena};
    for (size_t i = 0; i < size; i++)
        if (source[i] == '\n')
            text_add(&rest, "\n");
    text_add(&rest, source + size);
    return text_string(&rest);
}
