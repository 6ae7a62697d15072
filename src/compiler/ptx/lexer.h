/* PTX's tokens, read one at a time. After an error the only token is TOKEN_END, so a parser needs
 * to test `failed` only once, at its end. */
#ifndef CUPEL_COMPILER_PTX_LEXER_H
#define CUPEL_COMPILER_PTX_LEXER_H

#include "support/diagnostics.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_DIRECTIVE, /* a dot and a word; the text is the word */
    TOKEN_INTEGER,
    TOKEN_FLOAT,  /* 0f3F800000 */
    TOKEN_DOUBLE, /* 1.0 or 0d3FF0000000000000 */
    TOKEN_STRING,
    TOKEN_SYMBOL,
} PtxTokenKind;

typedef struct {
    PtxTokenKind kind;
    const char *text;
    uint64_t bits; /* of a number */
    SourceLocation where;
} PtxToken;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *next;     /* zero-terminated */
    SourceLocation where; /* of `next` */
    bool counts_lines;    /* false for inline PTX, all of which is at its statement's line */
    bool failed;
    unsigned depth; /* of the parser's recursion */
    PtxToken token;
} PtxLexer;

/* Reads the next token into `token`, and returns the one that was there. */
PtxToken ptx_advance(PtxLexer *lexer);
/* Whether the current token is this symbol or, given ".name", this directive. */
bool ptx_at(const PtxLexer *lexer, const char *spelling);
bool ptx_accept(PtxLexer *lexer, const char *spelling);
void ptx_expect(PtxLexer *lexer, const char *spelling);
const char *ptx_expect_name(PtxLexer *lexer);
/* Reports that `expected` should stand where the current token does. */
void ptx_unexpected(PtxLexer *lexer, const char *expected);
void ptx_syntax_error(PtxLexer *lexer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Enters one more level of nesting, or fails at the limit. `depth--` leaves it. */
bool ptx_nest(PtxLexer *lexer);

#endif
