// Operations on one element at a time.
#include "libs/cublas/kernels/operation.cuh"

namespace blas
{
// A warp takes so many runs of 32 elements.
constexpr int Turns = 4;
constexpr TileSize TallTile = {Threads * Turns, 1}, SquareTile = {WarpSize, Warps *Turns};

template <class T> __global__ void combine(Operation operation, bool tall)
{
    Place place = tall ? Place(operation, TallTile.rows, TallTile.columns)
                       : Place(operation, SquareTile.rows, SquareTile.columns);
    Output<T> output(operation, place);
    View<T> b(operation.b, place.batch);
#pragma unroll 1
    for (int run = threadIdx.y; run < Warps * Turns; run += Warps) {
        int64_t row = place.row + (tall ? run * WarpSize : 0) + threadIdx.x;
        int64_t column = place.column + (tall ? 0 : run);
        auto term = [&] {
            T sum = T(0);
#pragma unroll 1
            for (int64_t i = 0; i < operation.depth; i++) {
                T a = View<T>(operation.a, place.batch * operation.depth + i).get(row, column);
                sum = i ? sum + a : a;
            }
            return operation.b.ones ? sum : sum * b.get_stored(row, column);
        };
        if (output.has(row, column))
            output.d.set(row, column, output.linear(row, column, term));
    }
}

// Loads all of its elements before it stores one, to keep the memory busy.
template <class T>
__global__ void combine_run(int64_t count, Scalar x_factor, const T *x, Scalar y_factor, T *y)
{
    T alpha = value_of<T>(x_factor), beta = value_of<T>(y_factor), xs[Turns] = {}, ys[Turns] = {};
    int64_t first = int64_t(blockIdx.x) * (Threads * Turns);
    unsigned left = least<int64_t>(count - first, Threads * Turns);
#pragma unroll
    for (unsigned turn = 0, i = threadIdx.x; turn < Turns; turn++, i += Threads) {
        if (i < left && alpha != T(0))
            xs[turn] = x[first + i];
        if (i < left && beta != T(0))
            ys[turn] = y[first + i];
    }
#pragma unroll
    for (unsigned turn = 0, i = threadIdx.x; turn < Turns; turn++, i += Threads)
        if (i < left)
            y[first + i] = blend(alpha, [&] { return xs[turn]; }, beta, [&] { return ys[turn]; });
}
} // namespace blas

cudaError_t launch_combination(cudaStream_t stream, const Operation *operation)
{
    bool tall = operation->columns < Warps && operation->rows > WarpSize;
    return with_type(operation->type, [&](auto zero) {
        return launch_tiles(blas::combine<decltype(zero)>, tall ? blas::TallTile : blas::SquareTile,
                            stream, *operation, tall);
    });
}

cudaError_t launch_run_combination(cudaStream_t stream, const Operation *operation)
{
    int64_t count = operation->rows * operation->columns * operation->batches;
    return with_type(operation->type, [&](auto zero) {
        using T = decltype(zero);
        return launch_blocks(
            blas::combine_run<T>, divide_up(count, Threads * blas::Turns), Threads, stream, count,
            operation->alpha, static_cast<T *>(operation->a.data) + operation->a.offset,
            operation->beta, static_cast<T *>(operation->d.data) + operation->d.offset);
    });
}
