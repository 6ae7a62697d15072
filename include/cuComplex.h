/* Complex numbers as two-element vectors, for C and C++, on the host and on the device. */
#ifndef CUPEL_CUCOMPLEX_H
#define CUPEL_CUCOMPLEX_H
#define CU_COMPLEX_H_

#include "vector_types.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* clang-format off */
#define __CUPEL_COMPLEX(Complex, Real, f) \
    __CUPEL_BOTH__ Complex make_##Complex(Real real, Real imaginary) { Complex z; z.x = real; z.y = imaginary; return z; } \
    __CUPEL_BOTH__ Real cuCreal##f(Complex z) { return z.x; } \
    __CUPEL_BOTH__ Real cuCimag##f(Complex z) { return z.y; } \
    __CUPEL_BOTH__ Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); } \
    __CUPEL_BOTH__ Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); } \
    __CUPEL_BOTH__ Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
    __CUPEL_BOTH__ Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
    __CUPEL_BOTH__ Complex cuCmul##f(Complex a, Complex b) \
    { return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    __CUPEL_BOTH__ Complex cuCfma##f(Complex a, Complex b, Complex c) \
    { return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x); } \
    /* Smith's method, which squares nothing and so does not overflow early. */ \
    __CUPEL_BOTH__ Complex cuCdiv##f(Complex a, Complex b) \
    { \
        Real ratio, size; \
        if (fabs##f(b.x) < fabs##f(b.y)) { \
            a = make_##Complex(a.y, -a.x); \
            b = make_##Complex(b.y, -b.x); \
        } \
        ratio = b.y / b.x; \
        size = b.x + b.y * ratio; \
        return make_##Complex((a.x + a.y * ratio) / size, (a.y - a.x * ratio) / size); \
    }
__CUPEL_COMPLEX(cuFloatComplex, float, f)
__CUPEL_COMPLEX(cuDoubleComplex, double, )
#undef __CUPEL_COMPLEX
/* clang-format on */

__CUPEL_BOTH__ cuComplex make_cuComplex(float real, float imaginary)
{
    return make_cuFloatComplex(real, imaginary);
}

__CUPEL_BOTH__ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex((double)z.x, (double)z.y);
}

__CUPEL_BOTH__ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
