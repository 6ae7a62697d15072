/* Comparison and selection. */
#include "compiler/ptx/build.h"

static LLVMValueRef compare_floats(Operation *op, LLVMValueRef a, LLVMValueRef b, PtxType type)
{
    static const LLVMRealPredicate predicates[] = {
        LLVMRealOEQ, LLVMRealONE, LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealUEQ,
        LLVMRealUNE, LLVMRealULT, LLVMRealULE, LLVMRealUGT, LLVMRealUGE, LLVMRealORD, LLVMRealUNO};
    int relation = ptx_require(op, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan");
    a = ptx_widen(op, ptx_flush(op, a, type), type);
    b = ptx_widen(op, ptx_flush(op, b, type), type);
    return LLVMBuildFCmp(op->builder, predicates[relation], a, b, "");
}

LLVMValueRef ptx_compare_integers(Operation *op, LLVMValueRef a, LLVMValueRef b, bool is_signed)
{
    static const LLVMIntPredicate predicates[][2] = {
        {LLVMIntEQ, LLVMIntEQ},   {LLVMIntNE, LLVMIntNE},   {LLVMIntULT, LLVMIntSLT},
        {LLVMIntULE, LLVMIntSLE}, {LLVMIntUGT, LLVMIntSGT}, {LLVMIntUGE, LLVMIntSGE},
        {LLVMIntULT, LLVMIntULT}, {LLVMIntULE, LLVMIntULE}, {LLVMIntUGT, LLVMIntUGT},
        {LLVMIntUGE, LLVMIntUGE}};
    return compare(op, a, predicates[ptx_require(op, "eq ne lt le gt ge lo ls hi hs")][is_signed],
                   b);
}

/* Compares the first two sources, or one half of each if they are pairs. */
static LLVMValueRef compare_sources(Operation *op, PtxType type, unsigned half)
{
    LLVMValueRef a = op->in[0], b = op->in[1];
    if (ptx_is_packed(type)) {
        type = ptx_types[type].element;
        LLVMTypeRef element = ptx_llvm_type(op->lowering, type);
        a = ir_from_bits(op->builder, piece(op, a, half, ptx_types[type].bits), element);
        b = ir_from_bits(op->builder, piece(op, b, half, ptx_types[type].bits), element);
    }
    if (!ptx_is_float(type))
        return ptx_compare_integers(op, a, b, ptx_is_signed(type));
    if (type == PTX_F16 || type == PTX_BF16 || type == PTX_F32 || type == PTX_F64)
        return compare_floats(op, a, b, type);
    ptx_fail(op->lowering, "type .%s cannot be compared", ptx_types[type].name);
    return LLVMConstNull(integer_type(op, 1));
}

static LLVMValueRef with_third_source(Operation *op, LLVMValueRef truth)
{
    static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor};
    if (!op->in[2])
        return truth;
    return LLVMBuildBinOp(op->builder, opcodes[ptx_require(op, "and or xor")], truth, op->in[2],
                          "");
}

LLVMValueRef ptx_set_predicate(Operation *op)
{
    LLVMValueRef truth = compare_sources(op, op->type, 0);
    if (op->destination->second)
        op->second = with_third_source(
            op, ptx_is_packed(op->type) ? compare_sources(op, op->type, 1) : bit_not(op, truth));
    return with_third_source(op, truth);
}

LLVMValueRef ptx_set(Operation *op)
{
    PtxType element = ptx_types[op->type].element;
    unsigned count = ptx_is_packed(op->types[1]) ? 2 : 1, bits = ptx_types[op->type].bits / count;
    if (ptx_is_float(element) && bits != ptx_types[element].bits) {
        ptx_fail(op->lowering, "only one of the types is a pair");
        return NULL;
    }
    uint64_t one = element == PTX_F32    ? 0x3f800000
                   : element == PTX_F16  ? 0x3c00
                   : element == PTX_BF16 ? 0x3f80
                                         : UINT64_MAX >> (64 - bits);
    LLVMValueRef if_true = LLVMConstInt(integer_type(op, bits), one, false), parts[2];
    for (unsigned i = 0; i < count; i++)
        parts[i] = choose(op, with_third_source(op, compare_sources(op, op->types[1], i)), if_true,
                          number(if_true, 0));
    return join(op, parts, count);
}

LLVMValueRef ptx_select(Operation *op)
{
    return choose(op, op->in[2], op->in[0], op->in[1]);
}

LLVMValueRef ptx_select_by_sign(Operation *op)
{
    LLVMValueRef test = op->in[2], zero = LLVMConstNull(LLVMTypeOf(test));
    if (op->types[1] == PTX_S32)
        return choose(op, compare(op, test, LLVMIntSGE, zero), op->in[0], op->in[1]);
    if (op->types[1] == PTX_F32)
        return choose(
            op, LLVMBuildFCmp(op->builder, LLVMRealOGE, ptx_flush(op, test, PTX_F32), zero, ""),
            op->in[0], op->in[1]);
    ptx_fail(op->lowering, "the second type is .s32 or .f32");
    return NULL;
}

LLVMValueRef ptx_classify(Operation *op)
{
    enum { FINITE, INFINITE, NUMBER, NOT_A_NUMBER, NORMAL, SUBNORMAL };
    static const LLVMIntPredicate to_infinity[] = {[FINITE] = LLVMIntULT,
                                                   [INFINITE] = LLVMIntEQ,
                                                   [NUMBER] = LLVMIntULE,
                                                   [NOT_A_NUMBER] = LLVMIntUGT};
    int class = ptx_require(op, "finite infinite number notanumber normal subnormal");
    LLVMValueRef size = ir_to_bits(op->builder, op->in[0]);
    uint64_t sign = UINT64_C(1) << (width_of(size) - 1);
    uint64_t least_normal = UINT64_C(1) << (op->type == PTX_F32 ? 23 : 52);
    size = bit_and(op, size, number(size, sign - 1));
    LLVMValueRef infinity = number(size, sign - least_normal);
    if (class < NORMAL)
        return compare(op, size, to_infinity[class], infinity);
    LLVMValueRef subnormal = compare(op, subtract(op, size, number(size, 1)), LLVMIntULT,
                                     number(size, least_normal - 1));
    /* Zero counts as normal. */
    return class == SUBNORMAL
               ? subnormal
               : bit_and(op, bit_not(op, subnormal), compare(op, size, LLVMIntULT, infinity));
}
