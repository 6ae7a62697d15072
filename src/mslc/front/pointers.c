/* Every pointer and reference type must name an address space. Telling `T *p` from a product takes
 * the names of types, so this follows the source's declarations. A template parameter or `auto`
 * may bring its own space, and passes. */
#include "mslc/front/source.h"
#include "support/map.h"

#define QUALIFIERS "const volatile"
#define SPECIFIERS QUALIFIERS " signed unsigned short long struct class union enum typename"

/* What a word names. A variable hides a type, unless the type's name is qualified. */
enum { UNKNOWN, TYPE, HIDDEN_TYPE };

static void declare_alias(Map *types, Token *keyword)
{
    const Token *name = token_is(keyword, "using") ? keyword + 1 : NULL;
    bool has_space = false;
    for (Token *token = keyword + 1; token->kind != TOKEN_END && !token_is(token, ";");
         token = token_skip(token)) {
        has_space = token_is_space(token) || (has_space && !token_is(token, "*"));
        if (token_is(keyword, "typedef") && token->kind == TOKEN_WORD && !token_is(token + 1, "("))
            name = token;
    }
    if (name && !has_space)
        map_put_number(types, name->text, TYPE);
}

static void declare_type(Map *types, Token *token)
{
    if (token_is(token, "typedef") || (token_is(token, "using") && token_is(token + 2, "=")))
        declare_alias(types, token);
    else if (token_among(token, "struct class union enum") && token[1].kind == TOKEN_WORD &&
             token_among(token + 2, "{ : ;"))
        map_put_number(types, token[1].text, TYPE);
    else if (token_is_scalar_type(token) && token[1].kind == TOKEN_WORD &&
             map_get_number(types, token[1].text) && !token_is(token - 1, "typedef"))
        map_put_number(types, token[1].text, HIDDEN_TYPE);
}

static bool is_type(const Map *types, const Token *token)
{
    size_t named = map_get_number(types, token->text);
    return token_is_scalar_type(token) || token_is_vector_type(token) || named == TYPE ||
           (named == HIDDEN_TYPE && token_is(token - 1, "::")) ||
           string_starts_with(token->text, "packed_") ||
           token_among(token, "atomic_int atomic_uint atomic_float simdgroup_float8x8 "
                              "simdgroup_half8x8 simdgroup_bfloat8x8");
}

/* The name before the template arguments that end at `token`; or `token`, if there are none. */
static const Token *template_name(const Token *token)
{
    unsigned depth = 0;
    for (const Token *at = token; at->kind != TOKEN_END && !token_among(at, "; { }"); at--) {
        depth += token_is(at, ">");
        if (!depth)
            break;
        if (token_is(at, "<") && !--depth)
            return at - 1;
    }
    return token;
}

static bool lacks_space(const Map *types, const Token *declarator)
{
    const Token *token = declarator - 1;
    while (token_among(token, QUALIFIERS))
        token--;
    const Token *name = template_name(token);
    bool library_template =
        name != token && token_among(name, "vec packed_vec array atomic simdgroup_matrix");
    if (name->kind != TOKEN_WORD || token_among(name - 1, ". ->") ||
        !(library_template || is_type(types, name)))
        return false;
    if (string_starts_with(name->text, "packed_") && !library_template) {
        Token element = {.text = name->text + sizeof "packed_" - 1};
        if (!token_is_vector_type(&element))
            return false;
    }

    for (token = name - 1;; token--) {
        if (token_is(token, "::"))
            token -= token[-1].kind == TOKEN_WORD && !token_is_space(token - 1);
        else if (token_is(token, ")") && token_is(token->partner - 1, "__attribute__"))
            token = token->partner - 1;
        else if (!token_among(token, SPECIFIERS))
            return !token_is_space(token);
    }
}

/* In `device int **p`, the outer pointer has no space. */
static bool is_bare_outer_pointer(const Map *types, const Token *token)
{
    return token_is(token - 1, "*") && token[-2].kind == TOKEN_WORD && is_type(types, token - 2);
}

bool source_check_pointers(Source *source)
{
    Map types = {.arena = source->arena, .string_keys = true};
    for (Token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_WORD)
            declare_type(&types, token);
        else if (token_among(token, "* &") &&
                 (lacks_space(&types, token) || is_bare_outer_pointer(&types, token)))
            return source_error(source, token->line,
                                "%s type must have explicit address space qualifier",
                                token_is(token, "*") ? "pointer" : "reference");
    }
    return true;
}
