/* The oracle: runs a program's tree statement by statement, with a set of threads. */
#include "cpu/program.h"

#include <string.h>

enum { WARP = 32 };

typedef enum { RUNNING, BROKE, CONTINUED, RETURNED } Progress;

typedef struct {
    uint32_t index, variables[VARIABLE_COUNT], counters[MAX_DEPTH], own[PRIVATE_WORDS];
    Progress progress;
} Thread;

typedef struct {
    const Program *program;
    const uint32_t *input;
    Results *results;
    uint32_t group, count, board[MAX_THREADS];
    Thread threads[MAX_THREADS];
} Machine;

static uint32_t helper(uint32_t a, uint32_t b)
{
    for (uint32_t n = b & 3; n > 0; n--) {
        if (a % 3 == 0)
            return a + n;
        a = a * 5 + b;
    }
    return a;
}

static uint32_t load(const Machine *machine, ExpressionKind kind, uint32_t bits)
{
    ptrdiff_t index = (int32_t)bits;
    if (index < -INPUT_REACH / 2 || index >= INPUT_REACH / 2)
        return kind == LOAD_PAIR ? 1U - 3U : 1;
    if (kind == LOAD_PAIR)
        return machine->input[2 * index] - machine->input[2 * index + 1] * 3;
    return kind == LOAD ? machine->input[index] : ((const uint8_t *)machine->input)[index];
}

static uint32_t evaluate(const Machine *machine, const Thread *thread, const Expression *expression)
{
    if (!expression)
        return 0;
    uint32_t a = evaluate(machine, thread, expression->operands[0]);
    uint32_t b = evaluate(machine, thread, expression->operands[1]);
    switch (expression->kind) {
    case NUMBER: return expression->number;
    case VARIABLE: return thread->variables[expression->number];
    case COUNTER: return thread->counters[expression->number];
    case THREAD: return thread->index;
    case COLUMN: return thread->index % machine->program->width;
    case ROW: return thread->index / machine->program->width;
    case GROUP: return machine->group;
    case PARAMETER: return machine->program->parameters[expression->number];
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case DIVIDE: return b ? a / b : a;
    case REMAINDER: return b ? a % b : 0;
    case SIGNED_DIVIDE: return (uint32_t)((int32_t)a / (int32_t)((b & 1023) + 1));
    case SHIFT_LEFT: return a << (b & 31);
    case SHIFT_RIGHT: return a >> (b & 31);
    case SIGNED_SHIFT: return (uint32_t)((int32_t)a >> (b & 31));
    case LESS: return a < b;
    case LONG_PRODUCT: return (uint32_t)(a * (uint64_t)(int64_t)(int32_t)b >> 20);
    case LONG_QUOTIENT: return (uint32_t)(((uint64_t)a << 24) / ((uint64_t)b + 1));
    case HELPER: return helper(a, b);
    case CHOOSE: return a & 1 ? b : evaluate(machine, thread, expression->operands[2]);
    case BYTE: return a & 255;
    case SIGNED_SHORT: return (uint32_t)(int16_t)a;
    case PRIVATE: return thread->own[a % PRIVATE_WORDS];
    case LOAD_WRAPPING: return machine->input[a & 255];
    case LOAD_UNSIGNED: return a < INPUT_REACH ? machine->input[a] : 2;
    default: return load(machine, expression->kind, a);
    }
}

/* The threads that reach a statement, and their values of its expressions. */
typedef struct {
    bool active[MAX_THREADS];
    uint32_t first[MAX_THREADS], second[MAX_THREADS];
} Arrival;

static uint32_t across_warp(const Statement *statement, const Arrival *arrival, uint32_t t)
{
    uint32_t result = 0, start = t / WARP * WARP;
    if (statement->kind == SHUFFLE)
        return arrival->first[start + arrival->second[t] % WARP];
    for (uint32_t other = start; other < start + WARP; other++) {
        if (arrival->active[other] && statement->kind == SUM)
            result += arrival->first[other] + (other < t ? arrival->second[other] : 0);
        else if (arrival->active[other])
            result |= (uint32_t)(arrival->first[other] < arrival->second[other]) << other % WARP;
    }
    return result;
}

static void run_simple(Machine *machine, const Statement *statement, const Arrival *arrival,
                       uint32_t t)
{
    Thread *thread = &machine->threads[t];
    uint32_t first = arrival->first[t], second = arrival->second[t];
    uint32_t *variable = &thread->variables[statement->number];
    switch (statement->kind) {
    case ASSIGN: *variable = first; break;
    case STORE: machine->results->stores[machine->group][statement->number][t] = first; break;
    case STORE_PRIVATE: thread->own[second % PRIVATE_WORDS] = first; break;
    case ATOMIC_ADD: machine->results->counters[second & 3] += first; break;
    case BREAK: thread->progress = first ? BROKE : RUNNING; break;
    case CONTINUE: thread->progress = first ? CONTINUED : RUNNING; break;
    case RETURN: thread->progress = first ? RETURNED : RUNNING; break;
    case EXCHANGE: *variable = machine->board[second % machine->count]; break;
    default: *variable = across_warp(statement, arrival, t);
    }
}

static void run(Machine *machine, const Statement *statement, const bool *active);

static bool takes_body(const Statement *statement, unsigned body, uint32_t value)
{
    static const unsigned cases_of_body[] = {1 << 0, 1 << 0 | 1 << 1, 1 << 3};
    return statement->kind == IF ? (value == 0) == body : cases_of_body[body] >> (value & 3) & 1;
}

static void run_loop(Machine *machine, const Statement *loop, const Arrival *arrival)
{
    for (uint32_t round = 0; round < 5; round++) {
        bool inside[MAX_THREADS] = {0};
        for (uint32_t t = 0; t < machine->count; t++) {
            Thread *thread = &machine->threads[t];
            if (!arrival->active[t])
                continue;
            if (thread->progress == CONTINUED || (thread->progress == BROKE && round == 4))
                thread->progress = RUNNING;
            inside[t] = round < arrival->first[t] % 5;
            thread->counters[loop->number] = round;
        }
        run(machine, loop->bodies[0], inside);
    }
}

static void run_branches(Machine *machine, const Statement *statement, const Arrival *arrival)
{
    for (unsigned body = 0; body < COUNT_OF(statement->bodies); body++) {
        bool inside[MAX_THREADS] = {0};
        for (uint32_t t = 0; t < machine->count; t++)
            inside[t] = arrival->active[t] && takes_body(statement, body, arrival->first[t]);
        run(machine, statement->bodies[body], inside);
    }
}

static void run(Machine *machine, const Statement *statement, const bool *active)
{
    for (; statement; statement = statement->next) {
        Arrival arrival = {0};
        for (uint32_t t = 0; t < machine->count; t++) {
            arrival.active[t] = active[t] && machine->threads[t].progress == RUNNING;
            arrival.first[t] = evaluate(machine, &machine->threads[t], statement->first);
            arrival.second[t] = evaluate(machine, &machine->threads[t], statement->second);
            if (arrival.active[t] && statement->kind == EXCHANGE)
                machine->board[t] = arrival.first[t];
        }
        if (statement->kind == LOOP)
            run_loop(machine, statement, &arrival);
        else if (statement->kind == IF || statement->kind == SWITCH)
            run_branches(machine, statement, &arrival);
        else
            for (uint32_t t = 0; t < machine->count; t++)
                if (arrival.active[t])
                    run_simple(machine, statement, &arrival, t);
    }
}

void program_interpret(const Program *program, const uint32_t *input, Results *results)
{
    for (uint32_t group = 0; group < GROUP_COUNT; group++) {
        Machine machine = {program, input, results, group, program->width * program->height,
                           {0},     {{0}}};
        bool all[MAX_THREADS];
        for (uint32_t t = 0; t < machine.count; t++) {
            uint32_t x = t % program->width, y = t / program->width;
            machine.threads[t] =
                (Thread){.index = t,
                         .variables = {t, group * machine.count + t, program->parameters[0] + x,
                                       input[t], y * program->parameters[1] + x, 0}};
            machine.board[t] = t;
            all[t] = true;
        }
        run(&machine, program->body, all);
        for (uint32_t t = 0; t < machine.count; t++)
            if (machine.threads[t].progress != RETURNED)
                memcpy(results->variables[group][t], machine.threads[t].variables,
                       sizeof machine.threads[t].variables);
    }
}
