/* Mends that answer one of clang's errors. Each gets the token that the error points at. */
#include "driver/mend/mend.h"

#include "driver/mend/tokens.h"
#include "driver/words.h"

#include <stdlib.h>
#include <string.h>

/* clang points at the member's name, or at the start of its qualifier. */
static void add_template_keyword(Tokens *tokens, Token *place, const char *message)
{
    const char *quoted = strstr(message, "treat '") ? strstr(message, "treat '") + strlen("treat")
                                                    : strrchr(message, ' ');
    const char *name = arena_copy(tokens->arena, quoted + 2, strcspn(quoted + 2, "'"));
    for (Token *token = place, *end = statement_end(place); token < end; token++) {
        if (token_reads(token, name) && token_reads_any(token - 1, ". -> ::") &&
            token_reads(token + 1, "<")) {
            if (!token->before)
                edit_prepend(tokens, token, "template ");
            return;
        }
    }
}

/* With arguments that are no types, `object.member<1>(2)` parses as two comparisons. */
static void call_member_template(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    if (!place->before && token_reads_any(place - 1, ". -> ::") && token_reads(place + 1, "<"))
        edit_prepend(tokens, place, "template ");
}

static void add_typename_keyword(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    if (!place->before && !token_reads(place - 1, "typename"))
        edit_prepend(tokens, place, "typename ");
}

/* For the C library's declaration of a function that CCCL has declared for both sides. */
static void declare_for_both_sides(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    if (place->in_system_header && !place->before)
        edit_prepend(tokens, place, "__attribute__((host, device)) ");
}

/* Without -rdc, nvcc gives such a variable storage of its own. */
static void drop_extern(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    for (Token *token = statement_start(place), *end = statement_end(token); token < end; token++)
        if (token_reads(token, "extern"))
            edit_replace(tokens, token, "");
}

static void drop_device_from_shared(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    Token *start = statement_start(place), *end = statement_end(start);
    Token *device = statement_attribute(start, end, "device");
    if (device && statement_attribute(start, end, "shared"))
        edit_replace(tokens, device, "");
}

static bool is_declared_name(const Token *token)
{
    return token->kind == TOKEN_WORD && token_reads_any(token + 1, ", ; [ __attribute__") &&
           !token_reads_any(token, "static const volatile");
}

/* nvcc never runs the constructor of a __shared__ object. So the variables become members of a
 * union that constructs nothing, and their names become constants that refer to the members. */
static void leave_unconstructed(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    Token *start = statement_start(place), *end = statement_end(start);
    Token *shared = statement_attribute(start, end, "shared");
    if (!shared || shared->replacement || !token_reads(end, ";"))
        return;
    for (Token *token = start; token < end; token = token_after_part(token))
        if (token_reads_any(token, "= {") || (token == place + 1 && token_reads(token, "(")))
            return;

    Arena *arena = tokens->arena;
    const char *holder = arena_format(arena, "__cupel_%s", token_text(arena, place));
    Text tail = {.arena = arena};
    text_format(&tail,
                "}; union %s_union { %s_members members; __attribute__((device)) %s_union() {} "
                "__attribute__((device)) ~%s_union() {} }; "
                "static __attribute__((shared)) %s_union %s;",
                holder, holder, holder, holder, holder, holder);
    const Token *name = NULL;
    for (Token *token = start; token <= end; token = token_after_part(token)) {
        if (token_reads(token, "static"))
            edit_replace(tokens, token, "");
        if (is_declared_name(token))
            name = token;
        if (name && token_reads_any(token, ", ;"))
            text_format(&tail, " static constexpr auto &%s = %s.members.%s;",
                        token_text(arena, name), holder, token_text(arena, name));
    }
    edit_replace(tokens, shared, "");
    edit_prepend(tokens, start, arena_format(arena, "struct %s_members { ", holder));
    edit_append(tokens, end, text_string(&tail));
}

/* Moves alignas(...) or [[...]] to the start of its declaration. */
static void move_attribute(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    Token *first = token_reads(place - 1, "[") ? place - 2 : place;
    Token *start = statement_start(first);
    Token *end = token_after(token_reads(first, "alignas") ? first + 1 : first);
    if (!token_reads_any(first, "alignas [") || first == start || first->replacement)
        return;
    for (Token *token = first; token < end; token++) {
        edit_prepend(tokens, start,
                     arena_format(tokens->arena, "%s ", token_text(tokens->arena, token)));
        edit_replace(tokens, token, "");
    }
}

static void drop_pragma(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    if (place->kind == TOKEN_PRAGMA)
        edit_replace(tokens, place, "");
}

/* GCC lets `int a[n] = {0}` zero the array. A second declarator does that in its place. */
static void zero_variable_array(Tokens *tokens, Token *place, const char *message)
{
    (void)message;
    /* clang points at a size. */
    Token *name = place - 1, *equals = place - 1;
    if (!token_reads(equals, "["))
        return;
    for (name--; token_reads(name, "]") && name->partner < name;)
        name = name->partner - 1;
    while (token_reads(equals, "["))
        equals = token_after(equals);
    Token *open = token_reads(equals, "=") ? equals + 1 : equals;
    bool is_zero =
        token_reads(open, "{") &&
        (open->partner == open + 1 ||
         (open->partner == open + 2 && token_reads_any(open + 1, "0 0.0 0.0f 0.f false")));
    if (name->kind != TOKEN_WORD || !is_zero)
        return;
    for (Token *token = equals; token <= open->partner; token++)
        edit_replace(tokens, token, "");
    const char *array = token_text(tokens->arena, name);
    edit_replace(tokens, equals,
                 arena_format(tokens->arena,
                              ", *__cupel_%s = (decltype(__cupel_%s))__builtin_memset(%s, 0, "
                              "sizeof %s)",
                              array, array, array, array));
}

static const struct {
    const char *message;
    void (*mend)(Tokens *tokens, Token *place, const char *message);
} remedies[] = {
    {"missing 'template' keyword prior to dependent template name '", add_template_keyword},
    {"use 'template' keyword to treat '", add_template_keyword},
    {"reference to non-static member function must be called", call_member_template},
    {"reference to overloaded function could not be resolved", call_member_template},
    {"missing 'typename' prior to dependent type", add_typename_keyword},
    {"must be a type; did you forget 'typename'?", add_typename_keyword},
    {"cannot overload __host__ __device__ function '", declare_for_both_sides},
    {"cannot be 'extern'", drop_extern},
    {"are not allowed on non-static local variables", drop_device_from_shared},
    {"initialization is not supported for __shared__ variables", leave_unconstructed},
    {"attribute cannot be applied to types", move_attribute},
    {"an attribute list cannot appear here", move_attribute},
    {"; must be positive", drop_pragma},
    {"variable-sized object may not be initialized", zero_variable_array},
};

/* An error reads `file:line:column: error: message`. */
static Token *find_place(const Tokens *tokens, const char *line, const char *severity)
{
    const char *numbers = severity;
    for (int colons = 0; numbers > line && colons < 2;)
        colons += *--numbers == ':';
    char *column;
    unsigned long row = strtoul(numbers + 1, &column, 10);
    if (*column != ':')
        return tokens->end;
    return tokens_find(tokens, (unsigned)row, (unsigned)strtoul(column + 1, NULL, 10));
}

const char *mend_errors(Arena *arena, const char *text, const char *log)
{
    Tokens tokens = tokens_read(arena, text);
    StringList lines = words_split(arena, log, '\n');
    FOR_EACH (line, lines) {
        const char *message = strstr(*line, ": error: ");
        for (size_t i = 0; message && i < COUNT_OF(remedies); i++) {
            Token *place =
                strstr(message, remedies[i].message) ? find_place(&tokens, *line, message) : NULL;
            if (place && place != tokens.end)
                remedies[i].mend(&tokens, place, message);
        }
    }
    return tokens_write(&tokens);
}
