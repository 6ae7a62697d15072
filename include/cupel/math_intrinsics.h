/* The floating-point intrinsics: fixed rounding, approximations, conversions and bit casts.
 * Part of cupel/math.h. */
#ifndef CUPEL_MATH_INTRINSICS_H
#define CUPEL_MATH_INTRINSICS_H
#pragma clang system_header

/* clang-format off */
/* Each is one PTX instruction, which no other operation is ever fused with. CUDA's `ru` and `rd`
 * are PTX's `rp` and `rm`. */
#define __CUPEL_ARITHMETIC(T, t, mode, ptx) \
    __CUPEL_MATH_INLINE T __##t##add_##mode(T __x, T __y) { return __nvvm_add_##ptx##_##t(__x, __y); } \
    __CUPEL_MATH_INLINE T __##t##sub_##mode(T __x, T __y) { return __nvvm_add_##ptx##_##t(__x, -__y); } \
    __CUPEL_MATH_INLINE T __##t##mul_##mode(T __x, T __y) { return __nvvm_mul_##ptx##_##t(__x, __y); } \
    __CUPEL_MATH_INLINE T __##t##div_##mode(T __x, T __y) { return __nvvm_div_##ptx##_##t(__x, __y); } \
    __CUPEL_MATH_INLINE T __##t##rcp_##mode(T __x) { return __nvvm_rcp_##ptx##_##t(__x); } \
    __CUPEL_MATH_INLINE T __##t##sqrt_##mode(T __x) { return __nvvm_sqrt_##ptx##_##t(__x); }
#define __CUPEL_CONVERSION(To, name, From, builtin) \
    __CUPEL_MATH_INLINE To name(From __x) { return builtin(__x); }
#define __CUPEL_CONVERSIONS(Integer, integer, i, mode, ptx) \
    __CUPEL_CONVERSION(Integer, __float2##integer##_##mode, float, __nvvm_f2##i##_##ptx) \
    __CUPEL_CONVERSION(Integer, __double2##integer##_##mode, double, __nvvm_d2##i##_##ptx) \
    __CUPEL_CONVERSION(float, __##integer##2float_##mode, Integer, __nvvm_##i##2f_##ptx) \
    __CUPEL_CONVERSION(double, __##integer##2double_##mode, Integer, __nvvm_##i##2d_##ptx)
#define __CUPEL_ROUNDING_MODE(mode, ptx) \
    __CUPEL_ARITHMETIC(float, f, mode, ptx) \
    __CUPEL_ARITHMETIC(double, d, mode, ptx) \
    __CUPEL_MATH_INLINE float __fmaf_##mode(float __x, float __y, float __z) { return __nvvm_fma_##ptx##_f(__x, __y, __z); } \
    __CUPEL_MATH_INLINE float __fmaf_ieee_##mode(float __x, float __y, float __z) { return __nvvm_fma_##ptx##_f(__x, __y, __z); } \
    __CUPEL_MATH_INLINE double __fma_##mode(double __x, double __y, double __z) { return __nvvm_fma_##ptx##_d(__x, __y, __z); } \
    __CUPEL_CONVERSION(float, __double2float_##mode, double, __nvvm_d2f_##ptx) \
    __CUPEL_CONVERSIONS(int, int, i, mode, ptx) \
    __CUPEL_CONVERSIONS(unsigned, uint, ui, mode, ptx) \
    __CUPEL_CONVERSIONS(long long, ll, ll, mode, ptx) \
    __CUPEL_CONVERSIONS(unsigned long long, ull, ull, mode, ptx)
__CUPEL_ROUNDING_MODE(rn, rn)
__CUPEL_ROUNDING_MODE(rz, rz)
__CUPEL_ROUNDING_MODE(ru, rp)
__CUPEL_ROUNDING_MODE(rd, rm)

#define __CUPEL_APPROXIMATION(name, callee, parameters, arguments) \
    __CUPEL_MATH_PURE float callee parameters; \
    __CUPEL_MATH_INLINE float name parameters { return callee arguments; }
__CUPEL_APPROXIMATION(__cosf, __nv_fast_cosf, (float __x), (__x))
__CUPEL_APPROXIMATION(__fdividef, __nv_fast_fdividef, (float __x, float __y), (__x, __y))
__CUPEL_APPROXIMATION(__frsqrt_rn, __nv_frsqrt_rn, (float __x), (__x))
__CUPEL_APPROXIMATION(__log10f, __nv_fast_log10f, (float __x), (__x))
__CUPEL_APPROXIMATION(__log2f, __nv_fast_log2f, (float __x), (__x))
__CUPEL_APPROXIMATION(__logf, __nv_fast_logf, (float __x), (__x))
__CUPEL_APPROXIMATION(__sinf, __nv_fast_sinf, (float __x), (__x))
__CUPEL_APPROXIMATION(__tanf, __nv_fast_tanf, (float __x), (__x))
__CUPEL_APPROXIMATION(__tanhf, __nv_tanhf, (float __x), (__x))
/* Metal's fast exp2 is less accurate than CUDA promises these to be. */
#ifdef __CUPEL_FAST_MATH__
__CUPEL_APPROXIMATION(__exp10f, __cupel_relaxed_exp10f, (float __x), (__x))
__CUPEL_APPROXIMATION(__expf, __cupel_relaxed_expf, (float __x), (__x))
__CUPEL_APPROXIMATION(__powf, __cupel_relaxed_powf, (float __x, float __y), (__x, __y))
#else
__CUPEL_APPROXIMATION(__exp10f, __nv_exp10f, (float __x), (__x))
__CUPEL_APPROXIMATION(__expf, __nv_expf, (float __x), (__x))
__CUPEL_APPROXIMATION(__powf, __nv_fast_powf, (float __x, float __y), (__x, __y))
#endif
__CUPEL_MATH_STORING void __nv_fast_sincosf(float, float *, float *);
__CUPEL_MATH_INLINE void __sincosf(float __x, float *__s, float *__c) { __nv_fast_sincosf(__x, __s, __c); }
__CUPEL_MATH_INLINE float __saturatef(float __x) { return __nvvm_saturate_f(__x); }

#define __CUPEL_BIT_CAST(To, name, From) \
    __CUPEL_MATH_INLINE To name(From __x) { return __builtin_bit_cast(To, __x); }
__CUPEL_BIT_CAST(int, __float_as_int, float)
__CUPEL_BIT_CAST(unsigned, __float_as_uint, float)
__CUPEL_BIT_CAST(float, __int_as_float, int)
__CUPEL_BIT_CAST(float, __uint_as_float, unsigned)
__CUPEL_BIT_CAST(long long, __double_as_longlong, double)
__CUPEL_BIT_CAST(double, __longlong_as_double, long long)
__CUPEL_MATH_INLINE int __double2hiint(double __x) { return int(__double_as_longlong(__x) >> 32); }
__CUPEL_MATH_INLINE int __double2loint(double __x) { return int(__double_as_longlong(__x)); }
__CUPEL_MATH_INLINE double __hiloint2double(int __high, int __low)
{
    return __builtin_bit_cast(double, static_cast<unsigned long long>(__high) << 32 | unsigned(__low));
}

__CUPEL_CONVERSION(int, __finite, double, __builtin_isfinite)
__CUPEL_CONVERSION(int, __finitef, float, __builtin_isfinite)
__CUPEL_CONVERSION(int, __isinf, double, __builtin_isinf)
__CUPEL_CONVERSION(int, __isinff, float, __builtin_isinf)
__CUPEL_CONVERSION(int, __isnan, double, __builtin_isnan)
__CUPEL_CONVERSION(int, __isnanf, float, __builtin_isnan)
__CUPEL_CONVERSION(int, __signbit, double, __builtin_signbit)
__CUPEL_CONVERSION(int, __signbitf, float, __builtin_signbit)
/* clang-format on */

#endif
