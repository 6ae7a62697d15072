/* A module: a program loaded into one context, with its own variables. A function is a kernel of a
 * module, with the attributes that the user has set. */
#ifndef CUPEL_RUNTIME_MODULE_H
#define CUPEL_RUNTIME_MODULE_H

#include "runtime/context.h"
#include "runtime/program.h"

typedef struct CUmod_st {
    Handle handle;
    TAILQ_ENTRY(CUmod_st) link;
    Program *program;
    bool owns_program; /* loaded by the driver API as a module, not as a library */
    Allocation *variables;
    uint64_t segments[SEGMENT_COUNT];
} Module;

typedef struct CUfunc_st {
    Handle handle;
    TAILQ_ENTRY(CUfunc_st) link;
    Module *module;
    Kernel *kernel;
    uint32_t max_dynamic_shared_bytes;
    int carveout;
    struct StagedLaunch *staged; /* for the driver API's oldest calls; from malloc */
} Function;

/* Loads it at the first call. */
cudaError_t module_in_context(Program *program, Context *context, Module **module);
bool module_is_valid(const Module *module);
/* No unfinished work uses it. */
void module_destroy(Module *module);
uint64_t module_variable_address(const Module *module, const ImageVariable *variable);

cudaError_t function_in_context(Kernel *kernel, Context *context, Function **function);
bool function_is_valid(const Function *function);

#endif
