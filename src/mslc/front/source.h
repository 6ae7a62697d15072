/* The token pass: MSL is split into tokens, checked, and rewritten as C++ for OpenCL. */
#ifndef CUPEL_MSLC_FRONT_SOURCE_H
#define CUPEL_MSLC_FRONT_SOURCE_H

#include "mslc/reflection.h"
#include "mslc/request.h"
#include "support/diagnostics.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_QUOTED,
    TOKEN_PUNCTUATION, /* one character, or one of :: -> && */
    TOKEN_DIRECTIVE,   /* the line after its `#` */
} TokenKind;

typedef struct Token Token;
struct Token {
    TokenKind kind;
    const char *text;
    const char *output; /* what clang gets in its place */
    unsigned line;
    bool spaced;    /* from the token before it */
    Token *partner; /* of a bracket */
};

/* The kernel arguments that the GPU supplies. Those before INPUT_THREAD_INDEX have up to three
 * components. */
typedef enum {
    INPUT_NONE,
    INPUT_THREAD_IN_GROUP,
    INPUT_THREAD_IN_GRID,
    INPUT_GROUP,
    INPUT_THREADS_PER_GROUP,
    INPUT_THREADS_PER_GRID,
    INPUT_GROUPS,
    INPUT_THREAD_INDEX,
    INPUT_LANE,
    INPUT_SIMDGROUP,
    INPUT_SIMDGROUPS,
    INPUT_SIMD_WIDTH,
} Input;

typedef struct {
    const char *name;
    unsigned line;
    Input input;
    bool reference;
    bool texture;               /* or sampler */
    const char *slot_attribute; /* "buffer", "threadgroup" or NULL */
} ParameterOutline;

/* Its body starts with __mslc_limit(max threads), and with __mslc_argument(position, slot or -1,
 * size, alignment) for each pointer and reference: so clang evaluates those numbers. */
typedef struct {
    const char *name, *host_name;
    unsigned line;
    LIST(ParameterOutline) parameters;
} KernelOutline;

typedef struct {
    Arena *arena;
    const MslcSource *input;
    Diagnostics *diagnostics;
    /* Two TOKEN_END lie before the first token and two after the last, so looking around is safe.
     */
    Token *tokens;
    LIST(KernelOutline) kernels;
    LIST(MslcConstantInfo) constants;
    bool tests_constants; /* with is_function_constant_defined */
    bool contraction_off;
} Source;

/* Each step reports its first error and fails. */
bool source_tokenize(Source *source, const char *text);
bool source_needs_preprocessing(const Source *source);
/* Readies the directives for the preprocessor, which must not open any file that they name. */
void source_hide_includes(Source *source);
bool source_match_brackets(Source *source);
bool source_check_tokens(Source *source);
bool source_check_pointers(Source *source);
bool source_read_attributes(Source *source);
bool source_rewrite(Source *source);
/* The tokens' outputs, each on the line that it came from. */
Bytes source_print(const Source *source);

bool source_error(const Source *source, unsigned line, const char *format, ...) PRINTF_LIKE(3, 4);

bool token_is(const Token *token, const char *text);
/* `words` are separated by single spaces. */
bool token_among(const Token *token, const char *words);
bool token_is_space(const Token *token);
bool token_is_scalar_type(const Token *token);
bool token_is_vector_type(const Token *token);
bool token_opens_attributes(const Token *token);
/* The token after this one, or after its closing bracket. */
Token *token_skip(Token *token);

#endif
