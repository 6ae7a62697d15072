/* The two rewrites that need proof. Each adds its code beside the old, and lists what it claims.
 * The old code gives way only when the proof, which trusts none of it, has checked the claims. */
#ifndef CUPEL_COMPILER_TENSOR_REWRITE_H
#define CUPEL_COMPILER_TENSOR_REWRITE_H

#include "compiler/tensor/facts.h"
#include "compiler/tensor/gather.h"

/* `__msl_tensor_<element>` takes the slots of a 16 x 16 left operand, a 32 x 16 right one and
 * 16 x 32 sums, packed in words. `__msl_tensor_sum` reads a slot of its result. */
#define TENSOR_PREFIX "__msl_tensor_"
#define TENSOR_SUM TENSOR_PREFIX "sum"
enum { TENSOR_DEPTH = 16, TENSOR_SUMS = 16 };

typedef struct {
    LLVMValueRef old, replacement;
} Replacement;

/* A new phi holds, in each lane, what an old one of its block holds in some lane. */
typedef struct {
    LLVMValueRef phi;
    Sources sources;
} PhiClaim;

typedef struct {
    LIST(Replacement) replacements;
    LIST(PhiClaim) phis;
} Claims;

/* Gathers slices into calls of matmul2d. They are all of native elements. */
Claims group_slices(Compilation *compilation);
/* Makes each instruction follow its operands again, once the slices have been replaced. */
void sort_blocks(Compilation *compilation);

/* A lane's own writes are seen by the others only after a barrier, so this adds those that loads
 * will need when another lane does them. */
void settle_loads(Compilation *compilation);
/* Computes what gathers fetch in the lanes that want it, as far back as that saves a shuffle. */
Claims push_gathers(Compilation *compilation, Facts *facts);

/* NULL if every claim holds; otherwise what does not. */
const char *refute(Facts *facts, const Claims *claims);

#endif
