/* inline_functions: inlines what choose_inlining marked, as far as recursion lets it. LLVM would
 * inline all but one function of a cycle, and multiply the recursive calls at each step. So a
 * function of a cycle is inlined only where that makes them no more.
 */
#include "compiler/analysis/call_cycles.h"
#include "compiler/lower/passes.h"

static size_t calls_from(LLVMValueRef caller, LLVMValueRef callee)
{
    size_t count = 0;
    FOR_EACH_USE (use, callee) {
        LLVMValueRef call = LLVMGetUser(use);
        count += ir_callee(call) == callee && (!caller || ir_parent_function(call) == caller);
    }
    return count;
}

static bool is_worth_inlining(LLVMValueRef function, ValueList cycle)
{
    size_t incoming = calls_from(NULL, function), outgoing = 0;
    FOR_EACH (member, cycle)
        outgoing += calls_from(function, *member);
    return incoming && !calls_from(function, function) &&
           incoming * outgoing <= incoming + outgoing;
}

/* Inlines all but the cycles' functions, and `chosen` of those. */
static void inline_around(Compilation *compilation, CallCycles cycles, LLVMValueRef chosen)
{
    StringList spared = {0};
    FOR_EACH (cycle, cycles) {
        FOR_EACH (member, *cycle) {
            if (*member == chosen)
                continue;
            ir_remove_attribute(*member, "alwaysinline");
            LIST_PUSH(compilation->scratch, &spared,
                      arena_string(compilation->scratch, ir_name(*member)));
        }
    }
    compilation_run_llvm(compilation, "always-inline,globaldce");
    FOR_EACH (name, spared)
        if (LLVMGetNamedFunction(compilation->module, *name))
            ir_add_attribute(LLVMGetNamedFunction(compilation->module, *name), "alwaysinline");
}

static bool inline_one_member(Compilation *compilation, Map *tried)
{
    CallCycles cycles = find_call_cycles(compilation);
    FOR_EACH (cycle, cycles) {
        FOR_EACH (member, *cycle) {
            if (map_get(tried, *member) || !is_worth_inlining(*member, *cycle))
                continue;
            map_put(tried, *member, *member);
            inline_around(compilation, cycles, *member);
            return true;
        }
    }
    return false;
}

void inline_functions(Compilation *compilation)
{
    inline_around(compilation, find_call_cycles(compilation), NULL);
    Map tried = scratch_map(compilation);
    while (inline_one_member(compilation, &tried))
        continue;
}
