// Triangular solves, incomplete factorisations and banded systems.
//
// Rows that depend on each other are sorted into levels. A wide level is a launch of its own, and
// one block runs a stretch of narrow ones with barriers between, so no block waits for another.
#include "libs/cusparse/operands.cuh"

namespace
{

constexpr int WideLevelThreads = 4 * StepThreads, MostLevelsAtOnce = 1 << 14;

DEVICE bool depends(int row, int other, bool upper)
{
    return upper ? other > row : other < row;
}

int lanes_for_rows(Rows matrix)
{
    return lanes_for(matrix.count / max(matrix.rows, 1));
}

__global__ void count_dependencies(Rows matrix, bool upper, int *pending, int *order, int *ready)
{
    int row = own_item(), count = 0;
    if (row >= matrix.rows)
        return;
    for (int i = at(matrix.offsets, row), end = at(matrix.offsets, row + 1); i < end; i++)
        count += depends(row, at(matrix.columns, i), upper);
    pending[row] = count;
    if (count == 0)
        order[atomicAdd(ready, 1)] = row;
}

// Kahn's algorithm, in one block. `ready_then_levels` holds the size of the first level on entry.
__global__ void release_rows(Rows transpose, bool upper, int width, int *pending, Schedule schedule,
                             int *ready_then_levels)
{
    __shared__ int tail;
    int begin = 0, end = *ready_then_levels, level = 0;
    if (threadIdx.x == 0)
        tail = end;
    for (; begin < end; level++) {
        if (threadIdx.x == 0)
            schedule.starts[level] = begin;
        __syncthreads();
        for (int k = begin + own_item(width); k < end; k += StepThreads / width) {
            int row = schedule.order[k], stop = at(transpose.offsets, row + 1);
            for (int i = at(transpose.offsets, row) + own_lane(width); i < stop; i += width)
                if (int other = at(transpose.columns, i);
                    depends(other, row, upper) && atomicSub(&pending[other], 1) == 1)
                    schedule.order[atomicAdd(&tail, 1)] = other;
        }
        __syncthreads();
        begin = end;
        end = tail;
    }
    if (threadIdx.x == 0) {
        schedule.starts[level] = schedule.rows;
        *ready_then_levels = level;
    }
}

__global__ void locate_diagonal(Rows matrix, int *diagonal, unsigned *missing)
{
    int row = own_item(), found = -1;
    if (row >= matrix.rows)
        return;
    for (int i = at(matrix.offsets, row), end = at(matrix.offsets, row + 1); i < end; i++)
        if (at(matrix.columns, i) == row)
            found = in_order(matrix.order, i);
    diagonal[row] = found;
    if (found < 0 && missing)
        atomicMin(missing, row);
}

struct Stretch {
    int first, last, width;
};

// Whole warps call `visit`, with -1 for lanes that have no row.
template <class Visit> DEVICE void visit_levels(Schedule schedule, Stretch stretch, Visit visit)
{
    int at_once = gridDim.x * (StepThreads / stretch.width), in_warp = own_lane() / stretch.width;
    for (int level = stretch.first, begin = schedule.starts[level];
         level < stretch.last && begin < schedule.rows; level++) {
        int end = schedule.starts[level + 1];
        for (int k = begin + own_item(stretch.width) - in_warp; k < end; k += at_once)
            visit(k + in_warp < end ? schedule.order[k + in_warp] : -1);
        begin = end;
        __syncthreads();
    }
}

// Calls `launch_stretch` with each stretch and its number of blocks.
template <class Launch> void for_each_stretch(Schedule schedule, int width, Launch launch_stretch)
{
    const int *starts = schedule.host_starts;
    if (!starts)
        return launch_stretch(Stretch{0, schedule.rows, width}, 1u);
    auto size = [&](int level) { return starts[level + 1] - starts[level]; };
    auto narrow = [&](int level) {
        return starts[level] < schedule.rows && size(level) < WideLevelThreads / width;
    };
    for (int first = 0, last; starts[first] < schedule.rows; first = last) {
        last = first + 1;
        while (narrow(first) && narrow(last) && last - first < MostLevelsAtOnce)
            last++;
        launch_stretch(Stretch{first, last, width},
                       narrow(first) ? 1 : blocks_for(size(first), width));
    }
}

template <class T>
__global__ void substitute(Triangle triangle, Stretch stretch, Scalar alpha, Dense b, Dense x)
{
    Rows a = triangle.matrix;
    Values diagonal = {triangle.diagonal, a.values.type, a.values.conjugated};
    T *solution = static_cast<T *>(x.values.data);
    for (int column = blockIdx.y; column < x.columns; column += gridDim.y)
        visit_levels(triangle.schedule, stretch, [&](int row) {
            T sum = 0;
            if (row >= 0)
                for (int i = at(a.offsets, row) + own_lane(stretch.width),
                         end = at(a.offsets, row + 1);
                     i < end; i += stretch.width)
                    if (int other = at(a.columns, i); depends(row, other, triangle.upper))
                        sum += entry_value<T>(a, i) * solution[place(x, other, column)];
            sum = warp_sum(sum, stretch.width);
            if (row < 0 || own_lane(stretch.width) != 0)
                return;
            T rest = value_of<T>(alpha) * read<T>(b.values, place(b, row, column)) - sum;
            solution[place(x, row, column)] = triangle.unit ? rest : rest / read<T>(diagonal, row);
        });
}

// Calls `match` with the pairs from two sorted ranges of entries that share a column.
template <class Match>
DEVICE void intersect(Indices columns, int i, int i_end, int j, int j_end, Match match)
{
    while (i < i_end && j < j_end) {
        int left = at(columns, i), right = at(columns, j);
        if (left == right)
            match(i, j);
        i += left <= right;
        j += right <= left;
    }
}

template <class T> __global__ void eliminate(Incomplete factor, Stretch stretch, Rows a)
{
    T *values = static_cast<T *>(a.values.data);
    visit_levels(factor.schedule, stretch, [&](int row) {
        if (row < 0)
            return;
        int begin = at(a.offsets, row), end = at(a.offsets, row + 1);
        Real<T> squares = 0;
        for (int entry = begin; entry < end && at(a.columns, entry) < row; entry++) {
            int above = at(a.columns, entry), pivot = factor.diagonal[above];
            T value = values[entry];
            if (factor.cholesky)
                intersect(a.columns, begin, entry, at(a.offsets, above), pivot,
                          [&](int i, int j) { value -= values[i] * conjugate(values[j]); });
            values[entry] = value /= pivot < 0 ? T(0) : values[pivot];
            squares += squared_magnitude(value);
            if (!factor.cholesky && pivot >= 0)
                intersect(a.columns, entry + 1, end, pivot + 1, at(a.offsets, above + 1),
                          [&](int i, int j) { values[i] -= value * values[j]; });
        }
        int own = factor.diagonal[row];
        if (own < 0)
            return;
        if (factor.cholesky)
            values[own] = sqrt(fmax(real_part(values[own]) - squares, Real<T>(0)));
        else if (factor.boosts && magnitude(values[own]) <= value_of<double>(factor.tolerance))
            values[own] = value_of<T>(factor.boost);
        if (values[own] == T(0))
            atomicMin(factor.zero_pivot, row);
    });
}

// Each row of a band's factors is a row of U, which pivoting widens to 2 * reach + 1, and then the
// `reach` multipliers of L. Neighbouring systems are neighbours in memory.
template <class T> struct BandFactors {
    T *numbers;
    uint8_t *pivots; // how far below each row its pivot was
    int reach, systems;

    DEVICE T &at(int system, int row, int slot) const
    {
        return numbers[(int64_t(row) * (3 * reach + 1) + slot) * systems + system];
    }
    DEVICE uint8_t &pivot(int system, int row) const
    {
        return pivots[int64_t(row) * systems + system];
    }
};

// Gaussian elimination with partial pivoting, a thread to a system. While row r is eliminated, slot
// k of it and of the rows below holds column r + k.
template <class T> __global__ void factor_bands(Banded band, BandFactors<T> factors)
{
    int system = own_item(), n = band.shape.rows, reach = band.reach, span = 2 * reach + 1;
    if (system >= factors.systems)
        return;
    auto at = [&](int row, int slot) -> T & { return factors.at(system, row, slot); };
    for (int row = 0; row < n; row++)
        for (int slot = 0; slot < span; slot++) {
            int column = max(row - reach, 0) + slot, diagonal = column - row + reach;
            at(row, slot) = column < n && diagonal < span
                                ? static_cast<const T *>(
                                      band.diagonals[diagonal])[place(band.shape, row, system)]
                                : T(0);
        }
    for (int row = 0; row < n; row++) {
        int below = min(reach, n - 1 - row), best = 0;
        for (int i = 1; i <= below; i++)
            if (magnitude(at(row + i, 0)) > magnitude(at(row + best, 0)))
                best = i;
        factors.pivot(system, row) = best;
        for (int slot = 0; best && slot < span; slot++) {
            T kept = at(row, slot);
            at(row, slot) = at(row + best, slot);
            at(row + best, slot) = kept;
        }
        for (int i = 1; i <= below; i++) {
            T multiplier = at(row, span + i - 1) = at(row + i, 0) / at(row, 0);
            for (int slot = 1; slot < span; slot++)
                at(row + i, slot - 1) = at(row + i, slot) - multiplier * at(row, slot);
            at(row + i, span - 1) = 0;
        }
    }
}

template <class T> __global__ void substitute_bands(BandFactors<T> factors, Dense solutions)
{
    int column = own_item(), system = min(column, factors.systems - 1), n = solutions.rows,
        span = 2 * factors.reach + 1;
    if (column >= solutions.columns)
        return;
    auto x = [&](int row) -> T & {
        return static_cast<T *>(solutions.values.data)[place(solutions, row, column)];
    };
    for (int row = 0; row < n; row++) {
        T &chosen = x(row + factors.pivot(system, row)), value = chosen;
        chosen = x(row);
        x(row) = value;
        for (int i = 1; i <= factors.reach && row + i < n; i++)
            x(row + i) -= factors.at(system, row, span + i - 1) * value;
    }
    for (int row = n - 1; row >= 0; row--) {
        T value = x(row);
        for (int slot = 1; slot < span && row + slot < n; slot++)
            value -= factors.at(system, row, slot) * x(row + slot);
        x(row) = value / factors.at(system, row, 0);
    }
}

} // namespace

void find_levels(Steps *steps, Rows matrix, Rows transpose, bool upper, Schedule schedule,
                 int *levels)
{
    int *pending = static_cast<int *>(steps_take(steps, matrix.rows, sizeof(int)));
    steps_fill(steps, levels, 0, sizeof *levels);
    step(steps, count_dependencies, blocks_for(matrix.rows), matrix, upper, pending, schedule.order,
         levels);
    step(steps, release_rows, 1, transpose, upper, lanes_for_rows(matrix), pending, schedule,
         levels);
}

void find_diagonal(Steps *steps, Rows matrix, int *diagonal, unsigned *missing)
{
    step(steps, locate_diagonal, blocks_for(matrix.rows), matrix, diagonal, missing);
}

void solve_triangle(Steps *steps, Triangle triangle, Scalar alpha, Dense b, Dense x)
{
    unsigned columns = min(x.columns, UINT16_MAX);
    with_number_type(x.values.type, [&](auto zero) {
        for_each_stretch(triangle.schedule, lanes_for_rows(triangle.matrix),
                         [&](Stretch stretch, unsigned blocks) {
                             step(steps, substitute<decltype(zero)>, {blocks, columns}, triangle,
                                  stretch, alpha, b, x);
                         });
    });
}

void factor_incomplete(Steps *steps, Incomplete factor, Rows matrix)
{
    with_number_type(matrix.values.type, [&](auto zero) {
        for_each_stretch(factor.schedule, 1, [&](Stretch stretch, unsigned blocks) {
            step(steps, eliminate<decltype(zero)>, blocks, factor, stretch, matrix);
        });
    });
}

void solve_banded(Steps *steps, Banded systems)
{
    with_number_type(systems.solutions.values.type, [&](auto zero) {
        using T = decltype(zero);
        size_t rows = size_t(systems.shape.rows) * systems.shape.columns;
        BandFactors<T> factors = {
            static_cast<T *>(steps_take(steps, rows, (3 * systems.reach + 1) * sizeof(T))),
            static_cast<uint8_t *>(steps_take(steps, rows, 1)), systems.reach,
            systems.shape.columns};
        step(steps, factor_bands<T>, blocks_for(factors.systems), systems, factors);
        step(steps, substitute_bands<T>, blocks_for(systems.solutions.columns), factors,
             systems.solutions);
    });
}
