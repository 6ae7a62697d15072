/* The passes that bring one kernel down to what MSL can say. translate.c has their order; each is
 * described in its own file. */
#ifndef CUPEL_COMPILER_LOWER_PASSES_H
#define CUPEL_COMPILER_LOWER_PASSES_H

#include "compiler/compilation.h"

void extract_kernel(Compilation *compilation);
void pack_parameters(Compilation *compilation);
void lower_indirect_calls(Compilation *compilation);
void choose_inlining(Compilation *compilation);
void inline_functions(Compilation *compilation);
void align_locals(Compilation *compilation);
void lower_recursion(Compilation *compilation);
void lower_stack(Compilation *compilation);

void schedule_lanes(Compilation *compilation);
void schedule_copies(Compilation *compilation);
void lower_grid_sync(Compilation *compilation);
void fold_launch_constants(Compilation *compilation);
void take_ticket(Compilation *compilation);

void contract_floats(Compilation *compilation);
void lower_exits(Compilation *compilation);
void lower_atomics(Compilation *compilation);
void emulate_floats(Compilation *compilation);
void emulate_wide_arithmetic(Compilation *compilation);
void bind_intrinsics(Compilation *compilation);

void expand_local_copies(Compilation *compilation);
/* The threadgroup array, if there is one, that stands in for the start of a block's slot. */
#define POOL_WINDOW "cupel.window"
void divert_to_pool_window(Compilation *compilation, LLVMValueRef access, LLVMValueRef slot);

void lower_copies(Compilation *compilation);
void expand_integer_intrinsics(Compilation *compilation);
void expand_float_intrinsics(Compilation *compilation);
void vectorize_accesses(Compilation *compilation);
void hoist_loads(Compilation *compilation);
void split_composites(Compilation *compilation);
void clear_shared_variables(Compilation *compilation);
void lower_variables(Compilation *compilation);
void lower_registers(Compilation *compilation);
void split_accesses(Compilation *compilation);
void split_wide_integers(Compilation *compilation);
void expand_constants(Compilation *compilation);
void lower_address_spaces(Compilation *compilation);

/* Reads the module from an image's bitcode, with only what the named kernel uses. */
void extract_from(Compilation *compilation, Bytes bitcode, const char *kernel_name);

/* A half, bfloat or float as a float. */
LLVMValueRef widen_to_float(Compilation *compilation, LLVMValueRef value);
/* What a read-modify-write operation leaves in memory. */
LLVMValueRef build_atomic_update(Compilation *compilation, LLVMAtomicRMWBinOp operation,
                                 LLVMValueRef old, LLVMValueRef operand);

/* Replaces the globals and constant expressions that the instructions use by values built at the
 * builder's place, which dominates them all. `address_of` is asked once for each global. */
typedef LLVMValueRef AddressBuilder(Compilation *compilation, LLVMValueRef global, void *context);
void replace_globals(Compilation *compilation, ValueList instructions, AddressBuilder *address_of,
                     void *context);

#endif
