/* Values that depend on nothing but a thread's place in its block, worked out for every thread. */
#ifndef CUPEL_COMPILER_ANALYSIS_PER_THREAD_H
#define CUPEL_COMPILER_ANALYSIS_PER_THREAD_H

#include "compiler/ir.h"
#include "support/map.h"

typedef struct PerThread PerThread;
struct PerThread {
    Arena *arena;
    LLVMModuleRef module;
    const uint32_t *shape;
    uint32_t count;
    /* What a call gives a thread, if it reads that thread's place. */
    bool (*place)(const PerThread *threads, LLVMValueRef call, uint32_t thread, uint64_t *result);
    Map tables;
};

/* An integer's value in each thread, or NULL if it depends on more. */
const uint64_t *per_thread_values(PerThread *threads, LLVMValueRef value);

/* An address in threadgroup memory as a sum, modulo 2^32. */
typedef struct {
    LLVMValueRef base;
    uint32_t constant;
    LIST(AddressTerm) known, unknown; /* by whether per_thread_values has the index */
    uint32_t *offsets;                /* each thread's constant and known terms */
} ThreadAddress;

/* False unless the pointer is one variable or argument plus integers. */
bool per_thread_address(PerThread *threads, LLVMValueRef pointer, ThreadAddress *address);
/* Whether the base and the unknown terms are multiples of a power of two. */
bool thread_address_is_aligned(const PerThread *threads, const ThreadAddress *address,
                               uint32_t alignment);
/* Adds a term to a 32-bit sum, at the builder's place. */
LLVMValueRef build_term_sum(LLVMBuilderRef builder, LLVMValueRef sum, AddressTerm term);

#endif
