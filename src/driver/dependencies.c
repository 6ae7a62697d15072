#include "driver/dependencies.h"

#include "driver/foreign.h"

#include <ctype.h>
#include <string.h>

void dependencies_request(Build *build, Source *source, Side side, StringList *command)
{
    if (!source->rules[side])
        source->rules[side] =
            build_intermediate(build, source->path, side == SIDE_HOST ? ".host.d" : ".device.d");
    WORDS_ADD(build->arena, command, build->options.user_dependencies_only ? "-MMD" : "-MD", "-MT",
              "target", "-MF", source->rules[side]);
}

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

/* A side that failed has written no rule. */
static StringList read_prerequisites(Arena *arena, const Source *source)
{
    StringList files = {0};
    Map seen = {.arena = arena, .string_keys = true};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Bytes written;
        if (source->rules[side] && file_read(arena, source->rules[side], &written))
            add_prerequisites(arena, (const char *)written.data, &files, &seen);
    }
    return files;
}

bool dependencies_check(Build *build, const Source *source)
{
    StringList files = read_prerequisites(build->arena, source);
    FOR_EACH (file, files)
        if (!foreign_accept_header(build->arena, *file))
            return false;
    return true;
}

void dependencies_merge(Build *build, const Source *source, const char *target, Text *rule)
{
    StringList files = read_prerequisites(build->arena, source);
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
}
