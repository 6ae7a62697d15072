/* Respells what MSL and C++ for OpenCL write or read differently: directives, literals, vector
 * constructors and `coherent`. Plain renaming is left to the macros of metal_types. */
#include "mslc/front/source.h"

#include <ctype.h>
#include <string.h>

#define METAL_HEADERS                                                                              \
    "metal_stdlib metal_atomic metal_common metal_compute metal_geometric metal_integer "          \
    "metal_limits metal_math metal_relational metal_simdgroup metal_simdgroup_matrix metal_array " \
    "metal_type_traits metal_types metal_texture"
#define HIDDEN_INCLUDE "pragma mslc "

/* The directive without its blanks. */
static const char *squeezed(Arena *arena, const char *text)
{
    char *result = arena_string(arena, text), *end = result;
    for (; *text; text++)
        if (!isspace((unsigned char)*text))
            *end++ = *text;
    *end = '\0';
    return result;
}

static bool is_include(const Token *token)
{
    return token->kind == TOKEN_DIRECTIVE &&
           (string_starts_with(token->text, "include") ||
            string_starts_with(token->text, "import") || string_starts_with(token->text, "embed"));
}

bool source_needs_preprocessing(const Source *source)
{
    for (const Token *token = source->tokens; token->kind != TOKEN_END; token++)
        if (token_is(token, "_Pragma") || (token->kind == TOKEN_DIRECTIVE && !is_include(token) &&
                                           !string_starts_with(token->text, "pragma")))
            return true;
    return false;
}

void source_hide_includes(Source *source)
{
    for (Token *token = source->tokens; token->kind != TOKEN_END; token++)
        if (is_include(token))
            token->output = arena_format(source->arena, HIDDEN_INCLUDE "%s", token->text);
}

static bool rewrite_include(Source *source, Token *token, const char *directive)
{
    const char *text = squeezed(source->arena, directive), *open = strchr(text, '<');
    Token header = {.text = ""};
    if (open && string_ends_with(open, ">"))
        header.text = arena_copy(source->arena, open + 1, strlen(open) - 2);
    bool tensor = token_is(&header, "metal_tensor");
    if (tensor || token_is(&header, "MetalPerformancePrimitives/MetalPerformancePrimitives.h")) {
        token->output = tensor ? "include <metal_tensor>" : "include <metal_matmul>";
        return source->input->language >= 400 ||
               source_error(source, token->line, "<%s> needs Metal 4.0", header.text);
    }
    if (!token_among(&header, METAL_HEADERS))
        return source_error(source, token->line, "'#%s': only Metal's own headers exist",
                            directive);
    token->output = "include <metal_stdlib>";
    return true;
}

static bool rewrite_directive(Source *source, Token *token)
{
    static const char contract[] = "pragmaMETALfpcontract";
    if (string_starts_with(token->text, HIDDEN_INCLUDE))
        return rewrite_include(source, token, token->text + strlen(HIDDEN_INCLUDE));
    if (is_include(token))
        return rewrite_include(source, token, token->text);

    const char *text = squeezed(source->arena, token->text);
    if (string_starts_with(text, contract))
        token->output =
            arena_format(source->arena, "pragma clang fp contract%s", text + strlen(contract));
    else if (string_starts_with(text, "pragmaOPENCL") || string_starts_with(text, "pragmaMETAL"))
        token->output = "";
    source->contraction_off |= string_equals(text, "pragmaMETALfpcontract(off)") ||
                               string_equals(text, "pragmaSTDCFP_CONTRACTOFF");
    return true;
}

static bool rewrite_number(Source *source, Token *token)
{
    const char *text = token->text;
    size_t length = strlen(text);
    bool hexadecimal = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    bool floating = strpbrk(text, hexadecimal ? "pP" : ".eE");
    const char *wide = strstr(text, "ll") ? strstr(text, "ll") : strstr(text, "LL");
    bool unsuffixed = floating && !isalpha((unsigned char)text[length - 1]);

    if (floating && tolower((unsigned char)text[length - 1]) == 'l')
        return source_error(source, token->line, "'long double' is not supported in Metal");
    if (source->input->policy && (wide || unsuffixed))
        return source_error(source, token->line, "policy: the literal '%s' has no type of Metal's",
                            text);
    if (unsuffixed)
        token->output = arena_format(source->arena, "%sf", text);
    else if (wide)
        token->output = arena_format(source->arena, "%.*s%s", (int)(wide - text), text, wide + 1);
    else if (floating && (string_ends_with(text, "bf") || string_ends_with(text, "BF")))
        token->output = arena_format(source->arena, "bfloat(%.*sf)", (int)length - 2, text);
    return true;
}

static bool rewrite_coherent(Source *source, Token *token)
{
    if (source->input->language < 320)
        return source_error(source, token->line, "'coherent' needs Metal 3.2");
    Token *space = token + 1;
    if (token_is(space, "(")) {
        if (!token_is(space + 1, "device") || space->partner != space + 2)
            return source_error(source, token->line, "'coherent' takes only the scope 'device'");
        space[0].output = space[1].output = space[2].output = "";
        space += 3;
    }
    while (token_among(space, "const volatile"))
        space++;
    if (!token_is(space, "device"))
        space = token - 1;
    if (!token_is(space, "device"))
        return source_error(source, token->line, "'coherent' can only qualify 'device' memory");
    token->output = "";
    space->output = " __mslc_coherent";
    return true;
}

/* OpenCL has no `float4(a, b, c, d)`, reads `float4(v)` as a bit cast, and reads the comma
 * operator of `(float4)(a, b)` as a list of components. */
static void rewrite_vector(Source *source, Token *type)
{
    if (token_is(type + 1, "(") && !token_is(type - 1, "operator") && !token_is(type + 2, "*")) {
        type->output = arena_format(source->arena, "__mslc::make<%s>", type->text);
        if (token_is(type - 1, "::") && token_is(type - 2, "metal"))
            type[-1].output = type[-2].output = "";
    } else if (token_is(type - 1, "<") && token_is(type - 2, "static_cast")) {
        type[-2].output = "__mslc::make";
    } else if (token_is(type - 1, "(") && token_is(type + 1, ")") && token_is(type + 2, "(")) {
        type[2].output = "((";
        type[2].partner->output = "))";
    }
}

static bool rewrite_constant_test(Source *source, Token *token)
{
    source->tests_constants = true;
    FOR_EACH (constant, source->constants) {
        if (token_is(token + 1, "(") && token_is(token + 2, constant->name)) {
            token->output = "__mslc_defined";
            token[2].output = arena_format(source->arena, "%u", constant->index);
            return true;
        }
    }
    return source_error(source, token->line, "'%s' takes a function constant", token->text);
}

static bool rewrite_word(Source *source, Token *token)
{
    if (token_is(token, "coherent"))
        return rewrite_coherent(source, token);
    if (token_is(token, "is_function_constant_defined"))
        return rewrite_constant_test(source, token);
    if (token_is_vector_type(token))
        rewrite_vector(source, token);
    return true;
}

bool source_rewrite(Source *source)
{
    bool fine = true;
    for (Token *token = source->tokens; fine && token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_DIRECTIVE)
            fine = rewrite_directive(source, token);
        else if (token->kind == TOKEN_NUMBER && *token->output)
            fine = rewrite_number(source, token);
        else if (token->kind == TOKEN_WORD && *token->output)
            fine = rewrite_word(source, token);
    }
    return fine;
}
