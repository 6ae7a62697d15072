// How kernels read and write the operands of kernels.h.
#ifndef CUPEL_LIBS_CUSPARSE_OPERANDS_CUH
#define CUPEL_LIBS_CUSPARSE_OPERANDS_CUH

#include "libs/common/steps.cuh"
#include "libs/cusparse/kernels.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define DEVICE __device__ __forceinline__

// The low word of a 64-bit index is all of it.
DEVICE int at(Indices indices, int i)
{
    return indices.words[unsigned(i) << indices.wide] - indices.base;
}

DEVICE int in_order(Indices order, int i)
{
    return order.words ? at(order, i) : i;
}

DEVICE void put(Indices indices, int i, int value)
{
    indices.words[unsigned(i) << indices.wide] = value + indices.base;
    if (indices.wide)
        indices.words[2 * unsigned(i) + 1] = 0;
}

// The first of begin..end that is not `before`, or else `end`.
template <class Before> DEVICE int search(int begin, int end, Before before)
{
    while (begin < end) {
        int middle = begin + (end - begin) / 2;
        if (before(middle))
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

DEVICE int key_of(Keys keys, int entry)
{
    if (!keys.compressed)
        return in_order(keys.list, entry);
    return search(0, keys.lines - 1, [&](int line) { return at(keys.list, line + 1) <= entry; });
}

BOTH int64_t place(Dense matrix, int row, int column)
{
    return row * matrix.row_step + column * matrix.column_step;
}

template <class T> DEVICE T value_of(Scalar scalar)
{
    if (scalar.device)
        return *static_cast<const T *>(scalar.device);
    T value;
    __builtin_memcpy(&value, scalar.words, sizeof value);
    return value;
}

// An element that is stored in the compute type T, or in a narrower one.
template <class T> DEVICE T read(Values values, int64_t i)
{
    if constexpr (is_complex<T>) {
        if (values.type == CUDA_R_32F || values.type == CUDA_R_64F)
            return static_cast<Real<T> *>(values.data)[i];
    } else if constexpr (sizeof(T) == sizeof(double)) {
        if (values.type == CUDA_R_32F)
            return static_cast<float *>(values.data)[i];
    } else if (values.type != CUDA_R_32F) {
        if (values.type == CUDA_R_16F)
            return static_cast<__half *>(values.data)[i];
        if (values.type == CUDA_R_16BF)
            return static_cast<__nv_bfloat16 *>(values.data)[i];
        return static_cast<int8_t *>(values.data)[i];
    }
    T value = static_cast<T *>(values.data)[i];
    return values.conjugated ? conjugate(value) : value;
}

template <class T> DEVICE void write(Values values, int64_t i, T value)
{
    if constexpr (sizeof(T) == sizeof(float)) {
        if (values.type == CUDA_R_16F)
            return void(static_cast<__half *>(values.data)[i] = value);
        if (values.type == CUDA_R_16BF)
            return void(static_cast<__nv_bfloat16 *>(values.data)[i] = value);
    }
    static_cast<T *>(values.data)[i] = value;
}

template <class T> DEVICE T entry_value(Rows matrix, int entry)
{
    return read<T>(matrix.values, in_order(matrix.order, entry));
}

// A result that beta multiplies by zero is not read, so it may hold anything.
template <class T> DEVICE void update(Values values, int64_t i, T term, T beta)
{
    write(values, i, beta == T(0) ? term : term + beta * read<T>(values, i));
}

// Copies an element of `size` bytes, or writes zero where `i` is negative.
DEVICE void copy_element(int size, const void *from, int64_t i, void *to, int64_t j)
{
    auto copy = [&](auto word, int words) {
        using Word = decltype(word);
        for (int k = 0; k < words; k++)
            static_cast<Word *>(to)[j * words + k] =
                i < 0 ? 0 : static_cast<const Word *>(from)[i * words + k];
    };
    if (size < 4)
        copy(uint8_t(), size);
    else
        copy(uint32_t(), size / 4);
}

// A power of two, up to a warp, that leaves each lane a few of `terms`.
inline int lanes_for(int terms)
{
    int lanes = 1;
    while (lanes < int(WarpSize) && 4 * lanes < terms)
        lanes *= 2;
    return lanes;
}

DEVICE unsigned earlier_lanes()
{
    return (1u << own_lane()) - 1;
}

// The sum over this lane and all earlier ones.
template <class Add> DEVICE unsigned sum_through_lane(unsigned value, Add add)
{
    for (int distance = 1; distance < int(WarpSize); distance *= 2) {
        unsigned earlier = __shfl_up_sync(WholeWarp, value, distance);
        value = add(value, own_lane() >= distance ? earlier : 0);
    }
    return value;
}

#endif
