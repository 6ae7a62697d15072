/* Host forms of the functions that CUDA adds to C's library. Part of cupel/math.h.
 *
 * They are templates so that they yield to a C library which has the same names.
 */
#ifndef CUPEL_MATH_HOST_H
#define CUPEL_MATH_HOST_H
#pragma clang system_header

namespace __cupel
{
constexpr double pi = 3.14159265358979323846;
constexpr double root_pi = 1.77245385090551602730;
constexpr double root_two = 1.41421356237309504880;

inline double host_sinpi(double x)
{
    double reduced = ::remainder(x, 2.0), size = ::fabs(reduced);
    if (size == 0 || size == 1)
        return ::copysign(0.0, x);
    return ::copysign(::sin(pi * ::fmin(size, 1 - size)), reduced);
}

inline double host_cospi(double x)
{
    double size = ::fabs(::remainder(x, 2.0));
    return size < 0.25 ? ::cos(pi * size) : ::sin(pi * (0.5 - size));
}

inline double host_erfcx(double x)
{
    if (x < 8) {
        double square = x * x;
        return x < -27 ? HUGE_VAL : ::exp(square) * (1 + ::fma(x, x, -square)) * ::erfc(x);
    }
    double fraction = x; /* Laplace's continued fraction */
    for (int term = 24; term > 0; term--)
        fraction = x + 0.5 * term / fraction;
    return 1 / root_pi / fraction;
}

/* Newton's method, for |y| <= 1/2. */
inline double host_central_erfinv(double y)
{
    double x = y * root_pi / 2;
    for (int step = 0; step < 6 && y != 0; step++)
        x -= (::erf(x) - y) * ::exp(x * x) * root_pi / 2;
    return x;
}

inline double host_erfcinv(double y)
{
    if (y > 1.5)
        return -host_erfcinv(2 - y);
    if (y >= 0.5)
        return host_central_erfinv(1 - y);
    /* Newton's method on the logarithm, which is nearly a parabola. */
    double target = ::log(y), x = ::sqrt(-target);
    for (int step = 0; step < 8 && y != 0; step++) {
        double scaled = host_erfcx(x);
        x += (::log(scaled) - ::fma(x, x, target)) * scaled * root_pi / 2;
    }
    return x;
}

inline double host_erfinv(double y)
{
    return ::fabs(y) <= 0.5 ? host_central_erfinv(y) : ::copysign(host_erfcinv(1 - ::fabs(y)), y);
}

inline double host_normcdf(double x)
{
    if (x > -1 || x < -40)
        return ::erfc(-x / root_two) / 2;
    double square = x * x;
    return host_erfcx(-x / root_two) * (1 - ::fma(x, x, -square) / 2) / 2 * ::exp(-square / 2);
}
} // namespace __cupel

/* clang-format off */
#define __CUPEL_HOST(name, expression) \
    template <class = void> inline double name(double __x) { return expression; } \
    template <class = void> inline float name##f(float __x) { return float(name(double(__x))); } \
    template <class _A> inline typename __cupel::enable<__is_same(_A, float), float>::type name(_A __x) \
    { return name##f(__x); }
#define __CUPEL_HOST_PAIR(T, name, sine, cosine) \
    template <class = void> inline void name(T __x, T *__s, T *__c) { *__s = sine(__x), *__c = cosine(__x); }

__CUPEL_HOST(cospi, __cupel::host_cospi(__x))
__CUPEL_HOST(erfcinv, __cupel::host_erfcinv(__x))
__CUPEL_HOST(erfcx, __cupel::host_erfcx(__x))
__CUPEL_HOST(erfinv, __cupel::host_erfinv(__x))
__CUPEL_HOST(normcdf, __cupel::host_normcdf(__x))
__CUPEL_HOST(normcdfinv, 0 - __cupel::root_two * __cupel::host_erfcinv(2 * __x))
__CUPEL_HOST(rcbrt, 1 / cbrt(__x))
__CUPEL_HOST(rsqrt, 1 / sqrt(__x))
__CUPEL_HOST(sinpi, __cupel::host_sinpi(__x))
__CUPEL_HOST_PAIR(double, sincospi, sinpi, cospi)
__CUPEL_HOST_PAIR(float, sincospi, sinpif, cospif)
__CUPEL_HOST_PAIR(float, sincospif, sinpif, cospif)
__CUPEL_HOST_PAIR(float, sincos, sinf, cosf)

/* CUDA programs are written against glibc, which has these. */
#ifndef __GLIBC__
__CUPEL_HOST(exp10, pow(10.0, __x))
__CUPEL_HOST_PAIR(double, sincos, sin, cos)
__CUPEL_HOST_PAIR(float, sincosf, sinf, cosf)
template <class = void> inline float j0f(float __x) { return float(j0(__x)); }
template <class = void> inline float j1f(float __x) { return float(j1(__x)); }
template <class = void> inline float jnf(int __n, float __x) { return float(jn(__n, __x)); }
template <class = void> inline float y0f(float __x) { return float(y0(__x)); }
template <class = void> inline float y1f(float __x) { return float(y1(__x)); }
template <class = void> inline float ynf(int __n, float __x) { return float(yn(__n, __x)); }
#endif
/* clang-format on */

#endif
