// cusolverSp and cusolverRf on seeded random matrices, judged by what their results multiply to.
// nvcc: -O0 -std=c++17 -lcusolver -lcusparse -Wno-deprecated-declarations
#include "matrices.h"

#include <algorithm>
#include <cusolverRf.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <numeric>

#define SPARSE(name, ...) TYPED(cusolverSp, name, handle, __VA_ARGS__)
#define PATTERN(a) a.count, a.description, a.offsets.data(), a.columns.data()
#define HOST(a) a.count, a.description, Untyped{a.values.data()}, a.offsets.data(), a.columns.data()
#define DEVICE(a) a.count, a.description, Buffer(a.values), Buffer(a.offsets), Buffer(a.columns)
#define BARE(a)                                          \
    a.count, a.offsets.data(), a.columns.data(), Untyped \
    {                                                    \
        a.values.data()                                  \
    }
#define BARE_DEVICE(a) a.count, Buffer(a.offsets), Buffer(a.columns), Buffer(a.values)

typedef std::vector<int> Integers;
constexpr cusolverStatus_t INVALID = CUSOLVER_STATUS_INVALID_VALUE;
static cusolverSpHandle_t handle;
static cusparseMatDescr_t descriptions[2];

struct Csr {
    int base, count = 0;
    cusparseMatDescr_t description;
    Integers offsets, columns;
    std::vector<char> values;

    explicit Csr(const Matrix &a, int base = pick(2))
        : base(base), description(descriptions[base]), offsets{base}, columns(a.values.size()),
          values(a.values.size() * size_of())
    {
        for (int i = 0; i < a.rows; offsets.push_back(count + base), i++)
            for (int j = 0; j < a.columns; j++)
                if (a(i, j) != 0)
                    columns[count] = j + base, store(values.data(), count++, a(i, j), type);
    }
    Matrix square() const
    {
        Matrix a(offsets.size() - 1, offsets.size() - 1);
        for (int i = 0; i < a.rows; i++)
            for (int k = offsets[i] - base; k < offsets[i + 1] - base; k++)
                a(i, columns[k] - base) = load(values.data(), k, type);
        return a;
    }
};

struct HostVector {
    std::vector<char> bytes;

    explicit HostVector(const Matrix &a) : bytes(a.rows * size_of())
    {
        for (int i = 0; i < a.rows; i++)
            store(bytes.data(), i, a(i), type);
    }
    template <class T> operator T *() { return reinterpret_cast<T *>(bytes.data()); }
    Matrix read() const
    {
        return Matrix(bytes.size() / size_of(), 1,
                      [&](int i, int) { return load(bytes.data(), i, type); });
    }
};

// Becomes a value of any of the four types.
struct ByValue : HostScalar {
    using HostScalar::HostScalar;
    operator float() const { return *(const float *)bytes; }
    operator double() const { return *(const double *)bytes; }
    operator cuComplex() const { return *(const cuComplex *)bytes; }
    operator cuDoubleComplex() const { return *(const cuDoubleComplex *)bytes; }
};

static Integers in_order(int n)
{
    Integers order(n);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

static Integers shuffled(int n)
{
    Integers order = in_order(n);
    for (int i = 1; i < n; i++)
        std::swap(order[i], order[pick(i + 1)]);
    return order;
}

static Matrix permuted(const Matrix &a, const Integers &rows, const Integers &columns)
{
    return Matrix(a.rows, a.columns, [&](int i, int j) { return a(rows[i], columns[j]); });
}

// With a strong diagonal, and few enough other entries to fall apart at times.
static Matrix dominant(int m, int n)
{
    int rarity = 1 + n / 3 + pick(n);
    return Matrix(m, n, [&](int i, int j) {
        return i == j ? 8 + random_number() : pick(rarity) ? 0 : random_number();
    });
}

static Matrix in_need_of_pivots(int m, int n)
{
    return permuted(dominant(m, n), shuffled(m), in_order(n));
}

static Matrix definite(int n)
{
    Matrix a = dominant(n, n);
    return a + adjoint(a);
}

static void solvers()
{
    int n = 1 + pick(40), reorder = trial % 4, singular = 0;
    Matrix a = in_need_of_pivots(n, n), h = definite(n), x = random_matrix(n, 1);
    Csr general(a), lower(Matrix(n, n, [&](int i, int j) { return i >= j ? h(i, j) : a(i, j); }));
    HostVector found(Matrix(n, 1));
    DeviceMatrix on_device(n, 1);
    CHECK(SPARSE(csrlsvluHost, n, HOST(general), HostVector(a * x), 0, reorder, found, &singular));
    EXPECT_NEAR(found.read(), x), EXPECT(singular == -1);
    CHECK(SPARSE(csrlsvqrHost, n, HOST(general), HostVector(a * (2 * x)), 0, reorder, found,
                 &singular));
    EXPECT_NEAR(found.read(), 2 * x), EXPECT(singular == -1);
    CHECK(SPARSE(csrlsvcholHost, n, HOST(lower), HostVector(h * x), 0, reorder, found, &singular));
    EXPECT_NEAR(found.read(), x), EXPECT(singular == -1);
    CHECK(SPARSE(csrlsvqr, n, DEVICE(general), DeviceMatrix(a * x), 0, reorder, on_device,
                 &singular));
    EXPECT_NEAR(on_device.read(), x), EXPECT(singular == -1);
    CHECK(SPARSE(csrlsvchol, n, DEVICE(lower), DeviceMatrix(h * (2 * x)), 0, reorder, on_device,
                 &singular));
    EXPECT_NEAR(on_device.read(), 2 * x), EXPECT(singular == -1);

    int empty = pick(n);
    Csr deficient(
        Matrix(n, n, [&](int i, int j) { return i == empty || j == empty ? 0 : h(i, j); }));
    int places[3];
    CHECK(SPARSE(csrlsvluHost, n, HOST(deficient), found, 0, 0, found, places));
    CHECK(SPARSE(csrlsvqrHost, n, HOST(deficient), found, 0, 0, found, places + 1));
    CHECK(SPARSE(csrlsvcholHost, n, HOST(deficient), found, 0, 0, found, places + 2));
    EXPECT(std::count(places, places + 3, empty) == 3);
}

static void eigenpairs()
{
    int n = 1 + pick(12), wanted = pick(n);
    Matrix a = triangle(0.25 * dominant(n, n), true);
    for (int i = 0; i < n; i++)
        a(i, i) = 1 + i;
    Csr csr(a);
    DeviceMatrix mu(1, 1), x(n, 1), start(Matrix(n, 1, [](int, int) { return 1; }));
    CHECK(SPARSE(csreigvsi, n, DEVICE(csr), ByValue(1 + wanted + trial % 2 / 16.0), start, 40, 0,
                 mu, x));
    EXPECT_NEAR(mu.read(), (1 + wanted) * identity(1));
    EXPECT_NEAR(a * x.read(), (1 + wanted) * x.read());
    EXPECT_NEAR(adjoint(x.read()) * x.read(), identity(1));
}

static void least_squares()
{
    int n = 1 + pick(20), m = n + pick(10), position = 0;
    Matrix a = in_need_of_pivots(m, n), b = random_matrix(m, 1);
    Csr csr(a);
    csrqrInfo_t info;
    size_t internal, size;
    DeviceMatrix x(n, 1), both(n, 2, 0);
    CHECK(cusolverSpCreateCsrqrInfo(&info));
    CHECK(cusolverSpXcsrqrAnalysis(handle, m, n, csr.count, csr.description, Buffer(csr.offsets),
                                   Buffer(csr.columns), info));
    CHECK(SPARSE(csrqrBufferInfo, m, n, DEVICE(csr), info, &internal, &size));
    Buffer buffer(size);
    CHECK(SPARSE(csrqrSetup, m, n, DEVICE(csr), ByValue(0), info));
    EXPECT_STATUS(INVALID, SPARSE(csrqrSolve, m, n, DeviceMatrix(b), x, info, buffer));
    CHECK(SPARSE(csrqrFactor, m, n, csr.count, nullptr, nullptr, info, buffer));
    CHECK(SPARSE(csrqrZeroPivot, info, 1e-3, &position));
    CHECK(SPARSE(csrqrSolve, m, n, DeviceMatrix(b), x, info, buffer));
    EXPECT_NEAR(adjoint(a) * a * x.read(), adjoint(a) * b), EXPECT(position == -1);

    csr.values.resize(2 * csr.count * size_of());
    for (int i = 0; i < csr.count; i++)
        store(csr.values.data(), csr.count + i, 2 * load(csr.values.data(), i, type), type);
    DeviceMatrix sides(Matrix(m, 2, [&](int i, int) { return b(i); }), 0);
    CHECK(SPARSE(csrqrsvBatched, m, n, DEVICE(csr), sides, both, 2, info, buffer));
    Matrix first = x.read();
    EXPECT_NEAR(both.read(), Matrix(n, 2, [&](int i, int j) { return first(i) / (1.0 + j); }));
    CHECK(cusolverSpDestroyCsrqrInfo(info));
}

static void refactor(const Matrix &a, Csr l, Csr u, Integers rows, Integers columns)
{
    int n = a.rows;
    bool by_columns = trial % 2;
    Matrix next(n, n, [&](int i, int j) { return a(i, j) * (1 + pick(8) / 16.0); });
    Csr old(under(by_columns, a), 0), now(under(by_columns, next), 0), zero = now;
    if (by_columns)
        l = Csr(under(1, l.square()), 0), u = Csr(under(1, u.square()), 0);
    cusolverRfHandle_t rf;
    cusolverRfNumericBoostReport_t report;
    Buffer p(rows), q(columns), work(2 * n * sizeof(double));
    Matrix x = random_matrix(n, 2);
    DeviceMatrix sides(next * x);
    CHECK(cusolverRfCreate(&rf));
    EXPECT_STATUS(INVALID, cusolverRfRefactor(rf));
    CHECK(cusolverRfSetMatrixFormat(rf, cusolverRfMatrixFormat_t(by_columns),
                                    CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L));
    CHECK(
        trial & 2
            ? cusolverRfSetupHost(n, BARE(old), BARE(l), BARE(u), rows.data(), columns.data(), rf)
            : cusolverRfSetupDevice(n, BARE_DEVICE(old), BARE_DEVICE(l), BARE_DEVICE(u), p, q, rf));
    CHECK(cusolverRfAnalyze(rf));

    std::fill(zero.values.begin(), zero.values.end(), 0);
    CHECK(cusolverRfResetValues(n, BARE_DEVICE(zero), p, q, rf));
    EXPECT_STATUS(CUSOLVER_STATUS_ZERO_PIVOT, cusolverRfRefactor(rf));
    EXPECT_STATUS(INVALID, cusolverRfSolve(rf, p, q, 2, work, n, sides, sides.ld));
    CHECK(cusolverRfSetNumericProperties(rf, 0, 1));
    CHECK(cusolverRfRefactor(rf));
    CHECK(cusolverRfGetNumericBoostReport(rf, &report));
    EXPECT(report == CUSOLVERRF_NUMERIC_BOOST_USED);

    CHECK(cusolverRfResetValues(n, BARE_DEVICE(now), p, q, rf));
    CHECK(cusolverRfRefactor(rf));
    CHECK(cusolverRfSolve(rf, p, q, 2, work, n, sides, sides.ld));
    EXPECT_NEAR(sides.read(), x);
    CHECK(cusolverRfDestroy(rf));
}

static void lu_factors()
{
    int n = 1 + pick(30);
    Integers outer = shuffled(n), rows(n), columns(n);
    Matrix a = in_need_of_pivots(n, n), b = permuted(a, outer, outer);
    Csr csr(b), l(Matrix(n, n), 0), u = l;
    csrluInfoHost_t info;
    size_t internal, size;
    CHECK(cusolverSpCreateCsrluInfoHost(&info));
    CHECK(cusolverSpXcsrluAnalysisHost(handle, n, PATTERN(csr), info));
    CHECK(SPARSE(csrluBufferInfoHost, n, HOST(csr), info, &internal, &size));
    std::vector<char> buffer(size);
    CHECK(SPARSE(csrluFactorHost, n, HOST(csr), info, 1, buffer.data()));
    CHECK(cusolverSpXcsrluNnzHost(handle, &l.count, &u.count, info));
    CHECK(SPARSE(csrluExtractHost, rows.data(), columns.data(), l.description,
                 Untyped{l.values.data()}, l.offsets.data(), l.columns.data(), u.description,
                 Untyped{u.values.data()}, u.offsets.data(), u.columns.data(), info,
                 buffer.data()));
    CHECK(cusolverSpDestroyCsrluInfoHost(info));
    EXPECT(l.offsets[n] == l.count && u.offsets[n] == u.count);
    EXPECT_NEAR((l.square() + identity(n)) * u.square(), permuted(b, rows, columns));
    for (int i = 0; i < n; i++)
        rows[i] = outer[rows[i]], columns[i] = outer[columns[i]];
    if (type == CUDA_R_64F)
        refactor(a, l, u, rows, columns);
}

// The entries that elimination adds to a symmetric pattern.
static int count_fill(Matrix a)
{
    int count = 0;
    for (int k = 0; k < a.rows; k++)
        for (int i = k + 1; i < a.rows; i++)
            for (int j = i + 1; a(i, k) != 0 && j < a.rows; j++)
                if (a(j, k) != 0 && a(j, i) == 0)
                    a(j, i) = 1, count++;
    return count;
}

static void orderings()
{
    // Neither a path nor a tree need fill in. The last tree has a dense row.
    int n = trial == 5 ? 130 : 2 + pick(40), is_symmetric = 0;
    Matrix tree = identity(n);
    for (int i = 1; i < n; i++)
        tree(i, trial == 5 ? 0 : trial % 2 ? pick(i) : i - 1) = random_number() + 2;
    Integers order = shuffled(n), rows = shuffled(n);
    Matrix a = permuted(tree + adjoint(tree), order, order);
    Csr csr(a), half(tree);
    for (auto ordering : {cusolverSpXcsrsymrcmHost, cusolverSpXcsrsymamdHost}) {
        CHECK(ordering(handle, n, PATTERN(csr), order.data()));
        EXPECT(std::is_permutation(order.begin(), order.end(), rows.begin()));
        EXPECT(count_fill(permuted(a, order, order)) == 0);
    }
    for (Csr *each : {&csr, &half}) {
        CHECK(cusolverSpXcsrissymHost(handle, n, each->count, each->description,
                                      each->offsets.data(), each->offsets.data() + 1,
                                      each->columns.data(), &is_symmetric));
        EXPECT(is_symmetric == (each == &csr));
    }

    Csr moved = csr, wanted(permuted(a, rows, order), csr.base);
    Integers map = in_order(csr.count);
    size_t size;
    CHECK(cusolverSpXcsrperm_bufferSizeHost(handle, n, n, PATTERN(moved), rows.data(), order.data(),
                                            &size));
    CHECK(cusolverSpXcsrpermHost(handle, n, n, PATTERN(moved), rows.data(), order.data(),
                                 map.data(), std::vector<char>(size).data()));
    for (int i = 0; i < csr.count; i++)
        store(moved.values.data(), i, load(csr.values.data(), map[i], type), type);
    EXPECT(moved.offsets == wanted.offsets && moved.columns == wanted.columns &&
           moved.values == wanted.values);
}

static void bad_arguments()
{
    int n = 2 + pick(6), singular = 7;
    Csr good(definite(n)), bad = good;
    HostVector b(random_matrix(n, 1)), x = b;
    int &index = trial % 2 ? bad.columns[pick(bad.count)] : bad.offsets[pick(n + 1)];
    index = trial & 2 ? -1 - pick(1000) : INT32_MAX - pick(1000);
    EXPECT_STATUS(INVALID, SPARSE(csrlsvqrHost, n, HOST(bad), b, 0, 0, x, &singular));
    EXPECT_STATUS(INVALID, SPARSE(csrlsvqrHost, -n, HOST(good), b, 0, 0, x, &singular));
    EXPECT_STATUS(INVALID, SPARSE(csrlsvqrHost, n, HOST(good), b, 0, 4, x, &singular));
    EXPECT_STATUS(INVALID, SPARSE(csrlsvqrHost, n, HOST(good), nullptr, 0, 0, x, &singular));
    EXPECT_STATUS(CUSOLVER_STATUS_NOT_INITIALIZED,
                  TYPED(cusolverSp, csrlsvqrHost, nullptr, n, HOST(good), b, 0, 0, x, &singular));
    cusparseSetMatType(good.description, CUSPARSE_MATRIX_TYPE_SYMMETRIC);
    EXPECT_STATUS(CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
                  SPARSE(csrlsvcholHost, n, HOST(good), b, 0, 0, x, &singular));
    cusparseSetMatType(good.description, CUSPARSE_MATRIX_TYPE_GENERAL);
    Integers repeated(n), map(good.count);
    EXPECT_STATUS(INVALID, cusolverSpXcsrpermHost(handle, n, n, PATTERN(good), repeated.data(),
                                                  repeated.data(), map.data(), x));
    EXPECT(singular == 7 && x.bytes == b.bytes);
}

int main(int argc, char **argv)
{
    choose_tests(argc, argv);
    CHECK(cusolverSpCreate(&handle));
    for (int base : {0, 1}) {
        CHECK(cusparseCreateMatDescr(&descriptions[base]));
        CHECK(cusparseSetMatIndexBase(descriptions[base], cusparseIndexBase_t(base)));
    }
    run_trials("solvers", 12, solvers);
    run_trials("eigenpairs", 4, eigenpairs);
    run_trials("least squares", 8, least_squares);
    run_trials("LU factors", 12, lu_factors);
    run_trials("orderings", 6, orderings);
    run_trials("bad arguments", 8, bad_arguments);
    CHECK(cusolverSpDestroy(handle));
    return failures != 0;
}
