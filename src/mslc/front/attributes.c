/* Reads Metal's attributes, which clang would ignore: outlines each kernel and function constant,
 * and leaves clang only the attributes that it knows. */
#include "mslc/front/source.h"

#include <stdlib.h>
#include <string.h>

#define STANDARD_ATTRIBUTES "fallthrough maybe_unused nodiscard noreturn deprecated clang gnu"

static const struct {
    const char *name;
    Input input;
} inputs[] = {
    {"thread_position_in_threadgroup", INPUT_THREAD_IN_GROUP},
    {"thread_position_in_grid", INPUT_THREAD_IN_GRID},
    {"threadgroup_position_in_grid", INPUT_GROUP},
    {"threads_per_threadgroup", INPUT_THREADS_PER_GROUP},
    {"dispatch_threads_per_threadgroup", INPUT_THREADS_PER_GROUP},
    {"threads_per_grid", INPUT_THREADS_PER_GRID},
    {"threadgroups_per_grid", INPUT_GROUPS},
    {"thread_index_in_threadgroup", INPUT_THREAD_INDEX},
    {"thread_index_in_simdgroup", INPUT_LANE},
    {"simdgroup_index_in_threadgroup", INPUT_SIMDGROUP},
    {"simdgroups_per_threadgroup", INPUT_SIMDGROUPS},
    {"dispatch_simdgroups_per_threadgroup", INPUT_SIMDGROUPS},
    {"threads_per_simdgroup", INPUT_SIMD_WIDTH},
    {"thread_execution_width", INPUT_SIMD_WIDTH},
};

static void drop(Token *first, const Token *end)
{
    for (Token *token = first; token < end; token++)
        token->output = "";
}

/* Finds an attribute in the lists directly between two tokens, and drops it from the output. */
static Token *take_attribute(Token *first, const Token *end, const char *name)
{
    for (Token *list = first; list < end; list = token_skip(list)) {
        if (!token_opens_attributes(list))
            continue;
        for (Token *token = list + 2; token < list[1].partner; token = token_skip(token)) {
            if (token_is(token, name) && *token->output) {
                drop(token, token_is(token + 1, "(") ? token_skip(token + 1) : token + 1);
                return token;
            }
        }
    }
    return NULL;
}

/* The attribute's argument, in its parentheses. */
static const char *argument_text(Arena *arena, const Token *attribute, const char *absent)
{
    if (!attribute || !token_is(attribute + 1, "("))
        return absent;
    Text text = {.arena = arena};
    for (const Token *token = attribute + 1; token <= attribute[1].partner; token++)
        text_format(&text, "%s%s", token->spaced ? " " : "", token->text);
    return text_string(&text);
}

static bool contains(Token *first, const Token *end, const char *words)
{
    for (Token *token = first; token < end; token = token_skip(token))
        if (token_among(token, words))
            return true;
    return false;
}

/* Gives the parameter a name if it has none. */
static const char *parameter_name(Arena *arena, Token *first, const Token *end, size_t position)
{
    Token *last = first;
    for (Token *token = first; token < end; token = token_skip(token))
        if (!token->partner)
            last = token;
    if (last != first && last->kind == TOKEN_WORD && !token_is_scalar_type(last) &&
        !token_is_vector_type(last))
        return last->text;
    const char *name = arena_format(arena, "unnamed_%zu", position);
    last->output = arena_format(arena, "%s %s", last->output, name);
    return name;
}

static bool read_texture(Arena *arena, Token *first, const Token *end, Text *preamble)
{
    static const struct {
        const char *attribute, *types;
        int slots;
    } kinds[] = {{"texture", "texture1d texture2d texture2d_array texture3d", 128},
                 {"sampler", "sampler", 16}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!contains(first, end, kinds[i].types))
            continue;
        const Token *slot = take_attribute(first, end, kinds[i].attribute);
        text_format(preamble, "static_assert(uint(%s) < %d, \"'%s' index is out of range\");",
                    argument_text(arena, slot, "0"), kinds[i].slots, kinds[i].attribute);
        return true;
    }
    return false;
}

static bool read_parameter(Source *source, KernelOutline *kernel, Token *first, const Token *end,
                           Text *preamble)
{
    Arena *arena = source->arena;
    size_t position = kernel->parameters.count;
    ParameterOutline parameter = {.name = parameter_name(arena, first, end, position),
                                  .line = first->line,
                                  .reference = contains(first, end, "&")};
    for (size_t i = 0; i < COUNT_OF(inputs) && !parameter.input; i++)
        if (take_attribute(first, end, inputs[i].name))
            parameter.input = inputs[i].input;

    if (contains(first, end, "size_t ptrdiff_t"))
        return source_error(source, first->line,
                            "a kernel argument cannot be 'size_t' or 'ptrdiff_t'");
    parameter.texture = read_texture(arena, first, end, preamble);
    if (!parameter.input && !parameter.texture) {
        if (!parameter.reference && !contains(first, end, "*"))
            return source_error(source, first->line,
                                "kernel argument '%s' must be a pointer, a reference or a built-in "
                                "with a known attribute",
                                parameter.name);
        const Token *slot = take_attribute(first, end, "buffer");
        if (!slot)
            slot = take_attribute(first, end, "threadgroup");
        parameter.slot_attribute = slot ? slot->text : NULL;
        const char *object =
            contains(first, end, "void")
                ? "char"
                : arena_format(arena, "%s%s", parameter.reference ? "" : "*", parameter.name);
        text_format(preamble,
                    "__mslc_argument(%zu, __mslc::number<%s>::value, sizeof(%s), "
                    "alignof(__typeof__(%s)));",
                    position, argument_text(arena, slot, "-1"), object, object);
    }
    LIST_PUSH(arena, &kernel->parameters, parameter);
    return true;
}

static bool read_parameters(Source *source, KernelOutline *kernel, Token *open, Text *preamble)
{
    if (open + 1 == open->partner || (token_is(open + 1, "void") && open + 2 == open->partner))
        return true;
    Token *first = open + 1;
    int angles = 0;
    for (Token *token = first; token <= open->partner; token = token_skip(token)) {
        angles += token_is(token, "<") - token_is(token, ">");
        if (token != open->partner && (angles || !token_is(token, ",")))
            continue;
        if (!read_parameter(source, kernel, first, token, preamble))
            return false;
        first = token + 1;
    }
    return true;
}

static bool add_kernel(Source *source, const KernelOutline *kernel)
{
    FOR_EACH (other, source->kernels) {
        if (string_equals(other->name, kernel->name))
            return source_error(source, kernel->line, "kernel '%s' cannot be overloaded",
                                kernel->name);
        if (string_equals(other->host_name, kernel->host_name))
            return source_error(source, kernel->line, "host_name '%s' is repeated",
                                kernel->host_name);
    }
    LIST_PUSH(source->arena, &source->kernels, *kernel);
    return true;
}

/* `end` is the brace that opens the body, or the semicolon of a mere declaration. */
static bool read_kernel(Source *source, Token *first, Token *end)
{
    Arena *arena = source->arena;
    if (contains(first, end, "template"))
        return source_error(source, first->line, "mslc does not implement kernel templates");
    Token *open = first;
    while (open < end && (!token_is(open, "(") || token_is(open - 1, "__attribute__")))
        open = token_skip(open);
    if (open >= end)
        return source_error(source, first->line, "'kernel' can only qualify a function");

    KernelOutline kernel = {.name = open[-1].text, .host_name = open[-1].text, .line = open->line};
    const Token *host_name = take_attribute(first, end, "host_name");
    if (host_name) {
        const Token *quoted = host_name + 2;
        if (quoted->kind != TOKEN_QUOTED || strlen(quoted->text) < 3)
            return source_error(source, host_name->line, "'host_name' takes a string");
        kernel.host_name = arena_copy(arena, quoted->text + 1, strlen(quoted->text) - 2);
    }
    if (source->input->language >= 400)
        take_attribute(first, end, "required_threads_per_threadgroup");

    Text preamble = {.arena = arena};
    const Token *limit = take_attribute(first, end, "max_total_threads_per_threadgroup");
    text_format(&preamble, "{__mslc_limit(__mslc::number<%s>::value);",
                argument_text(arena, limit, "-1"));
    if (!read_parameters(source, &kernel, open, &preamble))
        return false;
    if (!token_is(end, "{"))
        return true;
    end->output = text_string(&preamble);
    return add_kernel(source, &kernel);
}

static bool read_constant(Source *source, Token *first, Token *end, const Token *attribute)
{
    enum { LAST_INDEX = 65535 };
    const Token *name = attribute - 3, *type = name - 1, *index = attribute + 2;
    if (attribute - first < 5 || !contains(first, end, "constant") || contains(first, end, "=") ||
        !token_is(end, ";") || !(token_is_scalar_type(type) || token_is_vector_type(type)))
        return source_error(source, attribute->line,
                            "a function constant must be a 'constant' scalar or vector with no "
                            "initialiser");
    unsigned long number = strtoul(index->text, NULL, 0);
    if (index->kind != TOKEN_NUMBER || !token_is(index + 1, ")") || number > LAST_INDEX)
        return source_error(source, attribute->line,
                            "a function constant's index must be a number up to %d", LAST_INDEX);
    FOR_EACH (other, source->constants)
        if (other->index == number)
            return source_error(source, attribute->line, "function constant %lu is repeated",
                                number);
    LIST_PUSH(source->arena, &source->constants, {name->text, type->text, (uint32_t)number});
    end->output = arena_format(source->arena, "= __mslc::from_bits<%s>(__mslc_constant(%lu));",
                               type->text, number);
    return true;
}

static bool read_declaration(Source *source, Token *first, Token *end)
{
    const Token *constant = take_attribute(first, end, "function_constant");
    if (constant)
        return read_constant(source, first, end, constant);
    if (take_attribute(first, end, "kernel")) {
        /* The keyword may not come before an attribute list. */
        Token *specifier = first;
        while (token_opens_attributes(specifier))
            specifier = token_skip(specifier);
        specifier->output = arena_format(source->arena, " __kernel %s", specifier->output);
    } else if (!contains(first, end, "kernel")) {
        return true;
    }
    return read_kernel(source, first, end);
}

static bool read_declarations(Source *source)
{
    Token *first = source->tokens;
    for (Token *token = first; token->kind != TOKEN_END;) {
        bool enters = token_is(token, "{") && contains(first, token, "namespace");
        bool ends = token_among(token, "; { }") || token->kind == TOKEN_DIRECTIVE;
        if (ends && !read_declaration(source, first, token))
            return false;
        token = enters ? token + 1 : token_skip(token);
        if (ends)
            first = token;
    }
    return true;
}

/* What was not taken is either clang's to read, or unknown. */
static bool finish_list(Source *source, Token *list)
{
    bool kept = false;
    for (Token *token = list + 2; token < list[1].partner; token = token_skip(token)) {
        if (token->kind != TOKEN_WORD || !*token->output || token_is(token - 1, "::"))
            continue;
        if (token_among(token, STANDARD_ATTRIBUTES))
            kept = true;
        else if (source->input->policy)
            return source_error(source, token->line, "policy: unknown attribute '%s'", token->text);
    }
    if (!kept)
        drop(list, list->partner + 1);
    return true;
}

bool source_read_attributes(Source *source)
{
    if (!read_declarations(source))
        return false;
    for (Token *token = source->tokens; token->kind != TOKEN_END; token++)
        if (token_opens_attributes(token) && !finish_list(source, token))
            return false;
    return true;
}
