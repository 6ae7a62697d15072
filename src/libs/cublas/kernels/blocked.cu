// The fast products of dense matrices. A block keeps its tile of sums in registers, and loads the
// next step of the depth while it multiplies the present one.
#include "libs/cublas/kernels/panel.cuh"

#include <cupel/tile.cuh>
#include <type_traits>

namespace blas
{
// A warp's part of a tile, on plain multiply-adds. Each lane has every 32nd row and all have the
// same columns, so that A is read in runs and B once for the warp.
template <class T, bool, bool> struct ScalarTile {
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

// The same on matrix hardware. Elements travel as plain bits, and 16-bit ones keep their layout.
template <class T, bool ADepthRuns, bool BDepthRuns> struct TensorTile {
    using Element = std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>;
    static constexpr int Size = 128, Depth = 64 / sizeof(T), Rows = 64, Columns = 32;
    static constexpr bool AByColumns = sizeof(T) == 2 && !ADepthRuns,
                          BByColumns = sizeof(T) == 2 && !BDepthRuns;
    using Left = Panel<Element, Size, Depth, !AByColumns>;
    using Right = Panel<Element, Size, Depth, !BByColumns>;
    using Sums = cupel::warp_tile<Rows, Columns, Depth, T>;
    using Sum = typename Sums::sum_type;

    Sums sums;

    DEVICE TensorTile() { sums.zero(); }
    static DEVICE int row() { return threadIdx.y % (Size / Rows) * Rows; }
    static DEVICE int column() { return threadIdx.y / (Size / Rows) * Columns; }

    DEVICE void multiply(const Left &left, const Right &right)
    {
        sums.template mma<AByColumns, BByColumns>(
            reinterpret_cast<const T *>(AByColumns ? &left.at[0][row()] : left.at[row()]),
            Left::Stride,
            reinterpret_cast<const T *>(BByColumns ? &right.at[0][column()] : right.at[column()]),
            Right::Stride);
    }

    template <class Visit> DEVICE void for_each(Visit visit) { sums.foreach_c(visit); }
};

constexpr int PassColumns = 32;

template <class Sum, int Size>
DEVICE void write_pass(const Output<Sum, true> &output, const Sum (&sums)[PassColumns][Size + 4],
                       int64_t top, int64_t left)
{
    const Operation &operation = output.operation;
    if constexpr (is<Sum, float>)
        if (!operation.activation && !output.bias.data && output.beta == 0 && operation.d.plain &&
            top + Size <= operation.rows && left + PassColumns <= operation.columns)
            return with_elements<Sum>(output.d.data, operation.d.type, [&](auto *elements) {
#pragma unroll 1
                for (unsigned column = threadIdx.y; column < PassColumns; column += Warps)
                    UNROLLED_FOR (run, Size / WarpSize)
                        elements[output.d.even_index(top, left + column) + run * WarpSize +
                                 threadIdx.x] =
                            output.alpha * sums[column][run * WarpSize + threadIdx.x];
            });
#pragma unroll 1
    for (unsigned run = threadIdx.y; run < PassColumns * Size / WarpSize; run += Warps) {
        unsigned row = run % (Size / WarpSize) * WarpSize + threadIdx.x,
                 column = run / (Size / WarpSize);
        output.write(top + row, left + column, sums[column][row]);
    }
}

template <class Tile, class LayoutA, class LayoutB>
__global__ void blocked_product(Operation operation)
{
    using Element = typename Tile::Element;
    using Sum = typename Tile::Sum;
    constexpr int Size = Tile::Size, Depth = Tile::Depth;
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
    const Matrix &a = operation.a, &b = operation.b;
    PanelLoader<typename Tile::Left, LayoutA> left(
        &View<Element>(a, place.batch).at(place.row, place.first),
        LayoutA::DepthRuns ? a.row_step : a.column_step, operation.rows - place.row, a.conjugate);
    PanelLoader<typename Tile::Right, LayoutB> right(
        &View<Element>(b, place.batch).at(place.first, place.column),
        LayoutB::DepthRuns ? b.column_step : b.row_step, operation.columns - place.column,
        b.conjugate);
    bool is_needed = place.row + Tile::row() < operation.rows &&
                     place.column + Tile::column() < operation.columns;

    Tile tile;
    int depth = value_of<Sum>(operation.alpha) == Sum(0) ? 0 : place.last - place.first;
    if (depth > 0)
        left.fetch(depth), right.fetch(depth);
#pragma unroll 1
    while (depth > 0) {
        left.deposit(shared.left), right.deposit(shared.right);
        __syncthreads();
        depth -= Depth;
        if (depth > 0)
            left.fetch(depth), right.fetch(depth);
        if (is_needed)
            tile.multiply(shared.left, shared.right);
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
        write_pass<Sum, Size>(output, shared.sums, place.row, place.column + first);
        __syncthreads();
    }
}

static bool lies_in_chunks(const Matrix &matrix, int64_t width, bool depth_runs)
{
    int64_t size = data_type_size(matrix.type),
            step = matrix.row_step == 1 ? matrix.column_step : matrix.row_step;
    int64_t counts = matrix.offset | matrix.batch_step | step | (depth_runs ? 0 : width);
    return !matrix.listed && (reinterpret_cast<uintptr_t>(matrix.data) | counts * size) % 16 == 0;
}

template <class Visit> cudaError_t with_flag(bool flag, Visit visit)
{
    return flag ? visit(std::true_type()) : visit(std::false_type());
}

// Only the commonest types have kernels for chunks as well.
template <template <class, bool, bool> class Tile, class T, bool Common = false>
cudaError_t launch_blocked(cudaStream_t stream, const Operation &operation)
{
    bool a_runs = operation.a.row_step != 1, b_runs = operation.b.row_step == 1;
    bool chunked = operation.depth % Tile<T, true, true>::Depth == 0 &&
                   lies_in_chunks(operation.a, operation.rows, a_runs) &&
                   lies_in_chunks(operation.b, operation.columns, b_runs);
    return with_flag(a_runs, [&](auto a) {
        return with_flag(b_runs, [&](auto b) {
            using Chosen = Tile<T, a, b>;
            return launch_tiles(chunked
                                    ? blocked_product<Chosen, Layout<a, Common>, Layout<b, Common>>
                                    : blocked_product<Chosen, Layout<a, false>, Layout<b, false>>,
                                {Chosen::Size, Chosen::Size}, stream, operation);
        });
    });
}
} // namespace blas

cudaError_t launch_blocked_product(cudaStream_t stream, const Operation *operation)
{
    using namespace blas;
    switch (operation->a.type) {
    case CUDA_R_32F: return launch_blocked<ScalarTile, float, true>(stream, *operation);
    case CUDA_R_64F: return launch_blocked<ScalarTile, double>(stream, *operation);
    case CUDA_C_32F: return launch_blocked<ScalarTile, Complex<float>>(stream, *operation);
    case CUDA_R_16F: return launch_blocked<TensorTile, __half, true>(stream, *operation);
    case CUDA_R_16BF: return launch_blocked<TensorTile, __nv_bfloat16, true>(stream, *operation);
    case CUDA_R_8I: return launch_blocked<TensorTile, int8_t>(stream, *operation);
    default: return cudaErrorNotSupported;
    }
}
