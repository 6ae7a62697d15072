/* Starts from the hope that every branch is uniform, and gives up what it must until nothing
 * changes. That ends because the shapes of phis only get weaker and the waiting sets only grow. */
#include "mslc/cpu/analysis.h"

static unsigned set_words(const Analysis *analysis)
{
    return analysis->order.count / 64 + 1;
}

bool analysis_waits_at(const Analysis *analysis, unsigned current, unsigned position)
{
    return analysis->traffic[current].waiting[position / 64] >> position % 64 & 1;
}

unsigned analysis_first_waiting(const Analysis *analysis, unsigned current)
{
    const uint64_t *waiting = analysis->traffic[current].waiting;
    for (unsigned word = current / 64; word < set_words(analysis); word++)
        if (waiting[word])
            return word * 64 + (unsigned)__builtin_ctzll(waiting[word]);
    return NO_POSITION;
}

LLVMOpcode analysis_opcode(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    return opcode == LLVMOr && LLVMGetIsDisjoint(value) ? LLVMAdd : opcode;
}

unsigned analysis_input_count(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value)
                                  : (unsigned)LLVMGetNumOperands(value);
}

static const Shape *operand_shape(Analysis *analysis, LLVMValueRef value, unsigned index)
{
    return analysis_shape(analysis, LLVMGetOperand(value, index));
}

static Shape address_shape(Analysis *analysis, LLVMValueRef address, unsigned width)
{
    ElementAddress sum = ir_element_address(analysis->arena, analysis->backend->module, address);
    Shape offset = shape_constant(sum.offset, width);
    Shape shape = shape_binary(LLVMAdd, operand_shape(analysis, address, 0), &offset, width);
    FOR_EACH (term, sum.terms) {
        Shape index = shape_resize(analysis_shape(analysis, term->index), ALL_BITS, width, true);
        Shape scale = shape_constant(term->stride, width);
        Shape product = shape_binary(LLVMMul, &index, &scale, width);
        shape = shape_binary(LLVMAdd, &shape, &product, width);
    }
    return shape;
}

static Shape function_of_inputs(Analysis *analysis, LLVMValueRef value, unsigned width)
{
    unsigned row = CPU_LANES;
    for (unsigned i = 0; i < analysis_input_count(value); i++) {
        unsigned equal = shape_equal_lanes(operand_shape(analysis, value, i));
        row = equal < row ? equal : row;
    }
    return shape_of_rows(row, width);
}

static Shape call_shape(Analysis *analysis, LLVMValueRef call, unsigned width)
{
    switch (mslc_builtin_called(call)) {
    case MSLC_NOT_BUILTIN:
        if (ir_callee(call) && LLVMGetIntrinsicID(ir_callee(call)))
            return function_of_inputs(analysis, call, width);
        if (string_equals(ir_callee_name(call), LANE_MEMORY_NAME))
            return shape_linear(low_bit(sizeof(uint32_t)), sizeof(uint32_t));
        return string_equals(ir_callee_name(call), MEMBER_NAME) ? shape_uniform() : shape_varying();
    case MSLC_BUILTIN_THREAD_INDEX:
        return shape_linear(analysis->backend->warp_count > 1 ? low_bit(CPU_LANES) : ALL_BITS, 1);
    case MSLC_BUILTIN_SHUFFLE:
        return shape_is_uniform(operand_shape(analysis, call, 1)) ? shape_uniform()
                                                                  : shape_varying();
    case MSLC_BUILTIN_SHUFFLE_UP:
    case MSLC_BUILTIN_SHUFFLE_DOWN:
    case MSLC_BUILTIN_SHUFFLE_XOR:
    case MSLC_BUILTIN_PREFIX_SUM:
    case MSLC_BUILTIN_MATRIX_MULTIPLY: return shape_varying();
    default: return shape_uniform();
    }
}

static Shape operation_shape(Analysis *analysis, LLVMValueRef value)
{
    unsigned width = shape_width(LLVMTypeOf(value));
    LLVMOpcode opcode = analysis_opcode(value);
    switch (opcode) {
    case LLVMLoad:
        return shape_is_uniform(operand_shape(analysis, value, 0)) ? shape_uniform()
                                                                   : shape_varying();
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return shape_varying();
    case LLVMCall: return call_shape(analysis, value, width);
    case LLVMFreeze: return *operand_shape(analysis, value, 0);
    case LLVMSelect:
        return shape_meet(operand_shape(analysis, value, 1), operand_shape(analysis, value, 2),
                          !shape_is_uniform(operand_shape(analysis, value, 0)), width);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast: {
        unsigned from = shape_width(LLVMTypeOf(LLVMGetOperand(value, 0)));
        if (from && width)
            return shape_resize(operand_shape(analysis, value, 0), from, width, opcode == LLVMSExt);
        break;
    }
    case LLVMGetElementPtr:
        if (width)
            return address_shape(analysis, value, width);
        break;
    default:
        if (width && opcode >= LLVMAdd && opcode <= LLVMXor)
            return shape_binary(opcode, operand_shape(analysis, value, 0),
                                operand_shape(analysis, value, 1), width);
    }
    return function_of_inputs(analysis, value, width);
}

/* A kernel's parameters point at bindings, and a helper's may be anything. */
static Shape leaf_shape(Analysis *analysis, LLVMValueRef value)
{
    const Backend *backend = analysis->backend;
    unsigned width = shape_width(LLVMTypeOf(value));
    if (LLVMIsAArgument(value)) {
        if (analysis->function != backend->kernel->function)
            return shape_varying();
        return shape_linear(ir_space(value) == MSLC_THREADGROUP ? low_bit(16) : 0, 0);
    }
    if (LLVMIsAGlobalVariable(value)) {
        if (ir_space(value) == MSLC_THREADGROUP)
            return shape_constant(map_get_number(&backend->offsets, value), width);
        return shape_linear(low_bit(ir_object_alignment(backend->module, value)), 0);
    }
    if (LLVMIsAConstantExpr(value))
        return operation_shape(analysis, value);
    if (!width)
        return shape_uniform();
    return shape_constant(LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0, width);
}

static const Shape *record(Analysis *analysis, LLVMValueRef value, Shape shape)
{
    Shape *stored = map_get(&analysis->shapes, value);
    if (!stored) {
        stored = ARENA_NEW(analysis->arena, Shape, 1);
        map_put(&analysis->shapes, value, stored);
    }
    *stored = shape;
    return stored;
}

const Shape *analysis_shape(Analysis *analysis, LLVMValueRef value)
{
    const Shape *shape = map_get(&analysis->shapes, value);
    if (shape || LLVMIsAInstruction(value))
        return shape;
    return record(analysis, value, leaf_shape(analysis, value));
}

/* Returns whether the shape changed. On the first visit a back edge's value has none yet. */
static bool update_phi(Analysis *analysis, LLVMValueRef phi, bool merges)
{
    const Shape *old = analysis_shape(analysis, phi);
    Shape shape = old ? *old : (Shape){0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const Shape *incoming = analysis_shape(analysis, LLVMGetIncomingValue(phi, i));
        if (incoming)
            shape = shape_meet(shape.row ? &shape : incoming, incoming, merges,
                               shape_width(LLVMTypeOf(phi)));
    }
    bool changed = !old || !shape_equals(old, &shape);
    record(analysis, phi, shape);
    return changed;
}

/* The warp goes from one position to another, and lanes are left wherever they were waiting and at
 * `also`, if that is a position. Returns whether this is news. */
static bool travel(Analysis *analysis, unsigned from, unsigned to, const unsigned *also,
                   unsigned also_count)
{
    uint64_t *target = analysis->traffic[to].waiting, added = 0;
    for (unsigned word = 0; word < set_words(analysis); word++) {
        uint64_t bits = analysis->traffic[from].waiting[word];
        for (unsigned i = 0; i < also_count; i++)
            if (also[i] / 64 == word)
                bits |= UINT64_C(1) << also[i] % 64;
        if (to / 64 == word)
            bits &= ~(UINT64_C(1) << to % 64);
        added |= bits & ~target[word];
        target[word] |= bits;
    }
    return added != 0;
}

/* Lanes take the given edges, and the warp goes on to the earliest position that has any. Returns
 * whether that changed anything behind the warp. */
static bool follow_edges(Analysis *analysis, unsigned position, const unsigned *targets,
                         unsigned count)
{
    unsigned next = analysis_first_waiting(analysis, position);
    for (unsigned i = 0; i < count; i++) {
        if (targets[i] <= position) {
            if (count == 2)
                follow_edges(analysis, position, &targets[1 - i], 1);
            return travel(analysis, position, targets[i], targets, count);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        analysis->traffic[targets[i]].merges |= analysis_waits_at(analysis, position, targets[i]);
        next = targets[i] < next ? targets[i] : next;
    }
    if (next != NO_POSITION) {
        analysis->traffic[next].may_be_empty |= count != 1 || next != targets[0];
        travel(analysis, position, next, targets, count);
    }
    return false;
}

static bool visit(Analysis *analysis, unsigned position)
{
    const Step *step = &analysis->order.steps[position];
    Traffic *traffic = &analysis->traffic[position];
    bool changed = false;
    FOR_EACH_INSTRUCTION (instruction, step->block) {
        if (LLVMIsAPHINode(instruction))
            changed |= update_phi(analysis, instruction, traffic->merges);
        else if (ir_kind(instruction) != LLVMVoidTypeKind)
            record(analysis, instruction, operation_shape(analysis, instruction));
    }
    if (step->successor_count == 2) {
        LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(step->block));
        traffic->diverges |= !shape_is_uniform(analysis_shape(analysis, condition));
    }

    if (traffic->may_be_empty)
        follow_edges(analysis, position, NULL, 0);
    if (traffic->diverges)
        return changed | follow_edges(analysis, position, step->successors, 2);
    for (unsigned i = 0; i < step->successor_count; i++)
        changed |= follow_edges(analysis, position, &step->successors[i], 1);
    return changed;
}

Analysis *analyse_function(Arena *arena, const Backend *backend, LLVMValueRef function)
{
    Analysis *analysis = ARENA_NEW(arena, Analysis, 1);
    *analysis = (Analysis){.backend = backend,
                           .arena = arena,
                           .function = function,
                           .order = order_blocks(arena, function),
                           .shapes.arena = arena};
    analysis->traffic = ARENA_NEW(arena, Traffic, analysis->order.count + 1);
    for (unsigned position = 0; position <= analysis->order.count; position++)
        analysis->traffic[position].waiting = ARENA_NEW(arena, uint64_t, set_words(analysis));

    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned position = 0; position < analysis->order.count; position++)
            changed |= visit(analysis, position);
    }
    return analysis;
}
