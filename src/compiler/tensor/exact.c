/* With the lanes renumbered, A and the sums of a slice are simdgroup_matrix elements as they are.
 * B has to be transposed, which costs nothing where it comes from a load. */
#include "compiler/tensor/exact.h"

#include "compiler/lower/launch.h"
#include "compiler/tensor/gather.h"
#include "compiler/tensor/slices.h"

/* Lane 4g + t gets the value from lane first + g * per_group + t * per_quarter. */
static Sources strided(LLVMValueRef value, unsigned first, unsigned per_group, unsigned per_quarter)
{
    Sources sources;
    FOR_EACH_LANE (lane) {
        sources.value[lane] = value;
        sources.lane[lane] = (uint8_t)(first + lane / 4 * per_group + lane % 4 * per_quarter);
    }
    return sources;
}

/* The word in which lane 4g + t finds element g of column 2t + e, if a word holds two. */
static Sources turned(LLVMValueRef word, unsigned e)
{
    Sources sources = strided(word, 4 * e, 0, 8);
    FOR_EACH_LANE (lane)
        sources.lane[lane] += lane / 8;
    return sources;
}

static bool calls(LLVMValueRef value, const char *name)
{
    return string_equals(ir_callee_name(value), name);
}

static LLVMValueRef build_transposed(Compilation *compilation, LLVMValueRef word, Map *done)
{
    LLVMBuilderRef builder = compilation->builder;
    if (calls(word, TRANSPOSE_MATRIX))
        return LLVMGetOperand(word, 0);
    if (!calls(word, LOAD_MATRIX) && !calls(word, LOAD_TRANSPOSED))
        return build_convergent(compilation, TRANSPOSE_MATRIX, compilation->i32, &word, 1);
    if (!map_get(done, word)) {
        ir_position(builder, word);
        map_put(done, word,
                build_convergent(compilation,
                                 calls(word, LOAD_MATRIX) ? LOAD_TRANSPOSED : LOAD_MATRIX,
                                 compilation->i32,
                                 IR_ARGUMENTS(LLVMGetOperand(word, 0), LLVMGetOperand(word, 1))));
    }
    return map_get(done, word);
}

static LLVMValueRef as_float(Compilation *compilation, LLVMValueRef bits)
{
    return ir_from_bits(compilation->builder, bits, compilation->f32);
}

static LLVMValueRef bfloat_at(Compilation *compilation, LLVMValueRef word, unsigned index)
{
    LLVMBuilderRef builder = compilation->builder;
    return as_float(compilation,
                    index ? LLVMBuildAnd(builder, word, constant_i32(compilation, 0xffff0000), "")
                          : LLVMBuildShl(builder, word, constant_i32(compilation, 16), ""));
}

/* A slice of tf32 is only four deep, so every other row of the right operand is zero. */
static LLVMValueRef single_at(Compilation *compilation, LLVMValueRef word, unsigned index)
{
    Sources sources = turned(word, index);
    FOR_EACH_LANE (lane)
        if (lane / 4 % 2)
            sources.value[lane] = constant_i32(compilation, 0);
    return as_float(compilation, build_gather(compilation, &sources));
}

static LLVMValueRef build_matrix_product(Compilation *compilation, Slice slice, Map *transposed)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef a = LLVMGetOperand(slice.call, SLICE_A), b = LLVMGetOperand(slice.call, SLICE_B);
    ir_position(builder, slice.call);
    if (slice.a->per_word == 2)
        b = build_transposed(compilation, b, transposed);
    ir_position(builder, slice.call);

    LLVMValueRef arguments[6] = {a, b};
    unsigned count = slice.a == element_named("f16") ? 2 : 4;
    for (unsigned i = 0; i < 2; i++) {
        if (slice.a->per_word == 1) {
            arguments[i] = as_float(compilation, i ? constant_i32(compilation, 0) : a);
            arguments[2 + i] = single_at(compilation, b, i);
        } else if (count == 4) {
            arguments[i] = bfloat_at(compilation, a, i);
            arguments[2 + i] = bfloat_at(compilation, b, i);
        }
        arguments[count + i] = LLVMBuildExtractElement(
            builder, LLVMGetOperand(slice.call, SLICE_SUMS), constant_i32(compilation, i), "");
    }
    return build_convergent(compilation, count == 2 ? "__msl_matrix_f16" : "__msl_matrix_f32",
                            compilation->i64, arguments, count + 2);
}

void multiply_exactly(Compilation *compilation)
{
    Map transposed = scratch_map(compilation);
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        Slice slice = slice_of(*instruction);
        if (!slice.call)
            continue;
        LLVMValueRef product = build_matrix_product(compilation, slice, &transposed);
        ir_mark_pure(ir_callee(product));
        ir_replace(slice.call, ir_from_bits(compilation->builder, product, LLVMTypeOf(slice.call)));
    }
}

/* The lane's `lane >> shift & mask`, times `scale`. */
static LLVMValueRef lane_field(Compilation *compilation, unsigned shift, unsigned mask,
                               unsigned scale)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef lane =
        ir_call(builder, "llvm.nvvm.read.ptx.sreg.laneid", compilation->i32, NULL, 0);
    LLVMValueRef field =
        LLVMBuildAnd(builder, LLVMBuildLShr(builder, lane, constant_i32(compilation, shift), ""),
                     constant_i32(compilation, mask), "");
    return LLVMBuildMul(builder, field, constant_i32(compilation, scale), "");
}

static unsigned first_row_lane(LLVMValueRef move)
{
    return 8 * (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(move, 1));
}

static LLVMValueRef build_address(Compilation *compilation, Sources rows, LLVMValueRef offset)
{
    return ir_offset(compilation->builder, build_gather(compilation, &rows), offset);
}

static LLVMValueRef build_pair_address(Compilation *compilation, LLVMValueRef move)
{
    return build_address(compilation, strided(LLVMGetOperand(move, 0), first_row_lane(move), 1, 0),
                         lane_field(compilation, 0, 3, 4));
}

static LLVMValueRef build_transposed_half(Compilation *compilation, LLVMValueRef move, unsigned e)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef source = LLVMGetOperand(move, 0);
    if (calls(move, LOAD_TRANSPOSED))
        return LLVMBuildLoad2(builder, compilation->i16,
                              build_address(compilation,
                                            strided(source, first_row_lane(move) + e, 0, 2),
                                            lane_field(compilation, 2, 7, 2)),
                              "");
    Sources words = turned(source, e);
    LLVMValueRef word = build_gather(compilation, &words);
    return LLVMBuildTrunc(builder,
                          LLVMBuildLShr(builder, word, lane_field(compilation, 2, 1, 16), ""),
                          compilation->i16, "");
}

static LLVMValueRef expand_move(Compilation *compilation, LLVMValueRef move)
{
    LLVMBuilderRef builder = compilation->builder;
    if (calls(move, LOAD_MATRIX))
        return LLVMBuildLoad2(builder, compilation->i32, build_pair_address(compilation, move), "");
    if (calls(move, STORE_MATRIX))
        return LLVMBuildStore(builder, LLVMGetOperand(move, 2),
                              build_pair_address(compilation, move));
    if (!calls(move, LOAD_TRANSPOSED) && !calls(move, TRANSPOSE_MATRIX))
        return NULL;
    LLVMValueRef halves[2];
    for (unsigned e = 0; e < 2; e++)
        halves[e] = LLVMBuildZExt(builder, build_transposed_half(compilation, move, e),
                                  compilation->i32, "");
    return LLVMBuildOr(builder, halves[0],
                       LLVMBuildShl(builder, halves[1], constant_i32(compilation, 16), ""), "");
}

void expand_matrix_moves(Compilation *compilation)
{
    replace_instructions(compilation, expand_move);
}
