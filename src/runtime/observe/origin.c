/* From the host's call stack to a line of the user's source, by way of llvm-symbolizer. */
#include "runtime/observe/sanitizer.h"
#include "support/file.h"
#include "support/process.h"
#include "support/settings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLACES = 4 };

Origin origin_here(void)
{
    Origin origin = {0};
    origin.caller_count = backtrace(origin.callers, COUNT_OF(origin.callers));
    return origin;
}

static bool is_toolkit_file(Arena *arena, const char *path, const char *folder)
{
    char real[PATH_MAX], root[PATH_MAX];
    return realpath(path, real) && realpath(toolkit_path(arena, folder), root) &&
           string_starts_with(real, arena_format(arena, "%s/", root));
}

static bool is_complete(const StringList *places)
{
    const char *last = places->count ? places->items[places->count - 1] : "";
    return places->count >= MOST_PLACES || string_equals(last, "main") ||
           string_starts_with(last, "main in ");
}

/* It prints a function and "FILE:LINE" for each call that was inlined, the innermost first. Fails
 * if it knows nothing. */
static bool symbolize(Arena *arena, const char *object, uint64_t address, StringList *places)
{
    char clang[PATH_MAX];
    const char *words[] = {
        realpath(toolkit_clang(), clang)
            ? arena_format(arena, "%s/llvm-symbolizer", path_parent(arena, clang))
            : "llvm-symbolizer",
        "--output-style=GNU", "--no-debuginfod", arena_format(arena, "--obj=%s", object),
        arena_format(arena, "%#llx", (unsigned long long)address)};
    Bytes output, errors;
    if (process_capture(arena, (StringList){words, COUNT_OF(words), 0}, (Bytes){0}, &output,
                        &errors) != 0 ||
        !output.size || *output.data == '?')
        return false;
    char *rest = arena_copy(arena, output.data, output.size);
    for (char *function, *place;
         (function = strsep(&rest, "\n")) && (place = strsep(&rest, "\n"));) {
        char *colon = strrchr(place, ':');
        long line = colon ? strtol(colon + 1, NULL, 10) : 0;
        if (line)
            *colon = 0;
        if (line ? !is_toolkit_file(arena, place, "include") : !strstr(function, "cudaError cuda"))
            LIST_PUSH(arena, places,
                      line ? arena_format(arena, "%s in %s:%ld", function, place, line) : function);
    }
    return true;
}

/* As the object's own file has it. */
static uint64_t linked_address(const Dl_info *object, const void *address)
{
    uint64_t offset = address_of(address) - address_of(object->dli_fbase);
#ifdef __APPLE__
    enum { TYPE_WORD = 3, EXECUTABLE = 2 };
    bool is_program = ((const uint32_t *)object->dli_fbase)[TYPE_WORD] == EXECUTABLE;
    return offset + ((uint64_t)is_program << 32);
#else
    enum { TYPE_HALFWORD = 8, FIXED_EXECUTABLE = 2 };
    bool is_fixed = ((const uint16_t *)object->dli_fbase)[TYPE_HALFWORD] == FIXED_EXECUTABLE;
    return is_fixed ? address_of(address) : offset;
#endif
}

static void describe_caller(Arena *arena, const void *caller, StringList *places)
{
    Dl_info object;
    char path[PATH_MAX];
    if (!dladdr(caller, &object) || !realpath(loaded_file(caller), path) ||
        is_toolkit_file(arena, path, "lib"))
        return;
    uint64_t address = linked_address(&object, caller) - 1;
    if (!symbolize(arena, path, address, places))
        LIST_PUSH(arena, places,
                  arena_format(arena, "%s+%#llx", path, (unsigned long long)address));
}

const char *origin_describe(Arena *arena, const Origin *origin)
{
    if (origin->text)
        return origin->text;
    StringList places = {0};
    for (int i = 0; i < origin->caller_count && !is_complete(&places); i++)
        describe_caller(arena, origin->callers[i], &places);
    Text text = {.arena = arena};
    FOR_EACH (place, places)
        text_format(&text, "%s%s", text.size ? "\n  called from " : "", *place);
    return text.size ? text_string(&text) : "an unknown place";
}
