/* Arithmetic and conversions with a named rounding mode, for both float and double.
 *
 * The headers and PTX reach these as NVVM intrinsics. Rounding to nearest is the ordinary
 * operation, which nothing in the device library contracts. A directed float operation is done in
 * binary64, since rounding twice in one direction is the same as rounding once.
 */
#include "devlib/fp64/fp64.h"

INLINE uint64_t widen(float value)
{
    return __cupel_f64_from_f32(float_to_bits(value));
}

OUTLINED static float narrow(uint64_t bits, Rounding rounding)
{
    return float_from_bits((uint32_t)convert(BINARY32, BINARY64, bits, rounding));
}

/* NaN gives 0 in 32 bits, and the top bit alone in 64. */
INLINE int32_t float_to_i(float x)
{
    return x >= 0x1p31F ? INT32_MAX : x >= -0x1p31F ? (int32_t)x : x < 0 ? INT32_MIN : 0;
}

INLINE uint32_t float_to_ui(float x)
{
    return x >= 0x1p32F ? UINT32_MAX : x > 0 ? (uint32_t)x : 0;
}

INLINE int64_t float_to_ll(float x)
{
    return x >= 0x1p63F ? INT64_MAX : x > -0x1p63F ? (int64_t)x : INT64_MIN;
}

INLINE uint64_t float_to_ull(float x)
{
    return x >= 0x1p64F ? UINT64_MAX : x > 0 ? (uint64_t)x : x <= 0 ? 0 : F64_SIGN;
}

/* clang-format off */
#define TO_INTEGER(Integer, i, f64_type, mode, whole) \
    Integer __cupel_nvvm_f2##i##_##mode(float x) { return float_to_##i(__builtin_##whole##f(x)); } \
    Integer __cupel_nvvm_d2##i##_##mode(double x) { return __cupel_f64_to_##f64_type(double_to_bits(__builtin_##whole(x))); }
#define TO_INTEGERS(mode, whole) \
    TO_INTEGER(int32_t, i, i32, mode, whole) \
    TO_INTEGER(uint32_t, ui, u32, mode, whole) \
    TO_INTEGER(int64_t, ll, i64, mode, whole) \
    TO_INTEGER(uint64_t, ull, u64, mode, whole)
TO_INTEGERS(rn, rint)
TO_INTEGERS(rz, trunc)
TO_INTEGERS(rm, floor)
TO_INTEGERS(rp, ceil)

#define NEAREST(T, t, suffix) \
    T __cupel_nvvm_add_rn_##t(T a, T b) { return a + b; } \
    T __cupel_nvvm_mul_rn_##t(T a, T b) { return a * b; } \
    T __cupel_nvvm_div_rn_##t(T a, T b) { return a / b; } \
    T __cupel_nvvm_rcp_rn_##t(T a) { return 1 / a; } \
    T __cupel_nvvm_sqrt_rn_##t(T a) { return __builtin_sqrt##suffix(a); } \
    T __cupel_nvvm_fma_rn_##t(T a, T b, T c) { return __builtin_fma##suffix(a, b, c); } \
    T __cupel_nvvm_i2##t##_rn(int32_t a) { return (T)a; } \
    T __cupel_nvvm_ui2##t##_rn(uint32_t a) { return (T)a; } \
    T __cupel_nvvm_ll2##t##_rn(int64_t a) { return (T)a; } \
    T __cupel_nvvm_ull2##t##_rn(uint64_t a) { return (T)a; }
NEAREST(float, f, f)
NEAREST(double, d, )
float __cupel_nvvm_d2f_rn(double a) { return (float)a; }

#define FINISH_float(bits, rounding) narrow(bits, rounding)
#define FINISH_double(bits, rounding) double_from_bits(bits)
#define DIRECTED(T, t, format, start, mode, r) \
    T __cupel_nvvm_add_##mode##_##t(T a, T b) { return FINISH_##T(__cupel_f64_add_rounded(start(a), start(b), r), r); } \
    T __cupel_nvvm_mul_##mode##_##t(T a, T b) { return FINISH_##T(__cupel_f64_mul_rounded(start(a), start(b), r), r); } \
    T __cupel_nvvm_div_##mode##_##t(T a, T b) { return FINISH_##T(__cupel_f64_div_rounded(start(a), start(b), r), r); } \
    T __cupel_nvvm_rcp_##mode##_##t(T a) { return __cupel_nvvm_div_##mode##_##t(1, a); } \
    T __cupel_nvvm_sqrt_##mode##_##t(T a) { return FINISH_##T(__cupel_f64_sqrt_rounded(start(a), r), r); } \
    T __cupel_nvvm_fma_##mode##_##t(T a, T b, T c) { return FINISH_##T(__cupel_f64_fma_rounded(start(a), start(b), start(c), r), r); } \
    T __cupel_nvvm_i2##t##_##mode(int32_t a) { return T##_from_bits(from_signed(format, a, r)); } \
    T __cupel_nvvm_ui2##t##_##mode(uint32_t a) { return T##_from_bits(from_unsigned(format, a, r)); } \
    T __cupel_nvvm_ll2##t##_##mode(int64_t a) { return T##_from_bits(from_signed(format, a, r)); } \
    T __cupel_nvvm_ull2##t##_##mode(uint64_t a) { return T##_from_bits(from_unsigned(format, a, r)); }
#define DIRECTION(mode, rounding) \
    DIRECTED(float, f, BINARY32, widen, mode, rounding) \
    DIRECTED(double, d, BINARY64, double_to_bits, mode, rounding) \
    float __cupel_nvvm_d2f_##mode(double a) { return narrow(double_to_bits(a), rounding); }
DIRECTION(rz, ROUND_ZERO)
DIRECTION(rm, ROUND_DOWN)
DIRECTION(rp, ROUND_UP)
/* clang-format on */
