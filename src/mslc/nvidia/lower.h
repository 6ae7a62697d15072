/* The steps from an mslc kernel to a module for LLVM's NVPTX target, in their order. */
#ifndef CUPEL_MSLC_NVIDIA_LOWER_H
#define CUPEL_MSLC_NVIDIA_LOWER_H

#include "mslc/ir.h"
#include "mslc/kernel.h"
#include "mslc/nvidia/flow.h"

/* Whether to number the lanes so that Apple's matrix layouts are those of the tensor cores. */
bool nvidia_renumbers_lanes(Arena *arena, const MslcKernel *kernel);
/* Part of the next step, where lanes are renumbered. Leaves the old loads, and stales the flow. */
void nvidia_fuse_fragment_loads(const Flow *flow, const MslcKernel *kernel);
/* Points each call of a built-in at its function in library/builtins.c, not yet linked. */
bool nvidia_lower_builtins(Arena *arena, MslcKernel *kernel, bool renumbers,
                           Diagnostics *diagnostics);
/* Replaces the kernel's module and function with ones in NVPTX's address spaces. */
bool nvidia_lower_spaces(Arena *arena, MslcKernel *kernel, Diagnostics *diagnostics);
/* For the optimised module. Leaves the scalar operations that it replaces. */
void nvidia_pair_halves(Arena *arena, LLVMModuleRef module);

/* Whether the parameter's bytes travel as a kernel parameter. */
static inline bool nvidia_by_value(const MslcParameter *parameter)
{
    return parameter->space == MSLC_CONSTANT && parameter->reference;
}

#endif
