/* What the handler of an instruction works with. instructions.def says how one is chosen. */
#ifndef CUPEL_COMPILER_PTX_OPERATION_H
#define CUPEL_COMPILER_PTX_OPERATION_H

#include "compiler/ptx/lowering.h"

enum { PTX_MAX_OPERANDS = 8, PTX_MAX_TYPES = 4 };

typedef struct {
    PtxLowering *lowering;
    LLVMBuilderRef builder;
    const char *detail;   /* from the table */
    StringList modifiers; /* but for the types; one that is never taken is an error */
    uint64_t taken;       /* a bit for each of them */
    PtxType types[PTX_MAX_TYPES];
    PtxType type; /* the first, or its element's while the halves of a pair are computed */
    PtxSpace space;
    const PtxOperand *destination;
    const PtxOperand *sources;
    size_t source_count;
    LLVMValueRef in[PTX_MAX_OPERANDS]; /* the sources' values; NULL for one that is not read */
    LLVMTypeRef result_type;
    LLVMValueRef second; /* set by the handler, for the p of d|p */
} Operation;

/* Returns the destination's value, or NULL if there is none or the handler has written it. */
typedef LLVMValueRef PtxHandler(Operation *op);

#define INSTRUCTION(name, types, shape, handler, detail, ignored) PtxHandler ptx_##handler;
#include "compiler/ptx/instructions.def"
#undef INSTRUCTION

/* Whether the instruction has the modifier. */
bool ptx_take(Operation *op, const char *modifier);
/* Which of the blank-separated modifiers it has, or -1. ptx_require fails instead, and gives 0. */
int ptx_choose(Operation *op, const char *modifiers);
int ptx_require(Operation *op, const char *modifiers);
/* The first state space among the modifiers, which is kept in `space` too. */
PtxSpace ptx_take_space(Operation *op);

/* A register may be wider than the type: a read truncates and a write extends. */
LLVMValueRef ptx_read(PtxLowering *lowering, const PtxOperand *operand, PtxType type);
void ptx_write(PtxLowering *lowering, const PtxOperand *operand, PtxType type, LLVMValueRef value);
uint64_t ptx_immediate(PtxLowering *lowering, const PtxOperand *operand);
/* A number as a constant of the type. */
LLVMValueRef ptx_constant(PtxLowering *lowering, const PtxOperand *operand, PtxType type);
/* The pointer that [operand] stands for. */
LLVMValueRef ptx_address(PtxLowering *lowering, const PtxOperand *operand, PtxSpace space);
/* The pointer that a number stands for in a space, and the reverse. */
LLVMValueRef ptx_pointer_in(PtxLowering *lowering, LLVMValueRef number, PtxSpace space);
LLVMValueRef ptx_number_in(PtxLowering *lowering, LLVMValueRef pointer, PtxSpace space);
/* Exactly `count` operands: those in braces, the lanes of a vector register, or the one itself. */
const PtxOperand *ptx_elements(PtxLowering *lowering, const PtxOperand *operand, unsigned count);
void ptx_read_elements(Operation *op, const PtxOperand *operand, PtxType type, unsigned count,
                       LLVMValueRef *values);
/* To the destination. */
void ptx_write_elements(Operation *op, PtxType type, unsigned count, const LLVMValueRef *values);
/* NULL where the operand names no special register. */
LLVMValueRef ptx_special_register(PtxLowering *lowering, const PtxOperand *operand);

/* In the order of the device library's `rounding` arguments. */
typedef enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY } PtxRounding;
extern const char *const ptx_rounding_names[];

/* A 16-bit float as a float; anything wider is unchanged. */
LLVMValueRef ptx_widen(Operation *op, LLVMValueRef value, PtxType type);
/* A float, a double or a 64-bit integer of type `from` as an .f16 or .bf16. */
LLVMValueRef ptx_narrow(Operation *op, LLVMValueRef value, PtxType from, PtxType to,
                        PtxRounding rounding);
/* Subnormals become zero, if the instruction has .ftz. */
LLVMValueRef ptx_flush(Operation *op, LLVMValueRef value, PtxType type);
/* Applies .sat or .relu, if the instruction has one. */
LLVMValueRef ptx_clamp_float(Operation *op, LLVMValueRef value, PtxType type);
/* By the relation among the modifiers. */
LLVMValueRef ptx_compare_integers(Operation *op, LLVMValueRef a, LLVMValueRef b, bool is_signed);
/* The nearest number that has `bits` bits, in the type of `value`. */
LLVMValueRef ptx_saturate(Operation *op, LLVMValueRef value, bool from_signed, unsigned bits,
                          bool to_signed);

#endif
