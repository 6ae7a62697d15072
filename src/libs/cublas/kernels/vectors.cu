// The norms, searches and rotations of level 1.
#include "libs/cublas/kernels/view.cuh"

namespace blas
{
// Blue's thresholds: the squares of values between Small and Large neither underflow nor overflow,
// and the others do not once they are multiplied by Up or Down.
template <class R> struct Range {
    static constexpr R Small = 0x1p-511, Large = 0x1p486, Up = 0x1p537, Down = 0x1p-538;
};
template <> struct Range<float> {
    static constexpr float Small = 0x1p-63f, Large = 0x1p52f, Up = 0x1p75f, Down = 0x1p-76f;
};

// What is known of some elements. Only the norm uses `small` and `large`, and only a search uses
// `place`, which counts from 1.
template <class R> struct Part {
    R value, small, large;
    int64_t place;

    DEVICE void add_square(R x)
    {
        x = fabs(x);
        bool is_large = x > Range<R>::Large, is_small = x < Range<R>::Small;
        x *= is_large ? Range<R>::Down : is_small ? Range<R>::Up : 1;
        R sum = fma(x, x, is_large ? large : is_small ? small : value);
        large = is_large ? sum : large;
        small = is_small ? sum : small;
        value = is_large || is_small ? value : sum;
    }

    DEVICE R norm() const
    {
        constexpr R Up = Range<R>::Up, Down = Range<R>::Down;
        if (large > 0)
            return sqrt(large + value * Down * Down) * (1 / Down);
        if (value < Range<R>::Small)
            return sqrt(small + value * Up * Up) * (1 / Up);
        return sqrt(value);
    }
};

template <class R> DEVICE Part<R> merge(MeasureKind kind, Part<R> a, Part<R> b)
{
    if (kind == EUCLIDEAN_NORM || kind == ABSOLUTE_SUM)
        return {a.value + b.value, a.small + b.small, a.large + b.large, 0};
    bool wins = kind == FIRST_LARGEST ? b.value > a.value : b.value < a.value;
    bool takes_b = b.place && (!a.place || wins || (b.value == a.value && b.place < a.place));
    return takes_b ? b : a;
}

// With several blocks, a second launch of one block merges their `parts`.
template <class T> __global__ void measure(Measure work, bool merges)
{
    using R = Real<T>;
    static_assert(sizeof(Part<R>) <= MEASURE_PART_SIZE);
    auto *parts = static_cast<Part<R> *>(work.parts);
    auto join = [&](Part<R> a, Part<R> b) { return merge(work.kind, a, b); };
    Part<R> part = {};
#pragma unroll 1
    for (int i = threadIdx.x; merges && i < work.blocks; i += Threads)
        part = join(part, parts[i]);
#pragma unroll 1
    for (int64_t i = blockIdx.x * Threads + threadIdx.x; !merges && i < work.count;
         i += gridDim.x * Threads) {
        T x = load<T>(work.x.data, work.x.type, i * work.x.row_step);
        R size = absolute_parts(x);
        if (work.kind == EUCLIDEAN_NORM) {
            part.add_square(real_part(x));
            if constexpr (is_complex<T>)
                part.add_square(x.y);
        } else if (work.kind == ABSOLUTE_SUM) {
            part.value += size;
        } else if (size == size) {
            part = join(part, {size, 0, 0, i + 1});
        }
    }
    part = block_reduce(part, join);
    if (threadIdx.x != 0)
        return;
    int64_t place = work.count && !part.place ? 1 : part.place;
    if (gridDim.x > 1)
        parts[blockIdx.x] = part;
    else if (work.result_type == CUDA_R_32I)
        *static_cast<int32_t *>(work.result) = place;
    else if (work.result_type == CUDA_R_64I)
        *static_cast<int64_t *>(work.result) = place;
    else
        store(work.result, work.result_type, 0,
              work.kind == ABSOLUTE_SUM ? part.value : part.norm());
}

template <class T> __global__ void rotate(Rotation rotation)
{
    View<T> xs(rotation.x, 0), ys(rotation.y, 0);
    auto factor = [&](int i) { return value_of<T>(rotation.factors[i]); };
    T xx = factor(0), xy = factor(1), yx = -conjugate(xy), yy = xx;
    if constexpr (!is_complex<T>) {
        if (rotation.kind == MODIFIED_GIVENS) {
            T flag = xx;
            if (flag == -2)
                return;
            xx = flag == 0 ? 1 : xy, yy = flag == 0 ? 1 : factor(4);
            yx = flag > 0 ? -1 : factor(2), xy = flag > 0 ? 1 : factor(3);
        }
    }
#pragma unroll 1
    for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < rotation.count;
         i += int64_t(gridDim.x) * blockDim.x) {
        T x = xs.get_stored(i, 0), y = ys.get_stored(i, 0);
        xs.set(i, 0, rotation.kind == SWAP ? y : xx * x + xy * y);
        ys.set(i, 0, rotation.kind == SWAP ? x : yx * x + yy * y);
    }
}

template <class T> __global__ void make_rotation(RotationArguments arguments)
{
    using R = Real<T>;
    auto put = [&](int i, auto value) { store(arguments.at[i], arguments.types[i], 0, value); };
    T a = load<T>(arguments.at[0], arguments.types[0], 0),
      b = load<T>(arguments.at[1], arguments.types[1], 0);
    R a_size = magnitude(a), b_size = magnitude(b), size = hypot(a_size, b_size);
    // r points the way that a does, or the larger of two real numbers.
    bool follows_b = !is_complex<T> && b_size >= a_size;
    R leader = follows_b ? b_size : a_size;
    T direction = leader == 0 ? T(1) : (follows_b ? b : a) / leader;
    R c = b_size == 0 ? 1 : follows_b ? real_part(a * direction) / size : a_size / size;
    T s = b_size == 0 ? T(0) : direction * conjugate(b) / size;
    put(0, direction * size);
    if constexpr (!is_complex<T>)
        put(1, !follows_b || b_size == 0 ? s : c == 0 ? 1 : 1 / c);
    put(2, c);
    put(3, s);
}

template <class T> __global__ void make_modified_rotation(RotationArguments arguments)
{
    auto get = [&](int i) { return load<T>(arguments.at[i], arguments.types[i], 0); };
    auto put = [&](int i, int element, T value) {
        store(arguments.at[i], arguments.types[i], element, value);
    };
    T d1 = get(0), d2 = get(1), x = get(2), y = get(3);
    T p1 = d1 * x, p2 = d2 * y, q1 = p1 * x, q2 = p2 * y;
    if (d1 >= 0 && p2 == 0)
        return put(4, 0, -2);

    bool keeps_order = fabs(q1) > fabs(q2);
    T flag = keeps_order ? 0 : 1;
    T h11 = keeps_order ? 1 : p1 / p2, h12 = keeps_order ? p2 / p1 : 1;
    T h21 = keeps_order ? -y / x : -1, h22 = keeps_order ? 1 : x / y;
    T determinant = h11 * h22 - h12 * h21;
    if (d1 < 0 || (keeps_order ? determinant <= 0 : q2 < 0)) {
        flag = -1;
        h11 = h12 = h21 = h22 = d1 = d2 = x = 0;
    } else {
        T first = (keeps_order ? d1 : d2) / determinant;
        d2 = (keeps_order ? d2 : d1) / determinant;
        d1 = first;
        x = (keeps_order ? x : y) * determinant;
    }

    // Brings a weight near 1 by powers of Gamma squared. Returns the factor for its row of H.
    auto rescale = [&](T &weight) {
        constexpr T Gamma = 4096, Square = Gamma * Gamma;
        T factor = 1;
        while (weight != 0 && isfinite(weight) &&
               (fabs(weight) <= 1 / Square || fabs(weight) >= Square)) {
            bool is_small = fabs(weight) < 1;
            weight *= is_small ? Square : 1 / Square;
            factor *= is_small ? 1 / Gamma : Gamma;
            flag = -1;
        }
        return factor;
    };
    T upper = rescale(d1), lower = rescale(d2);
    put(0, 0, d1), put(1, 0, d2), put(2, 0, x * upper), put(4, 0, flag);
    if (flag != 0)
        put(4, 1, h11 * upper), put(4, 4, h22 * lower);
    if (flag != 1)
        put(4, 2, h21 * lower), put(4, 3, h12 * upper);
}
} // namespace blas

cudaError_t launch_measure(cudaStream_t stream, cudaDataType type, const Measure *measure)
{
    return with_type(type, [&](auto zero) {
        auto kernel = blas::measure<decltype(zero)>;
        cudaError_t error =
            launch_blocks(kernel, measure->blocks, Threads, stream, *measure, false);
        return error || measure->blocks == 1
                   ? error
                   : launch_blocks(kernel, 1, Threads, stream, *measure, true);
    });
}

cudaError_t launch_rotation(cudaStream_t stream, cudaDataType type, const Rotation *rotation)
{
    // With an increment of 0, each step takes the result of the one before.
    bool is_serial = !rotation->x.row_step || !rotation->y.row_step;
    return with_type(type, [&](auto zero) {
        return launch_blocks(blas::rotate<decltype(zero)>,
                             is_serial ? 1 : divide_up(rotation->count, 4 * Threads),
                             is_serial ? 1 : Threads, stream, *rotation);
    });
}

cudaError_t launch_rotg(cudaStream_t stream, cudaDataType type, const RotationArguments *arguments)
{
    return with_type(type, [&](auto zero) {
        return launch_blocks(blas::make_rotation<decltype(zero)>, 1, 1, stream, *arguments);
    });
}

cudaError_t launch_rotmg(cudaStream_t stream, cudaDataType type, const RotationArguments *arguments)
{
    auto kernel = type == CUDA_R_64F ? blas::make_modified_rotation<double>
                                     : blas::make_modified_rotation<float>;
    return launch_blocks(kernel, 1, 1, stream, *arguments);
}
