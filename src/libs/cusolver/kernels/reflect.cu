// Making and applying Householder reflectors.
#include "libs/cusolver/kernels/tile.cuh"

namespace solver
{
// The block turns column j, from the diagonal down, into a reflector, and returns its tau. It works
// in units of the largest element, so that squares stay in range.
template <class T> DEVICE T make_reflector(const Tile<T> &a, int j)
{
    using R = Real<T>;
    T head = a(j, j);
    R unit = fabs(imaginary_part(head)), squares = 0;
    FOR_EACH (i, j + 1 + threadIdx.x, a.rows, blockDim.x)
        unit = larger(unit, absolute_parts(a(i, j)));
    unit = block_largest(unit);
    if (unit < LeastNormal<R>)
        return T(0);

    unit = larger(unit, fabs(real_part(head)));
    head = head / unit;
    FOR_EACH (i, j + 1 + threadIdx.x, a.rows, blockDim.x)
        squares += squared_magnitude(a(i, j) / unit);
    R diagonal = -copysign(sqrt(block_sum(squares) + squared_magnitude(head)), real_part(head));
    T scale = T(1) / (head - T(diagonal));
    FOR_EACH (i, j + 1 + threadIdx.x, a.rows, blockDim.x)
        a(i, j) = a(i, j) / unit * scale;
    if (threadIdx.x == 0)
        a(j, j) = diagonal * unit;
    return (T(diagonal) - head) / diagonal;
}

// Reflects rows j and on of a column, of which this thread takes every `stride`th from `own`.
template <class T, class Sum>
DEVICE void reflect_column(const Tile<T> &v, int j, T tau, const Tile<T> &c, int column, int own,
                           int stride, Sum sum)
{
    auto element = [&](int i) { return i == j ? T(1) : v.get(i, j); };
    int end = column < c.columns ? c.rows : 0;
    T weight = 0;
    FOR_EACH (i, j + own, end, stride)
        weight += conjugate(element(i)) * c(i, column);
    weight = tau * sum(weight);
    FOR_EACH (i, j + own, end, stride)
        c(i, column) -= element(i) * weight;
}

template <class T> __global__ void qr_panel(Block panel, Block taus)
{
    Tile<T> a(panel, blockIdx.x);
    FOR_EACH (j, 0, a.columns, 1) {
        T tau = make_reflector(a, j);
        if (threadIdx.x == 0)
            Tile<T>(taus, blockIdx.x)(j) = tau;
        __syncthreads();
        FOR_EACH (column, j + 1 + threadIdx.x / WarpSize, a.columns, blockDim.x / WarpSize)
            reflect_column(a, j, conjugate(tau), a, column, own_lane(), WarpSize,
                           [](T part) { return warp_sum(part); });
        __syncthreads();
    }
}

// Neighbouring lanes take neighbouring addresses: down a column, or else `across` the columns.
template <class T>
__global__ void reflect(Block vector, Block tau, Block target, unsigned groups, bool across)
{
    __shared__ T parts[StepWarps][WarpSize];
    unsigned batch = blockIdx.x / groups, group = blockIdx.x % groups;
    int lane = own_lane(), warp = threadIdx.x / WarpSize;
    auto sum = [&](T part) {
        if (!across)
            return warp_sum(part);
        parts[warp][lane] = part;
        __syncthreads();
        T total = 0;
        FOR_EACH (other, 0, StepWarps, 1)
            total += parts[other][lane];
        return total;
    };
    reflect_column(Tile<T>(vector, batch), 0, Tile<T>(tau, batch).get(0), Tile<T>(target, batch),
                   across ? group * WarpSize + lane : group * StepWarps + warp,
                   across ? warp : lane, across ? StepWarps : WarpSize, sum);
}

template <class T>
__global__ void weigh_reflections(Block grams, Block taus, Block products, unsigned groups,
                                  bool backwards)
{
    unsigned batch = blockIdx.x / groups;
    Tile<T> gram(grams, batch), tau(taus, batch), y(products, batch);
    int column = blockIdx.x % groups * blockDim.x + threadIdx.x;
    auto place = [&](int turn) { return backwards ? y.rows - 1 - turn : turn; };
    FOR_EACH (turn, 0, column < y.columns ? y.rows : 0, 1) {
        int j = place(turn);
        T weight = y(j, column);
        FOR_EACH (earlier, 0, turn, 1)
            weight -= gram(j, place(earlier)) * y(place(earlier), column);
        y(j, column) = tau.get(j) * weight;
    }
}
} // namespace solver

void step_qr_panel(Work *work, Block panel, Block tau)
{
    solver::run(work, KERNEL_FOR(qr_panel), 1, solver::threads_for(panel.rows * panel.columns),
                panel, tau);
}

void step_reflect(Work *work, Block v, Block tau, Block c)
{
    bool across = c.view.row_step != 1;
    unsigned groups = divide_up(c.columns, across ? WarpSize : StepWarps);
    solver::run(work, KERNEL_FOR(reflect), groups, StepThreads, v, tau, c, groups, across);
}

void step_weigh_reflections(Work *work, Block gram, Block tau, Block y, bool backwards)
{
    unsigned groups = divide_up(y.columns, WarpSize);
    solver::run(work, KERNEL_FOR(weigh_reflections), groups, WarpSize, gram, tau, y, groups,
                backwards);
}
