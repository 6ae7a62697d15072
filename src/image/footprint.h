/* The memory that a kernel may touch, as formulas in its arguments and the thread's indices. The
 * compiler finds them, and the runtime works them out for a launch, to prove a fusion right. */
#ifndef CUPEL_IMAGE_FOOTPRINT_H
#define CUPEL_IMAGE_FOOTPRINT_H

#include "support/wire.h"

typedef enum {
    TERM_UNKNOWN,
    TERM_CONSTANT,  /* `number` */
    TERM_PARAMETER, /* at offset `number` */
    TERM_SEGMENT,   /* the address of the module's segment `number` */
    TERM_REGISTER,  /* `number` counts through threadIdx, blockDim, blockIdx and gridDim */
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_AND,
    TERM_RESIZE,
    /* A counter that starts at operand 0, and grows by operand 1 while it is less than operand 2
     * plus `number`. */
    TERM_LOOP,
} TermKind;

/* An integer of `bits` bits. Its operands are the numbers of earlier terms; term 0 is unknown. */
typedef struct {
    uint32_t kind, bits, is_signed;
    uint32_t operands[3];
    uint64_t number;
} Term;

/* left < right + inclusive */
typedef struct {
    uint32_t left, right, is_signed, inclusive;
} Guard;

typedef struct {
    uint32_t address, size, writes;
    LIST(Guard) guards; /* all of which hold where it happens */
} Touch;

typedef struct Footprint {
    const char *obstacle; /* why the kernel can never be fused, as "it has a barrier"; or "" */
    LIST(Term) terms;
    LIST(Touch) touches;
} Footprint;

void footprint_write(Text *out, const Footprint *footprint);
Footprint footprint_read(Arena *arena, WireReader *reader);

#endif
