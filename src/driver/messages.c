#include "driver/messages.h"

#include "driver/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_message(const char *line)
{
    return *line != ' ' && (strstr(line, "error: ") || strstr(line, "warning: "));
}

void messages_print_new(Arena *arena, const char *log, Map *printed)
{
    StringList lines = words_split(arena, log, '\n');
    Text includes = {.arena = arena}; /* they come before the message that they belong to */
    bool is_new = true;
    FOR_EACH (line, lines) {
        if (string_starts_with(*line, "In file included from ")) {
            text_format(&includes, "%s\n", *line);
            continue;
        }
        if (starts_message(*line)) {
            is_new = !map_get_number(printed, *line);
            map_put_number(printed, *line, 1);
        }
        if (is_new && !strstr(*line, " generated when compiling for "))
            fprintf(stderr, "%s%s\n", text_string(&includes), *line);
        includes = (Text){.arena = arena};
    }
}

/* FILE:LINE:COLUMN: fatal error: 'HEADER' file not found */
const char *messages_reword_for_nvrtc(Arena *arena, const char *log)
{
    static const char opening[] = ": fatal error: '", closing[] = "' file not found";
    const char *severity = strstr(log, opening);
    const char *end = severity ? strstr(severity, closing) : NULL;
    if (!end)
        return log;
    const char *colon = severity, *header = severity + strlen(opening);
    for (int colons = 0; colon > log && colons < 2;)
        colons += *--colon == ':';
    return arena_format(arena, "%.*s(%lu): catastrophic error: cannot open source file \"%.*s\"%s",
                        (int)(colon - log), log, strtoul(colon + 1, NULL, 10), (int)(end - header),
                        header, end + strlen(closing));
}
