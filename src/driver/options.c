#include "driver/options.h"

#include "driver/foreign.h"
#include "driver/report.h"
#include "driver/words.h"
#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS_FILE_DEPTH = 16 };
#define BLANKS " \t\r\n"

typedef struct {
    Arena *arena;
    Options *options;
    StringList unknown;
    int depth;
    bool links_device;
} Parser;

typedef enum {
    OPTION_PHASE,
    OPTION_FLAG,
    OPTION_SHORTHAND,
    OPTION_IGNORED_FLAG,
    /* The rest take a value. */
    OPTION_VALUE,
    OPTION_VALUES,
    OPTION_CALL,
    OPTION_IGNORED_VALUE,
} OptionKind;

typedef struct {
    const char *long_name, *short_name;
    OptionKind kind;
    Phase phase;
    size_t member;
    const char *choices, *expansion, *help;
    bool (*call)(Parser *parser, const char *value);
} Option;

static bool parse_words(Parser *parser, StringList words);

static bool read_options_files(Parser *parser, const char *value)
{
    if (parser->depth == MAX_OPTIONS_FILE_DEPTH)
        return report_fatal("Options file '%s' is nested too deeply", value);
    parser->depth++;
    StringList paths = words_split_list(parser->arena, value);
    FOR_EACH (path, paths) {
        Bytes contents;
        if (!file_read(parser->arena, *path, &contents))
            return report_fatal("Could not open options file '%s': %s", *path, strerror(errno));
        const char *text = (const char *)contents.data;
        if (string_starts_with(text, "\xef\xbb\xbf"))
            text += 3;
        if (!parse_words(parser, words_split_quoted(parser->arena, text, BLANKS)))
            return false;
    }
    parser->depth--;
    return true;
}

static bool add_macros(Parser *parser, const char *flag, const char *value)
{
    StringList macros = words_split_list(parser->arena, value);
    FOR_EACH (macro, macros)
        WORDS_ADD(parser->arena, &parser->options->preprocessor, flag, *macro);
    return true;
}

/* nvcc hands paths to a shell, so builds such as FindCUDA's quote them a second time. */
static const char *without_quotes(Arena *arena, const char *path)
{
    size_t size = strlen(path);
    bool quoted = size >= 2 && path[0] == '"' && path[size - 1] == '"';
    return quoted ? arena_copy(arena, path + 1, size - 2) : path;
}

static bool add_paths(Parser *parser, const char *flag, const char *value)
{
    StringList paths = {0};
    if (file_exists(value))
        LIST_PUSH(parser->arena, &paths, value);
    else
        paths = words_split_list(parser->arena, value);
    FOR_EACH (item, paths) {
        const char *path = without_quotes(parser->arena, *item);
        if (foreign_accept_folder(parser->arena, path))
            WORDS_ADD(parser->arena, &parser->options->preprocessor, flag, path);
    }
    return true;
}

static bool add_definitions(Parser *parser, const char *value)
{
    return add_macros(parser, "-D", value);
}

static bool add_removals(Parser *parser, const char *value)
{
    return add_macros(parser, "-U", value);
}

static bool add_include_paths(Parser *parser, const char *value)
{
    return add_paths(parser, "-I", value);
}

static bool add_system_paths(Parser *parser, const char *value)
{
    return add_paths(parser, "-isystem", value);
}

static bool add_forced_headers(Parser *parser, const char *value)
{
    return add_paths(parser, "-include", value);
}

static bool add_passed_on(Parser *parser, StringList *list, const char *value)
{
    words_extend(parser->arena, list, words_split_quoted(parser->arena, value, "," BLANKS));
    return true;
}

static bool add_host_flags(Parser *parser, const char *value)
{
    /* Builds quote a whole run of options, as in -Xcompiler "\"-O2 -Wall\"". */
    StringList runs = words_split_quoted(parser->arena, value, "," BLANKS);
    FOR_EACH (run, runs)
        if (**run == '-' && strstr(*run, " -"))
            words_extend(parser->arena, &parser->options->host_flags,
                         words_split(parser->arena, *run, ' '));
        else
            LIST_PUSH(parser->arena, &parser->options->host_flags, *run);
    return true;
}

static bool add_linker_flags(Parser *parser, const char *value)
{
    return add_passed_on(parser, &parser->options->linker_flags, value);
}

static bool add_archiver_flags(Parser *parser, const char *value)
{
    return add_passed_on(parser, &parser->options->archiver_flags, value);
}

static bool add_run_arguments(Parser *parser, const char *value)
{
    return add_passed_on(parser, &parser->options->run_arguments, value);
}

static bool set_template_depth(Parser *parser, const char *value)
{
    return add_host_flags(parser, arena_format(parser->arena, "-ftemplate-depth=%s", value));
}

static bool set_backtrace_limit(Parser *parser, const char *value)
{
    return add_host_flags(parser,
                          arena_format(parser->arena, "-ftemplate-backtrace-limit=%s", value));
}

static bool add_generated_code(Parser *parser, const char *value)
{
    StringList parts = words_split_quoted(parser->arena, value, ",");
    FOR_EACH (part, parts) {
        if (string_starts_with(*part, "arch=")) {
            LIST_PUSH(parser->arena, &parser->options->architectures, *part + strlen("arch="));
            return true;
        }
    }
    return report_fatal("Option '--generate-code %s' lacks 'arch=compute_NN'", value);
}

#define MEMBER(name) .member = offsetof(Options, name)
#define PHASE(long, short, chosen, text) {long, short, OPTION_PHASE, .phase = chosen, .help = text},
#define FLAG(long, short, name, text) {long, short, OPTION_FLAG, MEMBER(name), .help = text},
#define SHORTHAND(long, short, words) \
    {long, short, OPTION_SHORTHAND, .expansion = words, .help = "Short for " words},
#define VALUE(long, short, name, text) {long, short, OPTION_VALUE, MEMBER(name), .help = text},
#define CHOICE(long, short, name, values, text) \
    {long, short, OPTION_VALUE, MEMBER(name), .choices = values, .help = text},
#define VALUES(long, short, name, text) {long, short, OPTION_VALUES, MEMBER(name), .help = text},
#define CALL(long, short, function, text) \
    {long, short, OPTION_CALL, .call = function, .help = text},
#define IGNORED_FLAG(long, short) {long, short, .kind = OPTION_IGNORED_FLAG},
#define IGNORED_VALUE(long, short) {long, short, .kind = OPTION_IGNORED_VALUE},
static const Option table[] = {
#include "driver/options.def"
};

static bool takes_value(const Option *option)
{
    return option->kind >= OPTION_VALUE;
}

static bool is_allowed(Arena *arena, const Option *option, const char *value)
{
    return !option->choices || words_contain(words_split(arena, option->choices, '|'), value);
}

/* Only a one-letter option may have its value attached. Host options such as -Os and -mavx2
 * look like that too, and are told apart by their values. */
static const Option *find_with_attached_value(Arena *arena, const char *word)
{
    const char *value = word + 2;
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!takes_value(option) || option->short_name[0] != word[1] || option->short_name[1])
            continue;
        bool numeric = !value[strspn(value, "0123456789")];
        if (option->kind == OPTION_IGNORED_VALUE ? numeric : is_allowed(arena, option, value))
            return option;
    }
    return NULL;
}

/* `value` is what the word itself holds, or NULL. */
static const Option *find_option(Arena *arena, const char *word, const char **value)
{
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t size = strcspn(name, "=");
    *value = name[size] ? name + size + 1 : NULL;
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        const char *spelling = is_long ? option->long_name : option->short_name;
        if (strlen(spelling) == size && !memcmp(spelling, name, size) &&
            (takes_value(option) || !*value))
            return option;
    }
    if (is_long || !*name)
        return NULL;
    *value = word + 2;
    return find_with_attached_value(arena, word);
}

static bool apply(Parser *parser, const Option *option, const char *value)
{
    Options *options = parser->options;
    void *member = (char *)options + option->member;
    switch (option->kind) {
    case OPTION_PHASE:
        parser->links_device |= option->phase == PHASE_DEVICE_LINK;
        if (option->phase > options->phase)
            options->phase = option->phase;
        break;
    case OPTION_FLAG: *(bool *)member = true; break;
    case OPTION_SHORTHAND:
        return parse_words(parser, words_split(parser->arena, option->expansion, ' '));
    case OPTION_VALUE:
        if (!is_allowed(parser->arena, option, value))
            return report_fatal("Value '%s' is not defined for option '%s'; use one of %s", value,
                                option->long_name, option->choices);
        *(const char **)member = without_quotes(parser->arena, value);
        break;
    case OPTION_VALUES: {
        StringList values = words_split_list(parser->arena, value);
        FOR_EACH (item, values)
            LIST_PUSH(parser->arena, (StringList *)member, without_quotes(parser->arena, *item));
        break;
    }
    case OPTION_CALL: return option->call(parser, value);
    case OPTION_IGNORED_FLAG:
    case OPTION_IGNORED_VALUE: break;
    }
    return true;
}

/* Host options whose value is the next word, which would otherwise be taken for an input. */
static bool host_option_takes_value(const char *word)
{
    static const char *const names[] = {"-isysroot", "-iquote", "-idirafter",   "-framework",
                                        "-rpath",    "-target", "-install_name"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals(word, names[i]))
            return true;
    return false;
}

static bool parse_words(Parser *parser, StringList words)
{
    Options *options = parser->options;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value;
        bool has_next = i + 1 < words.count;
        if (word[0] != '-') {
            if (*word)
                LIST_PUSH(parser->arena, &options->inputs, without_quotes(parser->arena, word));
            continue;
        }
        const Option *option = find_option(parser->arena, word, &value);
        if (!option) {
            LIST_PUSH(parser->arena, &parser->unknown, word);
            LIST_PUSH(parser->arena, &options->host_flags, word);
            if (has_next && host_option_takes_value(word))
                LIST_PUSH(parser->arena, &options->host_flags, words.items[++i]);
            continue;
        }
        if (takes_value(option) && !value) {
            if (!has_next)
                return report_fatal("Argument expected after '%s'", word);
            value = words.items[++i];
        }
        if (!apply(parser, option, value))
            return false;
    }
    return true;
}

static bool parse_variable(Parser *parser, const char *name)
{
    const char *text = getenv(name);
    return !text || parse_words(parser, words_split_quoted(parser->arena, text, BLANKS));
}

bool options_parse(Arena *arena, StringList words, Options *options)
{
    *options = (Options){.host_compiler = getenv("NVCC_CCBIN")};
    Parser parser = {.arena = arena, .options = options};
    if (!parse_variable(&parser, "NVCC_PREPEND_FLAGS") || !parse_words(&parser, words) ||
        !parse_variable(&parser, "NVCC_APPEND_FLAGS"))
        return false;

    if (!options->forward_unknown)
        FOR_EACH (word, parser.unknown)
            report_warning("Unknown option '%s' is passed to the host compiler", *word);
    if (options->architecture)
        LIST_PUSH(arena, &options->architectures, options->architecture);
    if (parser.links_device && (options->phase == PHASE_FATBIN || options->phase == PHASE_CUBIN)) {
        options->linked_module = options->phase == PHASE_CUBIN ? "a_dlink.cubin" : "a_dlink.fatbin";
        options->phase = PHASE_DEVICE_LINK;
    }
    options->write_dependencies |= options->user_dependencies_only;
    return true;
}

void options_print_help(void)
{
    puts("Usage: nvcc [options] <input files>\n");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!option->help)
            continue;
        const char *value = option->choices ? option->choices : "value";
        printf("--%s", option->long_name);
        if (takes_value(option))
            printf(" <%s>", value);
        printf(" (-%s)\n        %s.\n", option->short_name, option->help);
    }
    puts("\nThese are accepted and have no effect:");
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (!option->help)
            printf("--%s (-%s)\n", option->long_name, option->short_name);
}

bool option_is_true(const char *value, bool by_default)
{
    return value ? string_equals(value, "true") : by_default;
}
