#include "compiler/analysis/call_cycles.h"

/* Tarjan's search for strongly connected components. */
typedef struct {
    Arena *arena;
    Map numbers; /* from 1 in the order of visits, or SIZE_MAX once the component is known */
    size_t visits;
    ValueList open;
    CallCycles cycles;
} Search;

/* Gives the lowest number that the function leads to. */
static size_t visit(Search *search, LLVMValueRef function)
{
    size_t number = map_get_number(&search->numbers, function), lowest = SIZE_MAX;
    if (number)
        return number;
    number = ++search->visits;
    map_put_number(&search->numbers, function, number);
    size_t start = search->open.count;
    LIST_PUSH(search->arena, &search->open, function);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (call, block) {
            if (ir_callee(call))
                lowest = smaller(lowest, visit(search, ir_callee(call)));
        }
    }
    if (lowest < number)
        return lowest;

    ValueList members = {0};
    for (size_t i = start; i < search->open.count; i++) {
        map_put_number(&search->numbers, search->open.items[i], SIZE_MAX);
        LIST_PUSH(search->arena, &members, search->open.items[i]);
    }
    search->open.count = start;
    if (lowest == number)
        LIST_PUSH(search->arena, &search->cycles, members);
    return SIZE_MAX;
}

CallCycles find_call_cycles(Compilation *compilation)
{
    Search search = {.arena = compilation->scratch, .numbers = scratch_map(compilation)};
    FOR_EACH_FUNCTION (function, compilation->module)
        visit(&search, function);
    return search.cycles;
}
