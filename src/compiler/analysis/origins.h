/* Where each pointer can point. Addresses are followed through integers and through memory, so
 * the answer holds however a program disguises them. */
#ifndef CUPEL_COMPILER_ANALYSIS_ORIGINS_H
#define CUPEL_COMPILER_ANALYSIS_ORIGINS_H

#include "compiler/ir.h"
#include "support/map.h"

/* The kinds of memory in a translated kernel. A set of them is a mask of `1 << space`. */
typedef enum {
    SPACE_DEVICE,
    SPACE_THREADGROUP,
    SPACE_THREAD,
    SPACE_CONSTANT,
    SPACE_POOL, /* CUDA's shared memory, moved to device memory */
    SPACE_COUNT,
} Space;

enum { SHARED_SPACES = 1 << SPACE_THREADGROUP | 1 << SPACE_POOL };

/* Its call stands for the shared memory in the pool. The argument is the block's slot. */
#define POOL_MARKER "cupel.pool"

typedef struct {
    Map of_value;
    unsigned stored[SPACE_COUNT]; /* the origins of whatever is written to each kind of memory */
    unsigned shared;              /* the shared spaces that the function has */
    bool locals_moved;            /* a pointer whose type says `local` may be to device memory */
} Origins;

/* The instructions are a whole function's, in order. All are scalar; none loads or stores a
 * pointer; and globals appear only as the operand of a freeze. */
Origins origins_find(Arena *arena, ValueList instructions, bool locals_moved);
/* Never empty. */
unsigned origins_spaces(const Origins *origins, LLVMValueRef pointer);
/* The one space that a pointer of MSL can hold it in, or SPACE_COUNT if it needs a tag. */
Space origins_single_space(const Origins *origins, LLVMValueRef pointer);

#endif
