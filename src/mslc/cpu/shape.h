/* How a value differs between the lanes of a warp.
 *
 * The lanes fall into rows. Each lane holds its row's base plus a constant of its own, so a value
 * is known from its first lane in each row, the leader, and only leaders need be computed. One row
 * with equal constants is a uniform value; rows of one lane are a varying one. A warp of a 16-wide
 * block typically sees an address as two rows of consecutive elements.
 */
#ifndef CUPEL_MSLC_CPU_SHAPE_H
#define CUPEL_MSLC_CPU_SHAPE_H

#include "mslc/cpu/backend.h"

enum { SHORTEST_ROW = 8, ALL_BITS = 64 };

typedef struct {
    unsigned row;   /* lanes in a row: 32, 16, 8 or 1 */
    unsigned zeros; /* every base is a multiple of 2^zeros; ALL_BITS means that they are 0 */
    /* Widening an integer that may have wrapped within a row keeps its shape only as a guess, which
     * is tested at run time. So many low bits follow the shape even where the guess is wrong. */
    unsigned exact_bits;
    int64_t offsets[CPU_LANES];
} Shape;

/* The width in which a type's values have constants, or 0 if they are only uniform or varying. */
unsigned shape_width(LLVMTypeRef type);

Shape shape_uniform(void);
Shape shape_varying(void);
Shape shape_constant(uint64_t number, unsigned width);
/* A uniform multiple of 2^zeros, plus `stride` for each lane. */
Shape shape_linear(unsigned zeros, int64_t stride);

bool shape_equals(const Shape *left, const Shape *right);
bool shape_is_varying(const Shape *shape);
bool shape_is_uniform(const Shape *shape);
/* Each lane's value is its offset. */
bool shape_is_known(const Shape *shape);
bool shape_is_guess(const Shape *shape);
/* The length of the longest rows whose lanes are surely equal. */
unsigned shape_equal_lanes(const Shape *shape);
/* How many low bits are surely 0 in every lane. */
unsigned shape_low_zeros(const Shape *shape);
/* A lane's value less that of the leader of its row, for rows of the given length. */
int64_t shape_distance(const Shape *shape, unsigned lane, unsigned row, unsigned width);

/* What holds of both. Unless `lanes_mix`, all lanes take the same one of the two. */
Shape shape_meet(const Shape *left, const Shape *right, bool lanes_mix, unsigned width);
Shape shape_binary(LLVMOpcode opcode, const Shape *left, const Shape *right, unsigned width);
Shape shape_resize(const Shape *shape, unsigned from, unsigned to, bool is_signed);
/* The result of any function of operands that are equal in rows of so many lanes. */
Shape shape_of_rows(unsigned row, unsigned width);

#endif
