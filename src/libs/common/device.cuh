// What the kernels of all CUDA libraries share: real and complex arithmetic under one set of
// names, sums across a warp or a block, and launching.
#ifndef CUPEL_LIBS_COMMON_DEVICE_CUH
#define CUPEL_LIBS_COMMON_DEVICE_CUH

#include "libs/common/library.h"

#define BOTH __host__ __device__ __forceinline__
#define DEVICE __device__ __forceinline__
#define UNROLLED_FOR(index, count) \
    _Pragma("unroll") for (unsigned index = 0; index < (count); index++)

constexpr unsigned WarpSize = 32, WholeWarp = 0xffffffff;

// Laid out as cuComplex or cuDoubleComplex. A real number converts to it.
template <class R> struct alignas(2 * sizeof(R)) Complex {
    R x, y;

    Complex() = default;
    BOTH constexpr Complex(R real, R imaginary = 0) : x(real), y(imaginary) {}

    friend BOTH Complex operator-(Complex a) { return {-a.x, -a.y}; }
    friend BOTH Complex operator+(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }
    friend BOTH Complex operator-(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }
    friend BOTH Complex operator*(Complex a, R b) { return {a.x * b, a.y * b}; }
    friend BOTH Complex operator*(R a, Complex b) { return b * a; }
    friend BOTH Complex operator*(Complex a, Complex b)
    {
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
    }
    friend BOTH Complex operator/(Complex a, R b) { return {a.x / b, a.y / b}; }
    // Smith's method, which squares nothing and so does not overflow early.
    friend BOTH Complex operator/(Complex a, Complex b)
    {
        if (fabs(b.x) < fabs(b.y)) {
            a = {a.y, -a.x};
            b = {b.y, -b.x};
        }
        R ratio = b.y / b.x;
        return Complex(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
    }
    friend BOTH bool operator==(Complex a, Complex b) { return a.x == b.x && a.y == b.y; }
    friend BOTH bool operator!=(Complex a, Complex b) { return !(a == b); }
    template <class T> BOTH Complex &operator+=(T other) { return *this = *this + other; }
    template <class T> BOTH Complex &operator-=(T other) { return *this = *this - other; }
    template <class T> BOTH Complex &operator*=(T other) { return *this = *this * other; }
    template <class T> BOTH Complex &operator/=(T other) { return *this = *this / other; }
};

template <class T> constexpr bool is_complex = false;
template <class R> constexpr bool is_complex<Complex<R>> = true;

template <class T> BOTH T real_part(T a)
{
    return a;
}
template <class R> BOTH R real_part(Complex<R> a)
{
    return a.x;
}
template <class T> BOTH T imaginary_part(T)
{
    return T(0);
}
template <class R> BOTH R imaginary_part(Complex<R> a)
{
    return a.y;
}
template <class T> BOTH T conjugate(T a)
{
    return a;
}
template <class R> BOTH Complex<R> conjugate(Complex<R> a)
{
    return {a.x, -a.y};
}
template <class T> BOTH T magnitude(T a)
{
    return fabs(a);
}
template <class R> BOTH R magnitude(Complex<R> a)
{
    return hypot(a.x, a.y);
}
template <class T> BOTH T squared_magnitude(T a)
{
    return a * a;
}
template <class R> BOTH R squared_magnitude(Complex<R> a)
{
    return a.x * a.x + a.y * a.y;
}

template <class T> using Real = decltype(real_part(T()));

// Applies a shuffle to each 32-bit word of a value.
template <class T, class Shuffle> DEVICE T shuffle_words(T value, Shuffle shuffle)
{
    static_assert(sizeof(T) % sizeof(unsigned) == 0);
    unsigned words[sizeof(T) / sizeof(unsigned)];
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (unsigned &word : words)
        word = shuffle(word);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

// The value of the lane whose number differs in the bits of `mask`.
template <class T> DEVICE T exchange_lanes(T value, unsigned mask)
{
    return shuffle_words(value,
                         [=](unsigned word) { return __shfl_xor_sync(WholeWarp, word, mask); });
}

template <class T> DEVICE T read_lane(T value, unsigned lane)
{
    return shuffle_words(value, [=](unsigned word) { return __shfl_sync(WholeWarp, word, lane); });
}

// Combines the values of each `width` neighbouring lanes, and gives all of them the result. The
// whole warp must call it, and `combine` must commute.
template <class T, class Combine>
DEVICE T warp_reduce(T value, Combine combine, unsigned width = WarpSize)
{
    for (unsigned mask = width / 2; mask > 0; mask /= 2)
        value = combine(value, exchange_lanes(value, mask));
    return value;
}

// The same for a one-dimensional block of whole warps, in an order that never varies.
template <class T, class Combine> DEVICE T block_reduce(T value, Combine combine)
{
    __shared__ T of_warps[WarpSize];
    value = warp_reduce(value, combine);
    __syncthreads();
    if (threadIdx.x % WarpSize == 0)
        of_warps[threadIdx.x / WarpSize] = value;
    __syncthreads();
    value = of_warps[0];
    for (unsigned warp = 1; warp < blockDim.x / WarpSize; warp++)
        value = combine(value, of_warps[warp]);
    return value;
}

template <class T> DEVICE T warp_sum(T value, unsigned width = WarpSize)
{
    return warp_reduce(value, [](T a, T b) { return a + b; }, width);
}

template <class T> DEVICE T block_sum(T value)
{
    return block_reduce(value, [](T a, T b) { return a + b; });
}

struct LaunchShape {
    dim3 grid, block;
    cudaStream_t stream;
    size_t shared_bytes = 0;
};

template <class T> struct NotDeduced {
    using Type = T;
};

// Unlike <<<>>>, this gives its error without taking one that the user has yet to see. An empty
// grid is no error.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), LaunchShape shape,
                   typename NotDeduced<Parameters>::Type... arguments)
{
    if (shape.grid.x == 0 || shape.grid.y == 0 || shape.grid.z == 0)
        return cudaSuccess;
    void *addresses[] = {&arguments...};
    return cudaLaunchKernel(reinterpret_cast<const void *>(kernel), shape.grid, shape.block,
                            addresses, shape.shared_bytes, shape.stream);
}

#endif
