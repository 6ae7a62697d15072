/* The passes that run when a program is built. Each is described in its own file. */
#ifndef CUPEL_COMPILER_UNIT_PASSES_H
#define CUPEL_COMPILER_UNIT_PASSES_H

#include "compiler/compilation.h"

void mark_managed_variables(Compilation *compilation);
void lower_variadics(Compilation *compilation);
void apply_float_options(Compilation *compilation);
void apply_fp64_mode(Compilation *compilation);
void check_translatable(Compilation *compilation);
void check_defined(Compilation *compilation);
/* Lets the optimiser drop or inline every function but the kernels. */
void internalize_functions(Compilation *compilation);

void describe_kernels(Compilation *compilation, Image *image);
void place_variables(Compilation *compilation, Image *image);
/* The address that device code sees for a function, or 0 if it is never taken. */
uint64_t function_address(Arena *arena, LLVMValueRef function);

/* Writes a constant's bytes at `offset` in `data`, which is zeroed. `on_address` is told of each
 * address of a global, and gives its value or refuses. */
typedef struct ConstantWriter ConstantWriter;
struct ConstantWriter {
    Compilation *compilation;
    uint8_t *data;
    bool (*on_address)(ConstantWriter *writer, LLVMValueRef global, uint64_t offset,
                       uint64_t *address);
};
bool write_constant(ConstantWriter *writer, LLVMValueRef constant, uint64_t offset);

#endif
