// The two kernels of a pass: one for any radices, and a faster one for powers of two in float.
#include "libs/cufft/access.cuh"
#include "libs/cufft/butterflies.cuh"

namespace
{

template <class R> constexpr unsigned TilePoints = PASS_TILE_BYTES / sizeof(Complex<R>);

// Where a point of a line lies in the tile. The exclusive or spreads any power-of-two stride over
// the banks, and lets the place of a sum of disjoint bits be the exclusive or of their places.
DEVICE unsigned place(unsigned point, unsigned line, unsigned line_bits)
{
    unsigned plain = point << line_bits | line;
    return plain ^ ((plain >> 4 ^ plain >> 8) & 15);
}

// One stage of decimation in frequency, in place: each run of `radix * span` points becomes `radix`
// runs of `span`. With `fixed` 0, the radix is any odd one.
template <unsigned fixed, class R>
DEVICE void split_runs(Complex<R> *tile, const Line &line, unsigned line_bits, unsigned any_radix,
                       unsigned span)
{
    const unsigned radix = fixed ? fixed : any_radix, butterflies = line.length / radix,
                   runs = butterflies / span;
    const auto *roots = static_cast<const Complex<R> *>(line.roots);
    const unsigned reciprocal = 0x80000000 / span + 1;
    Seat seat(line_bits, true);
    for (unsigned number = seat.rank; number < butterflies; number += seat.ranks) {
        unsigned run = __umulhi(2 * number, reciprocal), within = number - run * span;
        auto point = [&](unsigned i) -> Complex<R> & {
            return tile[place((run * radix + i) * span + within, seat.line, line_bits)];
        };
        auto put = [&](unsigned k, Complex<R> value) {
            point(k) = k ? value * roots[k * within * runs] : value;
        };

        Complex<R> values[fixed ? fixed : MAX_RADIX];
        for (unsigned i = 0; i < radix; i++)
            values[i] = point(i);
        if constexpr (fixed == 0 || fixed % 2) {
            odd_butterfly(values, radix, [&](unsigned k) { return roots[k * butterflies]; }, put);
        } else {
            butterfly(values);
            UNROLLED_FOR (k, fixed)
                put(k, values[k]);
        }
    }
}

template <class R>
__global__ __launch_bounds__(PASS_THREADS) void fft_any_radices(const __grid_constant__ Pass pass,
                                                                unsigned line_bits)
{
    constexpr unsigned Together = sizeof(R) == sizeof(float) ? 4 : 1;
    __shared__ Complex<R> tile[TilePoints<R>];
    const unsigned length = pass.line.length;
    Complex<R> values[Together];

    Access<R> source(pass, pass.source, line_bits);
    for (unsigned first = source.seat.rank; first < length; first += Together * source.seat.ranks) {
        source.read(values, first);
        UNROLLED_FOR (i, Together)
            if (unsigned point = first + i * source.seat.ranks; point < length)
                tile[place(point, source.seat.line, line_bits)] = values[i];
    }
    __syncthreads();

    uint64_t radices = pass.line.radices;
    for (unsigned span = length; span > 1; radices >>= RADIX_BITS) {
        unsigned radix = radices & MAX_RADIX;
        span /= radix;
        switch (radix) {
        case 2: split_runs<2>(tile, pass.line, line_bits, radix, span); break;
        case 3: split_runs<3>(tile, pass.line, line_bits, radix, span); break;
        case 4: split_runs<4>(tile, pass.line, line_bits, radix, span); break;
        case 5: split_runs<5>(tile, pass.line, line_bits, radix, span); break;
        case 7: split_runs<7>(tile, pass.line, line_bits, radix, span); break;
        case 8: split_runs<8>(tile, pass.line, line_bits, radix, span); break;
        default: split_runs<0>(tile, pass.line, line_bits, radix, span);
        }
        __syncthreads();
    }

    Access<R> target(pass, pass.target, line_bits);
    for (unsigned first = target.seat.rank; first < length; first += Together * target.seat.ranks) {
        UNROLLED_FOR (i, Together) {
            unsigned point = min(first + i * target.seat.ranks, length - 1);
            values[i] = tile[place(pass.line.places[point], target.seat.line, line_bits)];
        }
        target.write(values, first);
    }
}

// Stockham's method, with 16 points to a thread. They are a sixteenth of the line apart on entering
// each stage and on leaving the last, so only the exchanges between stages use the tile.
constexpr unsigned Held = TilePoints<float> / PASS_THREADS;
using Point = Complex<float>;

template <unsigned radix>
DEVICE void first_stage(Point *tile, const Point (&held)[Held], Seat seat, unsigned line_bits)
{
    unsigned own = place(seat.rank * radix, seat.line, line_bits);
    UNROLLED_FOR (group, Held / radix) {
        Point values[radix];
        UNROLLED_FOR (i, radix)
            values[i] = held[group + i * Held / radix];
        butterfly(values);
        UNROLLED_FOR (k, radix)
            tile[own ^ place(group * radix * PASS_THREADS, 0, 0) ^ place(k, 0, line_bits)] =
                values[k];
    }
}

// Multiplies point i by roots[i * power]. Products are cheaper than scattered loads.
DEVICE void twiddle(Point (&held)[Held], const Point *roots, unsigned power)
{
    Point w1 = roots[power], w4 = roots[4 * power], w2 = w1 * w1, w8 = w4 * w4;
    const Point low[] = {1, w1, w2, w1 * w2}, high[] = {1, w4, w8, w4 * w8};
    UNROLLED_FOR (i, Held)
        if (i > 0)
            held[i] *= i < 4 ? low[i % 4] : i % 4 == 0 ? high[i / 4] : low[i % 4] * high[i / 4];
}

__global__ __launch_bounds__(PASS_THREADS,
                             3) void fft_power_of_two(const __grid_constant__ Pass pass,
                                                      unsigned line_bits)
{
    __shared__ Point tile[TilePoints<float>];
    Point held[Held];
    Access<float> source(pass, pass.source, line_bits);
    source.read(held, source.seat.rank);

    // The first radix leaves a power of 16.
    unsigned done_bits = 4 - line_bits % 4;
    switch (done_bits) {
    case 1: first_stage<2>(tile, held, source.seat, line_bits); break;
    case 2: first_stage<4>(tile, held, source.seat, line_bits); break;
    case 3: first_stage<8>(tile, held, source.seat, line_bits); break;
    default: first_stage<16>(tile, held, source.seat, line_bits);
    }

    Seat seat(line_bits, pass.target.lines_adjoin);
    for (;; done_bits += 4) {
        __syncthreads();
        unsigned own = place(seat.rank, seat.line, line_bits),
                 within = seat.rank & ((1 << done_bits) - 1);
        UNROLLED_FOR (i, Held)
            held[i] = tile[own ^ place(i * PASS_THREADS, 0, 0)];
        unsigned runs = seat.ranks >> done_bits;
        twiddle(held, static_cast<const Point *>(pass.line.roots), within * runs);
        butterfly(held);
        if (runs == 1)
            break;
        __syncthreads();
        own = place((seat.rank - within) * Held + within, seat.line, line_bits);
        UNROLLED_FOR (k, Held)
            tile[own ^ place(k << done_bits, 0, line_bits)] = held[k];
    }
    Access<float>(pass, pass.target, line_bits).write(held, seat.rank);
}

} // namespace

cudaError_t pass_run(const Pass *pass, cudaStream_t stream)
{
    bool is_double = pass->source.scalar == SCALAR_DOUBLE;
    unsigned length = pass->line.length, room = is_double ? TilePoints<double> : TilePoints<float>,
             line_bits = 0;
    while (2U << line_bits <= PASS_THREADS && length << (line_bits + 1) <= room)
        line_bits++;
    auto kernel = is_double                                      ? fft_any_radices<double>
                  : length > Held && length << line_bits == room ? fft_power_of_two
                                                                 : fft_any_radices<float>;
    return launch(kernel, {unsigned(divide_up(pass->lines, 1 << line_bits)), PASS_THREADS, stream},
                  *pass, line_bits);
}
