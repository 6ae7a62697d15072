/* What is known of a kernel before lanes take over each other's work. The facts cover the
 * instructions that exist when they are found, and stay true while others are added. */
#ifndef CUPEL_COMPILER_TENSOR_FACTS_H
#define CUPEL_COMPILER_TENSOR_FACTS_H

#include "compiler/analysis/divergence.h"
#include "compiler/compilation.h"

typedef struct {
    Arena *arena;
    Cfg cfg;
    ValueList instructions; /* each after its operands, but for phis */
    Map positions;          /* in that list, from 1 */
    Divergence divergence;
    /* By each node's order: all 32 lanes run it together, and they all leave it the same way. */
    bool *full, *agrees;
    bool has_private_memory;
    Map operations, epochs;
} Facts;

/* The kernel is in LCSSA form, with simple loops and no switch. */
Facts facts_find(Compilation *compilation);

bool is_original(const Facts *facts, LLVMValueRef value);
/* The same in every lane. */
bool is_uniform(const Facts *facts, LLVMValueRef value);
bool is_in_full_warp(const Facts *facts, LLVMValueRef instruction);
/* Whether all lanes come to the phi together, by one edge. */
bool is_reached_together(const Facts *facts, LLVMValueRef phi);

/* Says what an instruction computes from its operands, if any lane that had those operands would
 * get the same; otherwise NULL. Equal operations give the same pointer. Two loads are equal only
 * if nothing is written between them. */
const char *operation_of(Facts *facts, LLVMValueRef instruction);
/* Of such an operation: not counting a callee. */
unsigned operand_count(LLVMValueRef instruction);

bool has_effects(LLVMValueRef instruction);
bool is_barrier(LLVMValueRef instruction);
/* Bits, by NVPTX's address space, for the memory that other threads can reach too. */
unsigned spaces_read(LLVMValueRef load);
unsigned spaces_written(LLVMValueRef instruction);

#endif
