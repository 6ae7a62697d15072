/* %tid, %clock and the rest. */
#include "compiler/ptx/build.h"

#include <string.h>

typedef enum {
    SPECIAL_READ, /* the intrinsic named `source` */
    SPECIAL_READ_64,
    SPECIAL_HIGH_WORD, /* of the 64-bit one */
    SPECIAL_LOW_WORD,
    SPECIAL_CONSTANT,
} SpecialKind;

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
    {"warpid", false, SPECIAL_READ, "warpid", 0},
    {"nwarpid", false, SPECIAL_READ, "nwarpid", 0},
    {"smid", false, SPECIAL_READ, "smid", 0},
    {"nsmid", false, SPECIAL_READ, "nsmid", 0},
    {"lanemask_eq", false, SPECIAL_READ, "lanemask.eq", 0},
    {"lanemask_lt", false, SPECIAL_READ, "lanemask.lt", 0},
    {"lanemask_le", false, SPECIAL_READ, "lanemask.le", 0},
    {"lanemask_gt", false, SPECIAL_READ, "lanemask.gt", 0},
    {"lanemask_ge", false, SPECIAL_READ, "lanemask.ge", 0},
    {"clock", false, SPECIAL_READ, "clock", 0},
    {"clock_hi", false, SPECIAL_HIGH_WORD, "clock64", 0},
    {"clock64", false, SPECIAL_READ_64, "clock64", 0},
    {"globaltimer", false, SPECIAL_READ_64, "globaltimer", 0},
    {"globaltimer_lo", false, SPECIAL_LOW_WORD, "globaltimer", 0},
    {"globaltimer_hi", false, SPECIAL_HIGH_WORD, "globaltimer", 0},
    {"dynamic_smem_size", false, SPECIAL_READ, "dynamic_smem_size", 0},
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
        case SPECIAL_HIGH_WORD: return piece(op, read_register(op, source, NULL, 64), 1, 32);
        case SPECIAL_LOW_WORD: return piece(op, read_register(op, source, NULL, 64), 0, 32);
        case SPECIAL_CONSTANT: return word(op, specials[i].value);
        }
    }
    return NULL;
}
