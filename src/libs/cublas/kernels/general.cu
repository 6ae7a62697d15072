// The products of any views: of a matrix and a vector, and of two matrices.
#include "libs/cublas/kernels/operation.cuh"

namespace blas
{
// Adds every `Step`th product of two arrays, loading several before it uses one. Returns where it
// stopped, which leaves the last few to the caller. `k` is the same in all lanes.
template <int Step, class T, class Element>
DEVICE int64_t add_evenly(T &sum, const Element *a, int64_t a_step, bool conjugates,
                          const Element *x, int64_t x_step, int64_t k, int64_t last, int span)
{
    constexpr int Loads = 32 / sizeof(T);
    for (; k + (Loads - 1) * Step + span <= last; k += Loads * Step) {
        T as[Loads], xs[Loads];
#pragma unroll
        for (int i = 0; i < Loads; i++)
            as[i] = a[(k + i * Step) * a_step], xs[i] = x[(k + i * Step) * x_step];
#pragma unroll
        for (int i = 0; i < Loads; i++)
            multiply_add(sum, conjugate_if(as[i], conjugates), xs[i]);
    }
    return k;
}

// Across, each warp has a row and its lanes share the depth. Down, each lane has a row and the
// warps share the depth.
template <class T, VectorForm form> __global__ void vector_product(Operation operation)
{
    // So many threads share each row.
    constexpr bool Across = form == VECTOR_ACROSS, Tall = form == VECTOR_TALL;
    constexpr int Step = Across ? WarpSize : Tall ? 1 : Warps, Rows = Threads / Step;
    Place place(operation, Rows, 1);
    place.keep_to_band(operation.a, Rows);
    Output<T> output(operation, place);
    View<T> a(operation.a, place.batch), x(operation.b, place.batch);
    int64_t row = place.row + (Across ? threadIdx.y : threadIdx.x + Tall * threadIdx.y * WarpSize);
    T sum = T(0);
    if (row < operation.rows && output.alpha != T(0)) {
        int64_t k = place.first + (Across || Tall ? 0 : threadIdx.y);
        bool even = Across ? operation.a.column_step == 1 && operation.b.row_step == 1
                           : operation.a.row_step == 1;
        if (even && operation.a.plain && operation.b.plain && !operation.b.conjugate &&
            operation.a.type != CUDA_R_8I)
            with_elements<T>(a.data, operation.a.type, [&](auto *as) {
                auto *xs = static_cast<decltype(as)>(x.data) + x.even_index(0, 0);
                bool conjugates = operation.a.conjugate;
                if constexpr (Across)
                    k = add_evenly<Step>(sum, as + a.even_index(row, 0) + threadIdx.x, 1,
                                         conjugates, xs + threadIdx.x, 1, k, place.last, WarpSize);
                else
                    k = add_evenly<Step>(sum, as + a.offset + row, operation.a.column_step,
                                         conjugates, xs, operation.b.row_step, k, place.last, 1);
            });
#pragma unroll 1
        for (k += Across ? threadIdx.x : 0; k < place.last; k += Step)
            multiply_add(sum, a.get(row, k), x.get(k, 0));
    }

    if constexpr (Across) {
        sum = warp_sum(sum);
    } else if constexpr (!Tall) {
        __shared__ T parts[Warps][WarpSize];
        parts[threadIdx.y][threadIdx.x] = sum;
        __syncthreads();
#pragma unroll 1
        for (int warp = 1; warp < Warps && threadIdx.y == 0; warp++)
            sum += parts[warp][threadIdx.x];
    }
    if ((Tall || (Across ? threadIdx.x : threadIdx.y) == 0) && output.has(row, 0))
        output.d.set(row, 0, output.linear(row, 0, [=] { return sum; }));
}

constexpr int Depth = 16;

// Copies Depth x Width elements to shared memory, with the lanes on neighbours where it can.
template <int Width, class T, class Get>
DEVICE void gather(T (&panel)[Depth][Width + 1], bool along_depth, int depth, int64_t width,
                   Get get)
{
#pragma unroll 1
    for (unsigned i = threadIdx.y * WarpSize + threadIdx.x; i < Depth * Width; i += Threads) {
        int k = along_depth ? i % Depth : i / Width, line = along_depth ? i / Depth : i % Width;
        panel[k][line] = k < depth && line < width ? get(k, line) : T(0);
    }
}

template <class T> __global__ void general_product(Operation operation)
{
    constexpr int Rows = 64, Columns = 32, LaneRows = Rows / WarpSize,
                  WarpColumns = Columns / Warps;
    __shared__ T left[Depth][Rows + 1], right[Depth][Columns + 1];
    Place place(operation, Rows, Columns);
    if (!place.is_stored)
        return;
    place.keep_to_band(operation.a, Rows);
    Output<T> output(operation, place);
    View<T> a(operation.a, place.batch), b(operation.b, place.batch);
    int column = threadIdx.y * WarpColumns;
    bool is_needed = place.column + column < operation.columns;

    T sums[WarpColumns * LaneRows] = {};
    for (int64_t first = place.first; first < place.last && output.alpha != T(0); first += Depth) {
        int depth = least<int64_t>(place.last - first, Depth);
        __syncthreads();
        gather<Rows>(left, operation.a.row_step != 1, depth, operation.rows - place.row,
                     [&](int k, int i) { return a.get(place.row + i, first + k); });
        gather<Columns>(right, operation.b.row_step == 1, depth, operation.columns - place.column,
                        [&](int k, int j) { return b.get(first + k, place.column + j); });
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < depth && is_needed; k++)
#pragma unroll
            for (int i = 0; i < WarpColumns * LaneRows; i++)
                multiply_add(sums[i], left[k][i % LaneRows * WarpSize + threadIdx.x],
                             right[k][column + i / LaneRows]);
    }

    // The sums move up in turn, so that one copy of the output's code serves all of them.
#pragma unroll 1
    for (int i = 0; i < WarpColumns * LaneRows && is_needed; i++) {
        output.write(place.row + i % LaneRows * WarpSize + threadIdx.x,
                     place.column + column + i / LaneRows, sums[0]);
#pragma unroll
        for (int next = 1; next < WarpColumns * LaneRows; next++)
            sums[next - 1] = sums[next];
    }
}
} // namespace blas

cudaError_t launch_vector_product(cudaStream_t stream, const Operation *operation, VectorForm form)
{
    return with_type(operation->type, [&](auto zero) {
        using T = decltype(zero);
        auto kernel = form == VECTOR_ACROSS ? blas::vector_product<T, VECTOR_ACROSS>
                      : form == VECTOR_DOWN ? blas::vector_product<T, VECTOR_DOWN>
                                            : blas::vector_product<T, VECTOR_TALL>;
        return launch_tiles(kernel, VECTOR_TILES[form], stream, *operation);
    });
}

cudaError_t launch_general_product(cudaStream_t stream, const Operation *operation)
{
    auto run = [&](auto zero) {
        return launch_tiles(blas::general_product<decltype(zero)>, GENERAL_TILE, stream,
                            *operation);
    };
    return operation->type == CUDA_R_32I ? run(int()) : with_type(operation->type, run);
}
