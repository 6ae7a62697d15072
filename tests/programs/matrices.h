// What the tests of cuSPARSE and cuSOLVER share: reference matrices in the widest type, their
// copies on the device in a type chosen at run time, and a tally of comparisons.
#include <cuda_runtime.h>
#include <library_types.h>

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

#define CHECK(call) expect_status((call), 0, #call, __LINE__)
#define EXPECT_STATUS(status, call) expect_status((call), status, #call, __LINE__)
#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define EXPECT_NEAR(actual, wanted) expect_near(actual, wanted, #actual, __LINE__)

typedef _Complex double Number;

static cudaDataType type = CUDA_R_32F;
static const cudaDataType number_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
static int failures, trial;

inline bool is_complex(cudaDataType of = type)
{
    return of == CUDA_C_32F || of == CUDA_C_64F;
}
inline bool is_double(cudaDataType of = type)
{
    return of == CUDA_R_64F || of == CUDA_C_64F;
}
inline cudaDataType real_type()
{
    return is_double() ? CUDA_R_64F : CUDA_R_32F;
}
inline size_t size_of(cudaDataType of = type)
{
    return 4 << is_complex(of) << is_double(of);
}
inline char type_letter()
{
    return "SDCZ"[is_double() + 2 * is_complex()];
}
inline double modulus(Number z)
{
    return hypot(__real__ z, __imag__ z);
}
inline Number conjugate(Number z)
{
    return Number{__real__ z, -__imag__ z};
}

// Converts to a pointer of any type, so that one call serves all four forms of a function.
struct Untyped {
    void *pointer;
    template <class T> operator T *() const { return static_cast<T *>(pointer); }
};

#define TYPED_AS(s, d, c, z, ...)                                  \
    (is_complex()  ? is_double() ? z(__VA_ARGS__) : c(__VA_ARGS__) \
     : is_double() ? d(__VA_ARGS__)                                \
                   : s(__VA_ARGS__))
#define TYPED(prefix, name, ...) \
    TYPED_AS(prefix##S##name, prefix##D##name, prefix##C##name, prefix##Z##name, __VA_ARGS__)

inline void expect(bool holds, const char *what, int line)
{
    if (!holds && failures++ < 20)
        printf("line %d, type %c, trial %d: %s\n", line, type_letter(), trial, what);
}

inline void expect_status(int status, int wanted, const char *call, int line)
{
    char what[200];
    snprintf(what, sizeof what, "status %d, not %d, from %.100s", status, wanted, call);
    expect(status == wanted, what, line);
}

// A number below `limit`, from a fixed sequence.
inline int pick(int limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

// Exact in every type.
inline Number random_number()
{
    double real = (pick(255) - 127) / 128.0, imaginary = (pick(255) - 127) / 128.0;
    return Number{real, is_complex() ? imaginary : 0};
}

struct Matrix {
    int rows, columns;
    std::vector<Number> values;

    Matrix(int rows = 0, int columns = 1)
        : rows(rows), columns(columns), values(size_t(rows) * columns)
    {
    }
    template <class Element> Matrix(int rows, int columns, Element element) : Matrix(rows, columns)
    {
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < rows; i++)
                (*this)(i, j) = element(i, j);
    }
    Number &operator()(int i, int j = 0) { return values[size_t(j) * rows + i]; }
    Number operator()(int i, int j = 0) const { return values[size_t(j) * rows + i]; }
};

inline Matrix random_matrix(int rows, int columns)
{
    return Matrix(rows, columns, [](int, int) { return random_number(); });
}

inline Matrix identity(int n)
{
    return Matrix(n, n, [](int i, int j) { return double(i == j); });
}

// 0, 1 and 2 are no operation, the transpose and the adjoint, in both cuBLAS and cuSPARSE.
inline Matrix under(int operation, const Matrix &a)
{
    if (!operation)
        return a;
    return Matrix(a.columns, a.rows,
                  [&](int i, int j) { return operation == 2 ? conjugate(a(j, i)) : a(j, i); });
}

inline Matrix adjoint(const Matrix &a)
{
    return under(2, a);
}

inline Matrix operator*(const Matrix &a, const Matrix &b)
{
    Matrix c(a.rows, b.columns);
    for (int j = 0; j < b.columns; j++)
        for (int k = 0; k < a.columns; k++)
            for (int i = 0; b(k, j) != 0 && i < a.rows; i++)
                c(i, j) += a(i, k) * b(k, j);
    return c;
}

inline Matrix operator*(Number factor, const Matrix &a)
{
    return Matrix(a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); });
}

inline Matrix operator+(const Matrix &a, const Matrix &b)
{
    return Matrix(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}

inline Matrix triangle(const Matrix &a, bool upper, bool unit = false)
{
    return Matrix(a.rows, a.columns, [&](int i, int j) {
        return i == j && unit ? 1 : (upper ? i <= j : i >= j) ? a(i, j) : 0;
    });
}

// Within 400 roundings of the largest element that is wanted.
inline void expect_near(const Matrix &actual, const Matrix &wanted, const char *name, int line)
{
    double largest = 0,
           error = actual.rows == wanted.rows && actual.columns == wanted.columns ? 0 : NAN;
    for (size_t i = 0; i < wanted.values.size() && error == error; i++) {
        largest = fmax(largest, modulus(wanted.values[i]));
        if (double difference = modulus(actual.values[i] - wanted.values[i]);
            !(difference <= error))
            error = difference;
    }
    char what[200];
    snprintf(what, sizeof what, "%.100s (%d by %d) is off by %g of %g", name, actual.rows,
             actual.columns, error, largest);
    expect(error <= largest * (is_double() ? 0x1p-52 : 0x1p-23) * 400, what, line);
}

inline void store(void *to, size_t i, Number value, cudaDataType as)
{
    for (int part = 0, parts = 1 + is_complex(as); part < parts; part++) {
        double number = part ? __imag__ value : __real__ value;
        if (is_double(as))
            static_cast<double *>(to)[i * parts + part] = number;
        else
            static_cast<float *>(to)[i * parts + part] = number;
    }
}

inline Number load(const void *from, size_t i, cudaDataType as)
{
    auto part = [&](size_t k) {
        return is_double(as) ? static_cast<const double *>(from)[k]
                             : static_cast<const float *>(from)[k];
    };
    return is_complex(as) ? Number{part(2 * i), part(2 * i + 1)} : Number{part(i), 0};
}

struct HostScalar {
    Number value;
    alignas(16) char bytes[16];

    HostScalar(Number value = random_number()) : value(value) { store(bytes, 0, value, type); }
    template <class T> operator const T *() const { return reinterpret_cast<const T *>(bytes); }
};

// Device memory that starts as NaNs, and whose end must not be overrun.
struct Buffer {
    static constexpr size_t Guard = 64;
    char *data;
    size_t size;

    explicit Buffer(size_t size, const void *contents = nullptr) : size(size)
    {
        std::vector<char> all(size + Guard, -1);
        if (contents)
            memcpy(all.data(), contents, size);
        CHECK(cudaMalloc(&data, all.size()));
        CHECK(cudaMemcpy(data, all.data(), all.size(), cudaMemcpyHostToDevice));
    }
    template <class T>
    explicit Buffer(const std::vector<T> &host) : Buffer(host.size() * sizeof(T), host.data())
    {
    }
    Buffer(const Buffer &) = delete;
    ~Buffer()
    {
        char guard[Guard];
        CHECK(cudaMemcpy(guard, data + size, Guard, cudaMemcpyDeviceToHost));
        EXPECT(guard[0] == -1 && memcmp(guard, guard + 1, Guard - 1) == 0);
        CHECK(cudaFree(data));
    }
    template <class T> operator T *() const { return reinterpret_cast<T *>(data); }
    template <class T = int> std::vector<T> get() const
    {
        std::vector<T> host(size / sizeof(T));
        CHECK(cudaMemcpy(host.data(), data, size, cudaMemcpyDeviceToHost));
        return host;
    }
};

// A matrix by columns, with padding that must stay as it is.
struct DeviceMatrix : Buffer {
    int rows, columns, ld;
    cudaDataType stored;

    DeviceMatrix(int rows, int columns, int padding = pick(4), cudaDataType stored = type)
        : Buffer(size_t(rows + padding + !rows) * columns * size_of(stored)), rows(rows),
          columns(columns), ld(rows + padding + !rows), stored(stored)
    {
    }
    explicit DeviceMatrix(const Matrix &a, int padding = pick(4), cudaDataType stored = type)
        : DeviceMatrix(a.rows, a.columns, padding, stored)
    {
        set(a);
    }

    void set(const Matrix &a)
    {
        std::vector<char> host(size, -1);
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < rows; i++)
                store(host.data(), size_t(j) * ld + i, a(i, j), stored);
        CHECK(cudaMemcpy(data, host.data(), size, cudaMemcpyHostToDevice));
    }
    Matrix read() const
    {
        auto host = get<char>();
        for (int j = 0; j < columns; j++)
            for (int i = rows; i < ld; i++)
                EXPECT(host[(size_t(j) * ld + i) * size_of(stored)] == -1);
        return Matrix(rows, columns,
                      [&](int i, int j) { return load(host.data(), size_t(j) * ld + i, stored); });
    }
};

static const char *chosen_tests = "";
static int repeats = 1;

// A program takes a part of the name of the tests to run, and a factor for the number of trials.
inline void choose_tests(int argc, char **argv)
{
    chosen_tests = argc > 1 ? argv[1] : "";
    repeats = argc > 2 ? atoi(argv[2]) : 1;
}

// Runs `trials` of a test in each of the four types, and prints the verdict.
inline void run_trials(const char *name, int trials, void (*test)())
{
    if (!strstr(name, chosen_tests))
        return;
    int before = failures;
    for (int repeat = 0; repeat < repeats; repeat++)
        for (cudaDataType each : number_types)
            for (type = each, trial = 0; trial < trials; trial++)
                test();
    printf("%s: %s\n", name, failures == before ? "ok" : "FAILED");
    fflush(stdout);
}
