/* cp.async. A copy may complete at any time before it is waited for, and these do so at once. */
#include "devlib/devlib.h"

/* Copies `size` bytes, of which only the first `present` are read; the rest become zero. */
#define DEFINE_COPY(size)                                                                   \
    void __cupel_copy_async_##size(void *destination, const void *source, uint32_t present) \
    {                                                                                       \
        typedef uint32_t Words __attribute__((vector_size(size), may_alias));               \
        Words words = {0};                                                                  \
        if (present >= (size))                                                              \
            words = *(const Words *)source;                                                 \
        *(Words *)destination = words;                                                      \
        if (present < (size))                                                               \
            copy_bytes(destination, source, present);                                       \
    }

static void copy_bytes(uint8_t *destination, const uint8_t *source, uint32_t size)
{
#pragma clang loop unroll(disable)
    for (uint32_t i = 0; i < size; i++)
        destination[i] = source[i];
}

DEFINE_COPY(4)
DEFINE_COPY(8)
DEFINE_COPY(16)

/* Addresses and size are multiples of 16. */
void __cupel_copy_bulk(uint8_t *destination, const uint8_t *source, uint32_t size)
{
    for (uint32_t offset = 0; offset < size; offset += 16)
        __cupel_copy_async_16(destination + offset, source + offset, 16);
}
