/* mma, ldmatrix and stmatrix, as the calls that compiler/tensor/slices.h describes. An
 * mma is one call for each eight rows of A and each register of B. */
#include "compiler/ptx/build.h"

enum { MAX_REGISTERS = 8, SLICE_BITS = 128 };

typedef struct {
    PtxType d, a, b, c;
    unsigned row_groups; /* of eight rows */
    unsigned slices;     /* registers of B */
    bool is_sparse;
} Product;

static bool is_either(PtxType type, PtxType first, PtxType second)
{
    return type == first || type == second;
}

static bool has_valid_types(const Product *product)
{
    PtxType a = product->a, b = product->b, c = product->c, d = product->d;
    bool sums_floats = is_either(c, PTX_F16, PTX_F32) && is_either(d, PTX_F16, PTX_F32);
    bool sums_integers = c == PTX_S32 && d == PTX_S32;
    switch (a) {
    case PTX_F16: return b == a && sums_floats;
    case PTX_BF16:
    case PTX_TF32: return b == a && c == PTX_F32 && d == PTX_F32;
    case PTX_E4M3:
    case PTX_E5M2: return is_either(b, PTX_E4M3, PTX_E5M2) && sums_floats;
    case PTX_F64: return b == a && c == a && d == a && !product->is_sparse;
    case PTX_S8:
    case PTX_U8: return is_either(b, PTX_S8, PTX_U8) && sums_integers;
    case PTX_S4:
    case PTX_U4: return is_either(b, PTX_S4, PTX_U4) && sums_integers;
    case PTX_B1: return b == a && sums_integers && !product->is_sparse;
    default: return false;
    }
}

static bool take_shape(Operation *op, Product *product)
{
    static const unsigned depths[] = {4, 16, 32, 128, 4, 8, 16, 32, 64, 128, 256};
    enum { FIRST_OF_SIXTEEN_ROWS = 4 };
    int shape = ptx_require(op, "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 m16n8k32 "
                                "m16n8k64 m16n8k128 m16n8k256");
    product->row_groups = shape < FIRST_OF_SIXTEEN_ROWS ? 1 : 2;
    product->slices =
        depths[shape] / (product->a == PTX_F64 ? 4 : SLICE_BITS / ptx_types[product->a].bits);
    unsigned most = product->is_sparse || product->a == PTX_F64 ? 4 : 2;
    return product->slices > product->is_sparse && product->slices <= most;
}

/* Two .f16 share a register, and are summed as floats. */
static void read_sums(Operation *op, PtxType type, unsigned count, LLVMValueRef *sums)
{
    if (type != PTX_F16) {
        ptx_read_elements(op, &op->sources[2], type, count, sums);
        return;
    }
    LLVMValueRef pairs[MAX_REGISTERS];
    ptx_read_elements(op, &op->sources[2], PTX_B32, count / 2, pairs);
    LLVMTypeRef half = ptx_llvm_type(op->lowering, PTX_F16);
    for (unsigned i = 0; i < count; i++)
        sums[i] = ptx_widen(op, ir_from_bits(op->builder, piece(op, pairs[i / 2], i % 2, 16), half),
                            PTX_F16);
}

static void write_sums(Operation *op, PtxType type, unsigned count, LLVMValueRef *sums)
{
    if (type != PTX_F16) {
        ptx_write_elements(op, type, count, sums);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        sums[i] = ptx_narrow(op, sums[i], PTX_F32, PTX_F16, ROUND_NEAREST);
    for (size_t i = 0; i < count / 2; i++)
        sums[i] = join(op, &sums[2 * i], 2);
    ptx_write_elements(op, PTX_B32, count / 2, sums);
}

/* The register of rows `group` and slice `slice` is a[slice * row_groups + group]. */
static void read_sparse(Operation *op, const Product *product, LLVMValueRef *a)
{
    unsigned sparse_slices = product->slices / 2,
             unit_bits = ptx_types[product->a].bits >= 16 ? 16 : 8;
    unsigned lanes = sparse_slices * 16 / unit_bits;
    uint64_t selector = ptx_immediate(op->lowering, &op->sources[4]);
    if (selector >= 4 / lanes)
        ptx_fail(op->lowering, "the sparsity selector must be below %u", 4 / lanes);
    LLVMValueRef sparse[MAX_REGISTERS];
    ptx_read_elements(op, &op->sources[0], PTX_B32, sparse_slices * product->row_groups, sparse);
    for (unsigned slice = 0; slice < product->slices; slice++) {
        for (unsigned group = 0; group < product->row_groups; group++) {
            LLVMValueRef indices = ir_call(
                op->builder, "__cupel_matrix_indices", integer_type(op, 32),
                IR_ARGUMENTS(op->in[3], word(op, unit_bits), word(op, (uint32_t)selector * lanes),
                             word(op, slice / 2), word(op, group)));
            a[slice * product->row_groups + group] =
                ir_call(op->builder, "__cupel_matrix_densify", integer_type(op, 32),
                        IR_ARGUMENTS(sparse[slice / 2 * product->row_groups + group], indices,
                                     word(op, unit_bits), word(op, slice % 2)));
        }
    }
}

static const char *routine_name(Operation *op, const Product *product)
{
    const char *second = ptx_types[product->b].name;
    if (product->a == PTX_B1) {
        ptx_require(op, "popc");
        second = ptx_require(op, "and xor") ? "xor" : "and";
    }
    return arena_format(op->lowering->arena, "__cupel_mma_%s_%s", ptx_types[product->a].name,
                        second);
}

static void accumulate(Operation *op, const Product *product, const LLVMValueRef *a,
                       const LLVMValueRef *b, LLVMValueRef *sums)
{
    const char *name = routine_name(op, product);
    bool saturates = product->d == PTX_S32 && ptx_take(op, "satfinite");
    LLVMValueRef pair = LLVMConstNull(LLVMVectorType(LLVMTypeOf(sums[0]), 2));
    for (unsigned i = 0; i < 2 && !saturates; i++)
        pair = LLVMBuildInsertElement(op->builder, pair, sums[i], word(op, i), "");
    for (size_t slice = 0; slice < product->slices; slice++)
        pair = ir_call(op->builder, name, LLVMTypeOf(pair),
                       IR_ARGUMENTS(a[slice * product->row_groups], b[slice], pair));
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef sum = LLVMBuildExtractElement(op->builder, pair, word(op, i), "");
        sums[i] = saturates ? generic(op, "llvm.sadd.sat", IR_ARGUMENTS(sums[i], sum)) : sum;
    }
}

static LLVMValueRef read_four_halves(Operation *op, size_t source)
{
    LLVMValueRef pairs[2];
    ptx_read_elements(op, &op->sources[source], PTX_B32, 2, pairs);
    return join(op, pairs, 2);
}

static LLVMValueRef truth(Operation *op, bool value)
{
    return LLVMConstInt(integer_type(op, 1), value, false);
}

/* The one shape that has a choice of layouts: A's is the first of the two named. */
static void multiply_in_quads(Operation *op, const Product *product)
{
    StringList layouts = {0};
    FOR_EACH (modifier, op->modifiers)
        if ((string_equals(*modifier, "row") || string_equals(*modifier, "col")) &&
            ptx_take(op, *modifier))
            LIST_PUSH(op->lowering->arena, &layouts, *modifier);
    if (layouts.count != 2 || product->c != product->d || product->is_sparse) {
        ptx_fail(op->lowering, "needs two layouts, and one type for both accumulators");
        return;
    }
    LLVMValueRef a = read_four_halves(op, 0), b = read_four_halves(op, 1), sums[MAX_REGISTERS];
    read_sums(op, product->c, MAX_REGISTERS, sums);
    for (unsigned i = 0; i < MAX_REGISTERS; i++)
        sums[i] = ir_call(op->builder, "__cupel_mma_quad", LLVMTypeOf(sums[i]),
                          IR_ARGUMENTS(a, truth(op, *layouts.items[0] == 'r'), b,
                                       truth(op, *layouts.items[1] == 'c'), sums[i], word(op, i),
                                       truth(op, product->d == PTX_F32)));
    write_sums(op, product->d, MAX_REGISTERS, sums);
}

LLVMValueRef ptx_mma(Operation *op)
{
    Product product = {.d = op->types[0],
                       .a = op->types[1],
                       .b = op->types[2],
                       .c = op->types[3],
                       .is_sparse = op->source_count > 3};
    if (!has_valid_types(&product)) {
        ptx_fail(op->lowering, "these four types do not go together");
        return NULL;
    }
    if (product.a == PTX_F16 && ptx_take(op, "m8n8k4")) {
        multiply_in_quads(op, &product);
        return NULL;
    }
    if (!take_shape(op, &product)) {
        ptx_fail(op->lowering, "the shape does not suit type .%s", ptx_types[product.a].name);
        return NULL;
    }
    ptx_require(op, "row");
    ptx_require(op, "col");
    PtxType fragment = product.a == PTX_F64 ? PTX_F64 : PTX_B32;
    if (fragment == PTX_F64)
        ptx_take(op, "rn");

    LLVMValueRef a[MAX_REGISTERS], b[MAX_REGISTERS], sums[MAX_REGISTERS];
    if (product.is_sparse)
        read_sparse(op, &product, a);
    else
        ptx_read_elements(op, &op->sources[0], fragment, product.slices * product.row_groups, a);
    ptx_read_elements(op, &op->sources[1], fragment, product.slices, b);
    read_sums(op, product.c, 2 * product.row_groups, sums);
    for (size_t group = 0; group < product.row_groups; group++)
        accumulate(op, &product, &a[group], b, &sums[2 * group]);
    write_sums(op, product.d, 2 * product.row_groups, sums);
    return NULL;
}

static LLVMValueRef shared_address(Operation *op)
{
    if (op->space != PTX_GENERIC && op->space != PTX_SHARED)
        ptx_fail(op->lowering, "the matrices lie in shared memory");
    return LLVMBuildPointerCast(op->builder, op->in[0],
                                LLVMPointerTypeInContext(op->lowering->context, NVPTX_SHARED), "");
}

LLVMValueRef ptx_load_matrix(Operation *op)
{
    unsigned count = 1U << ptx_require(op, "x1 x2 x4");
    const char *name =
        ptx_take(op, "trans") ? "__cupel_matrix_load_transposed" : "__cupel_matrix_load";
    LLVMValueRef address = shared_address(op), pairs[MAX_REGISTERS];
    for (unsigned i = 0; i < count; i++)
        pairs[i] =
            ir_call(op->builder, name, integer_type(op, 32), IR_ARGUMENTS(address, word(op, i)));
    ptx_write_elements(op, PTX_B32, count, pairs);
    return NULL;
}

LLVMValueRef ptx_store_matrix(Operation *op)
{
    unsigned count = 1U << ptx_require(op, "x1 x2 x4");
    LLVMValueRef address = shared_address(op), pairs[MAX_REGISTERS];
    ptx_read_elements(op, &op->sources[1], PTX_B32, count, pairs);
    for (unsigned i = 0; i < count; i++) {
        if (ptx_take(op, "trans"))
            pairs[i] = ir_call(op->builder, "__cupel_matrix_transpose", integer_type(op, 32),
                               &pairs[i], 1);
        ir_call(op->builder, "__cupel_matrix_store", void_type(op),
                IR_ARGUMENTS(address, word(op, i), pairs[i]));
    }
    return NULL;
}
