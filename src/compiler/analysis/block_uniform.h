/* What all threads of a block have in common. */
#ifndef CUPEL_COMPILER_ANALYSIS_BLOCK_UNIFORM_H
#define CUPEL_COMPILER_ANALYSIS_BLOCK_UNIFORM_H

#include "compiler/analysis/cfg.h"

typedef struct {
    Map varying;
    bool *partial; /* by each node's order: only some threads may run it */
} BlockUniform;

/* The function still has CUDA's own intrinsics. Global memory is taken not to change. */
BlockUniform block_uniform_find(Arena *arena, const Cfg *cfg);

#endif
