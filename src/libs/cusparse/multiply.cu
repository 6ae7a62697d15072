// Products of sparse and dense operands. Every sum has a fixed order, and none is atomic.
//
// SpMV lays a matrix out as one path of its entries and the ends of its rows, and cuts that into
// equal tiles, so long, short and empty rows load the device evenly. A block sums the rows that end
// in its tile; what it has of the next row is a carry, which a last kernel adds.
#include "libs/cusparse/operands.cuh"

namespace
{

template <class T> constexpr int TileSize = (sizeof(T) <= 8 ? 8 : 4) * StepThreads;
// Columns of a dense operand that share a launch, and so the space for carries.
constexpr int ColumnsAtOnce = 64;
// A lane adds at most this many products alone before its whole warp takes the row.
constexpr int LongestSolo = 16;

BOTH unsigned path_length(Rows a)
{
    return unsigned(a.rows) + a.count;
}

// The row in which each tile starts. A warp narrows the range 32 times at each step.
__global__ void search_tiles(Rows a, int tiles, int tile_size, int *tile_rows)
{
    int tile = own_item(WarpSize);
    if (tile > tiles)
        return;
    unsigned start = unsigned(tile) * tile_size, low = 0, high = a.rows;
    while (low < high) {
        unsigned stride = (high - low + WarpSize - 1) / WarpSize,
                 row = low + (own_lane() + 1) * stride;
        low += stride *
               __popc(__ballot_sync(WholeWarp, row <= high && at(a.offsets, row) + row <= start));
        high = min(high, low + stride - 1);
    }
    if (own_lane() == 0)
        tile_rows[tile] = low;
}

// Rows of equal length then start in different banks.
DEVICE int padded(int i)
{
    return i + (i >> 5);
}

// `Plain` operands are all of type T and in place, with 32-bit columns and a contiguous vector.
template <class T, bool Plain>
DEVICE void load_products(Rows a, Dense b, int first, int count, T *products)
{
    constexpr int Each = TileSize<T> / StepThreads;
    if constexpr (Plain) {
        const int *columns = a.columns.words + first;
        const T *values = static_cast<T *>(a.values.data) + first;
        const T *x = static_cast<T *>(b.values.data) + blockIdx.y * b.column_step - a.columns.base;
        int column[Each];
        T value[Each];
#pragma unroll
        for (int k = 0; k < Each; k++) {
            int i = k * StepThreads + threadIdx.x;
            column[k] = i < count ? columns[i] : a.columns.base;
            value[k] = i < count ? values[i] : T(0);
        }
#pragma unroll
        for (int k = 0; k < Each; k++)
            value[k] *= x[column[k]];
#pragma unroll
        for (int k = 0; k < Each; k++)
            products[padded(k * StepThreads + threadIdx.x)] = value[k];
    } else {
        for (int i = threadIdx.x; i < count; i += StepThreads)
            products[padded(i)] = entry_value<T>(a, first + i) *
                                  read<T>(b.values, place(b, at(a.columns, first + i), blockIdx.y));
    }
}

template <class T> DEVICE T sum_products(const T *products, int begin, int end, int width)
{
    T sum = 0;
#pragma unroll 1
    for (int i = begin + own_lane(width); i < end; i += width)
        sum += products[padded(i)];
    return warp_sum(sum, width);
}

template <class T, bool Plain>
__global__ __launch_bounds__(StepThreads) void multiply_tiles(Scaling scaling, Rows a,
                                                              const int *tile_rows, Dense b,
                                                              Dense c, T *carries)
{
    __shared__ T products[TileSize<T> + TileSize<T> / 32];
    int first_row = tile_rows ? tile_rows[blockIdx.x] : 0,
        last_row = tile_rows ? tile_rows[blockIdx.x + 1] : a.rows;
    unsigned start = blockIdx.x * TileSize<T>;
    int first = start - first_row,
        count = min(start + TileSize<T>, path_length(a)) - last_row - first;
    if (count > 0)
        load_products<T, Plain>(a, b, first, count, products);
    __syncthreads();

    T alpha = value_of<T>(scaling.alpha), beta = value_of<T>(scaling.beta);
    int shift = max(0, min(5, __clz(last_row - first_row) - __clz(StepThreads - 1))),
        width = 1 << shift;
    for (int warp_row = first_row + ((threadIdx.x & -WarpSize) >> shift); warp_row <= last_row;
         warp_row += StepThreads >> shift) {
        int row = warp_row + (own_lane() >> shift);
        int begin = row <= last_row ? max(at(a.offsets, row) - first, 0) : count;
        int end = row < last_row ? at(a.offsets, row + 1) - first : count;
        bool is_long = end - begin > LongestSolo * width, leads = own_lane(width) == 0;
        T sum = sum_products(products, begin, is_long ? begin : end, width);
        for (unsigned left = __ballot_sync(WholeWarp, is_long && leads); left; left &= left - 1) {
            int leader = __ffs(left) - 1;
            T total = sum_products(products, __shfl_sync(WholeWarp, begin, leader),
                                   __shfl_sync(WholeWarp, end, leader), WarpSize);
            sum = own_lane() == leader ? total : sum;
        }
        if (leads && row < last_row)
            update(c.values, place(c, row, blockIdx.y), alpha * sum, beta);
        else if (leads && row == last_row && row < a.rows)
            carries[blockIdx.y * gridDim.x + blockIdx.x] = alpha * sum;
    }
}

// A warp adds all the carries of a row, if its tile has the first of them.
template <class T>
__global__ void add_carries(const int *tile_rows, int tiles, const T *carries, Dense c)
{
    int tile = own_item(WarpSize);
    if (tile >= tiles)
        return;
    int row = tile_rows[tile + 1];
    if (row == c.rows || (tile > 0 && tile_rows[tile] == row))
        return;
    T sum = 0;
    for (int i = tile + own_lane(); i < tiles && tile_rows[i + 1] == row; i += WarpSize)
        sum += carries[blockIdx.y * tiles + i];
    sum = warp_sum(sum);
    if (own_lane() == 0)
        update(c.values, place(c, row, blockIdx.y), sum, T(1));
}

// Where the rows of `b` are contiguous, the lanes of a row take neighbouring columns.
template <class T>
__global__ void multiply_across(Scaling scaling, Rows a, Dense b, Dense c, int width)
{
    int row = own_item(width);
    if (row >= a.rows)
        return;
    int begin = at(a.offsets, row), end = at(a.offsets, row + 1);
    for (int column = blockIdx.y * width + own_lane(width); column < c.columns;
         column += gridDim.y * width) {
        T sum = 0;
        for (int i = begin; i < end; i++)
            sum += entry_value<T>(a, i) * read<T>(b.values, place(b, at(a.columns, i), column));
        update(c.values, place(c, row, column), value_of<T>(scaling.alpha) * sum,
               value_of<T>(scaling.beta));
    }
}

template <class T> __global__ void sample(Scaling scaling, Dense a, Dense b, Entries c, int width)
{
    int entry = min(own_item(width), c.count - 1), row = key_of(c.rows, entry),
        column = key_of(c.columns, entry);
    T sum = 0;
    for (int k = own_lane(width); k < a.columns; k += width)
        sum += read<T>(a.values, place(a, row, k)) * read<T>(b.values, place(b, k, column));
    sum = warp_sum(sum, width);
    if (own_item(width) < c.count && own_lane(width) == 0)
        update(c.values, entry, value_of<T>(scaling.alpha) * sum, value_of<T>(scaling.beta));
}

enum class VectorStep { Scale, Add, Rotate };

template <class T> __global__ void combine(Scaling scaling, VectorStep action, Entries x, Dense y)
{
    int i = own_item();
    T alpha = value_of<T>(scaling.alpha), beta = value_of<T>(scaling.beta);
    if (action == VectorStep::Scale) {
        if (i < y.rows)
            update(y.values, i, T(0), beta);
    } else if (i < x.count) {
        int j = key_of(x.columns, i);
        T sparse = read<T>(x.values, i), dense = read<T>(y.values, j);
        write(y.values, j,
              action == VectorStep::Add ? dense + alpha * sparse : alpha * dense - beta * sparse);
        if (action == VectorStep::Rotate)
            write(x.values, i, alpha * sparse + beta * dense);
    }
}

Dense from_column(Dense matrix, int column)
{
    matrix.values.data = static_cast<char *>(matrix.values.data) +
                         place(matrix, 0, column) * data_type_size(matrix.values.type);
    return matrix;
}

template <class T>
void multiply_by_tiles(Steps *steps, Scaling scaling, Rows a, const int *tile_rows, Dense b,
                       Dense c)
{
    auto kernel = multiply_tiles<T, false>;
    if constexpr (!is_complex<T>)
        if (a.values.type == scaling.compute_type && b.values.type == scaling.compute_type &&
            !a.order.words && !a.columns.wide && b.row_step == 1)
            kernel = multiply_tiles<T, true>;
    unsigned tiles = divide_up(path_length(a), TileSize<T>);
    T *carries =
        tiles > 1
            ? static_cast<T *>(steps_take(steps, tiles, min(c.columns, ColumnsAtOnce) * sizeof(T)))
            : nullptr;
    for (int first = 0; first < c.columns; first += ColumnsAtOnce) {
        unsigned columns = min(c.columns - first, ColumnsAtOnce);
        step(steps, kernel, {tiles, columns}, scaling, a, tile_rows, from_column(b, first),
             from_column(c, first), carries);
        if (tiles > 1)
            step(steps, add_carries<T>, {blocks_for(tiles, WarpSize), columns}, tile_rows, tiles,
                 carries, from_column(c, first));
    }
}

} // namespace

const int *find_tiles(Steps *steps, Rows a, cudaDataType compute_type)
{
    int tile_size = 0;
    with_number_type(compute_type, [&](auto zero) { tile_size = TileSize<decltype(zero)>; });
    int tiles = divide_up(path_length(a), tile_size);
    if (tiles <= 1)
        return nullptr;
    int *tile_rows = static_cast<int *>(steps_take(steps, tiles + 1, sizeof(int)));
    step(steps, search_tiles, blocks_for(tiles + 1, WarpSize), a, tiles, tile_size, tile_rows);
    return tile_rows;
}

void multiply_rows(Steps *steps, Scaling scaling, Rows a, const int *tiles, Dense b, Dense c)
{
    with_number_type(scaling.compute_type, [&](auto zero) {
        using T = decltype(zero);
        if (b.column_step != 1 || c.columns < 4)
            return multiply_by_tiles<T>(steps, scaling, a, tiles, b, c);
        int width = lanes_for(4 * min(c.columns, int(WarpSize)));
        dim3 grid(blocks_for(a.rows, width), min(int(divide_up(c.columns, width)), ColumnsAtOnce));
        step(steps, multiply_across<T>, grid, scaling, a, b, c, width);
    });
}

void sample_product(Steps *steps, Scaling scaling, Dense a, Dense b, Entries c)
{
    int width = lanes_for(a.columns);
    with_number_type(scaling.compute_type, [&](auto zero) {
        step(steps, sample<decltype(zero)>, blocks_for(c.count, width), scaling, a, b, c, width);
    });
}

void combine_vectors(Steps *steps, Scaling scaling, bool rotate, Entries x, Dense y)
{
    with_number_type(scaling.compute_type, [&](auto zero) {
        auto kernel = combine<decltype(zero)>;
        if (!rotate)
            step(steps, kernel, blocks_for(y.rows), scaling, VectorStep::Scale, x, y);
        step(steps, kernel, blocks_for(x.count), scaling,
             rotate ? VectorStep::Rotate : VectorStep::Add, x, y);
    });
}
