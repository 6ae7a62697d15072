/* nvcc's host pass instantiates nothing that only a kernel's body uses. So such templates may call
 * functions that are declared under `#ifdef __CUDA_ARCH__`, which clang's host pass would miss. */
#include "driver/mend/mend.h"

#include "driver/mend/tokens.h"

/* The brace that opens the body of the function that `token` is part of, or NULL. */
static Token *find_body(Token *token, const Token *end)
{
    for (; token < end && !token_reads_any(token, "; } requires"); token = token_after_part(token))
        if (token_reads(token, "{"))
            return token;
    return NULL;
}

const char *mend_host_side(Arena *arena, const char *text)
{
    Tokens tokens = tokens_read(arena, text);
    for (Token *token = tokens.first; token < tokens.end; token++) {
        if (!token_reads(token, "global") || !token_reads(token - 1, "(") ||
            !token_reads(token - 2, "(") || !token_reads(token - 3, "__attribute__"))
            continue;
        Token *body = find_body(token_after(token - 2), tokens.end);
        for (Token *inner = body ? body + 1 : NULL; inner && inner < body->partner; inner++)
            edit_replace(&tokens, inner, "");
    }
    return tokens_write(&tokens);
}
