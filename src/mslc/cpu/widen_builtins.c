/* The built-ins that involve other lanes or order memory. */
#include "mslc/cpu/wide.h"

enum { MATRIX_SIDE = 8, MATRIX_OPERANDS = 6 };

static LLVMValueRef argument(Widener *widener, LLVMValueRef call, unsigned index)
{
    return wide_part(widener, LLVMGetOperand(call, index), 0, EVERY_LANE);
}

static LLVMValueRef active_or(Widener *widener, LLVMValueRef vector, LLVMValueRef otherwise)
{
    return LLVMBuildSelect(widener->builder, widener->mask, vector,
                           wide_splat(widener, otherwise, CPU_LANES), "");
}

LLVMValueRef widen_reduce(Widener *widener, MslcBuiltin builtin, LLVMValueRef vector)
{
    static const struct {
        const char *intrinsic;
        uint32_t identity;
    } reductions[MSLC_BUILTIN_COUNT] = {
        [MSLC_BUILTIN_SUM] = {"llvm.vector.reduce.add", 0},
        [MSLC_BUILTIN_MIN] = {"llvm.vector.reduce.umin", UINT32_MAX},
        [MSLC_BUILTIN_MAX] = {"llvm.vector.reduce.umax", 0},
        [MSLC_BUILTIN_AND] = {"llvm.vector.reduce.and", UINT32_MAX},
        [MSLC_BUILTIN_OR] = {"llvm.vector.reduce.or", 0},
        [MSLC_BUILTIN_XOR] = {"llvm.vector.reduce.xor", 0},
    };
    vector = active_or(widener, vector, cpu_int32(widener->backend, reductions[builtin].identity));
    return ir_call_intrinsic(widener->builder, reductions[builtin].intrinsic, LLVMTypeOf(vector),
                             &vector, 1);
}

static LLVMValueRef sum_floats(Widener *widener, LLVMValueRef vector)
{
    vector = active_or(widener, vector, LLVMConstReal(widener->backend->f32, -0.0));
    for (unsigned distance = CPU_LANES / 2; distance > 0; distance /= 2) {
        unsigned partners[CPU_LANES];
        for (unsigned lane = 0; lane < CPU_LANES; lane++)
            partners[lane] = lane ^ distance;
        vector = LLVMBuildFAdd(widener->builder, vector,
                               wide_shuffle(widener, vector, NULL, partners, CPU_LANES), "");
    }
    return LLVMBuildExtractElement(widener->builder, vector, cpu_int32(widener->backend, 0), "");
}

LLVMValueRef widen_prefix_sum(Widener *widener, LLVMValueRef vector)
{
    LLVMValueRef own = active_or(widener, vector, cpu_int32(widener->backend, 0)), sums = own;
    for (unsigned distance = 1; distance < CPU_LANES; distance *= 2) {
        unsigned sources[CPU_LANES];
        for (unsigned lane = 0; lane < CPU_LANES; lane++)
            sources[lane] = lane < distance ? CPU_LANES : lane - distance;
        LLVMValueRef earlier =
            wide_shuffle(widener, sums, LLVMConstNull(LLVMTypeOf(sums)), sources, CPU_LANES);
        sums = LLVMBuildAdd(widener->builder, sums, earlier, "");
    }
    return LLVMBuildSub(widener->builder, sums, own, "");
}

static LLVMValueRef lanes_where(Widener *widener, LLVMValueRef condition)
{
    return wide_both(widener, widener->mask, LLVMBuildFreeze(widener->builder, condition, ""));
}

static LLVMValueRef lane_numbers(Widener *widener)
{
    LLVMValueRef lanes[CPU_LANES];
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        lanes[lane] = cpu_int32(widener->backend, lane);
    return LLVMConstVector(lanes, CPU_LANES);
}

static LLVMValueRef wrap_lane(Widener *widener, LLVMValueRef lane)
{
    if (!LLVMIsAConstant(lane))
        lane = LLVMBuildFreeze(widener->builder, lane, "");
    return LLVMBuildAnd(widener->builder, lane, wide_number(LLVMTypeOf(lane), CPU_LANES - 1), "");
}

/* The arguments are an array of words and an index. */
static LLVMValueRef pick_word(Widener *widener, const LLVMValueRef *arguments, const void *detail)
{
    (void)detail;
    LLVMTypeRef i32 = widener->backend->i32;
    LLVMValueRef index = arguments[1];
    return LLVMBuildLoad2(widener->builder, i32,
                          LLVMBuildGEP2(widener->builder, i32, arguments[0], &index, 1, ""), "");
}

/* One of `count` equal pieces. */
static LLVMValueRef piece_of(Widener *widener, LLVMValueRef vector, unsigned piece, unsigned count)
{
    unsigned sources[CPU_LANES], length = CPU_LANES / count;
    for (unsigned i = 0; i < length; i++)
        sources[i] = piece * length + i;
    return wide_shuffle(widener, vector, NULL, sources, length);
}

static LLVMValueRef permute_halves(Widener *widener, const char *intrinsic, LLVMValueRef values,
                                   LLVMValueRef sources)
{
    LLVMValueRef low = piece_of(widener, values, 0, 2), high = piece_of(widener, values, 1, 2),
                 halves[2];
    for (unsigned half = 0; half < 2; half++)
        halves[half] =
            ir_call_intrinsic(widener->builder, intrinsic, NULL,
                              IR_ARGUMENTS(low, piece_of(widener, sources, half, 2), high));
    return wide_join(widener, halves, 2);
}

/* Picks from each quarter of the values, and keeps the pick from the right one. */
static LLVMValueRef permute_quarters(Widener *widener, const char *intrinsic, LLVMValueRef values,
                                     LLVMValueRef sources)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef result = NULL;
    for (unsigned from = 0; from < 4; from++) {
        LLVMValueRef quarter = piece_of(widener, values, from, 4), picks[4];
        for (unsigned to = 0; to < 4; to++)
            picks[to] = ir_call_intrinsic(builder, intrinsic, NULL,
                                          IR_ARGUMENTS(quarter, piece_of(widener, sources, to, 4)));
        LLVMValueRef picked = wide_join(widener, picks, 4);
        LLVMValueRef first = wide_number(LLVMTypeOf(sources), from * CPU_LANES / 4);
        result = result ? LLVMBuildSelect(builder,
                                          LLVMBuildICmp(builder, LLVMIntSGE, sources, first, ""),
                                          picked, result, "")
                        : picked;
    }
    return result;
}

static LLVMValueRef permute(Widener *widener, LLVMValueRef values, LLVMValueRef sources)
{
    LLVMBuilderRef builder = widener->builder;
    values = LLVMBuildFreeze(builder, values, "");
    sources = wrap_lane(widener, sources);
    if (LLVMIsAConstantDataVector(sources))
        return LLVMBuildShuffleVector(builder, values, values, sources, "");

    const Processor *processor = widener->backend->processor;
    if (processor->permute_32)
        return permute_halves(widener, processor->permute_32, values, sources);
    if (processor->permute_8)
        return permute_quarters(widener, processor->permute_8, values, sources);
    LLVMValueRef array = ir_entry_alloca(widener->function, LLVMTypeOf(values));
    LLVMBuildStore(builder, values, array);
    return lanes_call(widener, "permute", false, pick_word, NULL, widener->backend->i32,
                      IR_ARGUMENTS(array, sources));
}

static LLVMValueRef shuffle(Widener *widener, LLVMValueRef call, MslcBuiltin builtin)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef values = argument(widener, call, 0), own = lane_numbers(widener);
    LLVMValueRef sources = argument(widener, call, 1);
    if (shape_is_uniform(analysis_shape(widener->analysis, call))) {
        LLVMValueRef named = LLVMGetOperand(call, 1);
        LLVMValueRef lane = shape_is_uniform(analysis_shape(widener->analysis, named))
                                ? wide_part(widener, named, 0, 0)
                                : wide_first_active(widener, sources);
        return LLVMBuildFreeze(
            builder, LLVMBuildExtractElement(builder, values, wrap_lane(widener, lane), ""), "");
    }
    if (builtin == MSLC_BUILTIN_SHUFFLE_XOR) {
        sources = LLVMBuildXor(builder, own, sources, "");
    } else if (builtin != MSLC_BUILTIN_SHUFFLE) {
        sources = LLVMBuildBinOp(builder, builtin == MSLC_BUILTIN_SHUFFLE_UP ? LLVMSub : LLVMAdd,
                                 own, sources, "");
        LLVMValueRef exists = LLVMBuildICmp(builder, LLVMIntULT, sources,
                                            wide_number(LLVMTypeOf(own), CPU_LANES), "");
        sources = LLVMBuildSelect(builder, exists, sources, own, "");
    }
    return permute(widener, values, sources);
}

static unsigned matrix_row(unsigned lane)
{
    return (lane >> 1 & 3) + 4 * (lane >> 4);
}

static unsigned matrix_column(unsigned lane)
{
    return 4 * (lane >> 3 & 1) + 2 * (lane & 1);
}

/* Where an element lies, counted through the vectors of elements 0 and 1. */
static unsigned matrix_place(unsigned row, unsigned column)
{
    unsigned lane = (column >> 1 & 1) | (row & 3) << 1 | column >> 2 << 3 | row >> 2 << 4;
    return (column & 1) * CPU_LANES + lane;
}

static void write_matrix_product(Widener *widener, LLVMValueRef function)
{
    LLVMValueRef operands[MATRIX_OPERANDS], *sums = &operands[4];
    LLVMGetParams(function, operands);
    for (unsigned k = 0; k < MATRIX_SIDE; k++) {
        unsigned sources[CPU_LANES];
        for (unsigned lane = 0; lane < CPU_LANES; lane++)
            sources[lane] = matrix_place(matrix_row(lane), k);
        LLVMValueRef left = wide_shuffle(widener, operands[0], operands[1], sources, CPU_LANES);
        for (unsigned element = 0; element < 2; element++) {
            for (unsigned lane = 0; lane < CPU_LANES; lane++)
                sources[lane] = matrix_place(k, matrix_column(lane) + element);
            LLVMValueRef right =
                wide_shuffle(widener, operands[2], operands[3], sources, CPU_LANES);
            sums[element] = ir_call_intrinsic(widener->builder, "llvm.fma", LLVMTypeOf(left),
                                              IR_ARGUMENTS(left, right, sums[element]));
        }
    }
    LLVMBuildAggregateRet(widener->builder, sums, 2);
}

static void multiply_matrices(Widener *widener, LLVMValueRef call, LLVMValueRef *parts)
{
    static const char name[] = "lanes.matrix_multiply";
    Backend *backend = widener->backend;
    LLVMValueRef operands[MATRIX_OPERANDS];
    LLVMTypeRef types[MATRIX_OPERANDS];
    for (unsigned i = 0; i < MATRIX_OPERANDS; i++) {
        operands[i] = argument(widener, call, i);
        types[i] = LLVMTypeOf(operands[i]);
    }
    LLVMTypeRef pair = LLVMStructTypeInContext(backend->context, types, 2, false);
    if (!LLVMGetNamedFunction(backend->module, name)) {
        LLVMBasicBlockRef caller = LLVMGetInsertBlock(widener->builder);
        LLVMValueRef function = lanes_add_function(
            backend, name, LLVMFunctionType(pair, types, MATRIX_OPERANDS, false));
        LLVMPositionBuilderAtEnd(widener->builder, LLVMGetEntryBasicBlock(function));
        write_matrix_product(widener, function);
        LLVMPositionBuilderAtEnd(widener->builder, caller);
    }
    LLVMValueRef product = ir_call(widener->builder, name, pair, operands, MATRIX_OPERANDS);
    for (unsigned element = 0; element < 2; element++)
        parts[element] = LLVMBuildExtractValue(widener->builder, product, element, "");
}

/* Within a group, program order already orders memory. */
static void fence(Widener *widener, LLVMValueRef call)
{
    const Backend *backend = widener->backend;
    if (LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)) != MSLC_SCOPE_DEVICE)
        return;
    LLVMBuildFence(widener->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    if (backend->kernel->request->flags & MSLC_CHECK_ACCESSES) {
        LLVMTypeRef pointer = backend->pointer;
        LLVMBuildCall2(widener->builder, LLVMFunctionType(backend->nothing, &pointer, 1, false),
                       wide_load_member(widener, pointer, offsetof(CpuGroup, fence)),
                       &widener->group, 1, "");
    }
}

static LLVMValueRef compute(Widener *widener, LLVMValueRef call, MslcBuiltin builtin)
{
    LLVMBuilderRef builder = widener->builder;
    if (mslc_builtin_kind(builtin) == MSLC_KIND_POSITION)
        return widener->positions[builtin];
    LLVMValueRef values = argument(widener, call, 0);
    switch (builtin) {
    case MSLC_BUILTIN_BALLOT: return wide_mask_bits(widener, lanes_where(widener, values));
    case MSLC_BUILTIN_ANY: return wide_any(widener, lanes_where(widener, values));
    case MSLC_BUILTIN_ALL: {
        LLVMValueRef against = lanes_where(widener, LLVMBuildNot(builder, values, ""));
        return LLVMBuildNot(builder, wide_any(widener, against), "");
    }
    case MSLC_BUILTIN_SHUFFLE:
    case MSLC_BUILTIN_SHUFFLE_UP:
    case MSLC_BUILTIN_SHUFFLE_DOWN:
    case MSLC_BUILTIN_SHUFFLE_XOR:
    case MSLC_BUILTIN_BROADCAST: return shuffle(widener, call, builtin);
    case MSLC_BUILTIN_BROADCAST_FIRST: return wide_first_active(widener, values);
    case MSLC_BUILTIN_SUM_FLOAT: return sum_floats(widener, values);
    case MSLC_BUILTIN_PREFIX_SUM: return widen_prefix_sum(widener, values);
    default: return widen_reduce(widener, builtin, values);
    }
}

void widen_builtin(Widener *widener, LLVMValueRef call)
{
    const Backend *backend = widener->backend;
    MslcBuiltin builtin = mslc_builtin_called(call);
    switch (builtin) {
    case MSLC_BUILTIN_THREADGROUP_BARRIER:
        if (backend->warp_count > 1)
            wide_wait(widener, CPU_WARP_AT_BARRIER);
        break;
    case MSLC_BUILTIN_SIMDGROUP_BARRIER: break;
    case MSLC_BUILTIN_FENCE: fence(widener, call); break;
    case MSLC_BUILTIN_MATRIX_MULTIPLY:
        multiply_matrices(widener, call, wide_define_parts(widener, call));
        break;
    default: wide_define_parts(widener, call)[0] = compute(widener, call, builtin);
    }
}
