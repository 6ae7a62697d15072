/* The rest of the front end: a whole source as LLVM IR, checked and then cut down to one kernel.
 * Each step reports its first error and fails. */
#ifndef CUPEL_MSLC_FRONT_PROGRAM_H
#define CUPEL_MSLC_FRONT_PROGRAM_H

#include "mslc/front/source.h"
#include "mslc/ir.h"
#include "mslc/kernel.h"

/* OpenCL's space for `this`. None of it is left in a kernel. */
enum { MSLC_GENERIC = 4 };

typedef struct {
    Source source;
    LLVMModuleRef module;
    MslcReflection reflection; /* its kernels are in the order of the source's */
} Program;

/* Runs the token pass and clang. Only the source's own functions have line tables. */
bool program_parse(Program *program, LLVMContextRef context);
/* Checks the kernels' signatures, and fills in the reflection. */
bool program_reflect(Program *program);
/* The rules that the code as written decides. `building` adds mslc's own limits. */
bool program_check_code(Program *program, bool building);
/* Replaces built-in arguments and function constants. Without a request, any values will do. */
bool program_bind(Program *program, const MslcRequest *request);
/* Inlines all but the functions that may remain, and turns variables into values. */
bool program_flatten(Program *program);
/* The policy on what flattened code does. */
bool program_check_flow(Program *program);
/* Drops all but the requested kernel, and optimises it. */
bool program_extract(Program *program, MslcKernel *kernel);

/* The function that holds a kernel's body. */
LLVMValueRef program_kernel_body(const Program *program, const KernelOutline *kernel);
/* Moves each access through MSLC_GENERIC to the space that the pointer came from. */
void resolve_generic_pointers(LLVMModuleRef module);

#endif
