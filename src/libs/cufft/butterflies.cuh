// Forward transforms of a few points, in registers.
#ifndef CUPEL_LIBS_CUFFT_BUTTERFLIES_CUH
#define CUPEL_LIBS_CUFFT_BUTTERFLIES_CUH

#include "libs/common/device.cuh"

// Multiplies by exp(-2 pi i sixteenths / 16), for less than half a turn.
template <class R> DEVICE Complex<R> rotated(Complex<R> z, unsigned sixteenths)
{
    constexpr R near = 0.92387953251128675613, middle = 0.70710678118654752440,
                far = 0.38268343236508977173;
    if (sixteenths >= 4)
        z = {z.y, -z.x};
    switch (sixteenths % 4) {
    case 1: return z * Complex<R>(near, -far);
    case 2: return Complex<R>(z.x + z.y, z.y - z.x) * middle;
    case 3: return z * Complex<R>(far, -near);
    default: return z;
    }
}

// For 1, 2, 4, 8 or 16 points.
template <class R, unsigned radix> DEVICE void butterfly(Complex<R> (&points)[radix])
{
    if constexpr (radix > 1) {
        Complex<R> even[radix / 2], odd[radix / 2];
        UNROLLED_FOR (i, radix / 2)
            even[i] = points[2 * i], odd[i] = points[2 * i + 1];
        butterfly(even);
        butterfly(odd);
        UNROLLED_FOR (k, radix / 2) {
            Complex<R> turned = rotated(odd[k], k * 16 / radix);
            points[k] = even[k] + turned;
            points[k + radix / 2] = even[k] - turned;
        }
    }
}

// For an odd number of points, with root(k) = exp(-2 pi i k / radix). Opposite points, and opposite
// frequencies, share their products. It destroys the points, and calls put(frequency, value).
template <class R, class Root, class Put>
DEVICE void odd_butterfly(Complex<R> *points, unsigned radix, Root root, Put put)
{
    Complex<R> total = points[0];
    for (unsigned i = 1; i <= radix / 2; i++) {
        Complex<R> sum = points[i] + points[radix - i];
        points[radix - i] = points[i] - points[radix - i];
        points[i] = sum;
        total += sum;
    }
    put(0, total);
    for (unsigned k = 1; k <= radix / 2; k++) {
        Complex<R> cosines = points[0], sines = 0;
        for (unsigned i = 1, power = k; i <= radix / 2; i++) {
            Complex<R> w = root(power);
            cosines += points[i] * w.x;
            sines += points[radix - i] * w.y;
            power += power + k < radix ? k : k - radix;
        }
        put(k, cosines + Complex<R>(-sines.y, sines.x));
        put(radix - k, cosines - Complex<R>(-sines.y, sines.x));
    }
}

#endif
