// Kernels whose result is a sparse matrix with a new pattern: selections, sums and products.
#include "libs/cusparse/operands.cuh"

namespace
{

// A warp takes a row. NaN is kept.
template <class T> __global__ void select(Selection from, int size, int *counts, Rows c)
{
    int row = own_item(WarpSize);
    if (row >= c.rows)
        return;
    bool sparse = from.sparse.offsets.words;
    Values values = sparse ? from.sparse.values : from.dense.values;
    Real<T> threshold = value_of<Real<T>>(from.threshold);
    int begin = sparse ? at(from.sparse.offsets, row) : 0,
        end = sparse ? at(from.sparse.offsets, row + 1) : from.dense.columns;
    int next = counts ? 0 : at(c.offsets, row);
    for (int base = begin; base < end; base += WarpSize) {
        int i = base + own_lane();
        int64_t source = sparse ? i : place(from.dense, row, i);
        T value = i < end ? read<T>(values, source) : T(0);
        bool keep = i < end && (threshold > 0 ? !(magnitude(value) <= threshold) : value != T(0));
        unsigned kept = __ballot_sync(WholeWarp, keep);
        if (int entry = next + __popc(kept & earlier_lanes()); keep && !counts && entry < c.count) {
            put(c.columns, entry, sparse ? at(from.sparse.columns, i) : i);
            copy_element(size, values.data, source, c.values.data, entry);
        }
        next += __popc(kept);
    }
    if (counts && own_lane() == 0)
        counts[row] = next;
}

template <class T> __global__ void add(Scaling scaling, Rows a, Rows b, int *counts, Rows c)
{
    int row = own_item();
    if (row >= a.rows)
        return;
    int i = at(a.offsets, row), a_end = at(a.offsets, row + 1), j = at(b.offsets, row),
        b_end = at(b.offsets, row + 1);
    int next = counts ? 0 : at(c.offsets, row);
    for (; i < a_end || j < b_end; next++) {
        int a_column = i < a_end ? at(a.columns, i) : INT_MAX,
            b_column = j < b_end ? at(b.columns, j) : INT_MAX;
        bool in_a = a_column <= b_column, in_b = b_column <= a_column;
        if (!counts) {
            put(c.columns, next, min(a_column, b_column));
            write(c.values, next,
                  (in_a ? value_of<T>(scaling.alpha) * read<T>(a.values, i) : T(0)) +
                      (in_b ? value_of<T>(scaling.beta) * read<T>(b.values, j) : T(0)));
        }
        i += in_a;
        j += in_b;
    }
    if (counts)
        counts[row] = next;
}

// A warp merges the rows of `b` that a row of `a` names, with a cursor in each. A round starts at
// the lowest column left and marks a window of columns from there, one word of bits to a lane. So
// memory does not grow with the number of products.
__global__ void merge_patterns(Rows a, Rows b, int *cursors, int *counts, Rows c)
{
    constexpr unsigned Window = 32 * WarpSize;
    __shared__ unsigned marks[StepThreads];
    unsigned *window = marks + (threadIdx.x & -WarpSize);
    int row = own_item(WarpSize);
    if (row >= a.rows)
        return;
    int begin = at(a.offsets, row) + own_lane(), end = at(a.offsets, row + 1),
        next = counts ? 0 : at(c.offsets, row);
    for (int i = begin; i < end; i += WarpSize)
        cursors[i] = at(b.offsets, at(a.columns, i));
    for (int low = 0; low != INT_MAX;) {
        marks[threadIdx.x] = 0;
        __syncwarp();
        int beyond = INT_MAX;
        for (int i = begin; i < end; i += WarpSize) {
            int j = cursors[i];
            for (int stop = at(b.offsets, at(a.columns, i) + 1); j < stop; j++) {
                unsigned distance = at(b.columns, j) - low;
                if (distance >= Window) {
                    beyond = min(beyond, int(distance + low));
                    break;
                }
                atomicOr(&window[distance / 32], 1u << distance % 32);
            }
            cursors[i] = j;
        }
        __syncwarp();
        unsigned marked = marks[threadIdx.x];
        int through =
            next + sum_through_lane(__popc(marked), [](unsigned x, unsigned y) { return x + y; });
        for (; !counts && marked; marked &= marked - 1)
            put(c.columns, through - __popc(marked), low + 32 * own_lane() + __ffs(marked) - 1);
        next = __shfl_sync(WholeWarp, through, WarpSize - 1);
        low = __reduce_min_sync(WholeWarp, beyond);
    }
    if (counts && own_lane() == 0)
        counts[row] = next;
}

// A warp takes a row, and adds one row of `b` at a time, whose columns all differ.
template <class T> __global__ void accumulate(Scaling scaling, Rows a, Rows b, Rows c)
{
    int row = own_item(WarpSize);
    if (row >= a.rows)
        return;
    int begin = at(c.offsets, row), end = at(c.offsets, row + 1);
    for (int k = begin + own_lane(); k < end; k += WarpSize)
        update(c.values, k, T(0), value_of<T>(scaling.beta));
    for (int i = at(a.offsets, row), a_end = at(a.offsets, row + 1); i < a_end; i++) {
        __syncwarp();
        T factor = value_of<T>(scaling.alpha) * read<T>(a.values, i);
        int inner = at(a.columns, i);
        for (int j = at(b.offsets, inner) + own_lane(), b_end = at(b.offsets, inner + 1); j < b_end;
             j += WarpSize) {
            int column = at(b.columns, j);
            int k = search(begin, end - 1, [&](int k) { return at(c.columns, k) < column; });
            update(c.values, k, factor * read<T>(b.values, j), T(1));
        }
    }
}

__global__ void count_terms(Rows a, Rows b, unsigned long long *total)
{
    int i = own_item(), inner = i < a.count ? at(a.columns, i) : -1;
    auto sum = block_sum<unsigned long long>(
        inner < 0 ? 0 : at(b.offsets, inner + 1) - at(b.offsets, inner));
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

} // namespace

void select_entries(Steps *steps, cudaDataType compute_type, Selection from, int *counts, Rows c)
{
    with_number_type(compute_type, [&](auto zero) {
        step(steps, select<decltype(zero)>, blocks_for(c.rows, WarpSize), from,
             data_type_size(c.values.type), counts, c);
    });
}

void add_rows(Steps *steps, Scaling scaling, Rows a, Rows b, int *counts, Rows c)
{
    with_number_type(scaling.compute_type, [&](auto zero) {
        step(steps, add<decltype(zero)>, blocks_for(a.rows), scaling, a, b, counts, c);
    });
}

void multiply_patterns(Steps *steps, Rows a, Rows b, int *cursors, int *counts, Rows c)
{
    step(steps, merge_patterns, blocks_for(a.rows, WarpSize), a, b, cursors, counts, c);
}

void multiply_values(Steps *steps, Scaling scaling, Rows a, Rows b, Rows c)
{
    with_number_type(scaling.compute_type, [&](auto zero) {
        step(steps, accumulate<decltype(zero)>, blocks_for(a.rows, WarpSize), scaling, a, b, c);
    });
}

void count_products(Steps *steps, Rows a, Rows b, int64_t *total)
{
    steps_fill(steps, total, 0, sizeof *total);
    step(steps, count_terms, blocks_for(a.count), a, b,
         reinterpret_cast<unsigned long long *>(total));
}
