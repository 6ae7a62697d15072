/* Keeps the time that unrolling takes in step with a function's size. */
#ifndef CUPEL_MSLC_NVIDIA_UNROLLING_H
#define CUPEL_MSLC_NVIDIA_UNROLLING_H

#include "support/arena.h"

#include <llvm-c/Core.h>

void nvidia_limit_unrolling(Arena *arena, LLVMValueRef function);

#endif
