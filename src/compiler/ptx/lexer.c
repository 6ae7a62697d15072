#include "compiler/ptx/lexer.h"

#include "compiler/ptx/ptx.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const symbols[] = {
    ",", ";", "[",  "]",  "{",  "}",  "(",  ")",  "+",  "-",  "@", ":", "*", "/", "%", "~",
    "^", "?", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "&", "|",
};

void ptx_syntax_error(PtxLexer *lexer, const char *format, ...)
{
    if (!lexer->failed) {
        va_list arguments;
        va_start(arguments, format);
        diagnose_error(lexer->diagnostics, lexer->token.where, "PTX: %s",
                       arena_vformat(lexer->arena, format, arguments));
        va_end(arguments);
    }
    lexer->failed = true;
    lexer->token.kind = TOKEN_END;
    lexer->token.text = "";
}

void ptx_unexpected(PtxLexer *lexer, const char *expected)
{
    if (lexer->token.kind == TOKEN_END)
        ptx_syntax_error(lexer, "expected %s, but the text ends", expected);
    else
        ptx_syntax_error(lexer, "expected %s, found '%s%.60s'", expected,
                         lexer->token.kind == TOKEN_DIRECTIVE ? "." : "", lexer->token.text);
}

static void skip_character(PtxLexer *lexer)
{
    if (*lexer->next++ == '\n' && lexer->counts_lines)
        lexer->where.line++;
}

static void skip_blanks(PtxLexer *lexer)
{
    for (;;) {
        if (isspace((unsigned char)*lexer->next)) {
            skip_character(lexer);
        } else if (string_starts_with(lexer->next, "//")) {
            lexer->next += strcspn(lexer->next, "\n");
        } else if (string_starts_with(lexer->next, "/*")) {
            const char *end = strstr(lexer->next + 2, "*/");
            if (!end) {
                lexer->token.where = lexer->where;
                ptx_syntax_error(lexer, "a comment is not closed");
                return;
            }
            while (lexer->next < end + 2)
                skip_character(lexer);
        } else {
            return;
        }
    }
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

/* Makes the token of the text up to `end`. */
static void take_text(PtxLexer *lexer, PtxTokenKind kind, const char *end)
{
    size_t length = (size_t)(end - lexer->next);
    if (length > PTX_MAX_NAME_LENGTH) {
        ptx_syntax_error(lexer, "a token is longer than %d characters", PTX_MAX_NAME_LENGTH);
        return;
    }
    lexer->token.kind = kind;
    lexer->token.text = arena_copy(lexer->arena, lexer->next, length);
    lexer->next = end;
}

static void read_word(PtxLexer *lexer, PtxTokenKind kind)
{
    const char *end = lexer->next + 1;
    for (;;) {
        if (is_word_character(*end))
            end++;
        else if (kind == TOKEN_DIRECTIVE && end[0] == ':' && end[1] == ':')
            end += 2;
        else
            break;
    }
    take_text(lexer, kind, end);
}

static bool is_float_in_hexadecimal(const char *text, char letter, size_t digits)
{
    return text[0] == '0' && tolower((unsigned char)text[1]) == letter &&
           strspn(text + 2, "0123456789abcdefABCDEF") == digits;
}

static void read_number(PtxLexer *lexer)
{
    const char *start = lexer->next;
    char after_digits = start[strspn(start, "0123456789")];
    PtxTokenKind kind = TOKEN_INTEGER;
    char *end;
    errno = 0;
    if (is_float_in_hexadecimal(start, 'f', 8) || is_float_in_hexadecimal(start, 'd', 16)) {
        lexer->token.bits = strtoull(start + 2, &end, 16);
        kind = end == start + 10 ? TOKEN_FLOAT : TOKEN_DOUBLE;
    } else if (after_digits == '.' || after_digits == 'e' || after_digits == 'E') {
        double value = strtod(start, &end);
        memcpy(&lexer->token.bits, &value, sizeof value);
        kind = TOKEN_DOUBLE;
    } else {
        bool binary = start[0] == '0' && (start[1] == 'b' || start[1] == 'B') &&
                      isdigit((unsigned char)start[2]);
        lexer->token.bits = binary ? strtoull(start + 2, &end, 2) : strtoull(start, &end, 0);
        end += *end == 'U';
    }
    if (kind == TOKEN_INTEGER && errno == ERANGE)
        ptx_syntax_error(lexer, "a number does not fit 64 bits");
    else if (is_word_character(*end))
        ptx_syntax_error(lexer, "malformed number '%.*s'", (int)(end + 1 - start), start);
    else
        take_text(lexer, kind, end);
}

static void read_string(PtxLexer *lexer)
{
    const char *end = ++lexer->next;
    end += strcspn(end, "\"\n");
    if (*end != '"') {
        ptx_syntax_error(lexer, "a string is not closed");
        return;
    }
    take_text(lexer, TOKEN_STRING, end);
    lexer->next++;
}

static void read_symbol(PtxLexer *lexer)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (*lexer->next == *symbols[i] && string_starts_with(lexer->next, symbols[i])) {
            lexer->token.kind = TOKEN_SYMBOL;
            lexer->token.text = symbols[i];
            lexer->next += strlen(symbols[i]);
            return;
        }
    }
    unsigned char character = (unsigned char)*lexer->next;
    if (character == '#')
        ptx_syntax_error(lexer, "preprocessor lines are not supported; preprocess the text first");
    else
        ptx_syntax_error(lexer, isgraph(character) ? "stray '%c'" : "stray byte %#x", character);
}

PtxToken ptx_advance(PtxLexer *lexer)
{
    PtxToken previous = lexer->token;
    if (!lexer->failed)
        skip_blanks(lexer);
    if (lexer->failed)
        return previous;

    lexer->token = (PtxToken){.text = "", .where = lexer->where};
    char first = *lexer->next;
    if (isdigit((unsigned char)first)) {
        read_number(lexer);
    } else if (is_word_character(first) || (first == '%' && is_word_character(lexer->next[1]))) {
        read_word(lexer, TOKEN_NAME);
    } else if (first == '.' && is_word_character(lexer->next[1])) {
        lexer->next++;
        read_word(lexer, TOKEN_DIRECTIVE);
    } else if (first == '"') {
        read_string(lexer);
    } else if (first) {
        read_symbol(lexer);
    }
    return previous;
}

bool ptx_at(const PtxLexer *lexer, const char *spelling)
{
    bool directive = *spelling == '.';
    return lexer->token.kind == (directive ? TOKEN_DIRECTIVE : TOKEN_SYMBOL) &&
           string_equals(lexer->token.text, spelling + directive);
}

bool ptx_accept(PtxLexer *lexer, const char *spelling)
{
    bool found = ptx_at(lexer, spelling);
    if (found)
        ptx_advance(lexer);
    return found;
}

void ptx_expect(PtxLexer *lexer, const char *spelling)
{
    if (!ptx_accept(lexer, spelling))
        ptx_unexpected(lexer, arena_format(lexer->arena, "'%s'", spelling));
}

const char *ptx_expect_name(PtxLexer *lexer)
{
    if (lexer->token.kind != TOKEN_NAME)
        ptx_unexpected(lexer, "a name");
    return ptx_advance(lexer).text;
}

bool ptx_nest(PtxLexer *lexer)
{
    if (lexer->depth == PTX_MAX_NESTING) {
        ptx_syntax_error(lexer, "nested more than %d deep", PTX_MAX_NESTING);
        return false;
    }
    lexer->depth++;
    return true;
}
