// The panels of LU and Cholesky factorisations, which take one block each.
#include "libs/cusolver/kernels/tile.cuh"

namespace solver
{
__global__ void set_info(int *info, int value)
{
    if (threadIdx.x == 0)
        *info = value;
}

template <class T> __global__ void find_zero(Block block, int *info)
{
    Tile<T> a(block, blockIdx.x);
    int row = block_find_greatest<float>(0, a.rows, [&](int i) { return float(a(i, i) == T(0)); });
    if (threadIdx.x == 0 && a(row, row) == T(0))
        report_failure(info, blockIdx.x, row + 1);
}

template <class T> __global__ void lu_panel(Block panel, int first, Pivots pivots, int *info)
{
    Tile<T> a(panel, 0);
    FOR_EACH (j, 0, a.columns, 1) {
        int row = j;
        if (pivots.data)
            row = block_find_greatest<Real<T>>(j, a.rows,
                                               [&](int i) { return absolute_parts(a(i, j)); });
        FOR_EACH (column, threadIdx.x, a.columns, blockDim.x)
            exchange(a(j, column), a(row, column));
        __syncthreads();
        T pivot = a(j, j);
        if (threadIdx.x == 0) {
            if (pivots.data && pivots.wide)
                static_cast<int64_t *>(pivots.data)[first + j] = first + row + 1;
            else if (pivots.data)
                static_cast<int *>(pivots.data)[first + j] = first + row + 1;
            if (pivot == T(0))
                report_failure(info, 0, first + j + 1);
        }
        FOR_EACH (i, j + 1 + threadIdx.x, a.rows, blockDim.x) {
            T factor = pivot == T(0) ? a(i, j) : a(i, j) / pivot;
            a(i, j) = factor;
            FOR_EACH (column, j + 1, a.columns, 1)
                a(i, column) -= factor * a(j, column);
        }
        __syncthreads();
    }
}

template <class T>
__global__ void exchange_rows(Block block, Pivots pivots, int first, int count, bool backwards)
{
    Tile<T> a(block, 0);
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    FOR_EACH (turn, 0, column < a.columns ? count : 0, 1) {
        int i = first + (backwards ? count - 1 - turn : turn);
        int64_t row = pivots.wide ? static_cast<int64_t *>(pivots.data)[i]
                                  : static_cast<int *>(pivots.data)[i];
        if (row >= 1 && row <= a.rows)
            exchange(a(i, column), a(row - 1, column));
    }
}

// One warp, with a lane for each row.
template <class T> __global__ void cholesky_panel(Block block, int first, int *info)
{
    Tile<T> a(block, blockIdx.x);
    int i = threadIdx.x;
    FOR_EACH (j, 0, a.rows, 1) {
        bool is_below = i >= j && i < a.rows;
        T value = is_below ? a(i, j) : T(0);
        FOR_EACH (k, 0, is_below ? j : 0, 1)
            value -= a(i, k) * conjugate(a(j, k));
        Real<T> square = read_lane(real_part(value), j);
        if (!(square > 0)) {
            if (i == j) {
                a(j, j) = square;
                report_failure(info, blockIdx.x, first + j + 1);
            }
            return;
        }
        Real<T> root = sqrt(square);
        if (is_below)
            a(i, j) = i == j ? T(root) : value / root;
        __syncthreads();
    }
}
} // namespace solver

void step_set_info(Work *work, int value)
{
    step(&work->steps, solver::set_info, 1, work->info, value);
}

void step_find_zero(Work *work, Block a)
{
    solver::run(work, KERNEL_FOR(find_zero), a.rows > 0, solver::threads_for(a.rows), a,
                work->info);
}

void step_lu_panel(Work *work, Block panel, int first, Pivots pivots)
{
    solver::run(work, KERNEL_FOR(lu_panel), panel.columns > 0,
                solver::threads_for(panel.rows * panel.columns), panel, first, pivots, work->info);
}

void step_exchange_rows(Work *work, Block a, Pivots pivots, int first, int count, bool backwards)
{
    if (pivots.data && count)
        solver::run(work, KERNEL_FOR(exchange_rows), divide_up(a.columns, WarpSize), WarpSize, a,
                    pivots, first, count, backwards);
}

void step_cholesky_panel(Work *work, Block a, int64_t first)
{
    static_assert(PANEL == WarpSize);
    solver::run(work, KERNEL_FOR(cholesky_panel), a.rows > 0, WarpSize, a, int(first), work->info);
}
