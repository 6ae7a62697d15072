/* A gather is a call whose last argument is the table: for each lane, 32 times the number of an
 * argument, plus the lane to take it from. */
#include "compiler/tensor/gather.h"

#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"

#define GATHER_PREFIX "cupel.gather."

enum { LANE_BITS = 5 };

static size_t index_of(ValueList values, LLVMValueRef value)
{
    size_t index = 0;
    while (index < values.count && values.items[index] != value)
        index++;
    return index;
}

ValueList sources_values(Arena *arena, const Sources *sources)
{
    ValueList values = {0};
    FOR_EACH_LANE (lane)
        if (index_of(values, sources->value[lane]) == values.count)
            LIST_PUSH(arena, &values, sources->value[lane]);
    return values;
}

Sources sources_with(const Sources *sources, LLVMValueRef value)
{
    Sources changed = *sources;
    FOR_EACH_LANE (lane)
        changed.value[lane] = value;
    return changed;
}

LLVMValueRef build_gather(Compilation *compilation, const Sources *sources)
{
    Arena *arena = compilation->scratch;
    ValueList arguments = sources_values(arena, sources);
    LLVMValueRef table[WARP_SIZE];
    FOR_EACH_LANE (lane)
        table[lane] = constant_i32(compilation,
                                   (uint32_t)index_of(arguments, sources->value[lane]) * WARP_SIZE +
                                       sources->lane[lane]);
    LLVMTypeRef type = LLVMTypeOf(sources->value[0]);
    const char *name =
        arena_format(arena, GATHER_PREFIX "%zu.%s", arguments.count, ir_type_text(arena, type));
    LIST_PUSH(arena, &arguments, LLVMConstVector(table, WARP_SIZE));
    LLVMValueRef gather =
        build_convergent(compilation, name, type, arguments.items, (unsigned)arguments.count);
    ir_mark_pure(ir_callee(gather));
    return gather;
}

bool is_gather(LLVMValueRef value)
{
    return string_starts_with(ir_callee_name(value), GATHER_PREFIX);
}

static unsigned table_entry(LLVMValueRef gather, unsigned lane)
{
    LLVMValueRef table = LLVMGetOperand(gather, LLVMGetNumArgOperands(gather) - 1);
    return (unsigned)LLVMConstIntGetZExtValue(LLVMGetAggregateElement(table, lane));
}

void follow_gather(LLVMValueRef *gather, unsigned *lane)
{
    unsigned entry = table_entry(*gather, *lane);
    *gather = LLVMGetOperand(*gather, entry / WARP_SIZE);
    *lane = entry % WARP_SIZE;
}

bool is_lane_function(LLVMValueRef value)
{
    Intrinsic intrinsic = intrinsic_of(value);
    return LLVMIsAConstant(value) || intrinsic == INTRINSIC_LANE ||
           (intrinsic >= INTRINSIC_THREAD_X && intrinsic <= INTRINSIC_THREAD_Z);
}

bool can_shuffle(LLVMTypeRef type)
{
    unsigned bits = ir_scalar_bits(type);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind || (bits && bits <= 64);
}

static bool moves_argument(LLVMValueRef gather, unsigned argument)
{
    FOR_EACH_LANE (lane) {
        unsigned entry = table_entry(gather, lane);
        if (entry / WARP_SIZE == argument && entry % WARP_SIZE != lane)
            return true;
    }
    return false;
}

bool gather_shuffles(LLVMValueRef gather)
{
    for (unsigned i = 0; i + 1 < LLVMGetNumArgOperands(gather); i++)
        if (moves_argument(gather, i) && !is_lane_function(LLVMGetOperand(gather, i)))
            return true;
    return false;
}

/* The lanes in whose own number the bit is set. */
static uint32_t lanes_with_bit(unsigned bit)
{
    static const uint32_t masks[LANE_BITS] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00,
                                              0xffff0000};
    return masks[bit];
}

/* `1 << bit` in the lanes of the mask, and 0 in the others. */
static LLVMValueRef build_lane_bit(Compilation *compilation, uint32_t mask, unsigned bit)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef lane = build_primitive(compilation, "__msl_lane", compilation->i32, NULL, 0);
    unsigned same = 0;
    while (same < LANE_BITS && mask != lanes_with_bit(same))
        same++;
    LLVMValueRef low = same < LANE_BITS
                           ? LLVMBuildLShr(builder, lane, constant_i32(compilation, same), "")
                           : LLVMBuildLShr(builder, constant_i32(compilation, mask), lane, "");
    return LLVMBuildShl(builder, LLVMBuildAnd(builder, low, constant_i32(compilation, 1), ""),
                        constant_i32(compilation, bit), "");
}

/* The constant bits come last, so that addresses which differ only in those share the rest. */
static LLVMValueRef build_source_lane(Compilation *compilation, LLVMValueRef gather)
{
    LLVMValueRef source = constant_i32(compilation, 0);
    uint32_t constant = 0;
    for (unsigned bit = 0; bit < LANE_BITS; bit++) {
        uint32_t mask = 0;
        FOR_EACH_LANE (lane)
            mask |= (table_entry(gather, lane) >> bit & 1) << lane;
        if (mask == UINT32_MAX)
            constant |= 1U << bit;
        else if (mask)
            source = LLVMBuildOr(compilation->builder, source,
                                 build_lane_bit(compilation, mask, bit), "");
    }
    return LLVMBuildOr(compilation->builder, source, constant_i32(compilation, constant), "");
}

static LLVMValueRef build_shuffle(Compilation *compilation, LLVMValueRef value, LLVMValueRef source)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef bits = ir_to_bits(builder, value), result = LLVMConstNull(LLVMTypeOf(bits));
    LLVMTypeRef type = LLVMTypeOf(bits);
    for (unsigned first = 0; first < ir_scalar_bits(type); first += 32) {
        LLVMValueRef shift = ir_constant_like(bits, first);
        LLVMValueRef word = LLVMBuildIntCast2(builder, LLVMBuildLShr(builder, bits, shift, ""),
                                              compilation->i32, false, "");
        word = build_convergent(compilation, "__msl_shuffle", compilation->i32,
                                IR_ARGUMENTS(word, source));
        word = LLVMBuildIntCast2(builder, word, type, false, "");
        result = LLVMBuildOr(builder, result, LLVMBuildShl(builder, word, shift, ""), "");
    }
    return ir_from_bits(builder, result, LLVMTypeOf(value));
}

static LLVMValueRef build_thread_of_lane(Compilation *compilation, Intrinsic axis,
                                         LLVMValueRef source)
{
    static const char *const names[] = {"__msl_thread_x_of_lane", "__msl_thread_y_of_lane",
                                        "__msl_thread_z_of_lane"};
    return build_primitive(compilation, names[axis - INTRINSIC_THREAD_X], compilation->i32, &source,
                           1);
}

static LLVMValueRef build_argument(Compilation *compilation, LLVMValueRef gather, unsigned argument)
{
    LLVMValueRef value = LLVMGetOperand(gather, argument);
    if (LLVMIsAConstant(value) || !moves_argument(gather, argument))
        return value;
    LLVMValueRef source = build_source_lane(compilation, gather);
    if (!is_lane_function(value))
        return build_shuffle(compilation, value, source);
    Intrinsic intrinsic = intrinsic_of(value);
    return intrinsic == INTRINSIC_LANE ? source
                                       : build_thread_of_lane(compilation, intrinsic, source);
}

static LLVMValueRef lower_gather(Compilation *compilation, LLVMValueRef gather)
{
    if (!is_gather(gather))
        return NULL;
    LLVMValueRef result = build_argument(compilation, gather, 0);
    for (unsigned argument = 1; argument + 1 < LLVMGetNumArgOperands(gather); argument++) {
        uint32_t mask = 0;
        FOR_EACH_LANE (lane)
            mask |= (uint32_t)(table_entry(gather, lane) / WARP_SIZE == argument) << lane;
        LLVMValueRef chosen =
            LLVMBuildIsNotNull(compilation->builder, build_lane_bit(compilation, mask, 0), "");
        result = LLVMBuildSelect(compilation->builder, chosen,
                                 build_argument(compilation, gather, argument), result, "");
    }
    return result;
}

void lower_gathers(Compilation *compilation)
{
    replace_instructions(compilation, lower_gather);
}
