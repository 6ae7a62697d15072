// Implicit QR iteration on a real symmetric tridiagonal or upper bidiagonal matrix, by one thread.
// The matrix has been scaled so that its largest element is 1.
#ifndef CUPEL_LIBS_CUSOLVER_KERNELS_BAND_CUH
#define CUPEL_LIBS_CUSOLVER_KERNELS_BAND_CUH

#include "libs/cusolver/kernels/tile.cuh"

namespace solver
{
// Takes (f, g) to (length, 0).
template <class R> struct Givens {
    R c = 1, s = 0, length;

    DEVICE Givens(R f, R g) : length(f)
    {
        R squares = f * f + g * g;
        if (g != 0 && squares >= LeastSquares<R>) {
            length = sqrt(squares);
            c = f / length, s = g / length;
        }
    }
};

template <class R> struct Band {
    R *d, *e;           // the diagonal, and the one above it
    R *cosines, *sines; // rotation i of the last sweep mixes vectors i and i + 1
    bool singular, keeps_right;
    int low, high; // the last sweep's rows, inclusive; those below have converged
    int stalled = 0;
    R dropped = 0; // the sum of the squares of what was taken for zero

    // Sweeps over the last part that is not diagonal. Returns false if there is none.
    DEVICE bool sweep()
    {
        // Small values keep their own precision unless that holds up convergence.
        constexpr int Patience = 12;
        R floor = stalled < Patience ? Epsilon<R> * Epsilon<R> : Epsilon<R>;
        bool has_zero = false;
        for (low = high; low > 0; low--) {
            R size = fabs(e[low - 1]);
            if (size <= floor || size <= Epsilon<R> / 4 * (fabs(d[low - 1]) + fabs(d[low]))) {
                drop(e[low - 1]);
                if (low < high)
                    break;
                high--, stalled = 0, floor = Epsilon<R> * Epsilon<R>;
            }
        }
        if (high == 0)
            return false;
        stalled++;
        FOR_EACH (i, low, singular ? high + 1 : 0, 1)
            if (fabs(d[i]) <= floor)
                drop(d[i]), has_zero = true;
        if (!singular)
            sweep_tridiagonal();
        else if (has_zero)
            sweep_without_shift();
        else
            sweep_bidiagonal();
        return true;
    }

  private:
    DEVICE void drop(R &value)
    {
        dropped += value * value * (singular ? 1 : 2);
        value = 0;
    }

    DEVICE void keep(int i, Givens<R> left, Givens<R> right)
    {
        cosines[i] = keeps_right ? right.c : left.c;
        sines[i] = keeps_right ? right.s : left.s;
    }

    // With Wilkinson's shift.
    DEVICE void sweep_tridiagonal()
    {
        R half = (d[high - 1] - d[high]) / 2, square = e[high - 1] * e[high - 1];
        R shift = d[high] - square / (half + copysign(sqrt(half * half + square), half));
        R f = d[low] - shift, bulge = e[low];
        FOR_EACH (i, low, high, 1) {
            Givens<R> turn(f, bulge);
            if (i > low)
                e[i - 1] = turn.length;
            R change = (d[i + 1] - d[i]) * turn.s + 2 * turn.c * e[i];
            d[i] += turn.s * change;
            d[i + 1] -= turn.s * change;
            f = turn.c * change - e[i];
            bulge = turn.s * e[i + 1];
            e[i + 1] *= turn.c;
            keep(i, turn, turn);
        }
        e[high - 1] = f;
    }

    // Golub and Kahan's, shifted by the smaller singular value of the last two rows.
    DEVICE void sweep_bidiagonal()
    {
        R p = fabs(d[high - 1]), q = fabs(d[high]), square = e[high - 1] * e[high - 1];
        R shift = 2 * p * q / (sqrt((p + q) * (p + q) + square) + sqrt((p - q) * (p - q) + square));
        R f = (d[low] - shift) * (1 + shift / d[low]), bulge = e[low];
        FOR_EACH (i, low, high, 1) {
            Givens<R> right(f, bulge);
            if (i > low)
                e[i - 1] = right.length;
            R above = right.c * e[i] - right.s * d[i], next = right.c * d[i + 1];
            Givens<R> left(right.c * d[i] + right.s * e[i], right.s * d[i + 1]);
            d[i] = left.length;
            d[i + 1] = left.c * next - left.s * above;
            f = left.c * above + left.s * next;
            bulge = left.s * e[i + 1];
            e[i + 1] *= left.c;
            keep(i, left, right);
        }
        e[high - 1] = f;
    }

    // Demmel and Kahan's, which moves a zero on the diagonal to the end and splits it off.
    DEVICE void sweep_without_shift()
    {
        Givens<R> left(1, 0), right(1, 0);
        FOR_EACH (i, low, high, 1) {
            right = Givens<R>(d[i] * right.c, e[i]);
            if (i > low)
                e[i - 1] = left.s * right.length;
            left = Givens<R>(left.c * right.length, d[i + 1] * right.s);
            d[i] = left.length;
            keep(i, left, right);
        }
        R last = d[high] * right.c;
        d[high] = last * left.c;
        e[high - 1] = last * left.s;
    }
};
} // namespace solver

#endif
