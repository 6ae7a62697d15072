/* A pass is one launch: it transforms many lines, each short enough for shared memory. Every
 * transform, however long, is a few passes. */
#ifndef CUPEL_LIBS_CUFFT_PASS_H
#define CUPEL_LIBS_CUFFT_PASS_H

#include "libs/common/library.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PASS_THREADS = 256,
    PASS_TILE_BYTES = 32768,
    /* Two digits of a long axis, two other axes, and the batch. */
    PASS_MAX_LOOPS = 5,
    RADIX_BITS = 5,
    MAX_RADIX = (1 << RADIX_BITS) - 1,
};

typedef enum { SCALAR_FLOAT, SCALAR_DOUBLE, SCALAR_HALF, SCALAR_BFLOAT16 } Scalar;

/* The lines are counted by nested loops, innermost first. This is what a turn of one adds. */
typedef struct {
    uint64_t offset;
    uint32_t index;
} Turn;

/* Where lines are read or written. Point p of a line has the index
 *     p * step + the sum of its turns' indices
 * along the axis, and lies at the element
 *     index * stride + the sum of its turns' offsets. */
typedef struct {
    void *data;
    Scalar scalar;
    bool real;
    bool lines_adjoin; /* neighbouring lines are closer in memory than a line's points */
    uint32_t count;    /* later indices read as zero, and are not written */
    uint32_t step;
    uint64_t stride;
    Turn turns[PASS_MAX_LOOPS];
    /* By index, if not NULL: a source is multiplied by these, and a target by their conjugates. */
    const void *factors;
    /* Multiplies point p by the axis's root of unity to the power p * the sum of the twists. */
    bool twisted;
} Side;

/* What depends on the length of a line alone. */
typedef struct {
    uint32_t length;
    uint64_t radices;       /* RADIX_BITS each, the first lowest */
    const void *roots;      /* exp(-2 pi i k / length) */
    const uint16_t *places; /* where those radices leave each frequency */
} Line;

/* Power e of a root of unity is coarse[e >> shift] * fine[the rest of e]. */
typedef struct {
    const void *coarse, *fine;
    uint32_t shift;
} Powers;

/* Tables and arithmetic are double if the data are, and else float. */
typedef struct {
    Line line;
    Side source, target;
    uint32_t lines, loops, extents[PASS_MAX_LOOPS], twists[PASS_MAX_LOOPS];
    Powers powers;
    /* If not 0, the source is half the spectrum of a real signal of this length. Its terms count
     * twice for the missing half, which leaves the real part of the result right. */
    uint32_t halved_length;
    bool inverse; /* conjugates what is read, and what is written */
} Pass;

cudaError_t pass_run(const Pass *pass, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
