/* Preprocessed C++ as tokens, and edits to them. */
#ifndef CUPEL_DRIVER_MEND_TOKENS_H
#define CUPEL_DRIVER_MEND_TOKENS_H

#include "support/text.h"

typedef enum {
    TOKEN_END, /* a few lie at each end, so that any other token has neighbours */
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL,
    TOKEN_SYMBOL, /* one character, or :: or -> */
    TOKEN_PRAGMA, /* the whole line */
} TokenKind;

typedef struct Token {
    const char *start;
    uint32_t size;
    TokenKind kind;
    bool in_system_header;
    struct Token *partner; /* the matching bracket, or the token itself */
    /* Edits, NULL where there are none. */
    const char *before, *replacement, *after;
} Token;

typedef struct {
    Arena *arena;
    const char *text;
    Token *first, *end;
    bool edited;
} Tokens;

Tokens tokens_read(Arena *arena, const char *text);
/* The edited text, or NULL if there are no edits. */
const char *tokens_write(const Tokens *tokens);
/* The token that covers a physical line and column, both from 1, or else the next one. */
Token *tokens_find(const Tokens *tokens, unsigned line, unsigned column);

bool token_reads(const Token *token, const char *text);
/* `choices` are separated by spaces. */
bool token_reads_any(const Token *token, const char *choices);
char *token_text(Arena *arena, const Token *token);
/* The next token, past a whole group if `token` opens one. */
Token *token_after(const Token *token);
/* Past the template arguments that `open` starts; `open` itself if they do not close. */
Token *token_after_angles(Token *open);
/* As token_after, taking template arguments for a group too. */
Token *token_after_part(Token *token);

/* The first token of the declaration or statement that holds `token`, past any template head. */
Token *statement_start(Token *token);
/* Its semicolon, or whatever ends the enclosing group. */
Token *statement_end(Token *token);
/* The name of a GNU attribute of the statement, outside any other brackets, or NULL. */
Token *statement_attribute(Token *start, const Token *end, const char *name);

void edit_prepend(Tokens *tokens, Token *token, const char *text);
void edit_append(Tokens *tokens, Token *token, const char *text);
void edit_replace(Tokens *tokens, Token *token, const char *text);

#endif
