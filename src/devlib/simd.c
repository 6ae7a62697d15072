/* The SIMD-in-word intrinsics, from the table that also declares them. */
#include "devlib/devlib.h"

typedef enum { UNSIGNED, SIGNED } Extension;

static int32_t element(uint32_t word, uint32_t shift, uint32_t bits, Extension extension)
{
    uint32_t top = word << (32 - bits - shift);
    return extension == SIGNED ? (int32_t)top >> (32 - bits) : (int32_t)(top >> (32 - bits));
}

static int32_t magnitude(int32_t value)
{
    return value < 0 ? -value : value;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* `place` is where an element of the result goes, in terms of `shift`. */
#define ELEMENTWISE(name, count, extension, value, place, second, ...)                   \
    uint32_t __nv_v##name##count(__VA_ARGS__)                                            \
    {                                                                                    \
        const uint32_t bits = 32 / (count), mask = (1u << bits) - 1;                     \
        const int32_t high = (int32_t)(mask >> (extension)), low = high - (int32_t)mask; \
        uint32_t result = 0;                                                             \
        _Pragma("unroll") for (uint32_t shift = 0; shift < 32; shift += bits)            \
        {                                                                                \
            int32_t a = element(x, shift, bits, extension),                              \
                    b = element(second, shift, bits, extension);                         \
            (void)b, (void)low;                                                          \
            result += ((uint32_t)(value) & mask) << (place);                             \
        }                                                                                \
        return result;                                                                   \
    }
#define BOTH_WIDTHS(name, ...) ELEMENTWISE(name, 2, __VA_ARGS__) ELEMENTWISE(name, 4, __VA_ARGS__)

#define __CUPEL_SIMD_UNARY(name, extension, value) \
    BOTH_WIDTHS(name, extension, value, shift, 0, uint32_t x)
#define __CUPEL_SIMD_BINARY(name, extension, value) \
    BOTH_WIDTHS(name, extension, value, shift, y, uint32_t x, uint32_t y)
#define __CUPEL_SIMD_SUM(name, extension, value) \
    BOTH_WIDTHS(name, extension, value, 0, y, uint32_t x, uint32_t y)
#include "cupel/simd.def"
