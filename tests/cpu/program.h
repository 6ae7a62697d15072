/* Random kernels as trees, which are both printed as MSL and interpreted thread by thread. */
#ifndef CUPEL_TESTS_CPU_PROGRAM_H
#define CUPEL_TESTS_CPU_PROGRAM_H

#include "support/text.h"

enum {
    VARIABLE_COUNT = 6,
    PRIVATE_WORDS = 8,
    INPUT_WORDS = 1 << 14,
    /* Indices into the input wrap around zero, which lies in its middle. */
    INPUT_REACH = INPUT_WORDS / 2 - 4,
    STORES_PER_THREAD = 4,
    MAX_THREADS = 256,
    GROUP_COUNT = 3,
    MAX_DEPTH = 4,
};

/* X(name, operand count, spelling): in MSL, $0 to $2 are the operands and # is the number. */
#define EXPRESSIONS(X)                                                   \
    X(NUMBER, 0, "#u")                                                   \
    X(VARIABLE, 0, "v#")                                                 \
    X(COUNTER, 0, "i#")                                                  \
    X(THREAD, 0, "t")                                                    \
    X(COLUMN, 0, "position.x")                                           \
    X(ROW, 0, "position.y")                                              \
    X(GROUP, 0, "group.x")                                               \
    X(PARAMETER, 0, "parameters[#]")                                     \
    X(ADD, 2, "($0 + $1)")                                               \
    X(SUBTRACT, 2, "($0 - $1)")                                          \
    X(MULTIPLY, 2, "($0 * $1)")                                          \
    X(AND, 2, "($0 & $1)")                                               \
    X(OR, 2, "($0 | $1)")                                                \
    X(XOR, 2, "($0 ^ $1)")                                               \
    X(DIVIDE, 2, "($0 / max($1, 1u))")                                   \
    X(REMAINDER, 2, "($0 % max($1, 1u))")                                \
    X(SIGNED_DIVIDE, 2, "uint(int($0) / int(($1 & 1023u) + 1u))")        \
    X(SHIFT_LEFT, 2, "($0 << ($1 & 31u))")                               \
    X(SHIFT_RIGHT, 2, "($0 >> ($1 & 31u))")                              \
    X(SIGNED_SHIFT, 2, "uint(int($0) >> ($1 & 31u))")                    \
    X(LESS, 2, "uint($0 < $1)")                                          \
    X(LONG_PRODUCT, 2, "uint((ulong($0) * ulong(long(int($1)))) >> 20)") \
    X(LONG_QUOTIENT, 2, "uint((ulong($0) << 24) / (ulong($1) + 1ul))")   \
    X(HELPER, 2, "helper($0, $1)")                                       \
    X(CHOOSE, 3, "(($0 & 1u) != 0u ? $1 : $2)")                          \
    X(BYTE, 1, "uint(uchar($0))")                                        \
    X(SIGNED_SHORT, 1, "uint(int(short($0)))")                           \
    X(PRIVATE, 1, "own[$0 % 8u]")                                        \
    X(LOAD, 1, "load<uint>(in, $0)")                                     \
    X(LOAD_BYTE, 1, "uint(load<uchar>(in, $0))")                         \
    X(LOAD_PAIR, 1, "fold(load<uint2>(in, $0))")                         \
    X(LOAD_WRAPPING, 1, "in[uchar($0)]")                                 \
    X(LOAD_UNSIGNED, 1, "load_unsigned(in, $0)")

#define AS_ENUMERATOR(name, operands, spelling) name,
typedef enum { EXPRESSIONS(AS_ENUMERATOR) EXPRESSION_KINDS } ExpressionKind;

typedef struct Expression {
    ExpressionKind kind;
    uint32_t number;
    struct Expression *operands[3];
} Expression;

typedef enum {
    ASSIGN,
    STORE,
    STORE_PRIVATE,
    ATOMIC_ADD,
    IF,
    SWITCH,
    LOOP,
    BREAK,
    CONTINUE,
    RETURN,
    /* These stand only where all threads that have not returned come together. */
    EXCHANGE,
    SHUFFLE,
    SUM,
    BALLOT,
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    uint32_t number;
    Expression *first, *second;
    struct Statement *bodies[3], *next;
} Statement;

typedef struct {
    uint32_t width, height;
    uint32_t parameters[4];
    Statement *body;
} Program;

typedef struct {
    uint32_t counters[4];
    uint32_t stores[GROUP_COUNT][STORES_PER_THREAD][MAX_THREADS];
    uint32_t variables[GROUP_COUNT][MAX_THREADS][VARIABLE_COUNT];
} Results;

Program program_generate(Arena *arena, uint64_t seed);
const char *program_print(Arena *arena, const Program *program);
/* `input` points at the middle of the input. The results start as zeros. */
void program_interpret(const Program *program, const uint32_t *input, Results *results);

#endif
