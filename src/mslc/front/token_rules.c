/* The rules that tokens alone decide: what C++ for OpenCL accepts and Metal does not. */
#include "mslc/front/source.h"
#include "support/map.h"

#include <ctype.h>
#include <string.h>

#define UNSUPPORTED_WORDS                                                                         \
    "goto double new try catch throw noexcept virtual dynamic_cast typeid thread_local register " \
    "asm __asm __asm__ __int128 __int128_t __uint128_t alloca _Atomic _BitInt _Complex "          \
    "addrspace_cast vec_step __global __local __constant __private __generic __kernel"
#define RESERVED_WORDS "vertex fragment threadgroup_imageblock ray_data object_data llong ullong"
/* Unqualified, these follow a compile option that defaults to fast. */
#define TRANSCENDENTALS                                                                            \
    "sqrt rsqrt exp exp2 exp10 log log2 log10 pow powr sin cos tan sincos sinpi cospi tanpi asin " \
    "acos atan atan2 sinh cosh tanh asinh acosh atanh fmod divide"

static bool starts_lambda(const Token *token)
{
    if (!token_is(token, "[") || !token_among(token->partner + 1, "( {"))
        return false;
    const Token *before = token - 1;
    return token_is(before, "return") ||
           (before->kind == TOKEN_PUNCTUATION && !token_among(before, ") ] [ >"));
}

static bool check_language(const Source *source, const Token *token)
{
    if (source->input->language < 320 && starts_lambda(token))
        return source_error(source, token->line, "lambda expressions need Metal 3.2");
    if (token->kind != TOKEN_WORD)
        return true;
    if (token_among(token, UNSUPPORTED_WORDS) || string_starts_with(token->text, "__mslc") ||
        (token_is(token, "delete") && !token_is(token - 1, "=")))
        return source_error(source, token->line, "'%s' is not supported in Metal", token->text);
    if (token_is(token, "long") &&
        token_is(token + 1 + token_among(token + 1, "int signed unsigned"), "long"))
        return source_error(source, token->line, "'long long' is not supported in Metal");
    if (token_among(token, RESERVED_WORDS))
        return source_error(source, token->line, "'%s' is reserved, and no part of a kernel",
                            token->text);
    if (token_is(token, "sampler") && token[1].kind == TOKEN_WORD && token_is(token + 2, "(") &&
        !token_is(token - (token_is(token - 1, "::") ? 3 : 1), "constexpr"))
        return source_error(source, token->line, "a sampler in the source must be 'constexpr'");
    if (token_is(token, "main") && token_is(token + 1, "("))
        return source_error(source, token->line, "a function cannot be called 'main'");
    return true;
}

static bool check_policy(const Source *source, const Token *token)
{
    if (token->kind != TOKEN_WORD)
        return true;
    if (string_starts_with(token->text, "__builtin_"))
        return source_error(source, token->line, "policy: '%s' is not documented for Metal",
                            token->text);
    if (token_is(token + 1, "(") && token_among(token, TRANSCENDENTALS) &&
        !(token_is(token - 1, "::") && !token_is(token - 2, "metal")))
        return source_error(source, token->line,
                            "policy: call '%s' as precise:: or fast::", token->text);
    if (token_is(token, "bool") &&
        token_among(token - 1 - token_among(token - 1, "const volatile"), "device threadgroup"))
        return source_error(source, token->line,
                            "policy: 'bool' in device or threadgroup memory can crash Apple's "
                            "compiler");
    return true;
}

static bool is_opencl_component(const Token *token)
{
    const char *text = token->text;
    return token_among(token, "lo hi even odd") || (tolower((unsigned char)text[0]) == 's' &&
                                                    text[1] && !text[1 + strspn(text + 1, "0123")]);
}

/* A name that only ever follows a dot is no member that the source declared. */
static bool check_components(const Source *source)
{
    Map declared = {.arena = source->arena, .string_keys = true};
    for (const Token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_WORD || !is_opencl_component(token))
            continue;
        if (!token_among(token - 1, ". ->"))
            map_put_number(&declared, token->text, 1);
        else if (!map_get_number(&declared, token->text))
            return source_error(source, token->line, "illegal vector component name '%s'",
                                token->text);
    }
    return true;
}

/* `cooperating` holds the source's own functions that contain such a call. */
static const Token *find_cooperation(const Map *cooperating, const Token *body)
{
    for (const Token *token = body; token < body->partner; token++)
        if (token->kind == TOKEN_WORD && token_among(token + 1, "( <") &&
            (string_starts_with(token->text, "simd_") ||
             token_among(token, "threadgroup_barrier simdgroup_barrier") ||
             map_get_number(cooperating, token->text)))
            return token;
    return NULL;
}

static bool check_switches(const Source *source)
{
    Map cooperating = {.arena = source->arena, .string_keys = true};
    for (const Token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_WORD || !token_is(token + 1, "(") ||
            !token_is(token[1].partner + 1, "{") || token_among(token, "if while for constexpr"))
            continue;
        const Token *call = find_cooperation(&cooperating, token[1].partner + 1);
        if (call && token_is(token, "switch"))
            return source_error(source, call->line,
                                "policy: '%s' inside a switch may ignore which lanes are active",
                                call->text);
        if (call)
            map_put_number(&cooperating, token->text, 1);
    }
    return true;
}

/* `tensors` holds the aliases of tensor types. */
static bool names_tensor(const Map *tensors, const Token *token)
{
    return token_is(token, "tensor_inline") ||
           (token->kind == TOKEN_WORD && map_get_number(tensors, token->text));
}

static const Token *find_tensor_member(const Map *tensors, Token *body)
{
    const Token *found = NULL;
    bool variable = true;
    for (Token *token = body + 1; token < body->partner; token = token_skip(token)) {
        if (token_is(token, ";") && found && variable)
            return found;
        if (token_among(token, "; {")) {
            found = NULL;
            variable = true;
        }
        found = names_tensor(tensors, token) ? token : found;
        variable &= !token_among(token, "( using typedef");
    }
    return NULL;
}

static bool check_tensors(const Source *source)
{
    Map tensors = {.arena = source->arena, .string_keys = true};
    const Token *alias = NULL;
    for (Token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token_among(token, "using ;"))
            alias = token_is(token + 2, "=") && token_is(token, "using") ? token + 1 : NULL;
        if (alias && token_is(token, "tensor_inline"))
            map_put_number(&tensors, alias->text, 1);
        if (!token_is(token, "{") || !token_among(token - 2, "struct class union"))
            continue;
        const Token *member = find_tensor_member(&tensors, token);
        if (member)
            return source_error(source, member->line, "an inline tensor cannot be a member");
    }
    return true;
}

bool source_check_tokens(Source *source)
{
    bool policy = source->input->policy;
    for (const Token *token = source->tokens; token->kind != TOKEN_END; token++)
        if (!check_language(source, token) || (policy && !check_policy(source, token)))
            return false;
    return check_components(source) && (source->input->language < 400 || check_tensors(source)) &&
           (!policy || check_switches(source));
}
