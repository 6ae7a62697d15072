/* Building code that reads what image/launch.h provides. All of it goes at the builder's place,
 * which is in the kernel. */
#ifndef CUPEL_COMPILER_LOWER_LAUNCH_H
#define CUPEL_COMPILER_LOWER_LAUNCH_H

#include "compiler/compilation.h"

#include <stddef.h>

/* The constant global that stands for buffer 0. */
#define ARGUMENTS_GLOBAL "cupel.arguments"

LLVMValueRef launch_address(Compilation *compilation, size_t offset);
LLVMValueRef launch_field(Compilation *compilation, size_t offset, LLVMTypeRef type);
#define LAUNCH_FIELD(compilation, field, type) \
    launch_field(compilation, offsetof(LaunchHeader, field), type)
/* A pointer to global memory. */
LLVMValueRef launch_pointer(Compilation *compilation, size_t offset);
LLVMValueRef launch_control_field(Compilation *compilation, size_t offset);

/* A call, with no effects, of a primitive that msl/primitives.c spells. */
LLVMValueRef build_primitive(Compilation *compilation, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count);
/* A call of a primitive in which the active lanes take part. */
LLVMValueRef build_convergent(Compilation *compilation, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count);
/* The block's slot in the pool, and a place in the calling thread's part of it. */
LLVMValueRef build_pool_slot(Compilation *compilation);
LLVMValueRef build_thread_pool_address(Compilation *compilation, uint32_t offset);
/* Makes room in each thread's part of the pool, and gives its offset. */
uint32_t reserve_thread_pool(Compilation *compilation, uint64_t bytes);
#define THREAD_POOL_MARKER "cupel.thread_pool"

/* Reports a fault and ends the thread, and with it the builder's block. */
void build_fault(Compilation *compilation, Fault fault);
/* Faults where the condition holds. The builder is before an instruction, and stays there. */
void build_fault_if(Compilation *compilation, LLVMValueRef before, LLVMValueRef condition,
                    Fault fault);

#endif
