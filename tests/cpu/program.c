#include "cpu/program.h"

#include "unit.h"

#define AS_ROW(name, operands, spelling) {operands, spelling},
static const struct {
    unsigned operand_count;
    const char *spelling;
} expressions[] = {EXPRESSIONS(AS_ROW)};

typedef struct {
    Arena *arena;
    uint64_t seed;
    bool may_return; /* a program either returns early or uses its neighbours' values */
} Generator;

typedef struct {
    unsigned depth, loops;
    bool together, may_break;
} Scope;

static uint32_t below(Generator *generator, uint32_t limit)
{
    return (uint32_t)(next_random(&generator->seed) % limit);
}

static Expression *node(Generator *generator, ExpressionKind kind, uint32_t number,
                        Expression *left, Expression *right)
{
    Expression expression = {kind, number, {left, right}};
    return arena_copy(generator->arena, &expression, sizeof expression);
}

static Expression *number(Generator *generator)
{
    static const uint32_t numbers[] = {0,  1,  1,  2,  2,  3,  4,          5,          7,  8,
                                       15, 16, 31, 32, 48, 96, 0x7ffffff0, 0xfffffff0, 64, 255};
    return node(generator, NUMBER, numbers[below(generator, COUNT_OF(numbers))], NULL, NULL);
}

static Expression *uniform(Generator *generator)
{
    return node(generator, below(generator, 3) ? PARAMETER : GROUP, below(generator, 4), NULL,
                NULL);
}

static Expression *leaf(Generator *generator, Scope scope)
{
    ExpressionKind kind = below(generator, 4) ? below(generator, ADD) : VARIABLE;
    if (kind == NUMBER || (kind == COUNTER && scope.loops == 0))
        return number(generator);
    uint32_t limit = kind == VARIABLE ? VARIABLE_COUNT : kind == COUNTER ? scope.loops : 4;
    return node(generator, kind, below(generator, limit), NULL, NULL);
}

/* Leans towards the arithmetic that indices are made of, where shapes matter. */
static Expression *expression(Generator *generator, Scope scope, unsigned depth)
{
    if (depth == 0 || below(generator, 6) == 0)
        return leaf(generator, scope);
    ExpressionKind kind =
        below(generator, 3) ? ADD + below(generator, EXPRESSION_KINDS - ADD) : ADD;
    Expression *result = node(generator, kind, 0, NULL, NULL);
    for (unsigned i = 0; i < expressions[kind].operand_count; i++)
        result->operands[i] = i == 1 && kind > SUBTRACT && below(generator, 2)
                                  ? number(generator)
                                  : expression(generator, scope, depth - 1);
    return result;
}

static Expression *condition(Generator *generator, Scope scope, bool is_uniform)
{
    if (is_uniform)
        return node(generator, AND, 0, uniform(generator), number(generator));
    Expression *left = expression(generator, scope, 2);
    return node(generator, below(generator, 2) ? LESS : AND, 0, left, leaf(generator, scope));
}

static Statement *statements(Generator *generator, Scope scope, unsigned count);

static void fill_compound(Generator *generator, Scope scope, Statement *statement)
{
    bool is_uniform = below(generator, 3) == 0;
    statement->first = condition(generator, scope, is_uniform);
    if (statement->kind != IF && !is_uniform)
        statement->first = expression(generator, scope, 2);
    scope.depth++;
    scope.together &= is_uniform;
    if (statement->kind == LOOP) {
        statement->number = scope.loops++;
        scope.together &= below(generator, 2);
        scope.may_break = !scope.together;
    }
    unsigned count = statement->kind == SWITCH ? 3 : statement->kind == IF ? 2 : 1;
    scope.may_break &= statement->kind != SWITCH;
    for (unsigned i = 0; i < count; i++)
        statement->bodies[i] = statements(generator, scope, (i == 0) + below(generator, 3));
}

static StatementKind choose_kind(Generator *generator, Scope scope)
{
    for (;;) {
        StatementKind kind = below(generator, 4) ? below(generator, BALLOT + 1) : ASSIGN;
        bool allowed = kind <= ATOMIC_ADD;
        allowed |= kind >= IF && kind <= LOOP && scope.depth < MAX_DEPTH;
        allowed |= (kind == BREAK || kind == CONTINUE) && scope.may_break;
        allowed |= kind == RETURN && generator->may_return && scope.depth > 0;
        allowed |=
            kind >= EXCHANGE && scope.together && (kind != SHUFFLE || !generator->may_return);
        if (allowed)
            return kind;
    }
}

static Statement *statements(Generator *generator, Scope scope, unsigned count)
{
    if (count == 0)
        return NULL;
    Statement *statement = ARENA_NEW(generator->arena, Statement, 1);
    statement->kind = choose_kind(generator, scope);
    statement->number =
        below(generator, statement->kind == STORE ? STORES_PER_THREAD : VARIABLE_COUNT);
    if (statement->kind >= IF && statement->kind <= LOOP) {
        fill_compound(generator, scope, statement);
    } else if (statement->kind >= BREAK && statement->kind <= RETURN) {
        statement->first = condition(generator, scope, below(generator, 4) == 0);
    } else {
        statement->first = expression(generator, scope, 3);
        statement->second = expression(generator, scope, 2);
    }
    statement->next = statements(generator, scope, count - 1);
    return statement;
}

Program program_generate(Arena *arena, uint64_t seed)
{
    static const uint32_t shapes[][2] = {{32, 1}, {64, 1}, {256, 1}, {16, 8}, {8, 8},
                                         {48, 2}, {96, 2}, {7, 11},  {4, 16}, {20, 1}};
    Generator generator = {.arena = arena, .seed = seed};
    const uint32_t *shape = shapes[below(&generator, COUNT_OF(shapes))];
    Program program = {.width = shape[0], .height = shape[1]};
    generator.may_return = shape[0] * shape[1] % 32 != 0 || below(&generator, 2);
    for (size_t i = 0; i < COUNT_OF(program.parameters); i++)
        program.parameters[i] = below(&generator, 300) - (i == 0 ? 150 : 0);
    program.body = statements(&generator, (Scope){.together = true}, 14);
    return program;
}

static const char *spell(Arena *arena, const Expression *expression)
{
    if (!expression)
        return "";
    Text text = {.arena = arena};
    for (const char *at = expressions[expression->kind].spelling; *at; at++) {
        if (*at == '#')
            text_format(&text, "%u", expression->number);
        else if (*at == '$')
            text_add(&text, spell(arena, expression->operands[*++at - '0']));
        else
            text_append(&text, at, 1);
    }
    return text_string(&text);
}

/* $0 and $1 are the expressions, @0 to @2 the bodies, and # is the number. */
static const char *const statement_spellings[] = {
    [ASSIGN] = "v# = $0;",
    [STORE] = "stores[(group.x * 4u + #u) * 256u + t] = $0;",
    [STORE_PRIVATE] = "own[$1 % 8u] = $0;",
    [ATOMIC_ADD] = "atomic_fetch_add_explicit(&counters[$1 & 3u], $0, memory_order_relaxed);",
    [IF] = "if ($0 != 0u) {\n@0} else {\n@1}",
    [SWITCH] = "switch ($0 & 3u) {\ncase 0: {\n@0}\ncase 1: {\n@1break; }\ncase 3: {\n@2}\n}",
    [LOOP] = "for (uint i# = 0u, end = $0 % 5u; i# < end; i#++) {\n@0}",
    [BREAK] = "if ($0 != 0u) break;",
    [CONTINUE] = "if ($0 != 0u) continue;",
    [RETURN] = "if ($0 != 0u) return;",
    [EXCHANGE] = ("board[t] = $0;\nthreadgroup_barrier(mem_flags::mem_threadgroup);\n"
                  "v# = board[$1 % THREADS];\nthreadgroup_barrier(mem_flags::mem_threadgroup);"),
    [SHUFFLE] = "v# = simd_shuffle($0, ushort($1 & 31u));",
    [SUM] = "v# = simd_sum($0) + simd_prefix_exclusive_sum($1);",
    [BALLOT] = "v# = uint(simd_vote::vote_t(simd_ballot($0 < $1)));",
};

static void print_statements(Text *text, const Statement *statement)
{
    for (; statement; statement = statement->next) {
        for (const char *at = statement_spellings[statement->kind]; *at; at++) {
            if (*at == '#')
                text_format(text, "%u", statement->number);
            else if (*at == '$')
                text_add(text,
                         spell(text->arena, *++at == '0' ? statement->first : statement->second));
            else if (*at == '@')
                print_statements(text, statement->bodies[*++at - '0']);
            else
                text_append(text, at, 1);
        }
        text_add(text, "\n");
    }
}

static const char prologue[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "template <typename T> static T load(const device uint *in, uint index) {\n"
    "    if (int(index) < -REACH / 2 || int(index) >= REACH / 2) return T(1);\n"
    "    return ((const device T *)in)[int(index)];\n"
    "}\n"
    "static uint load_unsigned(const device uint *in, uint index) {\n"
    "    return index < uint(REACH) ? in[index] : 2u;\n"
    "}\n"
    "static uint fold(uint2 pair) { return pair.x - pair.y * 3u; }\n"
    "__attribute__((noinline)) static uint helper(uint a, uint b) {\n"
    "    for (uint n = b & 3u; n > 0u; n--) {\n"
    "        if (a % 3u == 0u) return a + n;\n"
    "        a = a * 5u + b;\n"
    "    }\n"
    "    return a;\n"
    "}\n"
    "kernel void test(device atomic_uint *counters [[buffer(0)]],\n"
    "    const device uint *in [[buffer(1)]], constant uint *parameters [[buffer(2)]],\n"
    "    uint t [[thread_index_in_threadgroup]], uint2 position "
    "[[thread_position_in_threadgroup]],\n"
    "    uint2 group [[threadgroup_position_in_grid]]) {\n"
    "threadgroup uint board[THREADS];\n"
    "device uint *stores = (device uint *)counters + 4;\n"
    "uint own[8] = {};\n"
    "uint v0 = t, v1 = group.x * THREADS + t, v2 = parameters[0] + position.x, v3 = in[t];\n"
    "uint v4 = position.y * parameters[1] + position.x, v5 = 0u;\n"
    "board[t] = t;\n"
    "threadgroup_barrier(mem_flags::mem_threadgroup);\n";

const char *program_print(Arena *arena, const Program *program)
{
    Text text = {.arena = arena};
    text_format(&text, "#define THREADS %uu\n#define REACH %d\n%s",
                program->width * program->height, INPUT_REACH, prologue);
    print_statements(&text, program->body);
    text_format(&text,
                "device uint2 *last = (device uint2 *)(stores + %d) + (group.x * %du + t) * 3u;\n",
                GROUP_COUNT * STORES_PER_THREAD * MAX_THREADS, MAX_THREADS);
    text_add(&text,
             "last[0] = uint2(v0, v1), last[1] = uint2(v2, v3), last[2] = uint2(v4, v5);\n}\n");
    return text_string(&text);
}
