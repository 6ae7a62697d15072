/* Virtual memory management. Where the device can map pages, a physical allocation is a file.
 *
 * Metal cannot choose or change a buffer's address. There a reservation is real memory from the
 * start, and a physical allocation is only contents, which are copied out when it is unmapped and
 * in when it is mapped again. It can then be mapped at one place at a time. */
#ifndef CUPEL_RUNTIME_VIRTUAL_H
#define CUPEL_RUNTIME_VIRTUAL_H

#include "runtime/runtime.h"

enum { VIRTUAL_GRANULARITY = 2 << 20 };

typedef struct Physical Physical;

bool virtual_maps_pages(void);
cudaError_t virtual_reserve(size_t size, size_t alignment, uint64_t *address);
cudaError_t virtual_free(uint64_t address, size_t size);
cudaError_t physical_create(int ordinal, size_t size, Physical **physical);
/* The descriptor stays the program's, and so does a new one. */
cudaError_t physical_import(int file, Physical **physical);
cudaError_t physical_export(const Physical *physical, int *file);
/* It stays while it is mapped. */
cudaError_t physical_release(Physical *physical);
cudaError_t physical_get_ordinal(const Physical *physical, int *ordinal);
/* Both block. */
cudaError_t virtual_map(uint64_t address, size_t size, Physical *physical);
cudaError_t virtual_unmap(uint64_t address, size_t size);
/* Whether all the bytes are mapped; and whether they are exactly some whole mappings. */
bool virtual_covers(uint64_t address, size_t size);
cudaError_t virtual_check_mapped(uint64_t address, size_t size);

#endif
