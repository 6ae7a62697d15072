// How kernels see a Block, and how they are launched over a batch.
#ifndef CUPEL_LIBS_CUSOLVER_KERNELS_TILE_CUH
#define CUPEL_LIBS_CUSOLVER_KERNELS_TILE_CUH

#include "libs/common/steps.cuh"
#include "libs/cusolver/kernels.h"

#include <float.h>

// Loops stay rolled, since a copy of emulated double arithmetic is long.
#define FOR_EACH(index, first, end, stride) \
    _Pragma("unroll 1") for (int index = (first); index < (end); index += (stride))

#define KERNEL_FOR(kernel) [](auto zero) { return solver::kernel<decltype(zero)>; }

namespace solver
{
template <class R> constexpr R Epsilon = sizeof(R) == 4 ? FLT_EPSILON : DBL_EPSILON;
template <class R> constexpr R LeastNormal = sizeof(R) == 4 ? FLT_MIN : DBL_MIN;
// A sum of squares below this may have lost digits.
template <class R> constexpr R LeastSquares = LeastNormal<R> / Epsilon<R>;

template <class T> struct Tile {
    T *data;
    int64_t row_step, column_step;
    int rows, columns;
    bool conjugated;

    DEVICE Tile(const Block &block, unsigned batch)
        : data(static_cast<T *>(block.view.listed ? static_cast<void **>(block.view.data)[batch]
                                                  : block.view.data) +
               (block.view.offset + batch * block.view.batch_step)),
          row_step(block.view.row_step), column_step(block.view.column_step), rows(block.rows),
          columns(block.columns), conjugated(block.view.conjugate)
    {
    }

    DEVICE T &operator()(int i, int j = 0) const { return data[i * row_step + j * column_step]; }
    DEVICE T get(int i, int j = 0) const
    {
        T value = (*this)(i, j);
        return conjugated ? conjugate(value) : value;
    }
};

template <class T> DEVICE void exchange(T &a, T &b)
{
    T first = a;
    a = b, b = first;
}

template <class T> DEVICE Real<T> absolute_parts(T value)
{
    if constexpr (is_complex<T>)
        return fabs(value.x) + fabs(value.y);
    else
        return fabs(value);
}

// Unlike fmax, this keeps a NaN.
template <class R> DEVICE R larger(R a, R b)
{
    return a > b || a != a ? a : b;
}

template <class R> DEVICE R block_largest(R value)
{
    return block_reduce(value, [](R a, R b) { return larger(a, b); });
}

// The first index in a range with the greatest key, for all threads of the block.
template <class R, class Key> DEVICE int block_find_greatest(int first, int end, Key key)
{
    struct Candidate {
        R key;
        int index;
    } best = {-INFINITY, first};
    auto better = [](Candidate p, Candidate q) {
        return q.key > p.key || (q.key == p.key && q.index < p.index) ? q : p;
    };
    FOR_EACH (i, first + threadIdx.x, end, blockDim.x)
        best = better(best, {key(i), i});
    return block_reduce(best, better).index;
}

DEVICE void report_failure(int *info, unsigned batch, int value)
{
    if (info && !info[batch])
        info[batch] = value;
}

inline unsigned threads_for(int64_t elements)
{
    return elements <= 1024 ? WarpSize : StepThreads;
}

// Launches so many groups for each matrix, one matrix after another.
template <class Choose, class... Arguments>
void run(Work *work, Choose choose, int64_t groups, unsigned threads, Arguments... arguments)
{
    if (groups * work->batches > INT32_MAX)
        steps_record(&work->steps, cudaErrorInvalidConfiguration);
    if (steps_active(&work->steps))
        with_number_type(work->type, [&](auto zero) {
            LaunchShape shape = {unsigned(groups * work->batches), threads, work->steps.stream};
            work->steps.error = launch(choose(zero), shape, arguments...);
        });
}
} // namespace solver

#endif
