/* What compiled programs register as they start: the host address that stands for each kernel and
 * variable. Nothing is read or loaded until one is used. */
#ifndef CUPEL_RUNTIME_REGISTRY_H
#define CUPEL_RUNTIME_REGISTRY_H

#include "runtime/module.h"

/* The kernel in the current context. `stub` may also be a cudaKernel_t or a cudaFunction_t. */
cudaError_t registry_find_function(const void *stub, Function **function);
/* The variable in the current context. */
cudaError_t registry_find_variable(const void *symbol, uint64_t *address, uint64_t *size);
/* The inverse of registry_find_function, where a stub is registered; or else the function. */
const void *registry_stub_of(const Function *function);

#endif
