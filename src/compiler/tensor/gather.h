/* A gather gives each lane some value as some lane has it, by a table that is known at compile
 * time. Every change of layout is first written as one. Most are then pushed back into the
 * addresses of loads; the rest become shuffles and selections. */
#ifndef CUPEL_COMPILER_TENSOR_GATHER_H
#define CUPEL_COMPILER_TENSOR_GATHER_H

#include "compiler/compilation.h"

/* Lanes are numbered as CUDA does. The values have one type. */
typedef struct {
    LLVMValueRef value[WARP_SIZE];
    uint8_t lane[WARP_SIZE];
} Sources;

#define FOR_EACH_LANE(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)

/* In the order in which they first appear. */
ValueList sources_values(Arena *arena, const Sources *sources);
/* The same lanes, all of one value. */
Sources sources_with(const Sources *sources, LLVMValueRef value);

LLVMValueRef build_gather(Compilation *compilation, const Sources *sources);
bool is_gather(LLVMValueRef value);
/* Replaces the value and lane with those that the gather gives that lane. */
void follow_gather(LLVMValueRef *gather, unsigned *lane);
/* Whether a value can be had for any lane without asking that lane. */
bool is_lane_function(LLVMValueRef value);
bool can_shuffle(LLVMTypeRef type);
/* Whether a gather takes anything from another lane that only a shuffle can fetch. */
bool gather_shuffles(LLVMValueRef gather);

void lower_gathers(Compilation *compilation);

#endif
