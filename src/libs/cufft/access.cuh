// Reading and writing a thread's share of a line, with all that a Side asks for on the way.
#ifndef CUPEL_LIBS_CUFFT_ACCESS_CUH
#define CUPEL_LIBS_CUFFT_ACCESS_CUH

#include "libs/common/device.cuh"
#include "libs/cufft/pass.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// A block holds a tile of 2^line_bits lines. Each thread has a seat: a line of the tile, and a rank
// among the threads of that line.
struct Seat {
    unsigned line, rank, ranks;

    DEVICE Seat(unsigned line_bits, bool lines_adjoin) : ranks(PASS_THREADS >> line_bits)
    {
        line = lines_adjoin ? threadIdx.x & ((1 << line_bits) - 1)
                            : (threadIdx.x << line_bits) / PASS_THREADS;
        rank = lines_adjoin ? threadIdx.x >> line_bits : threadIdx.x & (ranks - 1);
    }
};

// Points are taken several at a time, `ranks` apart. Each option is tested once for all of them, so
// that their loads are in flight together.
template <class R> struct Access {
    const Pass &pass;
    const Side &side;
    Seat seat;
    uint64_t offset = 0;
    unsigned first_index = 0, end_index, twist = 0;

    DEVICE Access(const Pass &pass, const Side &side, unsigned line_bits)
        : pass(pass), side(side), seat(line_bits, side.lines_adjoin)
    {
        unsigned line = (blockIdx.x << line_bits) + seat.line, rest = line;
        UNROLLED_FOR (loop, PASS_MAX_LOOPS) {
            if (loop >= pass.loops)
                break;
            unsigned outer = loop + 1 < pass.loops ? rest / pass.extents[loop] : 0;
            unsigned turns = rest - outer * pass.extents[loop];
            offset += turns * side.turns[loop].offset;
            first_index += turns * side.turns[loop].index;
            twist += turns * pass.twists[loop];
            rest = outer;
        }
        end_index =
            line < pass.lines ? min(side.count, first_index + pass.line.length * side.step) : 0;
    }

    // Calls visit(i, index, element) for each of the points that exists.
    template <unsigned count, class Visit> DEVICE void each(unsigned point, Visit visit) const
    {
        unsigned index = first_index + point * side.step, jump = seat.ranks * side.step;
        uint64_t element = offset + index * side.stride, element_jump = jump * side.stride;
        UNROLLED_FOR (i, count) {
            if (index < end_index)
                visit(i, index, element);
            index += jump, element += element_jump;
        }
    }

    template <unsigned count>
    DEVICE void multiply(Complex<R> (&values)[count], unsigned point, R factor_sign) const
    {
        auto at = [](const void *table, unsigned index) {
            return static_cast<const Complex<R> *>(table)[index];
        };
        if (side.factors)
            each<count>(point, [&](unsigned i, unsigned index, uint64_t) {
                Complex<R> factor = at(side.factors, index);
                values[i] *= Complex<R>(factor.x, factor.y * factor_sign);
            });
        if (side.twisted)
            each<count>(point, [&](unsigned i, unsigned, uint64_t) {
                unsigned power = twist * (point + i * seat.ranks), shift = pass.powers.shift;
                values[i] *= at(pass.powers.coarse, power >> shift) *
                             at(pass.powers.fine, power & ((1 << shift) - 1));
            });
    }

    template <unsigned count> DEVICE void orient(Complex<R> (&values)[count]) const
    {
        UNROLLED_FOR (i, count)
            values[i].y = pass.inverse ? -values[i].y : values[i].y;
    }

    DEVICE bool is_narrow() const
    {
        return sizeof(R) == sizeof(float) && side.scalar != SCALAR_FLOAT;
    }

    DEVICE float read_narrow(uint64_t place) const
    {
        unsigned short bits = static_cast<const unsigned short *>(side.data)[place];
        return side.scalar == SCALAR_HALF ? float(__ushort_as_half(bits))
                                          : float(__ushort_as_bfloat16(bits));
    }

    DEVICE void write_narrow(uint64_t place, float value) const
    {
        static_cast<unsigned short *>(side.data)[place] =
            side.scalar == SCALAR_HALF ? __half_as_ushort(value) : __bfloat16_as_ushort(value);
    }

    template <unsigned count> DEVICE void read(Complex<R> (&values)[count], unsigned point) const
    {
        UNROLLED_FOR (i, count)
            values[i] = 0;
        if (is_narrow())
            each<count>(point, [&](unsigned i, unsigned, uint64_t element) {
                values[i] = {read_narrow(element << !side.real),
                             side.real ? 0 : read_narrow(2 * element + 1)};
            });
        else if (side.real)
            each<count>(point, [&](unsigned i, unsigned, uint64_t element) {
                values[i] = static_cast<const R *>(side.data)[element];
            });
        else
            each<count>(point, [&](unsigned i, unsigned, uint64_t element) {
                values[i] = static_cast<const Complex<R> *>(side.data)[element];
            });
        if (pass.halved_length)
            each<count>(point, [&](unsigned i, unsigned index, uint64_t) {
                values[i] = index == 0 || 2 * index == pass.halved_length ? values[i].x
                                                                          : values[i] + values[i];
            });
        orient(values);
        multiply(values, point, 1);
    }

    template <unsigned count> DEVICE void write(Complex<R> (&values)[count], unsigned point) const
    {
        multiply(values, point, -1);
        orient(values);
        if (is_narrow())
            each<count>(point, [&](unsigned i, unsigned, uint64_t element) {
                write_narrow(element << !side.real, values[i].x);
                if (!side.real)
                    write_narrow(2 * element + 1, values[i].y);
            });
        else if (side.real)
            each<count>(point, [&](unsigned i, unsigned, uint64_t element) {
                static_cast<R *>(side.data)[element] = values[i].x;
            });
        else
            each<count>(point, [&](unsigned i, unsigned, uint64_t element) {
                static_cast<Complex<R> *>(side.data)[element] = values[i];
            });
    }
};

#endif
