// From a real band to sorted values and their vectors.
#include "libs/cusolver/kernels/band.cuh"

namespace solver
{
constexpr int SweepsPerValue = 30, ScratchColumns = 4;

template <class T> __global__ void take_band(Block block, Block bands)
{
    Tile<T> a(block, blockIdx.x);
    Tile<Real<T>> band(bands, blockIdx.x);
    FOR_EACH (i, threadIdx.x, band.rows, blockDim.x) {
        band(i, 0) = real_part(a(i, i));
        band(i, 1) = i + 1 < band.rows ? real_part(a(i, i + 1)) : 0;
    }
}

// Every block runs the same iteration on its own copy of the band, so that none waits for another,
// and each thread applies the rotations to one row of the left or the right vectors.
template <class T>
__global__ void iterate(Block bands, Spectrum spectrum, void *scratch, unsigned left_groups,
                        unsigned groups, int *info)
{
    using R = Real<T>;
    __shared__ int low, high;
    unsigned batch = blockIdx.x / groups, group = blockIdx.x % groups;
    bool is_right = group >= left_groups;
    Tile<R> given(bands, batch), values(spectrum.values, batch);
    Tile<T> vectors = is_right ? Tile<T>(spectrum.right, batch) : Tile<T>(spectrum.left, batch);
    int n = given.rows, row = (is_right ? group - left_groups : group) * blockDim.x + threadIdx.x;
    R *own = static_cast<R *>(scratch) + int64_t(blockIdx.x) * ScratchColumns * n;
    Band<R> band = {own, own + n, own + 2 * n, own + 3 * n, spectrum.singular, is_right, 0, n - 1};

    R unit = LeastNormal<R>;
    FOR_EACH (i, threadIdx.x, n, blockDim.x)
        unit = larger(unit, larger(fabs(given(i, 0)), fabs(given(i, 1))));
    unit = block_largest(unit);
    FOR_EACH (i, threadIdx.x, n, blockDim.x)
        band.d[i] = given(i, 0) / unit, band.e[i] = given(i, 1) / unit;

    FOR_EACH (sweep, 0, isfinite(unit) ? SweepsPerValue * n : 0, 1) {
        __syncthreads();
        if (threadIdx.x == 0) {
            high = band.sweep() ? band.high : 0;
            low = band.low;
        }
        __syncthreads();
        int first = low, last = high;
        if (last == 0)
            break;
        if (row < vectors.rows) {
            T carried = vectors(row, first);
            FOR_EACH (i, first, last, 1) {
                T next = vectors(row, i + 1);
                vectors(row, i) = band.cosines[i] * carried + band.sines[i] * next;
                carried = band.cosines[i] * next - band.sines[i] * carried;
            }
            vectors(row, last) = carried;
        }
    }
    __syncthreads();

    FOR_EACH (i, 0, is_right && row < vectors.rows ? n : 0, 1)
        if (band.d[i] < 0)
            vectors(row, i) = -vectors(row, i);
    FOR_EACH (i, threadIdx.x, group == 0 ? n : 0, blockDim.x)
        values(i) = unit * (spectrum.singular ? fabs(band.d[i]) : band.d[i]);
    if (group == 0 && threadIdx.x == 0) {
        int unconverged = 0;
        FOR_EACH (i, 0, band.high, 1)
            unconverged += band.e[i] != 0;
        report_failure(info, batch, unconverged);
        if (spectrum.residual)
            *static_cast<R *>(spectrum.residual) = unit * sqrt(band.dropped);
    }
}

template <class T> __global__ void sort(Spectrum spectrum)
{
    using R = Real<T>;
    Tile<R> values(spectrum.values, blockIdx.x);
    Tile<T> left(spectrum.left, blockIdx.x), right(spectrum.right, blockIdx.x);
    FOR_EACH (j, 0, values.rows - 1, 1) {
        int best = block_find_greatest<R>(
            j, values.rows, [&](int i) { return spectrum.singular ? values(i) : -values(i); });
        if (threadIdx.x == 0)
            exchange(values(j), values(best));
        FOR_EACH (i, threadIdx.x, left.rows, blockDim.x)
            exchange(left(i, j), left(i, best));
        FOR_EACH (i, threadIdx.x, right.rows, blockDim.x)
            exchange(right(i, j), right(i, best));
        __syncthreads();
    }
}
} // namespace solver

void step_take_band(Work *work, Block a, Block band)
{
    solver::run(work, KERNEL_FOR(take_band), 1, solver::threads_for(band.rows), a, band);
}

void step_iterate(Work *work, Block band, Spectrum spectrum)
{
    unsigned left_groups =
        spectrum.left.rows ? divide_up(spectrum.left.rows, ITERATION_ROWS) : !spectrum.right.rows;
    unsigned groups = left_groups + divide_up(spectrum.right.rows, ITERATION_ROWS);
    void *scratch =
        steps_take(&work->steps, work->batches * groups * solver::ScratchColumns * band.rows,
                   data_type_size(band.view.type));
    bool is_short = spectrum.left.rows <= WarpSize && spectrum.right.rows <= WarpSize;
    solver::run(work, KERNEL_FOR(iterate), groups, is_short ? WarpSize : unsigned(ITERATION_ROWS),
                band, spectrum, scratch, left_groups, groups, work->info);
}

void step_sort(Work *work, Spectrum spectrum)
{
    int64_t rows = spectrum.values.rows + spectrum.left.rows + spectrum.right.rows;
    solver::run(work, KERNEL_FOR(sort), 1, solver::threads_for(4 * rows), spectrum);
}
