// Two-sided Jacobi iteration, with a block for each matrix: Jacobi's own for a Hermitian matrix and
// Kogbetliantz's for singular values. A round rotates disjoint pairs of rows and columns at once.
#include "libs/cusolver/kernels/tile.cuh"

namespace solver
{
// The unitary matrix with the columns (c, s) and (-conj(s), c).
template <class T> struct Rotation {
    Real<T> c;
    T s;

    DEVICE Rotation conjugated() const { return {c, conjugate(s)}; }
    // Multiplies the row (p, q) by it.
    DEVICE void apply(T &p, T &q) const
    {
        T x = p, y = q;
        p = c * x + s * y, q = c * y - conjugate(s) * x;
    }
};

template <class T> struct Pair {
    int p, q;
    bool active;
    Rotation<T> left, right;
};

template <class T> DEVICE T phase(T value, Real<T> size)
{
    return size < LeastSquares<Real<T>> ? T(1) : value / size;
}

// The smaller rotation that diagonalises the Hermitian matrix with the rows (a, b), (conj(b), d).
template <class T, class R> DEVICE Rotation<T> diagonalise(R a, T b, R d)
{
    R half = (a - d) / 2, squares = half * half + squared_magnitude(b);
    if (squares < LeastSquares<R>)
        return {1, T(0)};
    T tangent = conjugate(b) / (half + copysign(sqrt(squares), half));
    R c = 1 / sqrt(1 + squared_magnitude(tangent));
    return {c, tangent * c};
}

// The right rotation makes the two columns orthogonal, and the left takes the longer to its axis.
template <class T> DEVICE void choose_singular_rotations(Pair<T> &pair, T a, T b, T c, T d)
{
    using R = Real<T>;
    R scale = 1 / (absolute_parts(a) + absolute_parts(b) + absolute_parts(c) + absolute_parts(d));
    a *= scale, b *= scale, c *= scale, d *= scale;
    auto squares = [](T x, T y) { return squared_magnitude(x) + squared_magnitude(y); };
    Rotation<T> right =
        diagonalise(squares(a, c), conjugate(a) * b + conjugate(c) * d, squares(b, d));
    right.apply(a, b);
    right.apply(c, d);
    bool is_first = squares(a, c) >= squares(b, d);
    T on = is_first ? a : d, off = is_first ? c : b;
    R length = sqrt(squares(on, off)), size = magnitude(on);
    T s = off * conjugate(phase(on, size)) / length;
    pair.left = {size / length, is_first ? s : -conjugate(s)};
    pair.right = right;
}

// Pairs meet as in a round-robin tournament, in which an odd number leaves one out of each round.
template <class T>
DEVICE Pair<T> choose_pair(const Tile<T> &a, int round, int table, bool singular,
                           Real<T> negligible)
{
    int circle = (a.rows - 1) | 1;
    Pair<T> pair = {(round + table) % circle, table ? (round + circle - table) % circle : circle};
    int p = pair.p, q = pair.q;
    pair.active =
        q < a.rows && squared_magnitude(a(p, q)) + squared_magnitude(a(q, p)) > negligible;
    if (pair.active && singular)
        choose_singular_rotations(pair, a(p, p), a(p, q), a(q, p), a(q, q));
    else if (pair.active)
        pair.left = pair.right = diagonalise(
            real_part(a(p, p)), (a(p, q) + conjugate(a(q, p))) * Real<T>(0.5), real_part(a(q, q)));
    return pair;
}

template <class T>
DEVICE void rotate(const Pair<T> *pairs, const Tile<T> &a, const Tile<T> &left,
                   const Tile<T> &right)
{
    int n = a.rows, items = (n + 1) / 2 * n;
    FOR_EACH (item, threadIdx.x, items, blockDim.x) {
        Pair<T> pair = pairs[item / n];
        int i = item % n;
        if (pair.active)
            pair.right.apply(a(i, pair.p), a(i, pair.q));
        if (pair.active && left.rows)
            pair.left.apply(left(i, pair.p), left(i, pair.q));
        if (pair.active && right.rows)
            pair.right.conjugated().apply(right(i, pair.p), right(i, pair.q));
    }
    __syncthreads();
    FOR_EACH (item, threadIdx.x, items, blockDim.x) {
        Pair<T> pair = pairs[item / n];
        int j = item % n;
        if (pair.active)
            pair.left.conjugated().apply(a(pair.p, j), a(pair.q, j));
        if (pair.active && (j == pair.p || j == pair.q))
            a(pair.p + pair.q - j, j) = 0;
    }
    __syncthreads();
}

template <class T> DEVICE Real<T> sum_squares(const Tile<T> &a, bool with_diagonal)
{
    Real<T> sum = 0;
    FOR_EACH (item, threadIdx.x, a.rows * a.rows, blockDim.x)
        if (with_diagonal || item % a.rows != item / a.rows)
            sum += squared_magnitude(a(item % a.rows, item / a.rows));
    return block_sum(sum);
}

template <class T>
__global__ void jacobi(Block block, Spectrum spectrum, float tolerance, int most_sweeps, int *info)
{
    using R = Real<T>;
    __shared__ Pair<T> pairs[LARGEST_JACOBI / 2];
    Tile<T> a(block, blockIdx.x), left(spectrum.left, blockIdx.x),
        right(spectrum.right, blockIdx.x);
    Tile<R> values(spectrum.values, blockIdx.x);
    int n = a.rows, sweeps = 0;

    R unit = LeastNormal<R>;
    FOR_EACH (item, threadIdx.x, n * n, blockDim.x)
        unit = larger(unit, absolute_parts(a(item % n, item / n)));
    unit = block_largest(unit);
    FOR_EACH (item, threadIdx.x, n * n, blockDim.x)
        a(item % n, item / n) /= unit;

    R total = sum_squares(a, true), precision = larger(R(tolerance), Epsilon<R>), off;
    R goal = precision * precision * total, negligible = Epsilon<R> * Epsilon<R> * total / (n * n);
    while ((off = sum_squares(a, false)) > goal && sweeps < most_sweeps) {
        FOR_EACH (round, 0, (n - 1) | 1, 1) {
            if (int(threadIdx.x) < (n + 1) / 2)
                pairs[threadIdx.x] =
                    choose_pair(a, round, threadIdx.x, spectrum.singular, negligible);
            __syncthreads();
            rotate(pairs, a, left, right);
        }
        sweeps++;
    }

    FOR_EACH (j, threadIdx.x, n, blockDim.x) {
        R value = spectrum.singular ? magnitude(a(j, j)) : real_part(a(j, j));
        values(j) = unit * value;
        T direction = phase(a(j, j), value);
        FOR_EACH (i, 0, right.rows ? n : 0, 1)
            right(i, j) *= direction;
    }
    if (threadIdx.x == 0 && !(off <= goal))
        report_failure(info, blockIdx.x, n + 1);
    if (threadIdx.x == 0 && spectrum.residual) {
        *static_cast<R *>(spectrum.residual) = unit * sqrt(off);
        *spectrum.sweeps = sweeps;
    }
}
} // namespace solver

void step_jacobi(Work *work, Block a, Spectrum spectrum, double tolerance, int most_sweeps)
{
    solver::run(work, KERNEL_FOR(jacobi), 1, solver::threads_for(4 * a.rows * a.rows), a, spectrum,
                float(tolerance), most_sweeps, work->info);
}
