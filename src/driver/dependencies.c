#include "driver/dependencies.h"

#include <ctype.h>
#include <string.h>

/* The prerequisites keep the escapes that the compiler gave them. */
static void add_prerequisites(Arena *arena, const char *rule, StringList *files, Map *seen)
{
    const char *colon = strchr(rule, ':');
    for (const char *c = colon ? colon + 1 : ""; *c;) {
        if (isspace((unsigned char)*c) || string_starts_with(c, "\\\n")) {
            c++;
            continue;
        }
        const char *start = c;
        while (*c && !isspace((unsigned char)*c))
            c += c[0] == '\\' && c[1] == ' ' ? 2 : 1;
        const char *file = arena_copy(arena, start, (size_t)(c - start));
        if (!map_get_number(seen, file))
            LIST_PUSH(arena, files, file);
        map_put_number(seen, file, 1);
    }
}

static void add_escaped(Text *rule, const char *path)
{
    for (const char *c = path; *c; c++) {
        if (*c == ' ' || *c == '#')
            text_add(rule, "\\");
        if (*c == '$')
            text_add(rule, "$");
        text_append(rule, c, 1);
    }
}

bool dependencies_merge(Build *build, const Source *source, const char *target, Text *rule)
{
    StringList files = {0};
    Map seen = {.arena = build->arena, .string_keys = true};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Bytes written;
        if (!source->rules[side])
            continue;
        if (!build_read(build, source->rules[side], &written))
            return false;
        add_prerequisites(build->arena, (const char *)written.data, &files, &seen);
    }

    if (build->options.dependency_target)
        text_add(rule, build->options.dependency_target);
    else
        add_escaped(rule, target);
    text_add(rule, " :");
    FOR_EACH (file, files)
        text_format(rule, "%s %s", file == files.items ? "" : " \\\n   ", *file);
    text_add(rule, "\n");
    for (size_t i = 1; build->options.phony_dependencies && i < files.count; i++)
        text_format(rule, "\n%s:\n", files.items[i]);
    return true;
}
