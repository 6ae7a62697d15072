// cuSOLVER's LU, Cholesky and QR routines agree with LAPACK over seeded random shapes and leading
// dimensions, called directly or captured in a graph.
// nvcc: -O1 -std=c++17 -lcusolver -llapack
#include "cusolver.h"

// The last parameters are the lengths of Fortran's strings.
extern "C" {
void zgetrf_(int *m, int *n, Number *a, int *lda, int *pivots, int *info);
void zpotrf_(const char *uplo, int *n, Number *a, int *lda, int *info, size_t);
void zpotri_(const char *uplo, int *n, Number *a, int *lda, int *info, size_t);
void zgeqr2_(int *m, int *n, Number *a, int *lda, Number *tau, Number *work, int *info);
void zung2r_(int *m, int *n, int *k, Number *a, int *lda, Number *tau, Number *work, int *info);
}

static int lapack_triangle(decltype(zpotrf_) routine, cublasFillMode_t uplo, Matrix &a)
{
    int ld = a.rows + !a.rows, info;
    routine(uplo == UPPER ? "U" : "L", &a.rows, a.values.data(), &ld, &info, 1);
    return info;
}

// Each column has one element that stands out, so that rounding cannot change the pivots.
static Matrix shuffled_dominant(int m, int n)
{
    Matrix a = random_matrix(m, n);
    for (int j = 0; j < m && j < n; j++)
        a(j, j) += 2 * m + 4;
    for (int i = 1; i < m; i++)
        for (int j = 0, other = pick(i + 1); j < n; j++)
            std::swap(a(i, j), a(other, j));
    return a;
}

static void lu()
{
    int m = pick_size(65), n = pick(2) ? m : pick_size(65), count = m < n ? m : n;
    int ld = m + !m, wanted_info, size;
    Matrix given = shuffled_dominant(m, n);
    for (int i = 0; trial == 2 && i < m; i++)
        given(i, count - 1) = 0;
    Matrix wanted = given;
    std::vector<int> wanted_pivots(count);
    zgetrf_(&m, &n, wanted.values.data(), &ld, wanted_pivots.data(), &wanted_info);

    bool wide = pick(2);
    DeviceMatrix a(given);
    Buffer pivots(count * (wide ? sizeof(int64_t) : sizeof(int)));
    Info info;
    size_t bytes, host;
    CHECK(SOLVER(getrf_bufferSize, m, n, a, a.ld, &size));
    CHECK(cusolverDnXgetrf_bufferSize(handle, params, m, n, type, a, a.ld, type, &bytes, &host));
    Workspace work(wide ? bytes : size * size_of(), a.size);
    submit([&] {
        return wide ? cusolverDnXgetrf(handle, params, m, n, type, a, a.ld, pivots, type, work,
                                       bytes, nullptr, host, info)
                    : SOLVER(getrf, m, n, a, a.ld, work, pivots, info);
    });
    EXPECT(info.value() == wanted_info);
    EXPECT_NEAR(a.read(), wanted);
    if (wide)
        EXPECT(pivots.get<int64_t>() ==
               std::vector<int64_t>(wanted_pivots.begin(), wanted_pivots.end()));
    else
        EXPECT(pivots.get() == wanted_pivots);

    for (int operation = 0; m == n && !wanted_info && operation < 3; operation++) {
        auto trans = cublasOperation_t(operation);
        Matrix x = random_matrix(n, pick(4));
        DeviceMatrix b(under(operation, given) * x);
        submit([&] {
            return wide ? cusolverDnXgetrs(handle, nullptr, trans, n, x.columns, type, a, a.ld,
                                           pivots, type, b, b.ld, info)
                        : SOLVER(getrs, trans, n, x.columns, a, a.ld, pivots, b, b.ld, info);
        });
        EXPECT_NEAR(b.read(), x);
    }
}

static void lu_without_pivots()
{
    int n = pick_size();
    Matrix given = positive_definite(n), x = random_matrix(n, 2);
    DeviceMatrix a(given), b(given * x);
    Info info;
    CHECK(SOLVER(getrf, n, n, a, a.ld, nullptr, nullptr, info));
    Matrix factors = a.read();
    EXPECT_NEAR(triangle(factors, false, true) * triangle(factors, true), given);
    CHECK(SOLVER(getrs, CUBLAS_OP_N, n, 2, a, a.ld, nullptr, b, b.ld, info));
    EXPECT_NEAR(b.read(), x);
}

static void cholesky()
{
    int n = pick_size(65), size;
    auto uplo = pick(2) ? UPPER : LOWER;
    bool wide = pick(2);
    Matrix whole = positive_definite(n), x = random_matrix(n, pick(4));
    Matrix wanted = splice(whole, uplo, random_matrix(n, n));
    DeviceMatrix a(wanted), b(whole * x);
    Info info, solve_info;
    size_t bytes, host;
    CHECK(SOLVER(potrf_bufferSize, uplo, n, a, a.ld, &size));
    CHECK(cusolverDnXpotrf_bufferSize(handle, params, uplo, n, type, a, a.ld, type, &bytes, &host));
    Workspace work(wide ? bytes : size * size_of(), a.size);
    auto factor = [&] {
        return wide ? cusolverDnXpotrf(handle, params, uplo, n, type, a, a.ld, type, work, bytes,
                                       nullptr, host, info)
                    : SOLVER(potrf, uplo, n, a, a.ld, work, size, info);
    };
    submit(factor);
    EXPECT(info.value() == lapack_triangle(zpotrf_, uplo, wanted));
    EXPECT_NEAR(a.read(), wanted);
    submit([&] {
        return wide ? cusolverDnXpotrs(handle, params, uplo, n, x.columns, type, a, a.ld, type, b,
                                       b.ld, solve_info)
                    : SOLVER(potrs, uplo, n, x.columns, a, a.ld, b, b.ld, solve_info);
    });
    EXPECT(solve_info.value() == 0);
    EXPECT_NEAR(b.read(), x);

    int inverse_size;
    CHECK(SOLVER(potri_bufferSize, uplo, n, a, a.ld, &inverse_size));
    Workspace inverse_work(inverse_size * size_of(), a.size);
    submit([&] { return SOLVER(potri, uplo, n, a, a.ld, inverse_work, inverse_size, info); });
    EXPECT(info.value() == lapack_triangle(zpotri_, uplo, wanted));
    EXPECT_NEAR(a.read(), wanted);
    EXPECT_NEAR(triangle(a.read(), uplo == UPPER), triangle(wanted, uplo == UPPER));

    if (int bad = pick(n + !n); n) {
        whole(bad, bad) = -1;
        a.set(whole);
        submit(factor);
        EXPECT(info.value() == bad + 1);
    }
}

static void cholesky_batch()
{
    int n = pick_size(), batches = 3, bad = n ? pick(batches + 1) : batches;
    auto uplo = pick(2) ? UPPER : LOWER;
    Matrix all(n, n * batches), sides(n, batches), x = random_matrix(n, batches);
    for (int batch = 0; batch < batches; batch++) {
        Matrix one = positive_definite(n), side = one * part(x, n, 1, batch);
        if (batch == bad)
            one(n - 1, n - 1) = 0;
        std::copy(one.values.begin(), one.values.end(), all.values.begin() + batch * n * n);
        std::copy(side.values.begin(), side.values.end(), sides.values.begin() + batch * n);
    }
    DeviceMatrix a(all), b(sides);
    std::vector<char *> a_list, b_list;
    for (int batch = 0; batch < batches; batch++) {
        a_list.push_back(a.data + batch * n * a.ld * size_of());
        b_list.push_back(b.data + batch * b.ld * size_of());
    }
    Buffer as(a_list), bs(b_list);
    Info infos(batches), info;
    submit([&] { return SOLVER(potrfBatched, uplo, n, as, a.ld, infos, batches); });
    submit([&] { return SOLVER(potrsBatched, uplo, n, 1, as, a.ld, bs, b.ld, info, batches); });
    EXPECT(info.value() == 0);
    for (int batch = 0; batch < batches; batch++) {
        Matrix wanted = part(all, n, n, batch * n);
        EXPECT(infos.get()[batch] == lapack_triangle(zpotrf_, uplo, wanted));
        if (batch != bad) {
            EXPECT_NEAR(part(a.read(), n, n, batch * n), wanted);
            EXPECT_NEAR(part(b.read(), n, 1, batch), part(x, n, 1, batch));
        }
    }
}

static void triangular_inverse()
{
    int n = pick_size();
    bool upper = pick(2), unit = pick(2);
    auto uplo = upper ? UPPER : LOWER;
    auto diag = cublasDiagType_t(unit);
    Matrix given = 0.125 * random_matrix(n, n) + 2 * identity(n);
    DeviceMatrix a(given);
    Info info;
    size_t bytes, host;
    CHECK(cusolverDnXtrtri_bufferSize(handle, uplo, diag, n, type, a, a.ld, &bytes, &host));
    Workspace work(bytes, a.size);
    auto invert = [&] {
        return cusolverDnXtrtri(handle, uplo, diag, n, type, a, a.ld, work, bytes, nullptr, host,
                                info);
    };
    submit(invert);
    EXPECT(info.value() == 0);
    EXPECT_NEAR(triangle(a.read(), upper, unit) * triangle(given, upper, unit), identity(n));
    EXPECT_NEAR(triangle(a.read(), !upper, !unit), triangle(given, !upper, !unit));
    if (int bad = pick(n + !n); n) {
        given(bad, bad) = given(n - 1, n - 1) = 0;
        a.set(given);
        submit(invert);
        EXPECT(info.value() == (unit ? 0 : bad + 1));
    }
}

// The first columns of the product of k reflectors.
static Matrix lapack_q(const Matrix &factors, Matrix tau, int columns, int k)
{
    Matrix q(factors.rows, columns, [&](int i, int j) { return j < k ? factors(i, j) : 0; });
    Matrix work(columns + 1);
    int ld = q.rows + !q.rows, info;
    zung2r_(&q.rows, &columns, &k, q.values.data(), &ld, tau.values.data(), work.values.data(),
            &info);
    return q;
}

static void qr()
{
    int m = pick_size(), n = pick_size(), count = m < n ? m : n, ld = m + !m, status, size;
    Matrix wanted = random_matrix(m, n), wanted_tau(count), scratch(n + 1);
    for (int j = 0; j < count; j++)
        wanted(j, j) += pick(2) ? m + 2 : -m - 2;
    DeviceMatrix a(wanted), tau(count, 1);
    zgeqr2_(&m, &n, wanted.values.data(), &ld, wanted_tau.values.data(), scratch.values.data(),
            &status);
    bool wide = pick(2);
    Info info;
    size_t bytes, host;
    CHECK(SOLVER(geqrf_bufferSize, m, n, a, a.ld, &size));
    CHECK(cusolverDnXgeqrf_bufferSize(handle, params, m, n, type, a, a.ld, type, tau, type, &bytes,
                                      &host));
    Workspace work(wide ? bytes : size * size_of(), a.size + tau.size);
    submit([&] {
        return wide ? cusolverDnXgeqrf(handle, params, m, n, type, a, a.ld, type, tau, type, work,
                                       bytes, nullptr, host, info)
                    : SOLVER(geqrf, m, n, a, a.ld, tau, work, size, info);
    });
    EXPECT(info.value() == 0);
    EXPECT_NEAR(a.read(), wanted);
    EXPECT_NEAR(tau.read(), wanted_tau);

    int k = pick(2) ? count : pick(count + 1);
    Matrix q = lapack_q(wanted, wanted_tau, m, k);
    for (int form = 0; form < 4; form++) {
        auto side = cublasSideMode_t(form % 2);
        auto trans = form < 2 ? CUBLAS_OP_N : is_complex() ? CUBLAS_OP_C : CUBLAS_OP_T;
        Matrix given = under(side, random_matrix(m, pick(5))), factor = under(trans, q);
        DeviceMatrix c(given);
        CHECK(SOLVER_AS(ormqr_bufferSize, unmqr_bufferSize, side, trans, c.rows, c.columns, k, a,
                        a.ld, tau, c, c.ld, &size));
        Workspace work(size * size_of(), a.size + c.size);
        submit([&] {
            return SOLVER_AS(ormqr, unmqr, side, trans, c.rows, c.columns, k, a, a.ld, tau, c, c.ld,
                             work, size, info);
        });
        EXPECT_NEAR(c.read(), side == CUBLAS_SIDE_LEFT ? factor * given : given * factor);
    }

    // A workspace that is too small is not used.
    CHECK(SOLVER_AS(orgqr_bufferSize, ungqr_bufferSize, m, count, k, a, a.ld, tau, &size));
    size = pick(3) ? size : 1;
    Workspace q_work(size * size_of(), a.size);
    submit([&] { return SOLVER_AS(orgqr, ungqr, m, count, k, a, a.ld, tau, q_work, size, info); });
    EXPECT_NEAR(part(a.read(), m, count), part(q, m, count));
}

int main(int argc, char **argv)
{
    open_solver(argc, argv);
    run_trials("LU", 5, lu);
    run_trials("LU without pivots", 3, lu_without_pivots);
    run_trials("Cholesky", 4, cholesky);
    run_trials("Cholesky of a batch", 3, cholesky_batch);
    run_trials("inverse of a triangle", 4, triangular_inverse);
    run_trials("QR", 5, qr);
    return close_solver();
}
