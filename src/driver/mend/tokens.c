#include "driver/mend/tokens.h"

#include <ctype.h>
#include <string.h>

enum { PADDING = 4 };

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static const char *skip_quoted(const char *c)
{
    char quote = *c++;
    while (*c && *c != quote && *c != '\n')
        c += c[0] == '\\' && c[1] ? 2 : 1;
    return c + (*c == quote);
}

/* `quote` opens R"delimiter( ... )delimiter". */
static const char *skip_raw_string(const char *quote)
{
    size_t size = strcspn(quote + 1, "(\n");
    for (const char *c = strchr(quote, ')'); c; c = strchr(c + 1, ')'))
        if (!strncmp(c + 1, quote + 1, size) && c[1 + size] == '"')
            return c + size + 2;
    return quote + strlen(quote);
}

static const char *skip_number(const char *c)
{
    for (c++; is_word_character(*c) || *c == '.' || (*c == '\'' && is_word_character(c[1])) ||
              ((*c == '+' || *c == '-') && strchr("eEpP", c[-1]));)
        c++;
    return c;
}

static Token scan(const char *start)
{
    Token token = {.start = start, .kind = TOKEN_SYMBOL};
    const char *end = start + 1;
    if (isdigit((unsigned char)*start)) {
        token.kind = TOKEN_NUMBER;
        end = skip_number(start);
    } else if (is_word_character(*start)) {
        token.kind = TOKEN_WORD;
        while (is_word_character(*end))
            end++;
        token.size = (uint32_t)(end - start);
        if (*end == '"' && token_reads_any(&token, "R LR uR UR u8R")) {
            token.kind = TOKEN_LITERAL;
            end = skip_raw_string(end);
        }
    } else if (*start == '"' || *start == '\'') {
        token.kind = TOKEN_LITERAL;
        end = skip_quoted(start);
    } else if (*start == '#') {
        token.kind = TOKEN_PRAGMA;
        end = start + strcspn(start, "\n");
    } else if (!strncmp(start, "::", 2) || !strncmp(start, "->", 2)) {
        end++;
    }
    token.size = (uint32_t)(end - start);
    return token;
}

/* A line marker reads `# 12 "file" flags`, where flag 3 stands for a system header. */
static bool is_line_marker(const Token *token)
{
    return token->kind == TOKEN_PRAGMA && token->start[1] == ' ' &&
           isdigit((unsigned char)token->start[2]);
}

static bool marks_system_header(const Token *marker)
{
    for (const char *c = marker->start + marker->size - 1; c > marker->start && *c != '"'; c--)
        if (*c == '3')
            return true;
    return false;
}

static void pair_brackets(Arena *arena, Token *first, const Token *last)
{
    LIST(Token *) open = {0};
    for (Token *token = first; token <= last; token++) {
        token->partner = token;
        if (token->kind != TOKEN_SYMBOL)
            continue;
        if (strchr("([{", *token->start)) {
            LIST_PUSH(arena, &open, token);
        } else if (strchr(")]}", *token->start) && open.count) {
            token->partner = open.items[--open.count];
            token->partner->partner = token;
        }
    }
}

Tokens tokens_read(Arena *arena, const char *text)
{
    LIST(Token) list = {0};
    for (int i = 0; i < PADDING; i++)
        LIST_PUSH(arena, &list, (Token){.start = text});
    bool in_system_header = false;
    const char *c = text;
    while (*(c += strspn(c, " \t\r\n\f\v"))) {
        Token token = scan(c);
        c += token.size;
        token.in_system_header = in_system_header;
        if (is_line_marker(&token))
            in_system_header = marks_system_header(&token);
        else
            LIST_PUSH(arena, &list, token);
    }
    for (int i = 0; i < PADDING; i++)
        LIST_PUSH(arena, &list, (Token){.start = c});
    Token *end = list.items + list.count - PADDING;
    pair_brackets(arena, list.items, end + PADDING - 1);
    return (Tokens){.arena = arena, .text = text, .first = list.items + PADDING, .end = end};
}

const char *tokens_write(const Tokens *tokens)
{
    if (!tokens->edited)
        return NULL;
    Text out = {.arena = tokens->arena};
    const char *copied = tokens->text;
    for (const Token *token = tokens->first; token < tokens->end; token++) {
        if (!token->before && !token->replacement && !token->after)
            continue;
        text_append(&out, copied, (size_t)(token->start - copied));
        text_add(&out, token->before ? token->before : "");
        text_add(&out, token->replacement ? token->replacement : token_text(out.arena, token));
        text_add(&out, token->after ? token->after : "");
        copied = token->start + token->size;
    }
    text_add(&out, copied);
    return text_string(&out);
}

Token *tokens_find(const Tokens *tokens, unsigned line, unsigned column)
{
    const char *place = tokens->text;
    for (; line > 1 && *place; line--) {
        place += strcspn(place, "\n");
        place += *place != 0;
    }
    place += strnlen(place, column ? column - 1 : 0);
    Token *low = tokens->first, *high = tokens->end;
    while (low < high) {
        Token *middle = low + (high - low) / 2;
        if (middle->start + middle->size <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool token_reads(const Token *token, const char *text)
{
    return !strncmp(token->start, text, token->size) && !text[token->size];
}

bool token_reads_any(const Token *token, const char *choices)
{
    while (*choices) {
        size_t size = strcspn(choices, " ");
        if (size == token->size && !memcmp(choices, token->start, size))
            return true;
        choices += size + (choices[size] != 0);
    }
    return false;
}

char *token_text(Arena *arena, const Token *token)
{
    return arena_copy(arena, token->start, token->size);
}

Token *token_after(const Token *token)
{
    Token *last = token->partner > token ? token->partner : (Token *)token;
    return last->kind == TOKEN_END ? last : last + 1;
}

static bool ends_group(const Token *token)
{
    return token->kind == TOKEN_END || token->partner < token;
}

Token *token_after_angles(Token *open)
{
    int depth = 0;
    for (Token *token = open; !ends_group(token) && !token_reads(token, ";");
         token = token_after(token)) {
        depth += token_reads(token, "<") - token_reads(token, ">");
        if (!depth)
            return token == open ? open : token + 1;
    }
    return open;
}

Token *token_after_part(Token *token)
{
    Token *next = token_reads(token, "<") ? token_after_angles(token) : token;
    return next == token ? token_after(token) : next;
}

static bool precedes_statement(const Token *token)
{
    return token->kind == TOKEN_END || token->kind == TOKEN_PRAGMA ||
           token_reads_any(token, "; { } ( [") ||
           (token_reads(token, ":") &&
            token_reads_any(token - 1, "public protected private default"));
}

Token *statement_start(Token *token)
{
    if (token_reads(token - 1, "(") && token_reads(token - 2, "(") &&
        token_reads(token - 3, "__attribute__"))
        token -= 3;
    while (!precedes_statement(token - 1))
        token = token[-1].partner;
    while (token_reads(token, "template") && token_reads(token + 1, "<"))
        token = token_after_angles(token + 1);
    return token;
}

Token *statement_end(Token *token)
{
    while (!ends_group(token) && !token_reads(token, ";"))
        token = token_after(token);
    return token;
}

Token *statement_attribute(Token *start, const Token *end, const char *name)
{
    for (Token *token = start; token < end; token = token_after(token))
        if (token_reads(token, "__attribute__") && token_reads(token + 1, "("))
            for (Token *word = token + 2; word < token[1].partner; word++)
                if (token_reads(word, name))
                    return word;
    return NULL;
}

static void extend(Tokens *tokens, const char **edit, const char *text)
{
    *edit = arena_format(tokens->arena, "%s%s", *edit ? *edit : "", text);
    tokens->edited = true;
}

void edit_prepend(Tokens *tokens, Token *token, const char *text)
{
    extend(tokens, &token->before, text);
}

void edit_append(Tokens *tokens, Token *token, const char *text)
{
    extend(tokens, &token->after, text);
}

void edit_replace(Tokens *tokens, Token *token, const char *text)
{
    token->replacement = text;
    tokens->edited = true;
}
