/* Virtual memory management, as far as Metal allows: it cannot choose or change a buffer's address.
 * So a reservation is real memory from the start, and a physical allocation is only contents, which
 * are copied out when it is unmapped and in when it is mapped again. */
#ifndef CUPEL_RUNTIME_VIRTUAL_H
#define CUPEL_RUNTIME_VIRTUAL_H

#include "runtime/runtime.h"

enum { VIRTUAL_GRANULARITY = 2 << 20 };

typedef struct Physical Physical;

cudaError_t virtual_reserve(size_t size, size_t alignment, uint64_t *address);
cudaError_t virtual_free(uint64_t address, size_t size);
cudaError_t physical_create(int ordinal, size_t size, Physical **physical);
/* It stays while it is mapped. */
cudaError_t physical_release(Physical *physical);
cudaError_t physical_get_ordinal(const Physical *physical, int *ordinal);
/* Both block. One allocation can be mapped at one place at a time. */
cudaError_t virtual_map(uint64_t address, size_t size, Physical *physical);
cudaError_t virtual_unmap(uint64_t address, size_t size);
cudaError_t virtual_check_mapped(uint64_t address, size_t size);

#endif
