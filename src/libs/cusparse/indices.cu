// Kernels that do no arithmetic on values: scanning, sorting, and moving entries between formats.
#include "libs/cusparse/operands.cuh"

namespace
{

__global__ void gather(Keys keys, Indices order, int count, Indices out)
{
    if (int i = own_item(); i < count)
        put(out, i, key_of(keys, in_order(order, i)));
}

__global__ void search_offsets(Keys keys, Indices order, int count, Indices offsets)
{
    if (int line = own_item(); line <= keys.lines)
        put(offsets, line,
            search(0, count, [&](int i) { return key_of(keys, in_order(order, i)) < line; }));
}

__global__ void move(const void *from, Indices from_order, int count, int size, void *to,
                     Indices to_order)
{
    if (int i = own_item(); i < count)
        copy_element(size, from, in_order(from_order, i), to, in_order(to_order, i));
}

__global__ void place_entries(Entries sparse, int size, Dense dense)
{
    if (int i = own_item(); i < sparse.count)
        copy_element(size, sparse.values.data, i, dense.values.data,
                     place(dense, key_of(sparse.rows, i), key_of(sparse.columns, i)));
}

constexpr int ScanTile = 16 * StepThreads;

// Writes each tile's total, or else its offsets, which begin at starts[tile].
__global__ void scan(int *counts, int lines, int *totals, const int *starts)
{
    __shared__ unsigned of_warps[StepWarps];
    auto add = [](unsigned a, unsigned b) { return min(a + b, unsigned(INT_MAX)); };
    unsigned running = starts ? starts[blockIdx.x] : 0;
    int first = blockIdx.x * ScanTile, warp = threadIdx.x / WarpSize;
    for (int base = first; base < first + ScanTile && base <= lines; base += StepThreads) {
        int i = base + threadIdx.x;
        unsigned own = i < lines ? min(unsigned(counts[i]), unsigned(INT_MAX)) : 0;
        unsigned through = sum_through_lane(own, add);
        if (own_lane() == WarpSize - 1)
            of_warps[warp] = through;
        __syncthreads();
        unsigned before = through - own;
        for (int other = 0; other < StepWarps; other++) {
            if (other == warp)
                before = add(before, running);
            running = add(running, of_warps[other]);
        }
        if (!totals && i <= lines)
            counts[i] = before;
        __syncthreads();
    }
    if (totals && threadIdx.x == 0)
        totals[blockIdx.x] = running;
}

constexpr int MostDigitBits = 8, SortChunk = 2048;

__global__ void find_disorder(Keys keys, const int *order, int count, int *disordered)
{
    if (int i = own_item(); i + 1 < count && key_of(keys, order[i]) > key_of(keys, order[i + 1]))
        *disordered = 1;
}

struct Pass {
    Keys keys;
    int count, chunks, shift, bits;
    const int *disordered;
    int *places; // of each chunk's first item with each digit, by digit and then by chunk
};

// A warp takes a chunk. Without `to` it counts digits, and with it, it moves the items.
__global__ void distribute(Pass pass, const int *from, int *to)
{
    __shared__ int of_warps[StepWarps][1 << MostDigitBits];
    int *next = of_warps[threadIdx.x / WarpSize], chunk = own_item(WarpSize),
        digits = 1 << pass.bits;
    if (chunk >= pass.chunks || !*pass.disordered)
        return;
    for (int digit = own_lane(); digit < digits; digit += WarpSize)
        next[digit] = to ? pass.places[digit * pass.chunks + chunk] : 0;
    __syncwarp();
    int end = min(pass.count, (chunk + 1) * SortChunk);
    for (int base = chunk * SortChunk; base < end; base += WarpSize) {
        bool present = base + own_lane() < end;
        int item = from[min(base + own_lane(), end - 1)];
        int digit = key_of(pass.keys, item) >> pass.shift & (digits - 1);
        unsigned alike = __ballot_sync(WholeWarp, present);
        for (int bit = 0; bit < pass.bits; bit++)
            alike &= __ballot_sync(WholeWarp, digit >> bit & 1) ^ ((digit >> bit & 1) - 1);
        int first = next[digit], rank = __popc(alike & earlier_lanes());
        __syncwarp();
        if (present && rank == 0)
            next[digit] = first + __popc(alike);
        if (present && to)
            to[first + rank] = item;
        __syncwarp();
    }
    for (int digit = own_lane(); !to && digit < digits; digit += WarpSize)
        pass.places[digit * pass.chunks + chunk] = next[digit];
}

} // namespace

void gather_keys(Steps *steps, Keys keys, Indices order, int count, Indices out)
{
    step(steps, gather, blocks_for(count), keys, order, count, out);
}

void find_offsets(Steps *steps, Keys keys, Indices order, int count, Indices offsets)
{
    step(steps, search_offsets, blocks_for(keys.lines + 1), keys, order, count, offsets);
}

void move_values(Steps *steps, Values from, Indices from_order, int count, void *to,
                 Indices to_order)
{
    step(steps, move, blocks_for(count), from.data, from_order, count, data_type_size(from.type),
         to, to_order);
}

void write_dense(Steps *steps, Entries sparse, Dense dense)
{
    step(steps, place_entries, blocks_for(sparse.count), sparse, data_type_size(sparse.values.type),
         dense);
}

void sum_counts(Steps *steps, int *counts, int lines)
{
    size_t used = steps->used;
    int tiles = divide_up(lines + 1, ScanTile), *starts = nullptr;
    if (tiles > 1) {
        starts = static_cast<int *>(steps_take(steps, tiles + 1, sizeof(int)));
        step(steps, scan, tiles, counts, lines, starts, nullptr);
        sum_counts(steps, starts, tiles);
    }
    step(steps, scan, tiles, counts, lines, nullptr, starts);
    steps->used = used;
}

// A radix sort, in pairs of passes that end in `order`. They do nothing to what is sorted already.
void sort_by_keys(Steps *steps, Keys keys, int count, int *order, int *spare)
{
    size_t used = steps->used;
    int key_bits = 32 - __builtin_clz(keys.lines | 1),
        passes = 2 * divide_up(key_bits, 2 * MostDigitBits);
    int *disordered = static_cast<int *>(steps_take(steps, 1, sizeof(int)));
    Pass pass = {
        keys,      count, int(divide_up(count, SortChunk)), 0, int(divide_up(key_bits, passes)),
        disordered};
    int places = pass.chunks << pass.bits;
    pass.places = static_cast<int *>(steps_take(steps, places + 1, sizeof(int)));
    steps_fill(steps, disordered, 0, sizeof(int));
    step(steps, find_disorder, blocks_for(count), keys, order, count, disordered);
    for (int i = 0; i < passes; i++, pass.shift += pass.bits) {
        int *from = i % 2 ? spare : order, *to = i % 2 ? order : spare;
        step(steps, distribute, blocks_for(pass.chunks, WarpSize), pass, from, nullptr);
        sum_counts(steps, pass.places, places);
        step(steps, distribute, blocks_for(pass.chunks, WarpSize), pass, from, to);
    }
    steps->used = used;
}
