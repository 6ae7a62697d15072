/* Mends for syntax that nvcc reads more loosely than clang: launches, assembly and pragmas. */
#include "driver/mend/mend.h"

#include "driver/mend/spaces.h"

#include <ctype.h>
#include <string.h>

static bool is_chevron(const Token *token, const char *symbol)
{
    return token_reads(token, symbol) && token_reads(token + 1, symbol) &&
           token_reads(token + 2, symbol);
}

static void close_up(Tokens *tokens, Token *chevron, const char *spelling)
{
    if (chevron[2].start == chevron->start + 2)
        return;
    edit_replace(tokens, chevron, spelling);
    edit_replace(tokens, chevron + 1, "");
    edit_replace(tokens, chevron + 2, "");
}

/* kernel << <{2, 2}, 32 >> > () */
static void mend_launch(Tokens *tokens, Token *open)
{
    if (!is_chevron(open, "<") || token_reads(open - 1, "operator"))
        return;
    Token *end = statement_end(open), *close = open + 3;
    while (close < end && !(is_chevron(close, ">") && token_reads(close + 3, "(")))
        close = token_after(close);
    if (close >= end)
        return;
    close_up(tokens, open, "<<<");
    close_up(tokens, close, ">>>");

    int argument = 0;
    for (Token *token = open + 3; token < close && argument < 2; token = token_after(token)) {
        argument += token_reads(token, ",");
        if (token_reads(token, "{") && (token == open + 3 || token_reads(token - 1, ",")))
            edit_prepend(tokens, token, "::dim3");
    }
}

/* To nvcc, a percent sign before a name is part of a register's name. */
static void mend_registers(Tokens *tokens, Token *string)
{
    Text mended = {.arena = tokens->arena};
    for (const char *c = string->start; c < string->start + string->size; c++) {
        text_append(&mended, c, 1);
        if (*c == '%' && c[1] == '%')
            text_append(&mended, ++c, 1);
        else if (*c == '%' && (isalpha((unsigned char)c[1]) || c[1] == '_'))
            text_add(&mended, "%");
    }
    if (mended.size != string->size)
        edit_replace(tokens, string, text_string(&mended));
}

/* asm("add.s32 %0, %laneid, %2;" : "=r"(a) : "r"(b) "r"(c)) */
static void mend_assembly(Tokens *tokens, Token *keyword)
{
    if (!token_reads_any(keyword, "asm __asm __asm__"))
        return;
    Token *open = keyword + 1;
    while (token_reads_any(open, "volatile __volatile __volatile__"))
        open++;
    if (!token_reads(open, "("))
        return;
    Token *operands = open + 1;
    while (operands->kind == TOKEN_LITERAL)
        operands++;
    if (!token_reads_any(operands, ": ::"))
        return;

    /* Other processors' assembly has modifiers, such as %k0, and does not end in a semicolon. */
    bool is_ptx = memchr(open->start, ';', (size_t)(operands->start - open->start));
    for (Token *string = open + 1; is_ptx && string < operands; string++)
        mend_registers(tokens, string);
    for (Token *token = operands; token < open->partner; token = token_after(token))
        if (token->kind == TOKEN_LITERAL && token_reads(token - 1, ")"))
            edit_prepend(tokens, token, ",");
}

static bool is_unroll(const Token *token)
{
    return token->kind == TOKEN_PRAGMA && string_starts_with(token->start, "#pragma unroll");
}

/* nvcc ignores the pragma unless a loop follows. */
static void mend_unroll(Tokens *tokens, Token *pragma)
{
    if (!is_unroll(pragma))
        return;
    const Token *next = pragma + 1;
    while (next->kind == TOKEN_PRAGMA && !is_unroll(next))
        next++;
    if (!token_reads_any(next, "for while do"))
        edit_replace(tokens, pragma, "");
}

/* __host__ Pair(int) -> Pair<int>; a guide is never called, so its execution space means nothing.
 */
static void mend_deduction_guide(Tokens *tokens, Token *arrow)
{
    if (!token_reads(arrow, "->") || !token_reads(arrow - 1, ")") || !token_reads(arrow + 2, "<"))
        return;
    Token *name = arrow[-1].partner - 1;
    if (name->kind != TOKEN_WORD || !token_reads(arrow + 1, token_text(tokens->arena, name)))
        return;
    Token *start = statement_start(name);
    Token *host = statement_attribute(start, name, "host");
    Token *device = statement_attribute(start, name, "device");
    if (!host != !device)
        edit_replace(tokens, host ? host : device, "");
}

const char *mend_tokens(Arena *arena, const char *text)
{
    Tokens tokens = tokens_read(arena, text);
    for (Token *token = tokens.first; token < tokens.end; token++) {
        mend_launch(&tokens, token);
        mend_assembly(&tokens, token);
        mend_unroll(&tokens, token);
        mend_deduction_guide(&tokens, token);
    }
    mend_execution_spaces(&tokens);
    return tokens_write(&tokens);
}
