/* PTX's integer instructions that have no general LLVM form. */
#include "devlib/devlib.h"

static uint32_t permuted_byte(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t byte = (selector & 4 ? high : low) >> (selector & 3) * 8 & 0xff;
    return selector & 8 ? (byte >> 7) * 0xff : byte;
}

uint32_t __cupel_nvvm_prmt(uint32_t low, uint32_t high, uint32_t selectors)
{
    return permuted_byte(low, high, selectors) | permuted_byte(low, high, selectors >> 4) << 8 |
           permuted_byte(low, high, selectors >> 8) << 16 |
           permuted_byte(low, high, selectors >> 12) << 24;
}

/* A mode has four sets of selectors, the first in the lowest bits. */
#define PERMUTE_MODE(mode, sets)                                                           \
    uint32_t __cupel_nvvm_prmt_##mode(uint32_t low, uint32_t high, uint32_t set)           \
    {                                                                                      \
        return __cupel_nvvm_prmt(low, high, (uint32_t)(UINT64_C(sets) >> (set & 3) * 16)); \
    }
#define PERMUTE_WORD_MODE(mode, sets)                                                    \
    uint32_t __cupel_nvvm_prmt_##mode(uint32_t word, uint32_t set)                       \
    {                                                                                    \
        return __cupel_nvvm_prmt(word, 0, (uint32_t)(UINT64_C(sets) >> (set & 3) * 16)); \
    }

PERMUTE_MODE(f4e, 0x6543543243213210)
PERMUTE_MODE(b4e, 0x0123701267015670)
PERMUTE_WORD_MODE(rc8, 0x3333222211110000)
PERMUTE_WORD_MODE(ecl, 0x3333322232113210)
PERMUTE_WORD_MODE(ecr, 0x3210221011100000)
PERMUTE_WORD_MODE(rc16, 0x3232101032321010)

/* The place of the offset-th set bit, counting up or down from `base`. */
uint32_t __cupel_nvvm_fns(uint32_t mask, uint32_t base, int32_t offset)
{
    if (base > 31)
        return UINT32_MAX;
    if (offset == 0)
        return mask >> base & 1 ? base : UINT32_MAX;
    bool downward = offset < 0;
    uint32_t bits = downward ? __builtin_bitreverse32(mask) >> (31 - base) : mask >> base;
    uint32_t rank = downward ? -(uint32_t)offset : (uint32_t)offset;
    if (rank > (uint32_t)__builtin_popcount(bits))
        return UINT32_MAX;
    uint32_t distance = 0;
#pragma unroll
    for (uint32_t step = 16; step; step /= 2)
        distance +=
            (uint32_t)__builtin_popcount(bits & ((1u << (distance + step)) - 1)) < rank ? step : 0;
    return downward ? base - distance : base + distance;
}

static uint32_t low_bits(uint32_t count)
{
    return count < 32 ? (1u << count) - 1 : UINT32_MAX;
}

uint32_t __cupel_nvvm_bmsk_clamp(uint32_t start, uint32_t width)
{
    return start < 32 ? low_bits(width) << start : 0;
}
uint32_t __cupel_nvvm_bmsk_wrap(uint32_t start, uint32_t width)
{
    return low_bits(width & 31) << (start & 31);
}
uint32_t __cupel_nvvm_zext_clamp(uint32_t value, uint32_t width)
{
    return value & low_bits(width);
}
uint32_t __cupel_nvvm_zext_wrap(uint32_t value, uint32_t width)
{
    return value & low_bits(width & 31);
}

uint32_t __cupel_nvvm_sext_clamp(uint32_t value, uint32_t width)
{
    uint32_t sign = low_bits(width) & ~(low_bits(width) >> 1);
    return ((value & low_bits(width)) ^ sign) - sign;
}

uint32_t __cupel_nvvm_sext_wrap(uint32_t value, uint32_t width)
{
    return __cupel_nvvm_sext_clamp(value, width & 31);
}

uint32_t __cupel_nvvm_mul24_i(uint32_t a, uint32_t b)
{
    return __cupel_nvvm_sext_clamp(a, 24) * __cupel_nvvm_sext_clamp(b, 24);
}
uint32_t __cupel_nvvm_mul24_ui(uint32_t a, uint32_t b)
{
    return (a & 0xffffff) * (b & 0xffffff);
}
int16_t __cupel_nvvm_mulhi_s(int16_t a, int16_t b)
{
    return (int16_t)(a * b >> 16);
}
uint16_t __cupel_nvvm_mulhi_us(uint16_t a, uint16_t b)
{
    return (uint16_t)((uint32_t)a * b >> 16);
}
int32_t __cupel_nvvm_mulhi_i(int32_t a, int32_t b)
{
    return (int32_t)((int64_t)a * b >> 32);
}
uint32_t __cupel_nvvm_mulhi_ui(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

uint64_t __cupel_nvvm_mulhi_ull(uint64_t a, uint64_t b)
{
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
}

uint64_t __cupel_nvvm_mulhi_ll(uint64_t a, uint64_t b)
{
    return __cupel_nvvm_mulhi_ull(a, b) - (a >> 63 ? b : 0) - (b >> 63 ? a : 0);
}

#define ABSOLUTE_DIFFERENCE(suffix, Operand, Bits)                    \
    Bits __cupel_nvvm_sad_##suffix(Operand a, Operand b, Bits sum)    \
    {                                                                 \
        return sum + (a < b ? (Bits)b - (Bits)a : (Bits)a - (Bits)b); \
    }

ABSOLUTE_DIFFERENCE(s, int16_t, uint16_t)
ABSOLUTE_DIFFERENCE(us, uint16_t, uint16_t)
ABSOLUTE_DIFFERENCE(i, int32_t, uint32_t)
ABSOLUTE_DIFFERENCE(ui, uint32_t, uint32_t)
ABSOLUTE_DIFFERENCE(ll, int64_t, uint64_t)
ABSOLUTE_DIFFERENCE(ull, uint64_t, uint64_t)

#define PRODUCT(A, a, B, b) (uint32_t)((A)(a) * (B)(b))
#define DOT_PRODUCTS(signs, AByte, AHalf, BByte)                                                  \
    uint32_t __cupel_nvvm_idp4a_##signs(uint32_t a, uint32_t b, uint32_t sum)                     \
    {                                                                                             \
        return sum + PRODUCT(AByte, a, BByte, b) + PRODUCT(AByte, a >> 8, BByte, b >> 8) +        \
               PRODUCT(AByte, a >> 16, BByte, b >> 16) + PRODUCT(AByte, a >> 24, BByte, b >> 24); \
    }                                                                                             \
    uint32_t __cupel_nvvm_idp2a_##signs(uint32_t a, uint32_t b, bool high, uint32_t sum)          \
    {                                                                                             \
        b = high ? b >> 16 : b;                                                                   \
        return sum + PRODUCT(AHalf, a, BByte, b) + PRODUCT(AHalf, a >> 16, BByte, b >> 8);        \
    }

DOT_PRODUCTS(s_s, int8_t, int16_t, int8_t)
DOT_PRODUCTS(s_u, int8_t, int16_t, uint8_t)
DOT_PRODUCTS(u_s, uint8_t, uint16_t, int8_t)
DOT_PRODUCTS(u_u, uint8_t, uint16_t, uint8_t)
