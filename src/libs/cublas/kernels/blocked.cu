// The fast products of dense matrices. A block keeps its tile of sums in registers, and loads the
// next step of the depth while it multiplies the present one.
#include "libs/cublas/kernels/panel.cuh"

#include <cupel/tile.cuh>

namespace blas
{
// A warp's part of a tile, on plain multiply-adds. Each lane has every 32nd row and all have the
// same columns, so that A is read in runs and B once for the warp.
template <class T> struct ScalarTile {
    using Element = T;
    using Sum = T;
    static constexpr int Size = sizeof(T) > 4 ? 64 : 128, Depth = 16;
    using Left = Panel<T, Size, Depth, false>;
    using Right = Panel<T, Size, Depth, true>;
    static constexpr int LaneRows = Size / WarpSize, Columns = Size / Warps, Chunk = Right::Chunk;

    T sums[Columns][LaneRows] = {};

    static DEVICE int row() { return 0; }
    static DEVICE int column() { return threadIdx.y * Columns; }

    DEVICE void multiply(const Left &left, const Right &right)
    {
#pragma unroll(sizeof(T) > 4 ? 1 : Depth / Chunk)
        for (int k = 0; k < Depth; k += Chunk) {
            T a[Chunk][LaneRows];
#pragma unroll
            for (int i = 0; i < Chunk * LaneRows; i++)
                a[i / LaneRows][i % LaneRows] =
                    left.at[k + i / LaneRows][i % LaneRows * WarpSize + threadIdx.x];
#pragma unroll
            for (int j = 0; j < Columns; j++) {
                T b[Chunk];
                __builtin_memcpy(b, __builtin_assume_aligned(&right.at[column() + j][k], 16),
                                 sizeof b);
#pragma unroll
                for (int i = 0; i < Chunk * LaneRows; i++)
                    multiply_add(sums[j][i % LaneRows], a[i / LaneRows][i % LaneRows],
                                 b[i / LaneRows]);
            }
        }
    }

    template <class Visit> DEVICE void for_each(Visit visit)
    {
#pragma unroll
        for (int i = 0; i < Columns * LaneRows; i++)
            visit(i % LaneRows * WarpSize + threadIdx.x, i / LaneRows,
                  sums[i / LaneRows][i % LaneRows]);
    }
};

// The same on matrix hardware. Elements travel as plain `Bits`.
template <class T, class Bits> struct TensorTile {
    using Element = Bits;
    static constexpr int Size = 128, Depth = 64 / sizeof(T), Rows = 64, Columns = 32;
    using Left = Panel<Bits, Size, Depth, true>;
    using Right = Left;
    using Sums = cupel::warp_tile<Rows, Columns, Depth, T>;
    using Sum = typename Sums::sum_type;

    Sums sums;

    DEVICE TensorTile() { sums.zero(); }
    static DEVICE int row() { return threadIdx.y % (Size / Rows) * Rows; }
    static DEVICE int column() { return threadIdx.y / (Size / Rows) * Columns; }

    DEVICE void multiply(const Left &left, const Right &right)
    {
        sums.mma(reinterpret_cast<const T *>(left.at[row()]), Left::Stride,
                 reinterpret_cast<const T *>(right.at[column()]), Right::Stride);
    }

    template <class Visit> DEVICE void for_each(Visit visit) { sums.foreach_c(visit); }
};

template <class Tile> __global__ void blocked_product(Operation operation)
{
    using Element = typename Tile::Element;
    using Sum = typename Tile::Sum;
    constexpr int Size = Tile::Size, Depth = Tile::Depth, PassColumns = 32;
    __shared__ union {
        struct {
            typename Tile::Left left;
            typename Tile::Right right;
        };
        Sum sums[PassColumns][Size + 4];
    } shared;

    Place place(operation, Size, Size);
    if (!place.is_stored)
        return;
    View<Element> a(operation.a, place.batch), b(operation.b, place.batch);
    PanelLoader<typename Tile::Left> left(&a.at(place.row, place.first), operation.a.row_step,
                                          operation.a.column_step, operation.rows - place.row,
                                          operation.a.conjugate);
    PanelLoader<typename Tile::Right> right(
        &b.at(place.first, place.column), operation.b.column_step, operation.b.row_step,
        operation.columns - place.column, operation.b.conjugate);
    bool is_needed = place.row + Tile::row() < operation.rows &&
                     place.column + Tile::column() < operation.columns;

    Tile tile;
    int depth = value_of<Sum>(operation.alpha) == Sum(0) ? 0 : place.last - place.first;
    // The first turn only loads, and the last only multiplies.
#pragma unroll 1
    for (int k = 0; k < depth + Depth; k += Depth) {
        if (k < depth) {
            left.fetch(depth - k);
            right.fetch(depth - k);
        }
        if (k > 0 && is_needed)
            tile.multiply(shared.left, shared.right);
        __syncthreads();
        if (k < depth) {
            left.deposit(shared.left);
            right.deposit(shared.right);
        }
        __syncthreads();
    }

    // The sums leave through shared memory, so that one copy of the output's code writes them all,
    // a column's run at a time.
    Output<Sum, true> output(operation, place);
#pragma unroll 1
    for (int first = 0; first < Size && place.column + first < operation.columns;
         first += PassColumns) {
        int start = Tile::column() - first;
        if (start >= 0 && start < PassColumns)
            tile.for_each([&](int row, int column, Sum sum) {
                shared.sums[start + column][Tile::row() + row] = sum;
            });
        __syncthreads();
#pragma unroll 1
        for (unsigned run = threadIdx.y; run < PassColumns * Size / WarpSize; run += Warps) {
            unsigned row = run % (Size / WarpSize) * WarpSize + threadIdx.x,
                     column = run / (Size / WarpSize);
            output.write(place.row + row, place.column + first + column, shared.sums[column][row]);
        }
        __syncthreads();
    }
}

template <class Tile> cudaError_t launch_blocked(cudaStream_t stream, const Operation &operation)
{
    return launch_tiles(blocked_product<Tile>, {Tile::Size, Tile::Size}, stream, operation);
}
} // namespace blas

cudaError_t launch_blocked_product(cudaStream_t stream, const Operation *operation)
{
    using namespace blas;
    switch (operation->a.type) {
    case CUDA_R_32F: return launch_blocked<ScalarTile<float>>(stream, *operation);
    case CUDA_R_64F: return launch_blocked<ScalarTile<double>>(stream, *operation);
    case CUDA_C_32F: return launch_blocked<ScalarTile<Complex<float>>>(stream, *operation);
    case CUDA_R_16F: return launch_blocked<TensorTile<__half, uint16_t>>(stream, *operation);
    case CUDA_R_16BF:
        return launch_blocked<TensorTile<__nv_bfloat16, uint16_t>>(stream, *operation);
    case CUDA_R_8I: return launch_blocked<TensorTile<int8_t, uint8_t>>(stream, *operation);
    default: return cudaErrorNotSupported;
    }
}
