/* The math library of device code, beside the host's own.
 *
 * This comes before any standard header. clang makes the constexpr functions of <cmath> callable
 * on both sides, and so closed to overloading, unless their device twins are already declared.
 */
#ifndef CUPEL_MATH_H
#define CUPEL_MATH_H
#pragma clang system_header

#define __CUPEL_MATH_INLINE static inline __attribute__((device, always_inline))
#define __CUPEL_MATH_STORING extern "C" __attribute__((device, nothrow, noconvergent))
#define __CUPEL_MATH_PURE __CUPEL_MATH_STORING __attribute__((const))

namespace __cupel
{
template <bool, class> struct enable {
};
template <class Result> struct enable<true, Result> {
    typedef Result type;
};
template <bool... conditions> struct all {
    static const bool value = __is_same(all<true, conditions...>, all<conditions..., true>);
};
/* Has a `type` only where the standard computes in double because not every argument is a float. */
template <class Result, class... Arguments>
struct if_promoted : enable<all<__is_arithmetic(Arguments)...>::value &&
                                !all<__is_same(Arguments, float)...>::value,
                            Result> {
};
} // namespace __cupel

#include "math_intrinsics.h"

/* clang-format off */
/* The shapes of math.def. Each gives `use` its result, parameters and arguments. */
#define __CUPEL_UNARY(use, T, ...) use(T, (T __x), (__x), __VA_ARGS__)
#define __CUPEL_BINARY(use, T, ...) use(T, (T __x, T __y), (__x, __y), __VA_ARGS__)
#define __CUPEL_TERNARY(use, T, ...) use(T, (T __x, T __y, T __z), (__x, __y, __z), __VA_ARGS__)
#define __CUPEL_QUATERNARY(use, T, ...) use(T, (T __x, T __y, T __z, T __w), (__x, __y, __z, __w), __VA_ARGS__)
#define __CUPEL_POWER(use, T, ...) use##_POWER(T, (T __x, T __y), (__x, __y), __VA_ARGS__)
#define __CUPEL_TO_INT(use, T, ...) use(int, (T __x), (__x), __VA_ARGS__)
#define __CUPEL_TO_LONG(use, T, ...) use(long, (T __x), (__x), __VA_ARGS__)
#define __CUPEL_TO_LONG_LONG(use, T, ...) use(long long, (T __x), (__x), __VA_ARGS__)
#define __CUPEL_SCALE(use, T, ...) use(T, (T __x, int __n), (__x, __n), __VA_ARGS__)
#define __CUPEL_SCALE_LONG(use, T, ...) use(T, (T __x, long __n), (__x, __n), __VA_ARGS__)
#define __CUPEL_ORDER(use, T, ...) use(T, (int __n, T __x), (__n, __x), __VA_ARGS__)
#define __CUPEL_SPLIT_EXPONENT(use, T, ...) use(T, (T __x, int *__n), (__x, __n), __VA_ARGS__)
#define __CUPEL_SPLIT_INTEGER(use, T, ...) use(T, (T __x, T *__n), (__x, __n), __VA_ARGS__)
#define __CUPEL_QUOTIENT(use, T, ...) use(T, (T __x, T __y, int *__n), (__x, __y, __n), __VA_ARGS__)
#define __CUPEL_ARRAY(use, T, ...) use(T, (int __n, const T *__x), (__n, __x), __VA_ARGS__)
#define __CUPEL_PAIR(use, T, ...) use(void, (T __x, T *__s, T *__c), (__x, __s, __c), __VA_ARGS__)

#define __CUPEL_DECLARE(result, parameters, arguments, kind, name) kind result name parameters;
#define __CUPEL_DECLARE_POWER __CUPEL_DECLARE
#define __CUPEL_DEFINE(result, parameters, arguments, name, callee) \
    __CUPEL_MATH_INLINE result name parameters { return callee arguments; }
/* pow(x, 2) is common, and a product is both faster and correctly rounded. */
#define __CUPEL_DEFINE_POWER(result, parameters, arguments, name, callee) \
    __CUPEL_MATH_INLINE result name parameters \
    { return __builtin_constant_p(__y) && __y == 2 ? __x * __x : callee arguments; }
#define __CUPEL_DEFINE_ALL(shape, name, prefix) \
    shape(__CUPEL_DEFINE, double, name, prefix##name) \
    shape(__CUPEL_DEFINE, float, name, prefix##name##f) \
    shape(__CUPEL_DEFINE, float, name##f, prefix##name##f)
#define __CUPEL_FROM_LIBRARY(shape, name, kind) \
    shape(__CUPEL_DECLARE, double, kind, __nv_##name) \
    shape(__CUPEL_DECLARE, float, kind, __nv_##name##f) \
    __CUPEL_DEFINE_ALL(shape, name, __nv_)
#define __CUPEL_FROM_BUILTIN(shape, name) __CUPEL_DEFINE_ALL(shape, name, __builtin_)
#define __CUPEL_FROM_PURE(shape, name) __CUPEL_FROM_LIBRARY(shape, name, __CUPEL_MATH_PURE)
#define __CUPEL_FROM_STORING(shape, name) __CUPEL_FROM_LIBRARY(shape, name, __CUPEL_MATH_STORING)

/* Integer and mixed arguments. Shapes that need no such overload have an empty macro. */
#define __CUPEL_PROMOTE(result, name) \
    template <class _A> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<result, _A>::type name(_A __x) { return name(double(__x)); }
#define __CUPEL_PROMOTE_UNARY(name) __CUPEL_PROMOTE(double, name)
#define __CUPEL_PROMOTE_TO_INT(name) __CUPEL_PROMOTE(int, name)
#define __CUPEL_PROMOTE_TO_LONG(name) __CUPEL_PROMOTE(long, name)
#define __CUPEL_PROMOTE_TO_LONG_LONG(name) __CUPEL_PROMOTE(long long, name)
#define __CUPEL_PROMOTE_BINARY(name) \
    template <class _A, class _B> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<double, _A, _B>::type name(_A __x, _B __y) \
    { return name(double(__x), double(__y)); }
#define __CUPEL_PROMOTE_POWER __CUPEL_PROMOTE_BINARY
#define __CUPEL_PROMOTE_TERNARY(name) \
    template <class _A, class _B, class _C> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<double, _A, _B, _C>::type name(_A __x, _B __y, _C __z) \
    { return name(double(__x), double(__y), double(__z)); }
#define __CUPEL_PROMOTE_SCALE(name) \
    template <class _A> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<double, _A>::type name(_A __x, int __n) { return name(double(__x), __n); }
#define __CUPEL_PROMOTE_ORDER(name) \
    template <class _A> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<double, _A>::type name(int __n, _A __x) { return name(__n, double(__x)); }
#define __CUPEL_PROMOTE_QUATERNARY(name) \
    template <class _A, class _B, class _C, class _D> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<double, _A, _B, _C, _D>::type name(_A __x, _B __y, _C __z, _D __w) \
    { return name(double(__x), double(__y), double(__z), double(__w)); }
#define __CUPEL_PROMOTE_SPLIT_EXPONENT(name) \
    template <class _A> __CUPEL_MATH_INLINE \
    typename __cupel::if_promoted<double, _A>::type name(_A __x, int *__n) { return name(double(__x), __n); }
#define __CUPEL_PROMOTE_SCALE_LONG(name)
#define __CUPEL_PROMOTE_SPLIT_INTEGER(name)
#define __CUPEL_PROMOTE_QUOTIENT(name)
#define __CUPEL_PROMOTE_ARRAY(name)
#define __CUPEL_PROMOTE_PAIR(name)

#define __CUPEL_EXPORT_STD(name) namespace std { using ::name; using ::name##f; }
#define __CUPEL_EXPORT_CUDA(name)

#define __CUPEL_MATH(family, source, shape, name) \
    __CUPEL_FROM_##source(__CUPEL_##shape, name) __CUPEL_PROMOTE_##shape(name) __CUPEL_EXPORT_##family(name)

#define __CUPEL_CLASSIFY(result, name, expression) \
    __CUPEL_MATH_INLINE result name(float __x) { return expression; } \
    __CUPEL_MATH_INLINE result name(double __x) { return expression; } \
    __CUPEL_PROMOTE(result, name) namespace std { using ::name; }
#define __CUPEL_COMPARE(name) \
    __CUPEL_MATH_INLINE bool name(float __x, float __y) { return __builtin_##name(__x, __y); } \
    __CUPEL_MATH_INLINE bool name(double __x, double __y) { return __builtin_##name(__x, __y); } \
    namespace std { using ::name; }

/* What -use_fast_math replaces. */
#ifdef __CUPEL_FAST_MATH__
#define __nv_cosf __nv_fast_cosf
#define __nv_exp10f __cupel_relaxed_exp10f
#define __nv_exp2f __cupel_relaxed_exp2f
#define __nv_expf __cupel_relaxed_expf
#define __nv_log10f __nv_fast_log10f
#define __nv_log2f __nv_fast_log2f
#define __nv_logf __nv_fast_logf
#define __nv_powf __cupel_relaxed_powf
#define __nv_sincosf __nv_fast_sincosf
#define __nv_sinf __nv_fast_sinf
#define __nv_tanf __nv_fast_tanf
#endif

#include "math.def"

__CUPEL_CLASSIFY(bool, isfinite, __builtin_isfinite(__x))
__CUPEL_CLASSIFY(bool, isinf, __builtin_isinf(__x))
__CUPEL_CLASSIFY(bool, isnan, __builtin_isnan(__x))
__CUPEL_CLASSIFY(bool, isnormal, __builtin_isnormal(__x))
__CUPEL_CLASSIFY(bool, signbit, __builtin_signbit(__x))
__CUPEL_COMPARE(isgreater)
__CUPEL_COMPARE(isgreaterequal)
__CUPEL_COMPARE(isless)
__CUPEL_COMPARE(islessequal)
__CUPEL_COMPARE(islessgreater)
__CUPEL_COMPARE(isunordered)

__CUPEL_MATH_INLINE double nan(const char *) { return __builtin_nan(""); }
__CUPEL_MATH_INLINE float nanf(const char *) { return __builtin_nanf(""); }
__CUPEL_MATH_INLINE double fdivide(double __x, double __y) { return __x / __y; }
#ifdef __CUPEL_FAST_MATH__
__CUPEL_MATH_INLINE float fdividef(float __x, float __y) { return __fdividef(__x, __y); }
#else
__CUPEL_MATH_INLINE float fdividef(float __x, float __y) { return __x / __y; }
#endif

/* The most negative integer is its own absolute value. */
__CUPEL_MATH_INLINE int abs(int __x) { return __builtin_elementwise_abs(__x); }
__CUPEL_MATH_INLINE long abs(long __x) { return __builtin_elementwise_abs(__x); }
__CUPEL_MATH_INLINE long long abs(long long __x) { return __builtin_elementwise_abs(__x); }
__CUPEL_MATH_INLINE long labs(long __x) { return __builtin_elementwise_abs(__x); }
__CUPEL_MATH_INLINE long long llabs(long long __x) { return __builtin_elementwise_abs(__x); }
__CUPEL_MATH_INLINE float abs(float __x) { return __builtin_fabsf(__x); }
__CUPEL_MATH_INLINE double abs(double __x) { return __builtin_fabs(__x); }
namespace std { using ::abs; using ::labs; using ::llabs; using ::nan; using ::nanf; }

/* min and max, on both sides. A signed operand beside an unsigned one counts as unsigned. */
#define __CUPEL_BOUND(result, name, A, B, choose) \
    static inline __attribute__((host, device, always_inline)) result name(A __x, B __y) \
    { return choose(static_cast<result>(__x), static_cast<result>(__y)); }
#define __CUPEL_INTEGER_BOUNDS(result, prefix, A, B) \
    __CUPEL_BOUND(result, prefix##min, A, B, __builtin_elementwise_min) \
    __CUPEL_BOUND(result, prefix##max, A, B, __builtin_elementwise_max)
#define __CUPEL_SIGNED_AND_UNSIGNED_BOUNDS(T) \
    __CUPEL_INTEGER_BOUNDS(T, , T, T) \
    __CUPEL_INTEGER_BOUNDS(unsigned T, , unsigned T, unsigned T) \
    __CUPEL_INTEGER_BOUNDS(unsigned T, , T, unsigned T) \
    __CUPEL_INTEGER_BOUNDS(unsigned T, , unsigned T, T)
#define __CUPEL_REAL_BOUNDS(result, A, B, suffix) \
    __CUPEL_BOUND(result, min, A, B, __builtin_fmin##suffix) \
    __CUPEL_BOUND(result, max, A, B, __builtin_fmax##suffix)
__CUPEL_SIGNED_AND_UNSIGNED_BOUNDS(int)
__CUPEL_SIGNED_AND_UNSIGNED_BOUNDS(long)
__CUPEL_SIGNED_AND_UNSIGNED_BOUNDS(long long)
__CUPEL_INTEGER_BOUNDS(unsigned, u, unsigned, unsigned)
__CUPEL_INTEGER_BOUNDS(long long, ll, long long, long long)
__CUPEL_INTEGER_BOUNDS(unsigned long long, ull, unsigned long long, unsigned long long)
__CUPEL_REAL_BOUNDS(float, float, float, f)
__CUPEL_REAL_BOUNDS(double, double, double, )
__CUPEL_REAL_BOUNDS(double, float, double, )
__CUPEL_REAL_BOUNDS(double, double, float, )

#ifndef __CUDACC_RTC__
/* fpclassify's results are the host library's macros, so its body has to wait for them. */
__CUPEL_MATH_INLINE int fpclassify(float);
__CUPEL_MATH_INLINE int fpclassify(double);
namespace std { using ::fpclassify; }

#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>

__CUPEL_CLASSIFY(int, fpclassify, __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x))

#include "math_host.h"
#endif
/* clang-format on */

#endif
