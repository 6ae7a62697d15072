/* %tid, %clock and the rest. */
#include "compiler/ptx/build.h"

#include <string.h>

typedef enum {
    SPECIAL_READ, /* the intrinsic named `source` */
    SPECIAL_READ_64,
    SPECIAL_WIDENED,   /* from 32 bits to 64 */
    SPECIAL_HIGH_WORD, /* of the 64-bit one */
    SPECIAL_LOW_WORD,
    SPECIAL_CONSTANT,
    SPECIAL_WARP_NUMBER,
    SPECIAL_LANE_MASK, /* lanes in a relation to this one */
} SpecialKind;

enum { LANES_BELOW = 1, THIS_LANE = 2, LANES_ABOVE = 4 };

static const struct {
    const char *name;
    bool has_axes;
    SpecialKind kind;
    const char *source;
    uint32_t value;
} specials[] = {
    {"tid", true, SPECIAL_READ, "tid", 0},
    {"ntid", true, SPECIAL_READ, "ntid", 0},
    {"ctaid", true, SPECIAL_READ, "ctaid", 0},
    {"nctaid", true, SPECIAL_READ, "nctaid", 0},
    {"laneid", false, SPECIAL_READ, "laneid", 0},
    {"warpid", false, SPECIAL_WARP_NUMBER, NULL, 0},
    {"nwarpid", false, SPECIAL_CONSTANT, NULL, 48},
    {"smid", false, SPECIAL_READ, "smid", 0},
    {"nsmid", false, SPECIAL_READ, "nsmid", 0},
    {"gridid", false, SPECIAL_WIDENED, "gridid", 0},
    {"lanemask_eq", false, SPECIAL_LANE_MASK, NULL, THIS_LANE},
    {"lanemask_lt", false, SPECIAL_LANE_MASK, NULL, LANES_BELOW},
    {"lanemask_le", false, SPECIAL_LANE_MASK, NULL, LANES_BELOW | THIS_LANE},
    {"lanemask_gt", false, SPECIAL_LANE_MASK, NULL, LANES_ABOVE},
    {"lanemask_ge", false, SPECIAL_LANE_MASK, NULL, LANES_ABOVE | THIS_LANE},
    {"clock", false, SPECIAL_READ, "clock", 0},
    {"clock_hi", false, SPECIAL_HIGH_WORD, "clock64", 0},
    {"clock64", false, SPECIAL_READ_64, "clock64", 0},
    {"globaltimer", false, SPECIAL_READ_64, "globaltimer", 0},
    {"globaltimer_lo", false, SPECIAL_LOW_WORD, "globaltimer", 0},
    {"globaltimer_hi", false, SPECIAL_HIGH_WORD, "globaltimer", 0},
    {"dynamic_smem_size", false, SPECIAL_READ, "dynamic_smem_size", 0},
    {"total_smem_size", false, SPECIAL_READ, "total_smem_size", 0},
    /* A cluster is one block. */
    {"clusterid", true, SPECIAL_READ, "ctaid", 0},
    {"nclusterid", true, SPECIAL_READ, "nctaid", 0},
    {"cluster_ctaid", true, SPECIAL_CONSTANT, NULL, 0},
    {"cluster_nctaid", true, SPECIAL_CONSTANT, NULL, 1},
    {"cluster_ctarank", false, SPECIAL_CONSTANT, NULL, 0},
    {"cluster_nctarank", false, SPECIAL_CONSTANT, NULL, 1},
};

static LLVMValueRef read_register(const Operation *op, const char *name, const char *axis,
                                  unsigned bits)
{
    const char *intrinsic = arena_format(op->lowering->arena, "llvm.nvvm.read.ptx.sreg.%s%s%s",
                                         name, axis ? "." : "", axis ? axis : "");
    return ir_call(op->builder, intrinsic, integer_type(op, bits), NULL, 0);
}

static LLVMValueRef warp_number(const Operation *op)
{
    LLVMValueRef thread = read_register(op, "tid", "z", 32);
    for (const char *const *axis = (const char *const[]){"y", "x", NULL}; *axis; axis++) {
        thread = multiply(op, thread, read_register(op, "ntid", *axis, 32));
        thread = add(op, thread, read_register(op, "tid", *axis, 32));
    }
    return shift_right(op, thread, word(op, 5), false);
}

static LLVMValueRef lane_mask(const Operation *op, uint32_t relation)
{
    LLVMValueRef lane = read_register(op, "laneid", NULL, 32);
    if (relation == THIS_LANE)
        return shift_left(op, word(op, 1), lane);
    bool upward = relation & LANES_ABOVE, inclusive = relation & THIS_LANE;
    LLVMValueRef upper = shift_left(op, word(op, upward == inclusive ? ~0U : ~1U), lane);
    return upward ? upper : bit_not(op, upper);
}

LLVMValueRef ptx_special_register(PtxLowering *lowering, const PtxOperand *operand)
{
    const Operation *op = &(Operation){.lowering = lowering, .builder = lowering->builder};
    const char *axis = operand->selector;
    if (*operand->name != '%' || (axis && (axis[1] || !strchr("xyzw", *axis))))
        return NULL;
    if (string_equals(operand->name, "%is_explicit_cluster") && !axis)
        return LLVMConstNull(integer_type(op, 1));
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (!string_equals(operand->name + 1, specials[i].name) ||
            specials[i].has_axes != (axis != NULL))
            continue;
        if (axis && *axis == 'w')
            return word(op, 0);
        const char *source = specials[i].source;
        switch (specials[i].kind) {
        case SPECIAL_READ: return read_register(op, source, axis, 32);
        case SPECIAL_READ_64: return read_register(op, source, NULL, 64);
        case SPECIAL_WIDENED: return resize(op, read_register(op, source, NULL, 32), 64, false);
        case SPECIAL_HIGH_WORD: return piece(op, read_register(op, source, NULL, 64), 1, 32);
        case SPECIAL_LOW_WORD: return piece(op, read_register(op, source, NULL, 64), 0, 32);
        case SPECIAL_CONSTANT: return word(op, specials[i].value);
        case SPECIAL_WARP_NUMBER: return warp_number(op);
        case SPECIAL_LANE_MASK: return lane_mask(op, specials[i].value);
        }
    }
    return NULL;
}
