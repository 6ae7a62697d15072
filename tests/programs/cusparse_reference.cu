// Compares cuSPARSE with dense arithmetic on seeded random shapes, formats and layouts.
// nvcc: -O1 -std=c++17 -arch=sm_89 -lcusparse
#include "matrices.h"

#include <cusparse.h>

static cusparseHandle_t handle;
static const auto CSR = CUSPARSE_FORMAT_CSR, CSC = CUSPARSE_FORMAT_CSC, COO = CUSPARSE_FORMAT_COO;
static const auto AS_STORED = CUSPARSE_OPERATION_NON_TRANSPOSE;
static const auto INVALID = CUSPARSE_STATUS_INVALID_VALUE;

static cusparseOperation_t any_operation()
{
    return cusparseOperation_t(pick(is_complex() ? 3 : 2));
}
static cusparseFormat_t any_format()
{
    return cusparseFormat_t(1 + pick(3));
}
static int any_size()
{
    return trial < 3 ? pick(3) : 1 + pick(trial % 4 ? 60 : 300);
}

// Empty, short and full rows.
static Matrix random_sparse(int rows, int columns)
{
    Matrix a(rows, columns);
    for (int i = 0, usual = 1 + pick(30); i < rows; i++)
        for (int j = 0, kind = pick(12); j < columns; j++)
            if (kind == 0 || (kind > 2 && pick(100) < usual))
                a(i, j) = random_number();
    return a;
}

// Dominant on the diagonal, so that solving with it is stable.
static Matrix random_solvable(int n)
{
    Matrix a = random_sparse(n, n);
    return Matrix(n, n, [&](int i, int j) {
        return i == j ? 2 + 0.5 * random_number() : a(i, j) / (n < 64 ? 16 : 64);
    });
}

struct Layout {
    cusparseFormat_t format = any_format();
    bool wide = pick(2);
    int base = pick(2);
};
static Layout legacy_layout(cusparseFormat_t format = CSR)
{
    return {format, false};
}

struct HostSparse {
    std::vector<int> major, minor;
    Matrix values;

    HostSparse(const Matrix &pattern, Layout layout)
    {
        Matrix a = under(layout.format == CSC, pattern);
        auto add = [&](std::vector<int> &list, int index) {
            list.push_back(index + layout.base);
            list.resize(list.size() + layout.wide);
        };
        for (int i = 0; i <= a.rows; i++) {
            if (layout.format != COO)
                add(major, values.rows);
            for (int j = 0; i < a.rows && j < a.columns; j++)
                if (a(i, j) != 0) {
                    if (layout.format == COO)
                        add(major, i);
                    add(minor, j);
                    values.values.push_back(a(i, j));
                    values.rows++;
                }
        }
    }
};

struct Sparse {
    Layout layout;
    HostSparse host;
    int rows, columns, count;
    Buffer major, minor;
    DeviceMatrix values;
    cusparseSpMatDescr_t descriptor;
    cusparseMatDescr_t description;
    cusparseIndexBase_t base;

    explicit Sparse(const Matrix &a, Layout layout = {})
        : layout(layout), host(a, layout), rows(a.rows), columns(a.columns),
          count(host.values.rows), major(host.major), minor(host.minor), values(host.values),
          base(cusparseIndexBase_t(layout.base))
    {
        auto index = layout.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
        if (layout.format == COO)
            CHECK(cusparseCreateCoo(&descriptor, rows, columns, count, major, minor, values, index,
                                    base, type));
        else
            CHECK((layout.format == CSR ? cusparseCreateCsr : cusparseCreateCsc)(
                &descriptor, rows, columns, count, major, minor, values, index, index, base, type));
        CHECK(cusparseCreateMatDescr(&description));
        CHECK(cusparseSetMatIndexBase(description, base));
    }
    ~Sparse()
    {
        CHECK(cusparseDestroySpMat(descriptor));
        CHECK(cusparseDestroyMatDescr(description));
    }
    operator cusparseSpMatDescr_t() const { return descriptor; }

    // Clears the arrays, for a call that should write them again.
    void erase()
    {
        for (Buffer *array : {&major, &minor, static_cast<Buffer *>(&values)})
            CHECK(cudaMemset(array->data, -1, array->size));
    }
    void expect_restored()
    {
        EXPECT(major.get() == host.major && minor.get() == host.minor);
        EXPECT_NEAR(values.read(), host.values);
    }
    int64_t described_count() const
    {
        int64_t sizes[3];
        CHECK(cusparseSpMatGetSize(descriptor, sizes, sizes + 1, sizes + 2));
        return sizes[2];
    }
    Matrix read() const
    {
        Matrix a(rows, columns), stored = values.read();
        auto index = [&](const std::vector<int> &list, int i) {
            return list[i << layout.wide] - layout.base;
        };
        for (int i = 0, line = 0; i < count; i++) {
            while (layout.format != COO && index(host.major, line + 1) <= i)
                line++;
            int first = layout.format == COO ? index(host.major, i) : line,
                second = index(host.minor, i);
            (layout.format == CSC ? a(second, first) : a(first, second)) = stored(i);
        }
        return a;
    }
};

struct Dense {
    bool by_row;
    DeviceMatrix values;
    cusparseDnMatDescr_t descriptor;

    explicit Dense(const Matrix &a, bool by_row = pick(2))
        : by_row(by_row), values(under(by_row, a))
    {
        CHECK(cusparseCreateDnMat(&descriptor, a.rows, a.columns, values.ld, values, type,
                                  by_row ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    }
    ~Dense() { CHECK(cusparseDestroyDnMat(descriptor)); }
    operator cusparseDnMatDescr_t() const { return descriptor; }
    Matrix read() const { return under(by_row, values.read()); }
};

struct Vector {
    DeviceMatrix values;
    cusparseDnVecDescr_t descriptor;

    explicit Vector(const Matrix &a) : values(a)
    {
        CHECK(cusparseCreateDnVec(&descriptor, a.rows, values, type));
    }
    ~Vector() { CHECK(cusparseDestroyDnVec(descriptor)); }
    operator cusparseDnVecDescr_t() const { return descriptor; }
};

static size_t bytes;
// A buffer of the size that a query puts in `bytes`.
#define BUFFER(query) Buffer((CHECK(query), bytes))
#define WITH_BUFFER(name, ...) \
    CHECK(name(__VA_ARGS__, BUFFER(name##_bufferSize(__VA_ARGS__, &bytes))))

static void expect_small_workspace(const Sparse &a, size_t dense_bytes)
{
    EXPECT(bytes <= 2 * (a.major.size + a.minor.size + a.values.size + dense_bytes) + 512);
}

static void spmv()
{
    // The last trials have rows that span several tiles, and tiles of empty rows.
    Matrix a = trial < 16 ? random_sparse(any_size(), any_size())
                          : under(trial % 2, random_matrix(3, 7000));
    if (trial >= 20)
        a = Matrix(a.rows, a.columns, [&](int i, int j) { return (i + j) % 3000 ? 0 : a(i, j); });
    auto operation = any_operation();
    Sparse matrix(a, trial % 4 < 2 ? legacy_layout() : Layout());
    a = under(operation, a);
    Matrix x = random_matrix(a.columns, 1), y = random_matrix(a.rows, 1);
    HostScalar alpha, beta(trial % 3 ? random_number() : 0);
    Vector input(x), output(trial % 3 ? y : NAN * y);
#define ARGUMENTS \
    handle, operation, alpha, matrix, input, beta, output, type, CUSPARSE_SPMV_ALG_DEFAULT
    Buffer buffer = BUFFER(cusparseSpMV_bufferSize(ARGUMENTS, &bytes));
    expect_small_workspace(matrix, input.values.size + output.values.size);
    if (pick(2))
        CHECK(cusparseSpMV_preprocess(ARGUMENTS, buffer));
    for (int round = 0; round < 2; round++) {
        CHECK(cusparseSpMV(ARGUMENTS, buffer));
        y = alpha.value * (a * x) + beta.value * y;
        EXPECT_NEAR(output.values.read(), y);
    }
#undef ARGUMENTS
}

static void spmm_and_sddmm()
{
    auto left = any_operation(), right = any_operation();
    Matrix a = random_sparse(any_size(), any_size()), b = random_matrix(a.columns, any_size() % 80),
           c = random_matrix(a.rows, b.columns);
    HostScalar alpha, beta;
    Sparse matrix(under(left, a));
    Dense input(under(right, b)), output(c), first(under(left, c)),
        second(under(right, adjoint(b)));
    WITH_BUFFER(cusparseSpMM, handle, left, right, alpha, matrix, input, beta, output, type,
                CUSPARSE_SPMM_ALG_DEFAULT);
    EXPECT_NEAR(output.read(), alpha.value * (a * b) + beta.value * c);

    Matrix full = c * adjoint(b);
    Sparse sampled(a);
    WITH_BUFFER(cusparseSDDMM, handle, left, right, alpha, first, second, beta, sampled, type,
                CUSPARSE_SDDMM_ALG_DEFAULT);
    EXPECT_NEAR(sampled.read(), Matrix(a.rows, a.columns, [&](int i, int j) {
                    return a(i, j) == 0 ? 0 : alpha.value * full(i, j) + beta.value * a(i, j);
                }));
}

static void vectors()
{
    Matrix x = random_sparse(1, trial == 5 ? 9000 : any_size()), y = random_matrix(x.columns, 1);
    Sparse row(x, Layout{CSR});
    Vector dense(y);
    cusparseSpVecDescr_t sparse;
    CHECK(cusparseCreateSpVec(&sparse, x.columns, row.count, row.minor, row.values,
                              row.layout.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I, row.base,
                              type));
    x = under(1, x);
    HostScalar alpha, beta, sum;
    WITH_BUFFER(cusparseSpVV, handle,
                is_complex() ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : AS_STORED, sparse, dense,
                sum.bytes, type);
    EXPECT_NEAR(load(sum.bytes, 0, type) * identity(1), adjoint(x) * y);
    CHECK(cusparseAxpby(handle, alpha, sparse, beta, dense));
    EXPECT_NEAR(dense.values.read(), y = alpha.value * x + beta.value * y);
    auto where_x = [&](const Matrix &inside, const Matrix &outside) {
        return Matrix(x.rows, 1, [&](int i, int) { return x(i) != 0 ? inside(i) : outside(i); });
    };
    CHECK(cusparseRot(handle, HostScalar(0.5), HostScalar(0.25), sparse, dense));
    Matrix rotated = where_x(0.5 * x + 0.25 * y, x);
    EXPECT_NEAR(dense.values.read(), where_x(0.5 * y + -0.25 * x, y));
    CHECK(cusparseScatter(handle, sparse, dense));
    EXPECT_NEAR(dense.values.read(), where_x(rotated, y));
    CHECK(cusparseGather(handle, Vector(y), sparse));
    EXPECT_NEAR(under(1, row.read()), where_x(y, x));
    CHECK(cusparseDestroySpVec(sparse));
}

static void triangular()
{
    Matrix a = random_solvable(any_size());
    if (trial == 8) // wide levels
        a = Matrix(1100, 1100, [](int i, int j) {
            return i == j ? 2 : (i < 9) != (j < 9) && !pick(4) ? random_number() / 64 : 0;
        });
    auto fill = cusparseFillMode_t(pick(2));
    auto diagonal = cusparseDiagType_t(pick(2));
    auto left = any_operation(), right = cusparseOperation_t(pick(2));
    Sparse matrix(a);
    CHECK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    CHECK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    auto used = [&](const Matrix &all) { return under(left, triangle(all, fill, diagonal)); };
    HostScalar alpha;

    Matrix b = random_matrix(a.rows, 1);
    Vector input(b), output(NAN * b);
    cusparseSpSVDescr_t one;
    CHECK(cusparseSpSV_createDescr(&one));
#define ARGUMENTS handle, left, alpha, matrix, input, output, type, CUSPARSE_SPSV_ALG_DEFAULT, one
    Buffer buffer = BUFFER(cusparseSpSV_bufferSize(ARGUMENTS, &bytes));
    expect_small_workspace(matrix, 2 * input.values.size);
    CHECK(cusparseSpSV_analysis(ARGUMENTS, buffer));
    CHECK(cusparseSpSV_solve(ARGUMENTS));
    EXPECT_NEAR(used(a) * output.values.read(), alpha.value * b);
    CHECK(cusparseSpSV_updateMatrix(handle, one, DeviceMatrix(0.5 * matrix.host.values),
                                    CUSPARSE_SPSV_UPDATE_GENERAL));
    CHECK(cusparseSpSV_updateMatrix(
        handle, one, DeviceMatrix(Matrix(a.rows, 1, [&](int i, int) { return a(i, i); })),
        CUSPARSE_SPSV_UPDATE_DIAGONAL));
    CHECK(cusparseSpSV_solve(ARGUMENTS));
    EXPECT_NEAR(
        used(Matrix(a.rows, a.rows, [&](int i, int j) { return a(i, j) * (i == j ? 1 : 0.5); })) *
            output.values.read(),
        alpha.value * b);
    CHECK(cusparseSpSV_destroyDescr(one));
#undef ARGUMENTS

    b = random_matrix(a.rows, any_size() % 6);
    Dense inputs(under(right, b)), outputs(NAN * b);
    cusparseSpSMDescr_t many;
    CHECK(cusparseSpSM_createDescr(&many));
#define ARGUMENTS \
    handle, left, right, alpha, matrix, inputs, outputs, type, CUSPARSE_SPSM_ALG_DEFAULT, many
    Buffer second = BUFFER(cusparseSpSM_bufferSize(ARGUMENTS, &bytes));
    CHECK(cusparseSpSM_analysis(ARGUMENTS, second));
    CHECK(cusparseSpSM_solve(ARGUMENTS));
    EXPECT_NEAR(used(a) * outputs.read(), alpha.value * b);
    CHECK(cusparseSpSM_destroyDescr(many));
#undef ARGUMENTS
}

// Positive wherever `a` has an entry, so that no sum cancels.
static Matrix positive(const Matrix &a)
{
    return Matrix(a.rows, a.columns,
                  [&](int i, int j) { return a(i, j) == 0 ? 0 : a(i, j) / 4 + 1; });
}

static void spgemm_and_geam()
{
    Matrix a = positive(random_sparse(any_size() % 70, any_size() % 70)),
           b = positive(random_sparse(a.columns, trial == 5 ? 4000 : any_size()));
    HostScalar alpha(2 + random_number()), zero(0);
    Layout layout = {CSR};
    Sparse left(a, layout), right(b, layout), result(alpha.value * (a * b), layout);
    result.erase();
    cusparseSpGEMMDescr_t product;
    CHECK(cusparseSpGEMM_createDescr(&product));
#define NUMERIC                                                                                    \
    handle, AS_STORED, AS_STORED, alpha, left, right, zero, result, type, CUSPARSE_SPGEMM_DEFAULT, \
        product
#define SYMBOLIC handle, AS_STORED, AS_STORED, left, right, result, CUSPARSE_SPGEMM_DEFAULT, product
    if (trial % 2) {
        Buffer first = BUFFER(cusparseSpGEMM_workEstimation(NUMERIC, &bytes, nullptr));
        CHECK(cusparseSpGEMM_workEstimation(NUMERIC, &bytes, first));
        int64_t terms;
        CHECK(cusparseSpGEMM_getNumProducts(product, &terms));
        for (int i = 0; i < a.rows * a.columns; i++)
            for (int j = 0; a.values[i] != 0 && j < b.columns; j++)
                terms -= b(i / a.rows, j) != 0;
        EXPECT(terms == 0);
        Buffer second = BUFFER(cusparseSpGEMM_compute(NUMERIC, &bytes, nullptr));
        expect_small_workspace(left, 0);
        CHECK(cusparseSpGEMM_compute(NUMERIC, &bytes, second));
        CHECK(cusparseSpGEMM_copy(NUMERIC));
    } else {
        size_t sizes[3];
        Buffer first = BUFFER(cusparseSpGEMMreuse_workEstimation(SYMBOLIC, &bytes, nullptr));
        CHECK(cusparseSpGEMMreuse_workEstimation(SYMBOLIC, &bytes, first));
        CHECK(cusparseSpGEMMreuse_nnz(SYMBOLIC, sizes, nullptr, sizes + 1, nullptr, sizes + 2,
                                      nullptr));
        Buffer third(sizes[1]), fourth(sizes[2]);
        CHECK(cusparseSpGEMMreuse_nnz(SYMBOLIC, sizes, Buffer(sizes[0]), sizes + 1, third,
                                      sizes + 2, fourth));
        Buffer fifth = BUFFER(cusparseSpGEMMreuse_copy(SYMBOLIC, &bytes, nullptr));
        CHECK(cusparseSpGEMMreuse_copy(SYMBOLIC, &bytes, fifth));
        CHECK(cusparseSpGEMMreuse_compute(NUMERIC));
    }
    EXPECT(result.described_count() == result.count);
    result.expect_restored();
    CHECK(cusparseSpGEMM_destroyDescr(product));

    b = positive(random_sparse(a.rows, a.columns));
    HostScalar beta(2 + random_number());
    Sparse p(a, legacy_layout()), q(b, legacy_layout()),
        sum(alpha.value * a + beta.value * b, legacy_layout());
    sum.erase();
    int count = -1;
#define ARGUMENTS                                                                               \
    handle, a.rows, a.columns, alpha, p.description, p.count, p.values, p.major, p.minor, beta, \
        q.description, q.count, q.values, q.major, q.minor, sum.description, sum.values,        \
        sum.major, sum.minor
    Buffer buffer = BUFFER(TYPED(cusparse, csrgeam2_bufferSizeExt, ARGUMENTS, &bytes));
    CHECK(cusparseXcsrgeam2Nnz(handle, a.rows, a.columns, p.description, p.count, p.major, p.minor,
                               q.description, q.count, q.major, q.minor, sum.description, sum.major,
                               &count, buffer));
    CHECK(TYPED(cusparse, csrgeam2, ARGUMENTS, buffer));
    EXPECT(count == sum.count);
    sum.expect_restored();
#undef ARGUMENTS
}

struct ByValue : HostScalar {
    using HostScalar::HostScalar;
    template <class T> operator T() const { return *reinterpret_cast<const T *>(bytes); }
};

static void conversions()
{
    Matrix a = trial == 5 ? random_sparse(5000, 6) : random_sparse(any_size(), any_size());
    Sparse sparse(a);
    Dense dense(NAN * a);
    WITH_BUFFER(cusparseSparseToDense, handle, sparse, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    EXPECT_NEAR(dense.read(), a);
    sparse.erase();
    const auto algorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    Buffer buffer =
        BUFFER(cusparseDenseToSparse_bufferSize(handle, dense, sparse, algorithm, &bytes));
    CHECK(cusparseDenseToSparse_analysis(handle, dense, sparse, algorithm, buffer));
    EXPECT(sparse.described_count() == sparse.count);
    CHECK(cusparseDenseToSparse_convert(handle, dense, sparse, algorithm, buffer));
    sparse.expect_restored();

    int base = pick(2), m = a.rows, n = a.columns, total = -1;
    Sparse csr(a, {CSR, false, base}), csc(a, {CSC, false, base}), coo(a, {COO, false, base});
    csc.erase();
    WITH_BUFFER(cusparseCsr2cscEx2, handle, m, n, csr.count, csr.values, csr.major, csr.minor,
                csc.values, csc.major, csc.minor, type, CUSPARSE_ACTION_NUMERIC, csr.base,
                CUSPARSE_CSR2CSC_ALG1);
    csc.expect_restored();

    // From CSC to CSR by way of coordinates.
    Buffer order(csr.minor.size);
    CHECK(cusparseCreateIdentityPermutation(handle, csr.count, order));
    CHECK(cusparseXcsr2coo(handle, csc.major, csr.count, n, coo.minor, csr.base));
    CHECK(cusparseXcoosortByRow(handle, m, n, csr.count, csc.minor, coo.minor, order,
                                BUFFER(cusparseXcoosort_bufferSizeExt(
                                    handle, m, n, csr.count, csc.minor, coo.minor, &bytes))));
    CHECK(cusparseXcoo2csr(handle, csc.minor, csr.count, m, csr.major, csr.base));
    EXPECT(csc.minor.get() == coo.host.major && coo.minor.get() == coo.host.minor &&
           csr.major.get() == csr.host.major);
    auto places = order.get();
    EXPECT_NEAR(Matrix(csr.count, 1, [&](int i, int) { return csc.host.values(places[i]); }),
                csr.host.values);

    auto shuffled = csr.host.minor;
    for (int row = 0; row < m; row++)
        for (int begin = csr.host.major[row] - base, i = begin; i < csr.host.major[row + 1] - base;
             i++)
            std::swap(shuffled[i], shuffled[begin + pick(i - begin + 1)]);
    Buffer columns(shuffled), carried(shuffled);
    CHECK(cusparseXcsrsort(handle, m, n, csr.count, csr.description, csr.major, columns, carried,
                           BUFFER(cusparseXcsrsort_bufferSizeExt(handle, m, n, csr.count, csr.major,
                                                                 columns, &bytes))));
    EXPECT(columns.get() == csr.host.minor && carried.get() == csr.host.minor);

    Buffer counts(m * sizeof(int));
    DeviceMatrix stored(a);
    CHECK(TYPED(cusparse, nnz, handle, CUSPARSE_DIRECTION_ROW, m, n, csr.description, stored,
                stored.ld, counts, &total));
    EXPECT(total == csr.count);
    Sparse large(Matrix(m, n, [&](int i, int j) { return modulus(a(i, j)) > 0.3 ? a(i, j) : 0; }),
                 csr.layout);
    large.erase();
    CHECK(TYPED(cusparse, nnz_compress, handle, m, csr.description, csr.values, csr.major, counts,
                &total, ByValue(0.3)));
    CHECK(TYPED(cusparse, csr2csr_compress, handle, m, n, csr.description, csr.values, csr.minor,
                csr.major, csr.count, counts, large.values, large.minor, large.major,
                ByValue(0.3)));
    EXPECT(total == large.count);
    large.expect_restored();
}

#define FACTOR(name, a, info)                                                                      \
    do {                                                                                           \
        int size;                                                                                  \
        CHECK(TYPED(cusparse, name##_bufferSize, handle, a.rows, a.count, a.description, a.values, \
                    a.major, a.minor, info, &size));                                               \
        Buffer buffer(size);                                                                       \
        CHECK(TYPED(cusparse, name##_analysis, handle, a.rows, a.count, a.description, a.values,   \
                    a.major, a.minor, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));             \
        CHECK(TYPED(cusparse, name, handle, a.rows, a.count, a.description, a.values, a.major,     \
                    a.minor, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));                      \
    } while (0)

// An incomplete factorisation is exact on the matrix's own pattern.
static void incomplete()
{
    Matrix a = random_solvable(any_size() % 100);
    auto on_pattern = [&](const Matrix &full) {
        return Matrix(a.rows, a.rows, [&](int i, int j) { return a(i, j) == 0 ? 0 : full(i, j); });
    };
    csrilu02Info_t lu;
    csric02Info_t cholesky;
    CHECK(cusparseCreateCsrilu02Info(&lu));
    CHECK(cusparseCreateCsric02Info(&cholesky));
    int position = 0;
    Sparse general(a, legacy_layout());
    FACTOR(csrilu02, general, lu);
    CHECK(cusparseXcsrilu02_zeroPivot(handle, lu, &position));
    EXPECT(position == -1);
    EXPECT_NEAR(on_pattern(triangle(general.read(), false, true) * triangle(general.read(), true)),
                a);

    a = a + adjoint(a);
    Sparse hermitian(a, legacy_layout());
    FACTOR(csric02, hermitian, cholesky);
    CHECK(cusparseXcsric02_zeroPivot(handle, cholesky, &position));
    Matrix lower = triangle(hermitian.read(), false);
    EXPECT_NEAR(on_pattern(lower * adjoint(lower)), a);

    Matrix ones(2, 2, [](int, int) { return 1; });
    Sparse singular(ones, legacy_layout()), boosted(ones, legacy_layout());
    FACTOR(csrilu02, singular, lu);
    EXPECT_STATUS(CUSPARSE_STATUS_ZERO_PIVOT, cusparseXcsrilu02_zeroPivot(handle, lu, &position));
    EXPECT(position == 1 + singular.layout.base);
    double tolerance = 0.5;
    HostScalar boost(4);
    CHECK(
        TYPED(cusparse, csrilu02_numericBoost, handle, lu, true, &tolerance, Untyped{boost.bytes}));
    FACTOR(csrilu02, boosted, lu);
    EXPECT(boosted.read()(1, 1) == 4);
    CHECK(cusparseDestroyCsrilu02Info(lu));
    CHECK(cusparseDestroyCsric02Info(cholesky));
}

static void banded()
{
    int m = 3 + pick(40), count = 1 + pick(5), form = trial % 4, reach = form == 3 ? 2 : 1;
    std::vector<Matrix> systems;
    for (int k = 0; k < count; k++)
        // Pairs of rows are exchanged, so that the first form must pivot.
        systems.push_back(form == 0 && k ? systems[0] : Matrix(m, m, [&](int i, int j) {
            return abs(i - j) > reach                        ? 0
                   : j == (form || (i ^ 1) == m ? i : i ^ 1) ? 8
                   : i == j                                  ? 0
                                                             : random_number();
        }));
    auto diagonal = [&](int distance) {
        return DeviceMatrix(under(form >= 2, Matrix(m, count,
                                                    [&](int i, int k) {
                                                        return i + distance < 0 || i + distance >= m
                                                                   ? 0
                                                                   : systems[k](i, i + distance);
                                                    })),
                            0);
    };
    Matrix b = random_matrix(m, count);
    DeviceMatrix lowest = diagonal(-2), lower = diagonal(-1), middle = diagonal(0),
                 upper = diagonal(1), highest = diagonal(2), x(under(form >= 2, b), form ? 0 : 2);
#define SOLVE(name, ...)                             \
    CHECK(TYPED(cusparse, name, handle, __VA_ARGS__, \
                BUFFER(TYPED(cusparse, name##_bufferSizeExt, handle, __VA_ARGS__, &bytes))))
    if (form == 0)
        SOLVE(gtsv2, m, count, lower, middle, upper, x, x.ld);
    else if (form == 1)
        SOLVE(gtsv2StridedBatch, m, lower, middle, upper, x, count, m);
    else if (form == 2)
        SOLVE(gtsvInterleavedBatch, 1, m, lower, middle, upper, x, count);
    else
        SOLVE(gpsvInterleavedBatch, 0, m, lowest, lower, middle, upper, highest, x, count);
    Matrix solved = under(form >= 2, x.read());
    EXPECT_NEAR(Matrix(m, count, [&](int i, int k) { return (systems[k] * solved)(i, k); }), b);
}

// Two matrices with one pattern times one B, in half precision, captured, with scalars on the
// device.
static void batch_in_graph()
{
    if (type != CUDA_R_32F)
        return;
    Matrix a = random_sparse(90, 200), b = random_matrix(200, 3);
    Sparse pattern(a, legacy_layout(any_format() == COO ? COO : CSR));
    std::vector<__half> values, inputs;
    for (double sign : {1, -1})
        for (Number value : pattern.host.values.values)
            values.push_back(sign * __real__ value);
    for (Number value : b.values)
        inputs.push_back(__real__ value);
    auto twice = [](std::vector<int> list) {
        list.insert(list.end(), list.begin(), list.end());
        return list;
    };
    Buffer half_a(values), half_b(inputs), major(twice(pattern.host.major)),
        minor(twice(pattern.host.minor)), scalars(std::vector<float>{2, 0});
    DeviceMatrix c(90, 6, 0);
    cusparseSpMatDescr_t left;
    cusparseConstDnMatDescr_t right;
    cusparseDnMatDescr_t result;
    const auto I32 = CUSPARSE_INDEX_32I;
    if (pattern.layout.format == COO) {
        CHECK(cusparseCreateCoo(&left, 90, 200, pattern.count, major, minor, half_a, I32,
                                pattern.base, CUDA_R_16F));
        CHECK(cusparseCooSetStridedBatch(left, 2, pattern.count));
    } else {
        CHECK(cusparseCreateCsr(&left, 90, 200, pattern.count, major, minor, half_a, I32, I32,
                                pattern.base, CUDA_R_16F));
        CHECK(cusparseCsrSetStridedBatch(left, 2, 91, pattern.count));
    }
    CHECK(cusparseCreateConstDnMat(&right, 200, 3, 200, half_b, CUDA_R_16F, CUSPARSE_ORDER_COL));
    CHECK(cusparseCreateDnMat(&result, 90, 3, 90, c, type, CUSPARSE_ORDER_COL));
    CHECK(cusparseDnMatSetStridedBatch(result, 2, 270));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cusparseSetStream(handle, stream));
    CHECK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
#define ARGUMENTS                                                                             \
    handle, AS_STORED, AS_STORED, scalars, left, right, scalars.data + sizeof(float), result, \
        type, CUSPARSE_SPMM_ALG_DEFAULT
    Buffer buffer = BUFFER(cusparseSpMM_bufferSize(ARGUMENTS, &bytes));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(cusparseSpMM(ARGUMENTS, buffer));
    CHECK(cudaStreamEndCapture(stream, &graph));
#undef ARGUMENTS
    EXPECT(c.get()[0] == -1);
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, stream));
    Matrix product = a * b;
    EXPECT_NEAR(c.read(),
                Matrix(90, 6, [&](int i, int j) { return product(i, j % 3) * (j < 3 ? 2 : -2); }));
    CHECK(cusparseSetStream(handle, nullptr));
    CHECK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
}

static void bad_arguments()
{
    Matrix before = random_matrix(4, 1);
    Sparse a(random_matrix(4, 5), legacy_layout()), square(identity(4), legacy_layout());
    Vector x(random_matrix(5, 1)), y(before);
    HostScalar one(1);
    Buffer buffer(4096);
    const auto algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
    EXPECT_STATUS(INVALID,
                  cusparseSpMV(nullptr, AS_STORED, one, a, x, one, y, type, algorithm, buffer));
    EXPECT_STATUS(INVALID, cusparseSpMV(handle, cusparseOperation_t(3), one, a, x, one, y, type,
                                        algorithm, buffer));
    EXPECT_STATUS(INVALID,
                  cusparseSpMV(handle, AS_STORED, nullptr, a, x, one, y, type, algorithm, buffer));
    EXPECT_STATUS(
        INVALID, cusparseSpMV(handle, AS_STORED, one, nullptr, x, one, y, type, algorithm, buffer));
    EXPECT_STATUS(INVALID,
                  cusparseSpMV(handle, AS_STORED, one, square, x, one, y, type, algorithm, buffer));
    EXPECT_STATUS(INVALID, cusparseSpMV_bufferSize(handle, AS_STORED, one, a, x, one, y, type,
                                                   algorithm, nullptr));
    EXPECT_STATUS(CUSPARSE_STATUS_NOT_SUPPORTED, cusparseSpMV(handle, AS_STORED, one, a, x, one, y,
                                                              CUDA_R_32I, algorithm, buffer));
    cusparseSpSVDescr_t analysis;
    CHECK(cusparseSpSV_createDescr(&analysis));
    EXPECT_STATUS(INVALID, cusparseSpSV_bufferSize(handle, AS_STORED, one, a, x, y, type,
                                                   CUSPARSE_SPSV_ALG_DEFAULT, analysis, &bytes));
    EXPECT_STATUS(INVALID, cusparseSpSV_solve(handle, AS_STORED, one, square, y, y, type,
                                              CUSPARSE_SPSV_ALG_DEFAULT, analysis));
    CHECK(cusparseSpSV_destroyDescr(analysis));
    EXPECT_STATUS(INVALID, TYPED(cusparse, gtsv2, handle, 4, 1, x.values, x.values, x.values,
                                 y.values, 3, buffer));
    EXPECT_STATUS(INVALID, cusparseXcoo2csr(handle, a.minor, -1, 4, y.values, a.base));
    EXPECT_NEAR(y.values.read(), before);

    cusparseSpMatDescr_t sparse = nullptr;
    cusparseDnMatDescr_t dense = nullptr;
    const auto I32 = CUSPARSE_INDEX_32I;
    EXPECT_STATUS(INVALID, cusparseCreateCsr(&sparse, -1, 5, 0, a.major, a.minor, a.values, I32,
                                             I32, a.base, type));
    EXPECT_STATUS(INVALID, cusparseCreateCoo(&sparse, 4, 5, 1, a.major, a.minor, a.values, I32,
                                             cusparseIndexBase_t(2), type));
    EXPECT_STATUS(INVALID,
                  cusparseCreateDnMat(&dense, 4, 5, 3, a.values, type, CUSPARSE_ORDER_COL));
    EXPECT_STATUS(CUSPARSE_STATUS_NOT_SUPPORTED,
                  cusparseCreateBsr(&sparse, 4, 5, 1, 1, 1, a.major, a.minor, a.values, I32, I32,
                                    a.base, type, CUSPARSE_ORDER_ROW));
    EXPECT(!sparse && !dense);
    csrilu02Info_t info;
    int size;
    CHECK(cusparseCreateCsrilu02Info(&info));
    CHECK(cusparseSetMatType(square.description, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
    EXPECT_STATUS(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
                  TYPED(cusparse, csrilu02_bufferSize, handle, 4, 4, square.description,
                        square.values, square.major, square.minor, info, &size));
    CHECK(cusparseDestroyCsrilu02Info(info));
}

int main(int argc, char **argv)
{
    choose_tests(argc, argv);
    CHECK(cusparseCreate(&handle));
    run_trials("SpMV", 24, spmv);
    run_trials("SpMM and SDDMM", 12, spmm_and_sddmm);
    run_trials("vectors", 8, vectors);
    run_trials("SpSV and SpSM", 12, triangular);
    run_trials("SpGEMM and geam", 10, spgemm_and_geam);
    run_trials("conversions", 10, conversions);
    run_trials("incomplete factorisations", 8, incomplete);
    run_trials("banded systems", 8, banded);
    run_trials("a batch in a graph", 4, batch_in_graph);
    run_trials("bad arguments", 1, bad_arguments);
    CHECK(cusparseDestroy(handle));
    return failures != 0;
}
