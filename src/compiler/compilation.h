/* The state of one step of the compiler, and the running of passes over it. */
#ifndef CUPEL_COMPILER_COMPILATION_H
#define CUPEL_COMPILER_COMPILATION_H

#include "compiler/compiler.h"
#include "compiler/ir.h"
#include "support/map.h"

#include <llvm-c/TargetMachine.h>

typedef struct {
    Arena *arena;   /* the caller's, for results */
    Arena *scratch; /* emptied after each pass */
    Diagnostics *diagnostics;
    unsigned earlier_errors;

    LLVMContextRef context;
    LLVMTargetMachineRef machine;
    LLVMBuilderRef builder;
    LLVMModuleRef module;
    LLVMTypeRef void_type, i1, i8, i16, i32, i64, f32, pointer;

    /* While compiling a unit. */
    const UnitOptions *options;

    /* While translating a kernel. */
    const Image *image;
    const ImageKernel *image_kernel;
    Variant variant;
    LLVMValueRef kernel;
    SourceLocation kernel_location;
    Translation translation;

    Arena scratch_storage;
    Bytes library; /* the device library's bitcode, once read */
} Compilation;

/* A step of a pipeline: one of our passes, or else LLVM's, in the syntax of `opt -passes`. A pass
 * fails by reporting an error. */
typedef struct {
    const char *name;
    void (*run)(Compilation *compilation);
} Pass;

#define OWN_PASS(function) {#function, function}
#define LLVM_PASSES(text) {text, NULL}
#define SCALARIZE "scalarizer<min-bits=0>"
#define INSTCOMBINE "instcombine<no-verify-fixpoint>"

void compilation_start(Compilation *compilation, Arena *arena, Diagnostics *diagnostics);
/* Releases everything, and tells whether all went well. */
bool compilation_finish(Compilation *compilation);
bool compilation_failed(const Compilation *compilation);

/* Stops at the first failure. Under CUPEL_DUMP_PASSES, each pass's result is printed and verified.
 */
bool compilation_run(Compilation *compilation, const Pass *passes, size_t count);
void compilation_run_llvm(Compilation *compilation, const char *passes);
void compilation_run_llvm_on(Compilation *compilation, LLVMValueRef function, const char *passes);
void compilation_verify(Compilation *compilation);
/* Makes `kernel` a new, empty one without parameters, and puts the builder in it. */
void compilation_add_kernel(Compilation *compilation);

/* Offers each instruction to `rewrite`, with the builder before it. Unless that gives NULL, its
 * result takes the instruction's place; for an instruction with no value, any result removes it. */
typedef LLVMValueRef Rewrite(Compilation *compilation, LLVMValueRef instruction);
void replace_instructions(Compilation *compilation, Rewrite *rewrite);

/* Bitcode or IR text. Both give NULL after reporting an error. A lazy module reads a function's
 * body only when it is linked, so `bitcode` must outlive it. */
LLVMModuleRef compilation_parse(Compilation *compilation, Bytes input);
LLVMModuleRef compilation_parse_lazily(Compilation *compilation, Bytes bitcode);
/* Consumes `source`. */
bool compilation_link(Compilation *compilation, LLVMModuleRef source);
Bytes compilation_bitcode(Compilation *compilation);

static inline LLVMValueRef constant_i32(const Compilation *compilation, uint32_t number)
{
    return LLVMConstInt(compilation->i32, number, false);
}

static inline LLVMValueRef constant_i64(const Compilation *compilation, uint64_t number)
{
    return LLVMConstInt(compilation->i64, number, false);
}

static inline Map scratch_map(const Compilation *compilation)
{
    return (Map){.arena = compilation->scratch};
}

#endif
