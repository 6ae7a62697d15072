#include "driver/mend/spaces.h"

#include "support/map.h"

enum { MAX_SCOPE_DEPTH = 256 };

static const char *const space_names[] = {"host", "device", "global"};

typedef struct {
    Token *start;
    unsigned spaces; /* a bit for each of space_names */
    /* Both begin with the innermost scope and the name. A specialization's parameters differ from
     * its template's in all but number. */
    const char *signature, *outline;
    bool is_specialization, has_body, is_static;
} Function;

typedef struct {
    Tokens *tokens;
    LIST(Function) functions;
    int depth;
} Survey;

static bool takes_no_declarator(const Token *word)
{
    return token_reads_any(word, "__attribute__ __declspec alignas decltype __typeof__ typeof "
                                 "noexcept static_assert explicit requires asm __asm__");
}

/* The parenthesis that opens a declaration's parameters, or NULL. `name` precedes any template
 * arguments. */
static Token *find_parameters(Token *start, const Token *end, Token **name)
{
    *name = NULL;
    for (Token *token = start; token < end && !token_reads(token, "=");) {
        if (token_reads(token, "operator")) {
            *name = token;
            token += token_reads(token + 1, "(") ? 3 : 1;
            while (token < end && !token_reads(token, "("))
                token++;
            return token < end ? token : NULL;
        }
        if (token_reads(token, "(") && *name)
            return token;
        if (token_reads(token, "<") && token_after_angles(token) != token) {
            token = token_after_angles(token);
            continue;
        }
        *name = token->kind == TOKEN_WORD && !takes_no_declarator(token) ? token : NULL;
        token = token_after(token);
    }
    return NULL;
}

static bool is_parameter_name(const Token *token, const Token *first)
{
    while (token_reads_any(first, "const volatile struct class enum typename"))
        first++;
    return token->kind == TOKEN_WORD && token > first && !token_reads(token - 1, "::") &&
           token_reads_any(token + 1, ", ) = [") &&
           !token_reads_any(token, "char short int long float double signed unsigned");
}

/* Writes the parameters' types, without names, defaults or qualifiers. Returns their number. */
static unsigned describe_parameters(Token *open, Text *types)
{
    unsigned count = 0;
    for (Token *first = open + 1, *token = first; token < open->partner; first = ++token) {
        bool in_default = false;
        while (token < open->partner && !token_reads(token, ",")) {
            Token *next = token_after_part(token);
            in_default |= token_reads(token, "=");
            for (; token < next; token++)
                if (!in_default && !is_parameter_name(token, first) &&
                    !token_reads_any(token, "const __restrict__ __restrict"))
                    text_format(types, " %.*s", (int)token->size, token->start);
        }
        text_add(types, ",");
        count++;
    }
    return count;
}

/* The A of A::name or of A<T>::name, or else the enclosing scope. */
static const char *owner_of(Arena *arena, const Token *name, const char *scope)
{
    name -= token_reads(name - 1, "~");
    if (!token_reads(name - 1, "::"))
        return scope;
    const Token *owner = name - 2;
    for (int depth = 0; owner->kind != TOKEN_END && (depth || token_reads(owner, ">")); owner--)
        depth += token_reads(owner, ">") - token_reads(owner, "<");
    return token_text(arena, owner);
}

static void record_function(Survey *survey, Token *head, Token *end, const char *scope)
{
    Arena *arena = survey->tokens->arena;
    Token *start = head, *name;
    while (token_reads(start, "template") && token_reads(start + 1, "<"))
        start = token_after_angles(start + 1);
    Token *open = find_parameters(start, end, &name);
    if (!open || token_reads_any(start, "typedef using friend template extern"))
        return;

    Function function = {.start = start,
                         .is_specialization = start != head && token_reads(head + 2, ">"),
                         .has_body = token_reads(end, "{")};
    for (const Token *word = start; word < name; word++)
        function.is_static |= token_reads(word, "static");
    bool is_defaulted = token_reads(end - 1, "default");
    for (size_t i = 0; i < COUNT_OF(space_names); i++) {
        Token *attribute = statement_attribute(start, end, space_names[i]);
        if (attribute && is_defaulted)
            edit_replace(survey->tokens, attribute, "");
        function.spaces |= (attribute ? 1u : 0) << i;
    }
    if (is_defaulted)
        return;

    Text full_name = {.arena = arena}, types = {.arena = arena};
    text_format(&full_name, "%s::%s", owner_of(arena, name, scope),
                token_reads(name - 1, "~") ? "~" : "");
    for (const Token *part = name; part < (token_reads(name, "operator") ? open : name + 1); part++)
        text_append(&full_name, part->start, part->size);
    unsigned count = describe_parameters(open, &types);
    function.outline = arena_format(arena, "%s/%u", text_string(&full_name), count);
    function.signature = arena_format(arena, "%s%s%s", function.outline, text_string(&types),
                                      token_reads(open->partner + 1, "const") ? " const" : "");
    LIST_PUSH(arena, &survey->functions, function);
}

/* The name of the namespace or class whose body opens at `brace`, or NULL for other braces. */
static const char *opened_scope(Arena *arena, Token *head, Token *brace, const char *scope)
{
    Token *start = statement_start(head), *name;
    if (token_reads(start, "extern") && start + 2 == brace)
        return scope;
    if (find_parameters(start, brace, &name))
        return NULL;
    const char *opened = NULL;
    for (Token *token = start; token < brace && !token_reads_any(token, ": < =");
         token = token_after(token))
        if (token_reads_any(token, "namespace struct class union"))
            opened = scope;
        else if (opened && token->kind == TOKEN_WORD && !takes_no_declarator(token) &&
                 !token_reads(token, "final"))
            opened = token_text(arena, token);
    return opened;
}

static void survey_scope(Survey *survey, Token *token, const Token *end, const char *scope)
{
    if (survey->depth == MAX_SCOPE_DEPTH)
        return;
    survey->depth++;
    for (Token *head = token; token < end; token = token_after(token)) {
        if (token->kind == TOKEN_PRAGMA ||
            (token_reads(token, ":") && token_reads_any(token - 1, "public protected private"))) {
            head = token + 1;
        } else if (token_reads_any(token, "; {")) {
            const char *inner = token_reads(token, "{") && head < token
                                    ? opened_scope(survey->tokens->arena, head, token, scope)
                                    : NULL;
            if (inner)
                survey_scope(survey, token + 1, token->partner, inner);
            else if (!head->in_system_header)
                record_function(survey, head, token, scope);
            head = token_after(token);
        }
    }
    survey->depth--;
}

static void add_spaces(Tokens *tokens, const Function *function, unsigned spaces)
{
    for (size_t i = 0; i < COUNT_OF(space_names); i++)
        if ((spaces & ~function->spaces) >> i & 1)
            edit_prepend(tokens, function->start,
                         arena_format(tokens->arena, "__attribute__((%s)) ", space_names[i]));
}

void mend_execution_spaces(Tokens *tokens)
{
    Survey survey = {.tokens = tokens};
    survey_scope(&survey, tokens->first, tokens->end, "");

    Map spaces = {.arena = tokens->arena, .string_keys = true};
    Map bodies = {.arena = tokens->arena, .string_keys = true};
    Map firsts = {.arena = tokens->arena, .string_keys = true};
    FOR_EACH (function, survey.functions) {
        if (function->is_specialization)
            continue;
        /* A static function cannot redeclare one that is not, so it is the other side's own. */
        const Function *first = map_get(&firsts, function->signature);
        if (!first)
            map_put(&firsts, function->signature, function);
        else if (function->is_static && !first->is_static)
            function->signature = arena_format(tokens->arena, "static %s", function->signature);
        const char *signature = function->signature, *outline = function->outline;
        map_put_number(&spaces, signature, map_get_number(&spaces, signature) | function->spaces);
        map_put_number(&bodies, signature, map_get_number(&bodies, signature) + function->has_body);
        map_put_number(&spaces, outline, map_get_number(&spaces, outline) | function->spaces);
    }
    FOR_EACH (function, survey.functions) {
        /* Two bodies mean two functions, which the signatures failed to tell apart. */
        if (function->is_specialization && !function->spaces)
            add_spaces(tokens, function, (unsigned)map_get_number(&spaces, function->outline));
        else if (!function->is_specialization && map_get_number(&bodies, function->signature) < 2)
            add_spaces(tokens, function, (unsigned)map_get_number(&spaces, function->signature));
    }
}
