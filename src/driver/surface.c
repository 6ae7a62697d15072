/* cupel surface: what is supported, as Markdown. Options, instructions and settings come from the
 * tables that the code uses; src/surface lists the functions and messages during the build. */
#include "driver/tools.h"

#include "driver/report.h"
#include "driver/words.h"
#include "support/file.h"
#include "support/settings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

static bool print_generated(Arena *arena, const char *topic)
{
    const char *path = toolkit_path(arena, arena_format(arena, "share/cupel/surface/%s.md", topic));
    Bytes contents;
    if (!file_read(arena, path, &contents))
        return report_fatal("Cannot read %s (%s); install cupel again", path, strerror(errno));
    fwrite(contents.data, 1, contents.size, stdout);
    return true;
}

static void print_names(StringList names)
{
    size_t column = 0;
    FOR_EACH (name, names) {
        size_t width = strlen(*name) + 2;
        if (column) {
            bool fits = column + 1 + width <= LINE_WIDTH;
            putchar(fits ? ' ' : '\n');
            column = fits ? column + 1 : 0;
        }
        printf("`%s`", *name);
        column += width;
    }
    putchar('\n');
}

static const struct {
    const char *long_name, *short_name;
    const char *values; /* separated by '|'; NULL where the option takes none */
    const char *help;   /* NULL where the option is ignored */
} options[] = {
#define PHASE(long, short, phase, help) {long, short, NULL, help},
#define SHORTHAND(long, short, words) {long, short, NULL, "The same as `" words "`"},
#define FLAG(long, short, member, help) {long, short, NULL, help},
#define VALUE(long, short, member, help) {long, short, "VALUE", help},
#define VALUES(long, short, member, help) {long, short, "VALUE,...", help},
#define CHOICE(long, short, member, choices, help) {long, short, choices, help},
#define CALL(long, short, function, help) {long, short, "VALUE", help},
#define IGNORED_FLAG(long, short) {long, short, NULL, NULL},
#define IGNORED_VALUE(long, short) {long, short, "VALUE", NULL},
#include "driver/options.def"
};

static bool print_options(Arena *arena, const char *topic)
{
    (void)topic;
    puts("# nvcc's options\n\n| Option | Value | Meaning |\n|---|---|---|");
    StringList ignored = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!options[i].help) {
            WORDS_ADD(arena, &ignored, arena_format(arena, "-%s", options[i].short_name));
            continue;
        }
        printf("| `-%s`", options[i].short_name);
        if (!string_equals(options[i].short_name, options[i].long_name))
            printf(", `--%s`", options[i].long_name);
        fputs(" |", stdout);
        StringList values = words_split(arena, options[i].values ? options[i].values : "", '|');
        FOR_EACH (value, values)
            printf(" `%s`", *value);
        printf(" | %s |\n", options[i].help);
    }
    puts("\nThese are accepted, and do nothing:\n");
    print_names(ignored);
    return true;
}

static bool print_instructions(Arena *arena, const char *topic)
{
    (void)topic;
    static const char *const rows[] = {
#define INSTRUCTION(name, ...) name,
#include "compiler/ptx/instructions.def"
    };
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!words_contain(names, rows[i]))
            WORDS_ADD(arena, &names, rows[i]);
    puts("# PTX instructions\n");
    print_names(names);
    return true;
}

static bool print_settings(Arena *arena, const char *topic)
{
    (void)arena, (void)topic;
    puts("# Settings\n\n| Variable | Values | Meaning |\n|---|---|---|");
#define SETTING(name, shared_with_mvcc, values, meaning)                                        \
    printf("| `CUPEL_%s`%s | %s | %s |\n", name, (shared_with_mvcc) ? ", `MVCC_" name "`" : "", \
           values, meaning);
#include "support/settings.def"
    return true;
}

static const struct {
    const char *name;
    bool (*print)(Arena *arena, const char *topic);
} topics[] = {
    {"runtime", print_generated},   {"driver", print_generated}, {"nvrtc", print_generated},
    {"libraries", print_generated}, {"nvcc", print_options},     {"ptx", print_instructions},
    {"settings", print_settings},
};

int tool_surface(Arena *arena, StringList words)
{
    if (words_contain(words, "--diagnostics"))
        return words.count == 1 ? !print_generated(arena, "diagnostics")
                                : !report_fatal("--diagnostics takes no topic");

    StringList known = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        WORDS_ADD(arena, &known, topics[i].name);
    FOR_EACH (word, words)
        if (!words_contain(known, *word))
            return !report_fatal("Unknown topic '%s'; cupel --help lists them", *word);

    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (words.count && !words_contain(words, topics[i].name))
            continue;
        fputs(separator, stdout);
        separator = "\n";
        if (!topics[i].print(arena, topics[i].name))
            return 1;
    }
    return 0;
}
