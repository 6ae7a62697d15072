/* A function's attributes and occupancy. Metal tells neither registers nor residency, so these
 * follow the model of the architecture that the device presents. */
#ifndef CUPEL_RUNTIME_FUNCTION_H
#define CUPEL_RUNTIME_FUNCTION_H

#include "runtime/module.h"

uint32_t function_max_threads(const Function *function);
/* On one multiprocessor; 0 if such a block cannot be launched. */
uint32_t function_resident_blocks(const Function *function, uint64_t threads, size_t shared_bytes);

cudaError_t function_get_attributes(const Function *function, struct cudaFuncAttributes *result);
cudaError_t function_set_attribute(Function *function, enum cudaFuncAttribute attribute, int value);
cudaError_t function_occupancy(const Function *function, int threads, size_t shared_bytes,
                               unsigned flags, int *blocks);
cudaError_t function_available_shared(const Function *function, int blocks, int threads,
                                      size_t *shared_bytes);
cudaError_t kernel_get_parameter(const Kernel *kernel, size_t index, size_t *offset, size_t *size);

#endif
