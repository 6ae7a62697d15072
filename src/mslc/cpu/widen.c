/* Writes a warp's version of each function: its signature, its control flow and its calls.
 *
 * A branch does not move the warp. It leaves lanes, and their values for the phis, in variables at
 * its targets, and the warp goes to the earliest block at which lanes may wait. Where a branch is
 * uniform and no lanes wait, that comes to the original branch once the variables are promoted.
 */
#include "mslc/cpu/wide.h"

/* A helper is `{vectors} (ptr group, i32 thread_memory, i32 mask, vectors...)`. */
enum { HELPER_MASK = WARP_THREAD_MEMORY + 1, HELPER_ARGUMENTS };

typedef struct {
    LLVMBasicBlockRef block;
    LLVMValueRef lanes; /* a variable: the mask of the lanes that wait here */
} Station;

typedef struct {
    Widener widener;
    LLVMValueRef source;
    bool is_kernel;
    LLVMValueRef entry_mask;
    Station *stations; /* by position, the exit included */
    Map variables;     /* a phi, or the function for its result, to a Wide of variables */
} Flow;

static LLVMValueRef widened_function(Backend *backend, LLVMValueRef source);

static LLVMTypeRef mask_type(const Backend *backend)
{
    return LLVMVectorType(backend->i1, CPU_LANES);
}

static LLVMValueRef load_variable(Flow *flow, LLVMValueRef variable)
{
    return LLVMBuildLoad2(flow->widener.builder, LLVMGetAllocatedType(variable), variable, "");
}

/* Leaves a value in the variables of `key`. If lanes may be waiting there, theirs are kept. */
static void deposit(Flow *flow, LLVMValueRef key, Wide value, LLVMValueRef lanes, bool merges)
{
    Widener *widener = &flow->widener;
    Wide *variables = map_get(&flow->variables, key);
    if (!variables) {
        variables = ARENA_NEW(widener->arena, Wide, 1);
        *variables = (Wide){.slots = ARENA_NEW(widener->arena, LLVMValueRef, value.count),
                            .count = value.count};
        for (unsigned i = 0; i < value.count; i++)
            variables->slots[i] = ir_entry_alloca(widener->function, LLVMTypeOf(value.slots[i]));
        map_put(&flow->variables, key, variables);
    }
    for (unsigned i = 0; i < value.count; i++) {
        LLVMValueRef slot = value.slots[i];
        if (merges)
            slot = LLVMBuildSelect(widener->builder, lanes, slot,
                                   load_variable(flow, variables->slots[i]), "");
        LLVMBuildStore(widener->builder, slot, variables->slots[i]);
    }
}

/* Emptying the variables keeps them from seeming live around a loop. */
static Wide collect(Flow *flow, LLVMValueRef key)
{
    const Wide *variables = map_get(&flow->variables, key);
    Wide value = {.slots = ARENA_NEW(flow->widener.arena, LLVMValueRef, variables->count),
                  .count = variables->count};
    for (unsigned i = 0; i < value.count; i++) {
        value.slots[i] = load_variable(flow, variables->slots[i]);
        LLVMBuildStore(flow->widener.builder, LLVMGetPoison(LLVMTypeOf(value.slots[i])),
                       variables->slots[i]);
    }
    return value;
}

static LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != block)
        index++;
    return LLVMGetIncomingValue(phi, index);
}

static void send_lanes(Flow *flow, unsigned from, unsigned to, LLVMValueRef lanes)
{
    Widener *widener = &flow->widener;
    const Order *order = &widener->analysis->order;
    LLVMBasicBlockRef block = order->steps[from].block;
    bool merges = analysis_waits_at(widener->analysis, from, to);
    if (to == order->count) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        Shape varying = shape_varying();
        if (LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator) > 0)
            deposit(flow, flow->source,
                    wide_make(widener, LLVMGetOperand(terminator, 0), &varying, wide_part, NULL),
                    lanes, merges);
        return;
    }
    for (LLVMValueRef phi = LLVMGetFirstInstruction(order->steps[to].block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef value = incoming_from(phi, block);
        const Shape *shape = analysis_shape(widener->analysis, phi);
        Wide wide = wide_make(widener, value, shape, wide_part, wide_guess_holds(widener, value));
        if (shape_is_guess(shape))
            wide.slots[wide.count++] = wide_part(widener, value, 0, EVERY_LANE);
        deposit(flow, phi, wide, lanes, merges);
    }
    LLVMValueRef variable = flow->stations[to].lanes;
    if (merges)
        lanes = LLVMBuildOr(widener->builder, load_variable(flow, variable), lanes, "");
    LLVMBuildStore(widener->builder, lanes, variable);
}

/* The station that comes next, when lanes have just been sent forward to `target`. */
static LLVMBasicBlockRef next_station(const Flow *flow, unsigned position, unsigned target)
{
    unsigned waiting = analysis_first_waiting(flow->widener.analysis, position);
    return flow->stations[waiting < target ? waiting : target].block;
}

/* A loop that polls lets the other warps have a turn now and then. */
static void repeat_loop(Flow *flow, unsigned latch, unsigned header)
{
    Widener *widener = &flow->widener;
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    if (order_closes_polling_loop(backend, &widener->analysis->order, latch)) {
        size_t member = offsetof(CpuGroup, patience);
        LLVMValueRef left = LLVMBuildSub(builder, wide_load_member(widener, backend->i32, member),
                                         cpu_int32(backend, 1), "");
        LLVMBuildStore(builder, left, cpu_offset(backend, widener->group, member));
        LLVMBasicBlockRef wait = cpu_new_block(backend);
        wide_branch_likely(widener,
                           LLVMBuildICmp(builder, LLVMIntSGT, left, cpu_int32(backend, 0), ""),
                           flow->stations[header].block, wait);
        LLVMPositionBuilderAtEnd(builder, wait);
        wide_wait(widener, CPU_WARP_POLLING);
    }
    LLVMBuildBr(builder, flow->stations[header].block);
}

static void take_edge(Flow *flow, unsigned from, unsigned to, LLVMValueRef lanes)
{
    send_lanes(flow, from, to, lanes);
    if (to <= from)
        repeat_loop(flow, from, to);
    else
        LLVMBuildBr(flow->widener.builder, next_station(flow, from, to));
}

static void branch_apart(Flow *flow, unsigned position, LLVMValueRef condition)
{
    Widener *widener = &flow->widener;
    LLVMBuilderRef builder = widener->builder;
    const unsigned *targets = widener->analysis->order.steps[position].successors;
    LLVMValueRef chosen =
        LLVMBuildFreeze(builder, wide_part(widener, condition, 0, EVERY_LANE), "");
    LLVMValueRef lanes[] = {wide_both(widener, widener->mask, chosen),
                            wide_both(widener, widener->mask, LLVMBuildNot(builder, chosen, ""))};
    unsigned first = targets[1] < targets[0], second = 1 - first;
    send_lanes(flow, position, targets[second], lanes[second]);
    if (targets[first] <= position) {
        LLVMBasicBlockRef again = cpu_new_block(widener->backend);
        LLVMBuildCondBr(builder, wide_any(widener, lanes[first]), again,
                        next_station(flow, position, targets[second]));
        LLVMPositionBuilderAtEnd(builder, again);
    }
    take_edge(flow, position, targets[first], lanes[first]);
}

static void leave_block(Flow *flow, unsigned position)
{
    Widener *widener = &flow->widener;
    const Step *step = &widener->analysis->order.steps[position];
    if (step->successor_count == 1) {
        take_edge(flow, position, step->successors[0], widener->mask);
        return;
    }
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(step->block));
    if (widener->analysis->traffic[position].diverges) {
        branch_apart(flow, position, condition);
        return;
    }
    LLVMBasicBlockRef edges[] = {cpu_new_block(widener->backend), cpu_new_block(widener->backend)};
    LLVMBuildCondBr(widener->builder, wide_part(widener, condition, 0, 0), edges[0], edges[1]);
    for (unsigned i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(widener->builder, edges[i]);
        take_edge(flow, position, step->successors[i], widener->mask);
    }
}

/* Where no lanes wait elsewhere, all that entered the function are here. */
static void enter_block(Flow *flow, unsigned position)
{
    Widener *widener = &flow->widener;
    const Station *station = &flow->stations[position];
    if (position > 0)
        LLVMMoveBasicBlockAfter(station->block, LLVMGetLastBasicBlock(widener->function));
    LLVMPositionBuilderAtEnd(widener->builder, station->block);
    unsigned waiting = analysis_first_waiting(widener->analysis, position);
    widener->mask = waiting == NO_POSITION ? flow->entry_mask : load_variable(flow, station->lanes);
    LLVMBuildStore(widener->builder, LLVMConstNull(mask_type(widener->backend)), station->lanes);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(widener->analysis->order.steps[position].block);
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        wide_define(widener, phi, collect(flow, phi));

    if (waiting != NO_POSITION && widener->analysis->traffic[position].may_be_empty) {
        LLVMBasicBlockRef body = cpu_new_block(widener->backend);
        LLVMBuildCondBr(widener->builder, wide_any(widener, widener->mask), body,
                        flow->stations[waiting].block);
        LLVMPositionBuilderAtEnd(widener->builder, body);
    }
    widener->alignment_tested = (Map){.arena = widener->arena};
}

static bool call_helper(Widener *widener, LLVMValueRef call)
{
    LLVMValueRef helper = widened_function(widener->backend, ir_callee(call));
    if (!helper)
        return false;
    ValueList arguments = {0};
    LIST_PUSH(widener->arena, &arguments, widener->group);
    LIST_PUSH(widener->arena, &arguments, widener->thread_memory);
    LIST_PUSH(widener->arena, &arguments, wide_mask_bits(widener, widener->mask));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        for (unsigned part = 0; part < wide_part_count(LLVMTypeOf(argument)); part++)
            LIST_PUSH(widener->arena, &arguments, wide_part(widener, argument, part, EVERY_LANE));
    }
    LLVMValueRef result = LLVMBuildCall2(widener->builder, LLVMGlobalGetValueType(helper), helper,
                                         arguments.items, (unsigned)arguments.count, "");
    LLVMValueRef *parts = wide_define_parts(widener, call);
    for (unsigned part = 0; part < wide_part_count(LLVMTypeOf(call)); part++)
        parts[part] = LLVMBuildExtractValue(widener->builder, result, part, "");
    return true;
}

static bool widen_instruction(Widener *widener, LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    if (callee && !LLVMIsDeclaration(callee))
        return call_helper(widener, instruction);
    if (mslc_builtin_called(instruction) != MSLC_NOT_BUILTIN)
        widen_builtin(widener, instruction);
    else if (string_equals(ir_callee_name(instruction), GIVE_WAY_NAME))
        wide_wait(widener, CPU_WARP_GIVING_WAY);
    else if (string_equals(ir_callee_name(instruction), MSLC_OBSERVE))
        widen_observation(widener, instruction);
    else if (LLVMIsALoadInst(instruction))
        widen_load(widener, instruction);
    else if (LLVMIsAStoreInst(instruction))
        widen_store(widener, instruction);
    else if (ir_accessed_address(instruction))
        widen_atomic(widener, instruction);
    else if (!widen_operation(widener, instruction)) {
        char *text = LLVMPrintValueToString(instruction);
        diagnose_error(widener->backend->diagnostics, NO_LOCATION,
                       "the CPU back end cannot compile `%s`", text);
        LLVMDisposeMessage(text);
        return false;
    }
    return true;
}

static void bind_kernel_parameters(Flow *flow)
{
    Widener *widener = &flow->widener;
    const Backend *backend = widener->backend;
    for (unsigned i = 0; i < backend->kernel->parameters.count; i++) {
        const MslcParameter *parameter = &backend->kernel->parameters.items[i];
        wide_define_parts(widener, LLVMGetParam(flow->source, i))[0] =
            parameter->space == MSLC_THREADGROUP
                ? wide_load_member(widener, backend->i32,
                                   offsetof(CpuGroup, threadgroup_offsets) +
                                       sizeof(uint32_t) * parameter->index)
                : wide_load_member(widener, backend->i64,
                                   offsetof(CpuGroup, buffers) +
                                       sizeof(uint64_t) * parameter->index);
    }
}

static void start_kernel(Flow *flow)
{
    Widener *widener = &flow->widener;
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    bind_kernel_parameters(flow);
    for (unsigned axis = 0; axis < 3; axis++) {
        widener->positions[MSLC_BUILTIN_GROUP_X + axis] = wide_load_member(
            widener, backend->i32, offsetof(CpuGroup, position) + sizeof(uint32_t) * axis);
        widener->positions[MSLC_BUILTIN_GROUPS_X + axis] = wide_load_member(
            widener, backend->i32, offsetof(CpuGroup, count) + sizeof(uint32_t) * axis);
    }
    LLVMValueRef warp = LLVMGetParam(widener->function, WARP_INDEX);
    widener->positions[MSLC_BUILTIN_THREAD_INDEX] =
        LLVMBuildMul(builder, warp, cpu_int32(backend, CPU_LANES), "");

    flow->entry_mask = LLVMConstAllOnes(mask_type(backend));
    unsigned rest = backend->thread_count % CPU_LANES;
    if (rest) {
        LLVMValueRef is_last = LLVMBuildICmp(builder, LLVMIntEQ, warp,
                                             cpu_int32(backend, backend->warp_count - 1), "");
        LLVMValueRef bits = LLVMBuildSelect(builder, is_last, cpu_int32(backend, (1U << rest) - 1),
                                            cpu_int32(backend, UINT32_MAX), "");
        flow->entry_mask = LLVMBuildBitCast(builder, bits, mask_type(backend), "");
    }
}

static void start_helper(Flow *flow)
{
    Widener *widener = &flow->widener;
    flow->entry_mask =
        LLVMBuildBitCast(widener->builder, LLVMGetParam(widener->function, HELPER_MASK),
                         mask_type(widener->backend), "");
    unsigned next = HELPER_ARGUMENTS;
    for (LLVMValueRef parameter = LLVMGetFirstParam(flow->source); parameter;
         parameter = LLVMGetNextParam(parameter)) {
        LLVMValueRef *parts = wide_define_parts(widener, parameter);
        for (unsigned part = 0; part < wide_part_count(LLVMTypeOf(parameter)); part++)
            parts[part] = LLVMGetParam(widener->function, next++);
    }
}

static void start_function(Flow *flow)
{
    Widener *widener = &flow->widener;
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(widener->function));
    widener->group = LLVMGetParam(widener->function, WARP_GROUP);
    widener->thread_memory = LLVMGetParam(widener->function, WARP_THREAD_MEMORY);
    widener->window = wide_load_member(widener, backend->pointer, offsetof(CpuGroup, window));
    widener->misaligned = LLVMBuildAlloca(builder, backend->i32, "");
    LLVMBuildStore(builder, cpu_int32(backend, 0), widener->misaligned);
    if (flow->is_kernel)
        start_kernel(flow);
    else
        start_helper(flow);

    unsigned count = widener->analysis->order.count + 1;
    flow->stations = ARENA_NEW(widener->arena, Station, count);
    for (unsigned position = 0; position < count; position++) {
        Station *station = &flow->stations[position];
        *station = (Station){position ? cpu_new_block(backend) : LLVMGetInsertBlock(builder),
                             LLVMBuildAlloca(builder, mask_type(backend), "")};
        LLVMBuildStore(builder, LLVMConstNull(mask_type(backend)), station->lanes);
    }
}

static void finish_function(Flow *flow)
{
    Widener *widener = &flow->widener;
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMPositionBuilderAtEnd(builder, flow->stations[widener->analysis->order.count].block);
    wide_report_misalignment(widener);

    if (flow->is_kernel) {
        LLVMBuildRet(builder, cpu_int32(backend, CPU_WARP_FINISHED));
    } else if (map_get(&flow->variables, flow->source)) {
        Wide result = collect(flow, flow->source);
        LLVMBuildAggregateRet(builder, result.slots, result.count);
    } else {
        LLVMBuildRet(builder,
                     LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(widener->function))));
    }
}

static bool write_body(Flow *flow)
{
    const Order *order = &flow->widener.analysis->order;
    start_function(flow);
    for (unsigned position = 0; position < order->count; position++) {
        enter_block(flow, position);
        FOR_EACH_INSTRUCTION (instruction, order->steps[position].block)
            if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) &&
                !widen_instruction(&flow->widener, instruction))
                return false;
        leave_block(flow, position);
    }
    finish_function(flow);
    return true;
}

typedef LIST(LLVMTypeRef) TypeList;

static void add_vector_types(const Backend *backend, TypeList *types, LLVMTypeRef type)
{
    for (unsigned part = 0; part < wide_part_count(type); part++)
        LIST_PUSH(backend->arena, types, wide_part_type(backend, type, part, EVERY_LANE));
}

static LLVMTypeRef widened_type(const Backend *backend, LLVMValueRef source)
{
    LLVMTypeRef fixed[WARP_PARAMETER_COUNT] = {backend->pointer, backend->i32, backend->i32,
                                               backend->pointer, backend->i32};
    if (source == backend->kernel->function)
        return LLVMFunctionType(backend->i32, fixed, WARP_PARAMETER_COUNT, false);

    TypeList parameters = {0}, results = {0};
    for (unsigned i = 0; i < HELPER_ARGUMENTS; i++)
        LIST_PUSH(backend->arena, &parameters, fixed[i]);
    for (unsigned i = 0; i < LLVMCountParams(source); i++)
        add_vector_types(backend, &parameters, LLVMTypeOf(LLVMGetParam(source, i)));
    add_vector_types(backend, &results, LLVMGetReturnType(LLVMGlobalGetValueType(source)));
    LLVMTypeRef result =
        LLVMStructTypeInContext(backend->context, results.items, (unsigned)results.count, false);
    return LLVMFunctionType(result, parameters.items, (unsigned)parameters.count, false);
}

/* MSL has no recursion, so a callee is finished before its caller goes on. */
static LLVMValueRef widened_function(Backend *backend, LLVMValueRef source)
{
    LLVMValueRef function = map_get(&backend->widened_functions, source);
    if (function)
        return function;
    function = lanes_add_function(backend, arena_format(backend->arena, "warp.%s", ir_name(source)),
                                  widened_type(backend, source));
    map_put(&backend->widened_functions, source, function);

    Arena scratch = {0};
    LLVMValueRef positions[MSLC_BUILTIN_COUNT] = {0};
    Flow flow = {.widener = {.backend = backend,
                             .arena = &scratch,
                             .builder = backend->builder,
                             .analysis = analyse_function(&scratch, backend, source),
                             .function = function,
                             .values.arena = &scratch,
                             .positions = positions},
                 .source = source,
                 .is_kernel = source == backend->kernel->function,
                 .variables.arena = &scratch};
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(backend->builder);
    bool written = write_body(&flow);
    if (caller)
        LLVMPositionBuilderAtEnd(backend->builder, caller);
    arena_free(&scratch);
    return written ? function : NULL;
}

LLVMValueRef cpu_widen(Backend *backend)
{
    LLVMClearInsertionPosition(backend->builder);
    LLVMSetCurrentDebugLocation2(backend->builder, NULL);
    return widened_function(backend, backend->kernel->function);
}
