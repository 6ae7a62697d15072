/* Values kept in memory for a while, so that a pass can rewire control flow without thinking of
 * dominance. sroa undoes it. */
#ifndef CUPEL_COMPILER_LOWER_SLOTS_H
#define CUPEL_COMPILER_LOWER_SLOTS_H

#include "compiler/analysis/cfg.h"
#include "compiler/compilation.h"

/* Moves the function's fixed allocas to a new entry block, and gives that block's branch. */
LLVMValueRef gather_allocas(Compilation *compilation, LLVMValueRef function);
/* Leaves the instruction alone in its block, with a branch to what followed. */
void isolate_instruction(Compilation *compilation, LLVMValueRef instruction);

/* Gives each value that crosses from one block to another an alloca, and returns those. No phi
 * remains. Blocks keep their identity, but new ones may lie between them. */
ValueList demote_to_slots(Compilation *compilation, LLVMValueRef function);

/* For each of the instructions, the slots that hold something needed after its block. */
ValueList *slots_live_after(Arena *arena, LLVMValueRef function, ValueList slots,
                            ValueList instructions);

/* Copies the slots, one after another, to or from 16-byte aligned memory. */
uint64_t slots_size(Compilation *compilation, ValueList slots);
void build_slots_save(Compilation *compilation, ValueList slots, LLVMValueRef memory);
void build_slots_restore(Compilation *compilation, ValueList slots, LLVMValueRef memory);

/* Removes the markers that only an alloca may have. */
void drop_lifetime_markers(Arena *arena, LLVMValueRef variable);

#endif
