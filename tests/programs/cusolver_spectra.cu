// cuSOLVER's eigenvalues and singular values agree with LAPACK's, and their vectors are orthonormal
// and rebuild the matrix, over seeded random shapes and awkward spectra.
// nvcc: -O1 -std=c++17 -lcusolver -llapack
#include "cusolver.h"

// The last parameters are the lengths of Fortran's strings.
extern "C" {
void zhegv_(int *itype, const char *jobz, const char *uplo, int *n, Number *a, int *lda, Number *b,
            int *ldb, double *w, Number *work, int *lwork, double *rwork, int *info, size_t,
            size_t);
void zgesvd_(const char *jobu, const char *jobvt, int *m, int *n, Number *a, int *lda, double *s,
             Number *u, int *ldu, Number *vt, int *ldvt, Number *work, int *lwork, double *rwork,
             int *info, size_t, size_t);
}

static syevjInfo_t eigen_options;
static gesvdjInfo_t singular_options;

static Matrix lapack_eigenvalues(Matrix a, Matrix b, int itype = 1)
{
    int n = a.rows, ld = n + !n, size = 3 * ld, info;
    std::vector<double> w(ld), reals(size);
    Matrix work(size);
    zhegv_(&itype, "N", "L", &n, a.values.data(), &ld, b.values.data(), &ld, w.data(),
           work.values.data(), &size, reals.data(), &info, 1, 1);
    EXPECT(info == 0);
    return Matrix(n, 1, [&](int i, int) { return w[i]; });
}

static Matrix lapack_singular_values(Matrix a)
{
    int ld = a.rows + !a.rows, size = 5 * (ld + a.columns), one = 1, info;
    std::vector<double> s(ld), reals(size);
    Matrix work(size);
    zgesvd_("N", "N", &a.rows, &a.columns, a.values.data(), &ld, s.data(), nullptr, &one, nullptr,
            &one, work.values.data(), &size, reals.data(), &info, 1, 1);
    EXPECT(info == 0);
    return Matrix(std::min(a.rows, a.columns), 1, [&](int i, int) { return s[i]; });
}

static Matrix diagonal(const Matrix &values)
{
    return Matrix(values.rows, values.rows, [&](int i, int j) { return i == j ? values(i) : 0; });
}

// Dense, of rank one, graded, with repeated values, sparse or zero; and sometimes far from 1.
static Matrix awkward_matrix(int m, int n)
{
    int kind = pick(9), far = is_double() ? 700 : 80, exponent = pick(3) ? 0 : pick(2) ? far : -far;
    return ldexp(1, exponent) * Matrix(m, n, [&](int i, int j) -> Number {
               switch (kind) {
               case 0: return 1;
               case 1: return random_number() * ldexp(1, -30 * (i + j) / (m + n));
               case 2: return random_number() * ldexp(1, 30 * (i + j) / (m + n) - 30);
               case 3: return (i == j) + 0.25;
               case 4: return pick(n) ? 0 : random_number();
               case 5: return j == i + 1;
               default: return random_number();
               }
           });
}

static Matrix awkward_hermitian(int n)
{
    Matrix a = awkward_matrix(n, n);
    return a + adjoint(a);
}

template <class Make> static Matrix side_by_side(int rows, int columns, int batches, Make make)
{
    Matrix all(rows, 0);
    for (int batch = 0; batch < batches; batch++, all.columns += columns)
        for (Number value : make().values)
            all.values.push_back(value);
    return all;
}

enum Form { DIRECT, DIRECT_64, DIRECT_BATCH, JACOBI, JACOBI_BATCH };

static void eigen(Form form, int n)
{
    int batches = form == DIRECT_BATCH || form == JACOBI_BATCH ? 2 : 1, size = 0;
    auto uplo = pick(2) ? UPPER : LOWER;
    auto jobz = cusolverEigMode_t(pick(4) != 0);
    Matrix all = side_by_side(n, n, batches, [&] { return awkward_hermitian(n); });
    DeviceMatrix a(Matrix(n, n * batches, [&](int i, int j) {
        return (uplo == UPPER ? i <= j % n : i >= j % n) ? all(i, j) : NAN;
    }));
    DeviceMatrix w(n, batches, 0, real_type());
    Info info(batches);
    size_t bytes = 0, host;
#define PROBLEM jobz, uplo, n, a, a.ld, w
#define PROBLEM_64 handle, params, jobz, uplo, n, type, a, a.ld, real_type(), w, type
    CHECK(form == DIRECT      ? SOLVER_AS(syevd_bufferSize, heevd_bufferSize, PROBLEM, &size)
          : form == DIRECT_64 ? cusolverDnXsyevd_bufferSize(PROBLEM_64, &bytes, &host)
          : form == DIRECT_BATCH
              ? cusolverDnXsyevBatched_bufferSize(PROBLEM_64, &bytes, &host, batches)
          : form == JACOBI
              ? SOLVER_AS(syevj_bufferSize, heevj_bufferSize, PROBLEM, &size, eigen_options)
              : SOLVER_AS(syevjBatched_bufferSize, heevjBatched_bufferSize, PROBLEM, &size,
                          eigen_options, batches));
    Workspace work(bytes + size * size_of(), a.size + w.size);
    submit([&] {
        return form == DIRECT      ? SOLVER_AS(syevd, heevd, PROBLEM, work, size, info)
               : form == DIRECT_64 ? cusolverDnXsyevd(PROBLEM_64, work, bytes, nullptr, host, info)
               : form == DIRECT_BATCH
                   ? cusolverDnXsyevBatched(PROBLEM_64, work, bytes, nullptr, host, info, batches)
               : form == JACOBI ? SOLVER_AS(syevj, heevj, PROBLEM, work, size, info, eigen_options)
                                : SOLVER_AS(syevjBatched, heevjBatched, PROBLEM, work, size, info,
                                            eigen_options, batches);
    });
    EXPECT(info.get() == std::vector<int>(batches));
    for (int batch = 0; batch < batches; batch++) {
        Matrix given = part(all, n, n, batch * n), values = part(w.read(), n, 1, batch);
        Matrix v = part(a.read(), n, n, batch * n);
        EXPECT_NEAR(values, lapack_eigenvalues(given, identity(n)));
        if (jobz == VECTORS) {
            EXPECT_NEAR(adjoint(v) * v, identity(n));
            EXPECT_NEAR(v * diagonal(values) * adjoint(v), given);
        }
    }
}

static void generalised()
{
    int n = pick_size(), size;
    auto uplo = pick(2) ? UPPER : LOWER;
    auto itype = cusolverEigType_t(1 + pick(3));
    bool jacobi = pick(2);
    Matrix root = random_matrix(n, n), given = root + adjoint(root), weight = positive_definite(n);
    DeviceMatrix a(splice(given, uplo, root)), b(splice(weight, uplo, root)),
        w(n, 1, 0, real_type());
    Info info;
#define PAIR itype, VECTORS, uplo, n, a, a.ld, b, b.ld, w
    CHECK(jacobi ? SOLVER_AS(sygvj_bufferSize, hegvj_bufferSize, PAIR, &size, eigen_options)
                 : SOLVER_AS(sygvd_bufferSize, hegvd_bufferSize, PAIR, &size));
    Workspace work(size * size_of(), a.size + b.size + w.size);
    auto solve = [&] {
        return jacobi ? SOLVER_AS(sygvj, hegvj, PAIR, work, size, info, eigen_options)
                      : SOLVER_AS(sygvd, hegvd, PAIR, work, size, info);
    };
    submit(solve);
    EXPECT(info.value() == 0);
    EXPECT_NEAR(w.read(), lapack_eigenvalues(given, weight, itype));
    Matrix x = a.read(), scaled = x * diagonal(w.read());
    if (itype == CUSOLVER_EIG_TYPE_1)
        EXPECT_NEAR(given * x, weight * scaled);
    else
        EXPECT_NEAR(itype == CUSOLVER_EIG_TYPE_2 ? given * (weight * x) : weight * (given * x),
                    scaled);
    if (itype == CUSOLVER_EIG_TYPE_3)
        EXPECT_NEAR(x * adjoint(x), weight);
    else
        EXPECT_NEAR(adjoint(x) * weight * x, identity(n));

    if (n && trial != 1) {
        weight(n - 1, n - 1) = -1;
        b.set(weight);
        submit(solve);
        EXPECT(info.value() == 2 * n);
    }
}

// Vectors that were not asked for have no columns.
static void check_singular(const Matrix &given, const Matrix &s, const Matrix &u, const Matrix &v)
{
    EXPECT_NEAR(s, lapack_singular_values(given));
    EXPECT_NEAR(adjoint(u) * u, identity(u.columns));
    EXPECT_NEAR(adjoint(v) * v, identity(v.columns));
    auto scaled = [&](const Matrix &vectors) {
        return part(vectors, vectors.rows, s.rows) * diagonal(s);
    };
    if (u.columns && v.columns) {
        EXPECT_NEAR(scaled(u) * adjoint(part(v, v.rows, s.rows)), given);
    } else if (s.rows && s(0) != 0 && u.columns + v.columns) {
        Number unit = 1 / modulus(s(0));
        Matrix a = unit * (u.columns ? given : adjoint(given)),
               side = unit * scaled(u.columns ? u : v);
        EXPECT_NEAR(side * adjoint(side), a * adjoint(a));
    }
}

static void singular(int m, int n)
{
    int count = std::min(m, n), size = 0;
    char jobu = "AASSON"[pick(6)], jobvt = "AASSNO"[pick(jobu == 'O' ? 5 : 6)];
    auto width = [&](char job, int all) { return job == 'A' ? all : job == 'S' ? count : 0; };
    Matrix given = awkward_matrix(m, n);
    DeviceMatrix a(given), s(count, 1, 0, real_type()), u(m, width(jobu, m)),
        vt(width(jobvt, n), n);
    Info info;
    bool wide = pick(2);
    size_t bytes = 0, host;
#define SVD_64                                                                                 \
    handle, params, jobu, jobvt, m, n, type, a, a.ld, real_type(), s, type, u, u.ld, type, vt, \
        vt.ld, type
    CHECK(wide ? cusolverDnXgesvd_bufferSize(SVD_64, &bytes, &host)
               : SOLVER(gesvd_bufferSize, m, n, &size));
    // The shorter query does not know which vectors are wanted.
    Workspace work(bytes + size * size_of(),
                   a.size + s.size + (wide ? u.size + vt.size : (m * m + n * n) * size_of()));
    submit([&] {
        return wide ? cusolverDnXgesvd(SVD_64, work, bytes, nullptr, host, info)
                    : SOLVER(gesvd, jobu, jobvt, m, n, a, a.ld, s, u, u.ld, vt, vt.ld, work, size,
                             nullptr, info);
    });
    EXPECT(info.value() == 0);
    check_singular(given, s.read(), jobu == 'O' ? part(a.read(), m, count) : u.read(),
                   adjoint(jobvt == 'O' ? part(a.read(), count, n) : vt.read()));
}

static void singular_by_jacobi(int m, int n)
{
    int count = std::min(m, n), batches = 1 + pick(2), economical = batches == 1 && pick(2), size;
    auto jobz = cusolverEigMode_t(pick(4) != 0);
    int left = jobz * (economical ? count : m), right = jobz * (economical ? count : n);
    Matrix all = side_by_side(m, n, batches, [&] { return awkward_matrix(m, n); });
    DeviceMatrix a(all), s(count, batches, 0, real_type()), u(m, left * batches),
        v(n, right * batches);
    Info info(batches);
#define SVD m, n, a, a.ld, s, u, u.ld, v, v.ld
    CHECK(batches == 1
              ? SOLVER(gesvdj_bufferSize, jobz, economical, SVD, &size, singular_options)
              : SOLVER(gesvdjBatched_bufferSize, jobz, SVD, &size, singular_options, batches));
    Workspace work(size * size_of(), a.size + s.size + u.size + v.size);
    submit([&] {
        return batches == 1
                   ? SOLVER(gesvdj, jobz, economical, SVD, work, size, info, singular_options)
                   : SOLVER(gesvdjBatched, jobz, SVD, work, size, info, singular_options, batches);
    });
    EXPECT(info.get() == std::vector<int>(batches));
    for (int batch = 0; batch < batches; batch++)
        check_singular(part(all, m, n, batch * n), part(s.read(), count, 1, batch),
                       part(u.read(), m, left, batch * left),
                       part(v.read(), n, right, batch * right));
}

static double norm(const Matrix &a)
{
    double sum = 0;
    for (Number value : a.values)
        sum = hypot(sum, modulus(value));
    return sum;
}

static void jacobi_options()
{
    constexpr int N = 8;
    Matrix root = random_matrix(N, N), given = root + adjoint(root);
    DeviceMatrix a(given), w(N, 1, 0, real_type());
    Info info;
    syevjInfo_t options;
    CHECK(cusolverDnCreateSyevjInfo(&options));
    double residual;
    auto count_sweeps = [&] {
        int sweeps;
        a.set(given);
        CHECK(SOLVER_AS(syevj, heevj, VECTORS, LOWER, N, a, a.ld, w, nullptr, 0, info, options));
        CHECK(cusolverDnXsyevjGetSweeps(handle, options, &sweeps));
        CHECK(cusolverDnXsyevjGetResidual(handle, options, &residual));
        double left = norm(adjoint(a.read()) * given * a.read() + -1 * diagonal(w.read()));
        EXPECT(fabs(left - residual) < 1e-5 * norm(given));
        return sweeps;
    };
    int all = count_sweeps();
    CHECK(cusolverDnXsyevjSetTolerance(options, 0.05));
    EXPECT(count_sweeps() < all && info.value() == 0 && residual <= 0.05 * norm(given));
    CHECK(cusolverDnXsyevjSetTolerance(options, 0));
    CHECK(cusolverDnXsyevjSetMaxSweeps(options, 1));
    EXPECT(count_sweeps() == 1 && info.value() == N + 1);

    Matrix falling(N, 1, [](int i, int) { return N - i; });
    a.set(diagonal(falling));
    CHECK(cusolverDnXsyevjSetSortEig(options, 0));
    CHECK(SOLVER_AS(syevjBatched, heevjBatched, VECTORS, LOWER, N, a, a.ld, w, nullptr, 0, info,
                    options, 1));
    EXPECT_NEAR(w.read(), falling);
    EXPECT_STATUS(CUSOLVER_STATUS_NOT_SUPPORTED, cusolverDnXsyevjGetSweeps(handle, options, &all));
    CHECK(cusolverDnDestroySyevjInfo(options));
}

static void not_a_number()
{
    constexpr int N = 5;
    Matrix given = positive_definite(N);
    given(3, 1) = NAN;
    DeviceMatrix a(given), w(N, 1, 0, real_type());
    Info info;
    CHECK(trial ? SOLVER_AS(syevj, heevj, VECTORS, LOWER, N, a, a.ld, w, nullptr, 0, info,
                            eigen_options)
                : SOLVER_AS(syevd, heevd, VECTORS, LOWER, N, a, a.ld, w, nullptr, 0, info));
    EXPECT(info.value() > 0 && isnan(__real__ w.read()(0)));
}

// Too large for the Jacobi kernel, and with more rows than one block rotates.
static void large()
{
    if (type != CUDA_R_32F && repeats == 1)
        return;
    eigen(JACOBI, 130 + pick(8));
    singular_by_jacobi(130 + pick(8), 65 + pick(8));
}

int main(int argc, char **argv)
{
    open_solver(argc, argv);
    CHECK(cusolverDnCreateSyevjInfo(&eigen_options));
    CHECK(cusolverDnCreateGesvdjInfo(&singular_options));
    run_trials("eigenvalues", 6, [] { eigen(Form(pick(3)), pick_size()); });
    run_trials("eigenvalues by Jacobi", 6, [] { eigen(Form(JACOBI + pick(2)), pick_size(17)); });
    run_trials("generalised eigenvalues", 4, generalised);
    run_trials("singular values", 8, [] {
        int m = pick_size();
        singular(m, pick_size());
    });
    run_trials("singular values by Jacobi", 6, [] {
        int m = pick_size(17);
        singular_by_jacobi(m, pick_size(17));
    });
    run_trials("Jacobi's options", 1, jacobi_options);
    run_trials("NaN", 2, not_a_number);
    run_trials("large", 1, large);
    CHECK(cusolverDnDestroySyevjInfo(eigen_options));
    CHECK(cusolverDnDestroyGesvdjInfo(singular_options));
    return close_solver();
}
