/* Joins the parts of a fused kernel. */
#ifndef CUPEL_COMPILER_FUSION_FUSE_H
#define CUPEL_COMPILER_FUSION_FUSE_H

#include "compiler/compilation.h"
#include "image/fused.h"

/* Runs `optimisation` on each part, and leaves one kernel that does them all in turn. */
bool fuse_kernels(Compilation *compilation, const FusedKernel *fused, const Pass *optimisation,
                  size_t count);

#endif
