/* Which values may differ between the lanes of a warp. */
#ifndef CUPEL_COMPILER_ANALYSIS_DIVERGENCE_H
#define CUPEL_COMPILER_ANALYSIS_DIVERGENCE_H

#include "compiler/analysis/cfg.h"
#include "image/launch.h"

typedef struct {
    Map varying;
    bool *splits; /* by each node's order: whether its branch may send lanes different ways */
} Divergence;

/* The function is in LCSSA form, has no switch, and still has CUDA's own intrinsics. */
Divergence divergence_find(Arena *arena, const Cfg *cfg, Variant variant);

#endif
