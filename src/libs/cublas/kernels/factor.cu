// Small triangular solves, and factorisations that take one block each.
#include "libs/cublas/kernels/operation.cuh"

namespace blas
{
constexpr int SolveColumns = 4 * Warps;

// A warp solves one column at a time, with a lane for each row. An upper triangle is taken from
// its last row up, which makes it a lower one.
template <class T> __global__ void solve(Solve work)
{
    __shared__ T triangle[SOLVE_ORDER][SOLVE_ORDER];
    unsigned groups = uint64_t(work.columns + SolveColumns - 1) / SolveColumns;
    View<T> a(work.a, blockIdx.x / groups), b(work.b, blockIdx.x / groups);
    int order = work.order, lane = threadIdx.x;
    auto place = [&](int i) { return work.upper ? order - 1 - i : i; };
    T alpha = value_of<T>(work.alpha);
    int steps = alpha == T(0) ? 0 : order;
#pragma unroll 1
    for (int j = threadIdx.y; j < steps; j += Warps)
        triangle[j][lane] = lane < order ? a.get(place(lane), place(j)) : T(0);
    __syncthreads();

    int64_t first = int64_t(blockIdx.x % groups) * SolveColumns,
            last = least(first + SolveColumns, work.columns);
#pragma unroll 1
    for (int64_t column = first + threadIdx.y; column < last; column += Warps) {
        T x = lane < steps ? scaled(work.scaled ? T(1) : alpha, b.at(place(lane), column)) : T(0);
#pragma unroll 1
        for (int j = 0; j < steps; j++) {
            T solved = read_lane(x, j);
            if (!work.a.unit_diagonal)
                solved = solved / triangle[j][j];
            if (lane > j)
                multiply_add(x, -triangle[j][lane], solved);
            x = lane == j ? solved : x;
        }
        if (lane < order)
            b.at(place(lane), column) = x;
    }
}

template <class T> DEVICE void exchange(T &a, T &b)
{
    T first = a;
    a = b, b = first;
}

// The first row from `j` on with the largest element in column j. Every warp finds it.
template <class T> DEVICE int find_pivot(const View<T, true> &a, int j, int order)
{
    struct Candidate {
        Real<T> size;
        int row;
    } best = {-1, j};
    auto better = [](Candidate p, Candidate q) {
        return q.size > p.size || (q.size == p.size && q.row < p.row) ? q : p;
    };
#pragma unroll 1
    for (int i = j + threadIdx.x; i < order; i += WarpSize)
        best = better(best, {absolute_parts(a.at(i, j)), i});
    return warp_reduce(best, better).row;
}

template <class T> __global__ void factor_lu(Factors factors)
{
    View<T, true> a(factors.a, blockIdx.x);
    int order = factors.rows, thread = threadIdx.y * WarpSize + threadIdx.x,
        threads = blockDim.y * WarpSize;
    int singular = 0;
#pragma unroll 1
    for (int j = 0; j < order; j++) {
        int row = factors.pivots ? find_pivot(a, j, order) : j;
        T pivot = a.at(row, j);
        if (factors.pivots && thread == 0)
            factors.pivots[int64_t(blockIdx.x) * order + j] = row + 1;
        if (pivot == T(0) && !singular)
            singular = j + 1;
        __syncthreads();
#pragma unroll 1
        for (int column = thread; column < order && row != j; column += threads)
            exchange(a.at(j, column), a.at(row, column));
        __syncthreads();
#pragma unroll 1
        for (int i = j + 1 + thread; i < order && pivot != T(0); i += threads)
            a.at(i, j) /= pivot;
        __syncthreads();
#pragma unroll 1
        for (int column = j + 1 + threadIdx.y; column < order; column += blockDim.y)
#pragma unroll 1
            for (int i = j + 1 + threadIdx.x; i < order; i += WarpSize)
                multiply_add(a.at(i, column), -a.at(i, j), a.at(j, column));
        __syncthreads();
    }
    if (factors.info && thread == 0)
        factors.info[blockIdx.x] = singular;
}

// Householder's method, with reflectors stored as LAPACK stores them.
template <class T> __global__ void factor_qr(Factors factors)
{
    using R = Real<T>;
    View<T, true> a(factors.a, blockIdx.x), b(factors.b, blockIdx.x), taus(factors.tau, blockIdx.x);
    int thread = threadIdx.y * WarpSize + threadIdx.x;
#pragma unroll 1
    for (int j = 0; j < least(factors.rows, factors.columns); j++) {
        T *reflector = &a.at(0, j), head = reflector[j];
        auto for_tail = [&](auto visit) {
#pragma unroll 1
            for (int i = j + 1 + threadIdx.x; i < factors.rows; i += WarpSize)
                visit(i);
        };
        // The tail is measured in units of its largest element, so that squares stay in range.
        R unit = 0, squares = 0;
        for_tail([&](int i) { unit = fmax(unit, absolute_parts(reflector[i])); });
        unit = warp_reduce(unit, [](R p, R q) { return fmax(p, q); });
        bool is_done = unit == 0 && imaginary_part(head) == 0;
        unit = fmax(unit, absolute_parts(head));
        for_tail([&](int i) { squares += squared_magnitude(reflector[i] / unit); });
        R diagonal = -copysign(unit * sqrt(warp_sum(squares) + squared_magnitude(head / unit)),
                               real_part(head));
        T tau = is_done ? T(0) : (T(diagonal) - head) / diagonal;
        __syncthreads();
        if (threadIdx.y == 0 && !is_done)
            for_tail([&](int i) { reflector[i] /= head - T(diagonal); });
        if (thread == 0 && !is_done)
            reflector[j] = diagonal;
        if (thread == 0 && taus.data)
            taus.at(j, 0) = tau;
        __syncthreads();
#pragma unroll 1
        for (int column = j + 1 + threadIdx.y; column < factors.columns + factors.right_sides;
             column += blockDim.y) {
            T *target =
                column < factors.columns ? &a.at(0, column) : &b.at(0, column - factors.columns);
            T sum = threadIdx.x == 0 ? target[j] : T(0);
            for_tail([&](int i) { multiply_add(sum, conjugate(reflector[i]), target[i]); });
            sum = conjugate(tau) * warp_sum(sum);
            for_tail([&](int i) { multiply_add(target[i], -sum, reflector[i]); });
            if (threadIdx.x == 0)
                target[j] -= sum;
        }
        __syncthreads();
    }
}

template <class T> __global__ void apply_pivots(Factors factors)
{
    View<T, true> a(factors.a, blockIdx.x), b(factors.b, blockIdx.x);
    int order = factors.columns, thread = threadIdx.y * WarpSize + threadIdx.x;
#pragma unroll 1
    for (int column = thread; factors.pivots && column < factors.right_sides;
         column += blockDim.y * WarpSize)
#pragma unroll 1
        for (int step = 0; step < order; step++) {
            int i = factors.backwards ? order - 1 - step : step;
            exchange(b.at(i, column),
                     b.at(factors.pivots[int64_t(blockIdx.x) * order + i] - 1, column));
        }
    if (factors.info && thread == 0) {
        int regular = 0;
        while (regular < order && a.at(regular, regular) != T(0))
            regular++;
        factors.info[blockIdx.x] = regular < order ? regular + 1 : 0;
    }
}

static cudaError_t launch_each(void (*kernel)(Factors), cudaStream_t stream, const Factors &factors)
{
    bool is_small = greatest(factors.columns, factors.right_sides) <= int(WarpSize);
    return launch_blocks(kernel, factors.batches, {WarpSize, is_small ? 1u : Warps}, stream,
                         factors);
}
} // namespace blas

cudaError_t launch_solve(cudaStream_t stream, const Solve *solve)
{
    int64_t blocks = divide_up(solve->columns, blas::SolveColumns) * solve->batches;
    return with_type(solve->b.type, [&](auto zero) {
        return launch_blocks(blas::solve<decltype(zero)>, blocks, {WarpSize, Warps}, stream,
                             *solve);
    });
}

cudaError_t launch_lu(cudaStream_t stream, const Factors *factors)
{
    return with_type(factors->a.type, [&](auto zero) {
        return blas::launch_each(blas::factor_lu<decltype(zero)>, stream, *factors);
    });
}

cudaError_t launch_qr(cudaStream_t stream, const Factors *factors)
{
    return with_type(factors->a.type, [&](auto zero) {
        return blas::launch_each(blas::factor_qr<decltype(zero)>, stream, *factors);
    });
}

cudaError_t launch_pivoting(cudaStream_t stream, const Factors *factors)
{
    return with_type(factors->a.type, [&](auto zero) {
        return blas::launch_each(blas::apply_pivots<decltype(zero)>, stream, *factors);
    });
}
