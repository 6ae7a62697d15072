/* Splits MSL into tokens, and prints them again. */
#include "mslc/front/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { APPLE_BRACKET_LIMIT = 256, POLICY_BRACKET_LIMIT = 127 };

#define SCALAR_TYPES "bool char uchar short ushort int uint long ulong half float"

typedef struct {
    const char *at;
    unsigned line;
    bool line_start;
} Lexer;

bool source_error(const Source *source, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(source->arena, format, arguments);
    va_end(arguments);
    return diagnose_error(source->diagnostics, (SourceLocation){source->input->name, line}, "%s",
                          message);
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

/* Skips one comment or escaped newline, if that is what comes next. */
static bool skip_comment(Lexer *lexer)
{
    const char *end = lexer->at;
    if (end[0] == '\\' && end[1] == '\n') {
        end += 2;
    } else if (end[0] == '/' && end[1] == '/') {
        while (*end && (*end != '\n' || end[-1] == '\\'))
            end++;
    } else if (end[0] == '/' && end[1] == '*' && (end = strstr(end + 2, "*/"))) {
        end += 2;
    } else {
        return false;
    }
    for (; lexer->at < end; lexer->at++)
        lexer->line += *lexer->at == '\n';
    return true;
}

static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        if (*lexer->at == '\n') {
            lexer->line++;
            lexer->line_start = true;
        }
        if (isspace((unsigned char)*lexer->at))
            lexer->at++;
        else if (!skip_comment(lexer))
            return;
    }
}

static const char *end_of_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != '\n' && *at != quote)
        at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
    return at + (*at == quote);
}

static const char *end_of_number(const char *at)
{
    for (at++;; at++) {
        bool sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool separator = *at == '\'' && is_word_character(at[1]);
        if (!is_word_character(*at) && *at != '.' && !sign && !separator)
            return at;
    }
}

/* Comments become spaces, and leading ones are dropped. */
static const char *read_directive(Arena *arena, Lexer *lexer)
{
    Text text = {.arena = arena};
    for (lexer->at++; *lexer->at && *lexer->at != '\n';) {
        if (skip_comment(lexer)) {
            text_add(&text, " ");
            continue;
        }
        const char *end = *lexer->at == '"' ? end_of_quoted(lexer->at) : lexer->at + 1;
        text_append(&text, lexer->at, (size_t)(end - lexer->at));
        lexer->at = end;
    }
    return text_string(&text) + strspn(text_string(&text), " \t");
}

static Token read_token(Arena *arena, Lexer *lexer)
{
    Token token = {.kind = TOKEN_PUNCTUATION, .line = lexer->line};
    const char *start = lexer->at, *end = start + 1;
    if (*start == '#' && lexer->line_start) {
        token.kind = TOKEN_DIRECTIVE;
        token.text = token.output = read_directive(arena, lexer);
        return token;
    }
    if (isdigit((unsigned char)start[*start == '.'])) {
        token.kind = TOKEN_NUMBER;
        end = end_of_number(start);
    } else if (is_word_character(*start)) {
        token.kind = TOKEN_WORD;
        while (is_word_character(*end))
            end++;
    } else if (*start == '"' || *start == '\'') {
        token.kind = TOKEN_QUOTED;
        end = end_of_quoted(start);
    } else if (!strncmp(start, "::", 2) || !strncmp(start, "->", 2) || !strncmp(start, "&&", 2)) {
        end++;
    }
    token.text = token.output = arena_copy(arena, start, (size_t)(end - start));
    lexer->at = end;
    lexer->line_start = false;
    return token;
}

bool source_tokenize(Source *source, const char *text)
{
    const Token end = {.kind = TOKEN_END, .text = "", .output = ""};
    LIST(Token) tokens = {0};
    LIST_PUSH(source->arena, &tokens, end);
    LIST_PUSH(source->arena, &tokens, end);

    Lexer lexer = {.at = text, .line = 1, .line_start = true};
    for (;;) {
        const char *previous_end = lexer.at;
        skip_blanks(&lexer);
        if (!*lexer.at)
            break;
        if (lexer.at[0] == '/' && lexer.at[1] == '*')
            return source_error(source, lexer.line, "unterminated comment");
        bool spaced = lexer.at != previous_end;
        Token token = read_token(source->arena, &lexer);
        token.spaced = spaced;
        /* The preprocessor's line marker numbers the line after it. */
        if (token.kind == TOKEN_DIRECTIVE && isdigit((unsigned char)*token.text))
            lexer.line = (unsigned)strtoul(token.text, NULL, 10) - 1;
        else
            LIST_PUSH(source->arena, &tokens, token);
    }
    LIST_PUSH(source->arena, &tokens, end);
    LIST_PUSH(source->arena, &tokens, end);
    source->tokens = tokens.items + 2;
    return true;
}

bool source_match_brackets(Source *source)
{
    static const char openers[] = "([{", closers[] = ")]}";
    unsigned limit = source->input->policy ? POLICY_BRACKET_LIMIT : APPLE_BRACKET_LIMIT;
    unsigned depths[3] = {0};
    Token *open = NULL; /* until it closes, an opener's partner is the one around it */
    for (Token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_PUNCTUATION)
            continue;
        const char *opener = strchr(openers, *token->text), *closer = strchr(closers, *token->text);
        if (opener) {
            if (++depths[opener - openers] > limit)
                return source_error(source, token->line,
                                    "bracket nesting level exceeded maximum of %u", limit);
            token->partner = open;
            open = token;
        } else if (closer) {
            if (!open || *open->text != openers[closer - closers])
                return source_error(source, token->line, "unmatched '%s'", token->text);
            depths[closer - closers]--;
            token->partner = open;
            open = open->partner;
            token->partner->partner = token;
        }
    }
    return !open || source_error(source, open->line, "unmatched '%s'", open->text);
}

static void print_line_marker(Text *out, const char *name, unsigned line)
{
    text_format(out, "\n#line %u \"", line);
    for (; *name; name++) {
        bool plain = isalnum((unsigned char)*name) || strchr("./_- ", *name);
        text_format(out, plain ? "%c" : "\\%03o", (unsigned char)*name);
    }
    text_add(out, "\"\n");
}

Bytes source_print(const Source *source)
{
    enum { LONGEST_GAP = 16 };
    Text out = {.arena = source->arena};
    unsigned line = 0;
    for (const Token *token = source->tokens; token->kind != TOKEN_END; token++) {
        bool directive = token->kind == TOKEN_DIRECTIVE;
        if (!line || directive || token->line < line || token->line - line > LONGEST_GAP) {
            print_line_marker(&out, source->input->name ? source->input->name : "source",
                              token->line);
            line = token->line;
        }
        for (; line < token->line; line++)
            text_add(&out, "\n");
        text_add(&out, directive ? "#" : token->spaced ? " " : "");
        text_add(&out, token->output);
        if (directive)
            line = 0;
    }
    text_add(&out, "\n");
    return text_bytes(&out);
}

bool token_is(const Token *token, const char *text)
{
    return *token->text == *text && string_equals(token->text, text);
}

static bool among(const char *word, size_t length, const char *words)
{
    if (!length)
        return false;
    for (const char *at = words; (at = strchr(at, *word)); at++)
        if ((at == words || at[-1] == ' ') && !strncmp(at, word, length) &&
            (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool token_among(const Token *token, const char *words)
{
    return among(token->text, strlen(token->text), words);
}

bool token_is_space(const Token *token)
{
    return token_among(token, "device constant thread threadgroup");
}

bool token_is_scalar_type(const Token *token)
{
    return token_among(token, SCALAR_TYPES " bfloat void signed unsigned size_t ptrdiff_t int8_t "
                                           "int16_t int32_t int64_t uint8_t uint16_t uint32_t "
                                           "uint64_t");
}

bool token_is_vector_type(const Token *token)
{
    size_t length = strlen(token->text);
    return length > 1 && strchr("234", token->text[length - 1]) &&
           among(token->text, length - 1, SCALAR_TYPES);
}

bool token_opens_attributes(const Token *token)
{
    return token_is(token, "[") && token_is(token + 1, "[") &&
           token[1].partner + 1 == token->partner;
}

Token *token_skip(Token *token)
{
    return (token->partner && token->partner > token ? token->partner : token) + 1;
}
