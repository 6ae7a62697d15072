/* cp.async. The compiler makes each copy a fetch from here, and a store. */
#include "devlib/devlib.h"

/* Word `index` of a source of which only the first `present` bytes are read; the rest are zero. */
static uint32_t partial_word(const uint8_t *source, uint32_t index, uint32_t present)
{
    uint32_t word = 0;
#pragma clang loop unroll(disable)
    for (uint32_t i = 4 * index; i < present && i < 4 * index + 4; i++)
        word |= (uint32_t)source[i] << 8 * (i % 4);
    return word;
}

#define DEFINE_FETCH(size)                                                               \
    typedef uint32_t Words##size __attribute__((vector_size(size), may_alias));          \
    Words##size __cupel_copy_fetch_##size(const void *source, uint32_t present)          \
    {                                                                                    \
        Words##size words = {0};                                                         \
        if (present >= (size))                                                           \
            return *(const Words##size *)source;                                         \
        if (present)                                                                     \
            _Pragma("clang loop unroll(full)") for (uint32_t i = 0; i < (size) / 4; i++) \
                words[i] = partial_word(source, i, present);                             \
        return words;                                                                    \
    }

DEFINE_FETCH(4)
DEFINE_FETCH(8)
DEFINE_FETCH(16)

/* Addresses and size are multiples of 16. */
void __cupel_copy_bulk(Words16 *destination, const Words16 *source, uint32_t size)
{
    for (uint32_t i = 0; i < size / 16; i++)
        destination[i] = source[i];
}
