#include "mslc/cpu/wide.h"

#include <assert.h>

unsigned wide_part_count(LLVMTypeRef type)
{
    if (!ir_is_composite(type))
        return LLVMGetTypeKind(type) != LLVMVoidTypeKind;
    unsigned count = 0;
    for (uint64_t i = 0; i < ir_member_count(type); i++)
        count += wide_part_count(ir_member_type(type, i));
    return count;
}

/* The member that holds a part. `part` becomes its number within that member. */
static unsigned find_member(LLVMTypeRef type, unsigned *part)
{
    unsigned index = 0;
    for (; *part >= wide_part_count(ir_member_type(type, index)); index++)
        *part -= wide_part_count(ir_member_type(type, index));
    return index;
}

LLVMTypeRef wide_source_part(const Backend *backend, LLVMTypeRef type, unsigned part,
                             uint64_t *offset)
{
    uint64_t bytes = 0;
    while (ir_is_composite(type)) {
        unsigned index = find_member(type, &part);
        bytes += ir_member_offset(backend->module, type, index);
        type = ir_member_type(type, index);
    }
    if (offset)
        *offset = bytes;
    return type;
}

LLVMTypeRef wide_part_type(const Backend *backend, LLVMTypeRef type, unsigned part, unsigned lane)
{
    type = wide_source_part(backend, type, part, NULL);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        type = LLVMIntTypeInContext(backend->context, shape_width(type));
    else if (LLVMGetTypeKind(type) == LLVMBFloatTypeKind)
        type = backend->i16;
    return lane == EVERY_LANE ? LLVMVectorType(type, CPU_LANES) : type;
}

LLVMValueRef wide_number(LLVMTypeRef type, uint64_t number)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return ir_constant_like(LLVMConstNull(type), number);
    LLVMValueRef lanes[CPU_LANES];
    for (unsigned lane = 0; lane < LLVMGetVectorSize(type); lane++)
        lanes[lane] = wide_number(LLVMGetElementType(type), number);
    return LLVMConstVector(lanes, LLVMGetVectorSize(type));
}

LLVMTypeRef wide_like(LLVMTypeRef element, LLVMValueRef model)
{
    return ir_kind(model) == LLVMVectorTypeKind
               ? LLVMVectorType(element, LLVMGetVectorSize(LLVMTypeOf(model)))
               : element;
}

LLVMTypeRef wide_element_type(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return ir_kind(value) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

LLVMValueRef wide_resize(Widener *widener, LLVMValueRef value, LLVMTypeRef element, bool is_signed)
{
    return LLVMBuildIntCast2(widener->builder, value, wide_like(element, value), is_signed, "");
}

LLVMValueRef wide_splat(Widener *widener, LLVMValueRef scalar, unsigned count)
{
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    LLVMValueRef first =
        LLVMBuildInsertElement(widener->builder, empty, scalar, cpu_int32(widener->backend, 0), "");
    return LLVMBuildShuffleVector(widener->builder, first, empty,
                                  LLVMConstNull(LLVMVectorType(widener->backend->i32, count)), "");
}

LLVMValueRef wide_shuffle(Widener *widener, LLVMValueRef first, LLVMValueRef second,
                          const unsigned *sources, unsigned count)
{
    LLVMValueRef *indices = ARENA_NEW(widener->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = cpu_int32(widener->backend, sources[i]);
    return LLVMBuildShuffleVector(widener->builder, first,
                                  second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(indices, count), "");
}

LLVMValueRef wide_join(Widener *widener, LLVMValueRef *rows, unsigned count)
{
    unsigned in_order[CPU_LANES];
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        in_order[lane] = lane;
    for (; count > 1; count /= 2)
        for (unsigned i = 0; i < count; i += 2)
            rows[i / 2] =
                wide_shuffle(widener, rows[i], rows[i + 1], in_order, 2 * CPU_LANES / count);
    return rows[0];
}

LLVMValueRef wide_mask_bits(Widener *widener, LLVMValueRef mask)
{
    return ir_to_bits(widener->builder, mask);
}

LLVMValueRef wide_any(Widener *widener, LLVMValueRef mask)
{
    return LLVMBuildIsNotNull(widener->builder, wide_mask_bits(widener, mask), "");
}

LLVMValueRef wide_first_active(Widener *widener, LLVMValueRef vector)
{
    const Backend *backend = widener->backend;
    LLVMValueRef lane = ir_call_intrinsic(
        widener->builder, "llvm.cttz", backend->i32,
        IR_ARGUMENTS(wide_mask_bits(widener, widener->mask), LLVMConstAllOnes(backend->i1)));
    return LLVMBuildExtractElement(widener->builder, vector, lane, "");
}

bool wide_is_true(LLVMValueRef condition)
{
    return condition == LLVMConstAllOnes(LLVMTypeOf(condition));
}

LLVMValueRef wide_both(Widener *widener, LLVMValueRef left, LLVMValueRef right)
{
    if (wide_is_true(left) || wide_is_true(right))
        return wide_is_true(left) ? right : left;
    return LLVMBuildAnd(widener->builder, left, right, "");
}

void wide_branch_likely(Widener *widener, LLVMValueRef condition, LLVMBasicBlockRef likely,
                        LLVMBasicBlockRef unlikely)
{
    const Backend *backend = widener->backend;
    static const char label[] = "branch_weights", kind[] = "prof";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(backend->context, label, sizeof label - 1),
                                 LLVMValueAsMetadata(cpu_int32(backend, 2000)),
                                 LLVMValueAsMetadata(cpu_int32(backend, 1))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(backend->context, weights, COUNT_OF(weights));
    LLVMSetMetadata(LLVMBuildCondBr(widener->builder, condition, likely, unlikely),
                    LLVMGetMDKindIDInContext(backend->context, kind, sizeof kind - 1),
                    LLVMMetadataAsValue(backend->context, node));
}

LLVMValueRef wide_load_member(Widener *widener, LLVMTypeRef type, size_t offset)
{
    return LLVMBuildLoad2(widener->builder, type,
                          cpu_offset(widener->backend, widener->group, offset), "");
}

void wide_report_misalignment(Widener *widener)
{
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    size_t member = offsetof(CpuGroup, misaligned);
    LLVMValueRef gathered = LLVMBuildLoad2(builder, backend->i32, widener->misaligned, "");
    LLVMValueRef all =
        LLVMBuildOr(builder, wide_load_member(widener, backend->i32, member), gathered, "");
    LLVMBuildStore(builder, all, cpu_offset(backend, widener->group, member));
    LLVMBuildStore(builder, cpu_int32(backend, 0), widener->misaligned);
}

void wide_wait(Widener *widener, uint32_t reason)
{
    wide_report_misalignment(widener);
    ir_call(widener->builder, WAIT_NAME, widener->backend->nothing,
            IR_ARGUMENTS(cpu_int32(widener->backend, reason)));
}

static LLVMValueRef constant_part(Widener *widener, LLVMValueRef constant, unsigned part)
{
    LLVMTypeRef type = wide_part_type(widener->backend, LLVMTypeOf(constant), part, 0);
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return LLVMConstNull(type);
    if (LLVMIsAConstantExpr(constant))
        return widen_operation_part(widener, constant, part, 0);
    if (ir_is_composite(LLVMTypeOf(constant))) {
        unsigned index = find_member(LLVMTypeOf(constant), &part);
        return wide_part(widener, LLVMGetAggregateElement(constant, index), part, 0);
    }
    return LLVMIsAGlobalValue(constant) ? LLVMConstPtrToInt(constant, type)
                                        : LLVMConstBitCast(constant, type);
}

/* The lanes' offsets if the row is 0, and else their distances from their leaders. */
static LLVMValueRef offset_vector(const Shape *shape, LLVMTypeRef element, unsigned row)
{
    LLVMValueRef lanes[CPU_LANES];
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        lanes[lane] = wide_number(
            element, (uint64_t)(row ? shape_distance(shape, lane, row, 64) : shape->offsets[lane]));
    return LLVMConstVector(lanes, CPU_LANES);
}

static LLVMValueRef spread_leaders(Widener *widener, const LLVMValueRef *leaders,
                                   const Shape *shape)
{
    LLVMValueRef rows[CPU_LANES / SHORTEST_ROW];
    unsigned count = CPU_LANES / shape->row;
    for (unsigned i = 0; i < count; i++)
        rows[i] = wide_splat(widener, leaders[i], shape->row);
    LLVMValueRef bases = wide_join(widener, rows, count);
    if (shape_equal_lanes(shape) == shape->row)
        return bases;
    return LLVMBuildAdd(widener->builder, bases,
                        offset_vector(shape, LLVMTypeOf(leaders[0]), shape->row), "");
}

LLVMValueRef wide_part(Widener *widener, LLVMValueRef value, unsigned part, unsigned lane)
{
    const Shape *shape = analysis_shape(widener->analysis, value);
    if (shape_is_known(shape)) {
        LLVMTypeRef type = wide_part_type(widener->backend, LLVMTypeOf(value), 0, 0);
        return lane == EVERY_LANE ? offset_vector(shape, type, 0)
                                  : wide_number(type, (uint64_t)shape->offsets[lane]);
    }
    if (LLVMIsAConstant(value)) {
        LLVMValueRef scalar = constant_part(widener, value, part);
        return lane == EVERY_LANE ? wide_splat(widener, scalar, CPU_LANES) : scalar;
    }

    const Wide *wide = map_get(&widener->values, value);
    if (shape_is_varying(shape)) {
        assert(lane == EVERY_LANE);
        return wide->slots[part];
    }
    if (lane == EVERY_LANE && wide->deferred)
        return widen_operation_part(widener, value, 0, EVERY_LANE);
    const LLVMValueRef *leaders = &wide->slots[(size_t)part * (CPU_LANES / shape->row)];
    if (lane == EVERY_LANE)
        return shape_is_guess(shape) ? wide->slots[wide->count - 1]
                                     : spread_leaders(widener, leaders, shape);
    LLVMValueRef leader = leaders[lane / shape->row];
    uint64_t distance = (uint64_t)shape_distance(shape, lane, shape->row, 64);
    return distance ? LLVMBuildAdd(widener->builder, leader, ir_constant_like(leader, distance), "")
                    : leader;
}

LLVMValueRef wide_guess_holds(Widener *widener, LLVMValueRef value)
{
    if (!shape_is_guess(analysis_shape(widener->analysis, value)))
        return LLVMConstAllOnes(widener->backend->i1);
    const Wide *wide = map_get(&widener->values, value);
    return wide->slots[CPU_LANES / analysis_shape(widener->analysis, value)->row];
}

Wide wide_make(Widener *widener, LLVMValueRef value, const Shape *shape, PartMaker *make,
               LLVMValueRef holds)
{
    unsigned parts = shape_is_known(shape) ? 0 : wide_part_count(LLVMTypeOf(value));
    Wide wide = {.slots =
                     ARENA_NEW(widener->arena, LLVMValueRef, parts + CPU_LANES / SHORTEST_ROW + 2)};
    for (unsigned part = 0; part < parts; part++) {
        if (shape_is_varying(shape))
            wide.slots[wide.count++] = make(widener, value, part, EVERY_LANE);
        else
            for (unsigned lane = 0; lane < CPU_LANES; lane += shape->row)
                wide.slots[wide.count++] = make(widener, value, part, lane);
    }
    if (shape_is_guess(shape))
        wide.slots[wide.count++] = holds;
    return wide;
}

void wide_define(Widener *widener, LLVMValueRef value, Wide wide)
{
    map_put(&widener->values, value, arena_copy(widener->arena, &wide, sizeof wide));
}

LLVMValueRef *wide_define_parts(Widener *widener, LLVMValueRef value)
{
    unsigned count = wide_part_count(LLVMTypeOf(value));
    Wide wide = {.slots = ARENA_NEW(widener->arena, LLVMValueRef, count), .count = count};
    wide_define(widener, value, wide);
    return wide.slots;
}
