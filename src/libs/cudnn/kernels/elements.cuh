// How kernels read, write and share out the operands of kernels.h. The type of an element is a
// branch that all threads take alike, so a kernel exists once for float and once for double.
#ifndef CUPEL_LIBS_CUDNN_KERNELS_ELEMENTS_CUH
#define CUPEL_LIBS_CUDNN_KERNELS_ELEMENTS_CUH

#include "libs/common/steps.cuh"
#include "libs/cudnn/kernels.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define ROLLED_FOR(...) _Pragma("unroll 1") for (__VA_ARGS__)
// The instance of a kernel for tensors like `array`.
#define FOR_TYPE(kernel, array) ((array).type == CUDNN_DATA_DOUBLE ? kernel<double> : kernel<float>)

template <class R> DEVICE R number(const Scalar &scalar)
{
    if constexpr (sizeof(R) == sizeof(double))
        return scalar.wide;
    else
        return scalar.narrow;
}

template <class R> DEVICE R load(Array array, unsigned offset)
{
    if constexpr (sizeof(R) == sizeof(double))
        return static_cast<const double *>(array.data)[offset];
    else if (array.type == CUDNN_DATA_FLOAT)
        return static_cast<const float *>(array.data)[offset];
    else if (array.type == CUDNN_DATA_HALF)
        return static_cast<const __half *>(array.data)[offset];
    else
        return static_cast<const __nv_bfloat16 *>(array.data)[offset];
}

template <class R> DEVICE void store(Array array, unsigned offset, R value)
{
    if constexpr (sizeof(R) == sizeof(double))
        static_cast<double *>(array.data)[offset] = value;
    else if (array.type == CUDNN_DATA_FLOAT)
        static_cast<float *>(array.data)[offset] = value;
    else if (array.type == CUDNN_DATA_HALF)
        static_cast<__half *>(array.data)[offset] = value;
    else
        static_cast<__nv_bfloat16 *>(array.data)[offset] = value;
}

template <class R> DEVICE R blended(const Blend &blend, R value, Array old, unsigned offset)
{
    R beta = number<R>(blend.beta);
    value *= number<R>(blend.alpha);
    return beta == 0 ? value : value + beta * load<R>(old, offset);
}

template <class R> DEVICE void blend_into(Array array, unsigned offset, const Blend &blend, R value)
{
    store(array, offset, blended(blend, value, array, offset));
}

DEVICE unsigned offset_of(const Axes &axes, unsigned index)
{
    unsigned offset = 0, stride = axes.stride[0];
    UNROLLED_FOR (axis, CUDNN_DIM_MAX - 1) {
        if (int(axis) + 1 >= axes.rank)
            break;
        unsigned rest = index / axes.size[axis];
        offset += (index - rest * axes.size[axis]) * stride;
        index = rest;
        stride = axes.stride[axis + 1];
    }
    return offset + index * stride;
}

// For views whose lines have one element each.
template <class R> DEVICE R element(const View &view, unsigned index)
{
    return load<R>(view.array, offset_of(view.across, index));
}

template <class R> struct Line {
    const View &view;
    unsigned start;

    DEVICE Line(const View &view, unsigned line) : view(view), start(offset_of(view.across, line))
    {
    }
    DEVICE R operator[](unsigned i) const
    {
        return load<R>(view.array, start + offset_of(view.along, i));
    }
    DEVICE void put(unsigned i, const Blend &blend, R value) const
    {
        blend_into(view.array, start + offset_of(view.along, i), blend, value);
    }
};

// The neighbouring lanes that work on one line: a power of two up to a warp, or the whole block.
inline int team_width(Lines lines)
{
    constexpr unsigned Plenty = 8192;
    if (!lines.contiguous && lines.count >= Plenty)
        return 1;
    if (lines.length >= 2 * StepThreads && lines.count < Plenty)
        return StepThreads;
    unsigned width = 1;
    while (width < WarpSize && 2 * width <= lines.length)
        width *= 2;
    return width;
}

// A team beyond the last line gets an empty one, since it must still take part in reductions.
struct Team {
    unsigned width, lane, line, length;

    DEVICE Team(Lines lines, int width)
        : width(width), lane(own_lane(width)), line(own_item(width)),
          length(line < lines.count ? lines.length : 0)
    {
    }
    DEVICE bool leads() const { return length && lane == 0; }
    template <class Use> DEVICE void each(Use use) const
    {
        ROLLED_FOR (unsigned i = lane; i < length; i += width)
            use(i);
    }
    template <class T, class Combine> DEVICE T reduce(T value, Combine combine) const
    {
        return width == StepThreads ? block_reduce(value, combine)
                                    : warp_reduce(value, combine, width);
    }
    template <class Term> DEVICE auto sum(Term term) const
    {
        using R = decltype(term(0));
        R total = 0;
        each([&](unsigned i) { total += term(i); });
        return reduce(total, [](R a, R b) { return a + b; });
    }
};

template <class R> DEVICE R larger(R a, R b, bool propagate_nans)
{
    return propagate_nans && (a != a || b != b) ? R(NAN) : fmax(a, b);
}

template <class R> DEVICE R smaller(R a, R b, bool propagate_nans)
{
    return propagate_nans && (a != a || b != b) ? R(NAN) : fmin(a, b);
}

#endif
