// The implicit matrix product behind every pass of a convolution. Indices become positions once, in
// tables in shared memory, so that fetching an element takes additions and no division.
#include "libs/cudnn/kernels/elements.cuh"

namespace
{

constexpr unsigned Side = 16, TileTerms = Side, ThreadColumns = 4,
                   TileColumns = Side * ThreadColumns;
static_assert(Side * Side == StepThreads);
template <class R> constexpr unsigned ThreadRows = 32 / sizeof(R);
constexpr unsigned NarrowColumns = 4, EnoughBlocks = 256;

// Sums of two are taken modulo 2^32, so either may lie outside the image.
struct alignas(16) Place {
    unsigned at[SPATIAL], offset;
};

template <unsigned Count> struct Table {
    Place places[Count];
    unsigned others[Count];

    // An index beyond the space gets a place that is outside the image whatever is added to it.
    DEVICE void fill(const Product &p, const Space &space, unsigned first)
    {
        if (threadIdx.x >= Count)
            return;
        unsigned index = first + threadIdx.x, lead = 0, other = space.other_start;
        bool exists = index < space.count;
        auto take = [&](unsigned size) {
            unsigned digit = index % size;
            index /= size;
            return digit;
        };
        Place place = {};
        if (space.lead_fastest)
            lead = take(space.size[0]);
        UNROLLED_FOR (i, SPATIAL) {
            unsigned axis = SPATIAL - 1 - i, digit = take(space.size[1 + axis]);
            place.at[axis] = space.start[axis] + digit * space.step[axis];
            place.offset += place.at[axis] * p.image_stride[axis];
            other += digit * space.other_stride[1 + axis];
        }
        if (!space.lead_fastest)
            lead = index;
        place.offset += lead * space.lead_stride;
        if (!exists)
            place.at[0] = 1u << 30;
        places[threadIdx.x] = place;
        others[threadIdx.x] = other + lead * space.other_stride[0];
    }
};

// How blocks divide the work. With several parts, each leaves its sums in `partials`.
struct Division {
    unsigned row_tiles, column_tiles, parts, part_terms;
    void *partials;
};

struct Share {
    unsigned row_tile, column_tile, group, part, begin, end;

    DEVICE Share(const Product &p, const Division &d)
    {
        unsigned block = blockIdx.x;
        column_tile = block % d.column_tiles, block /= d.column_tiles;
        row_tile = block % d.row_tiles, block /= d.row_tiles;
        group = block % p.groups, part = block / p.groups;
        begin = part * d.part_terms, end = min(begin + d.part_terms, p.terms.count);
    }
};

DEVICE unsigned start_of(const Grouped &operand, unsigned group, unsigned column)
{
    return group * operand.group_stride + column * operand.column_stride;
}

template <class R> DEVICE R image_at(const Product &p, unsigned group, Place row, Place term)
{
    bool inside = true;
    UNROLLED_FOR (axis, SPATIAL)
        inside &= row.at[axis] + term.at[axis] < unsigned(p.image_size[axis]);
    return inside ? load<R>(p.image.array, group * p.image.group_stride + row.offset + term.offset)
                  : R(0);
}

template <class R>
DEVICE void deliver(const Product &p, const Division &d, const Share &share, unsigned row,
                    unsigned row_offset, unsigned column, R sum)
{
    if (row >= p.rows.count || column >= p.columns)
        return;
    if (d.parts > 1) {
        unsigned line = (share.part * p.groups + share.group) * p.columns + column;
        static_cast<R *>(d.partials)[line * p.rows.count + row] = sum;
        return;
    }
    unsigned offset = start_of(p.result, share.group, column) + row_offset;
    sum = blended(p.blend, sum, {p.addend, p.result.array.type}, offset);
    if (p.bias.array.data)
        sum += load<R>(p.bias.array, start_of(p.bias, share.group, column));
    store(p.result.array, offset, p.rectify ? larger(sum, R(0), p.propagate_nans) : sum);
}

// Visits a tile of TileTerms by Count, with neighbouring threads along one side or the other.
template <unsigned Count, class Use> DEVICE void each_of_tile(bool terms_fastest, Use use)
{
    ROLLED_FOR (unsigned i = threadIdx.x; i < Count * TileTerms; i += StepThreads)
        use(terms_fastest ? i % TileTerms : i / Count, terms_fastest ? i / TileTerms : i % Count);
}

// A block takes a tile of the result, and each thread keeps a patch of it in registers.
template <class R>
__global__ __launch_bounds__(StepThreads) void tiled_product(Product p, Division d,
                                                             bool image_by_terms)
{
    constexpr unsigned Rows = ThreadRows<R>, TileRows = Side * Rows, Skew = 16 / sizeof(R);
    __shared__ Table<TileRows> rows;
    __shared__ Table<StepThreads> terms;
    __shared__ __align__(16) R image[TileTerms][TileRows + Skew];
    __shared__ __align__(16) R matrix[TileTerms][TileColumns + Skew];

    Share share(p, d);
    unsigned first_row = share.row_tile * TileRows, first_column = share.column_tile * TileColumns;
    unsigned own_row = threadIdx.x % Side * Rows, own_column = threadIdx.x / Side;
    rows.fill(p, p.rows, first_row);

    R sums[ThreadColumns][Rows] = {};
    for (unsigned first = share.begin; first < share.end; first += TileTerms) {
        unsigned entry = (first - share.begin) % StepThreads;
        if (entry == 0)
            terms.fill(p, p.terms, first);
        __syncthreads();
        each_of_tile<TileRows>(image_by_terms, [&](unsigned term, unsigned row) {
            image[term][row] =
                image_at<R>(p, share.group, rows.places[row], terms.places[entry + term]);
        });
        // A thread's columns are Side apart in the result, and side by side here.
        each_of_tile<TileColumns>(p.matrix.column_stride != 1, [&](unsigned term, unsigned i) {
            unsigned column = first_column + i;
            unsigned offset = start_of(p.matrix, share.group, column) + terms.others[entry + term];
            matrix[term][i % Side * ThreadColumns + i / Side] =
                column < p.columns && first + term < share.end ? load<R>(p.matrix.array, offset)
                                                               : R(0);
        });
        __syncthreads();
        // Arithmetic in double is emulated, and too long to repeat.
#pragma unroll(sizeof(R) == sizeof(float) ? 4 : 1)
        for (unsigned term = 0; term < TileTerms; term++)
            UNROLLED_FOR (j, ThreadColumns)
                UNROLLED_FOR (i, Rows)
                    sums[j][i] = fma(image[term][own_row + i],
                                     matrix[term][own_column * ThreadColumns + j], sums[j][i]);
    }

    // Side columns at a time pass through shared memory, to be written in the result's own order.
    UNROLLED_FOR (j, ThreadColumns) {
        __syncthreads();
        UNROLLED_FOR (i, Rows)
            image[own_column][own_row + i] = sums[j][i];
        __syncthreads();
        each_of_tile<TileRows>(p.result.column_stride == 1, [&](unsigned column, unsigned row) {
            deliver(p, d, share, first_row + row, rows.others[row],
                    first_column + j * Side + column, image[column][row]);
        });
    }
}

// For too few columns to fill a tile, as in a depthwise convolution: `width` lanes take one sum.
template <class R> __global__ void narrow_product(Product p, Division d, unsigned width)
{
    __shared__ Table<StepThreads> rows, terms;
    Share share(p, d);
    unsigned first_row = share.row_tile * (StepThreads / width), row = threadIdx.x / width;
    unsigned start = start_of(p.matrix, share.group, share.column_tile);
    rows.fill(p, p.rows, first_row);

    R sum = 0;
    for (unsigned first = share.begin; first < share.end; first += StepThreads) {
        terms.fill(p, p.terms, first);
        __syncthreads();
        unsigned count = min(share.end - first, unsigned(StepThreads));
        ROLLED_FOR (unsigned term = own_lane(width); term < count; term += width)
            sum = fma(image_at<R>(p, share.group, rows.places[row], terms.places[term]),
                      load<R>(p.matrix.array, start + terms.others[term]), sum);
        __syncthreads();
    }
    __syncthreads();
    sum = warp_sum(sum, width);
    if (own_lane(width) == 0)
        deliver(p, d, share, first_row + row, rows.others[row], share.column_tile, sum);
}

template <class R>
__global__ void join_parts(Product p, Division d, const R *partials, unsigned parts)
{
    __shared__ Table<StepThreads> rows;
    Share share(p, d);
    unsigned row = share.row_tile * StepThreads + threadIdx.x;
    rows.fill(p, p.rows, share.row_tile * StepThreads);
    R sum = 0;
    for (unsigned part = 0; part < parts && row < p.rows.count; part++) {
        unsigned line = (part * p.groups + share.group) * p.columns + share.column_tile;
        sum += partials[line * p.rows.count + row];
    }
    deliver(p, d, share, row, rows.others[threadIdx.x], share.column_tile, sum);
}

// How far apart in the image two neighbouring indices lie.
size_t image_distance(const Product &p, const Space &space)
{
    if (space.lead_fastest || space.size[SPATIAL] == 1)
        return space.size[0] > 1 ? space.lead_stride : SIZE_MAX;
    return size_t(abs(space.step[SPATIAL - 1])) * p.image_stride[SPATIAL - 1];
}

template <class R> void queue(Steps *steps, const Product &p, size_t spare)
{
    bool narrow = p.columns <= NarrowColumns;
    unsigned width = p.terms.count > p.rows.count && p.terms.count >= 2 * WarpSize ? WarpSize : 1;
    Division d = {};
    d.row_tiles = divide_up(p.rows.count, narrow ? StepThreads / width : Side * ThreadRows<R>);
    d.column_tiles = narrow ? p.columns : divide_up(p.columns, TileColumns);

    unsigned blocks = d.row_tiles * d.column_tiles * p.groups;
    size_t results = size_t(p.rows.count) * p.columns * p.groups;
    unsigned tables = max(unsigned(divide_up(p.terms.count, StepThreads)), 1u);
    unsigned most_parts = max(min(EnoughBlocks / blocks, unsigned(spare / results)), 1u);
    unsigned part_tables = divide_up(tables, most_parts);
    d.parts = divide_up(tables, part_tables);
    d.part_terms = part_tables * StepThreads;
    if (d.parts > 1)
        d.partials = steps_take(steps, d.parts * results, sizeof(R));

    if (narrow)
        step(steps, narrow_product<R>, blocks * d.parts, p, d, width);
    else
        step(steps, tiled_product<R>, blocks * d.parts, p, d,
             image_distance(p, p.terms) < image_distance(p, p.rows));
    if (d.parts > 1) {
        Division whole = {blocks_for(p.rows.count), p.columns, 1};
        step(steps, join_parts<R>, whole.row_tiles * p.columns * p.groups, p, whole,
             static_cast<const R *>(d.partials), d.parts);
    }
}

} // namespace

void queue_product(Steps *steps, const Product *product, size_t spare)
{
    FOR_TYPE(queue, product->result.array)(steps, *product, spare);
}
