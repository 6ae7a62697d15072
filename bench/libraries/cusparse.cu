// CSR SpMV on matrices of about 2^25 entries, whose rows are regular or skewed.
#include "timing.cuh"

#include <cusparse.h>
#include <string>
#include <vector>

static cusparseHandle_t handle;

static unsigned random_bits()
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
}

template <class T> static T *upload(const std::vector<T> &host)
{
    T *device;
    CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <class T>
static void time_product(std::string name, cudaDataType type, int n, int count, int *offsets,
                         int *columns)
{
    const auto I32 = CUSPARSE_INDEX_32I;
    T one = 1, zero = 0, *values = upload(std::vector<T>(count, 1)),
      *vectors = upload(std::vector<T>(2 * n, 1));
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    CHECK(cusparseCreateCsr(&a, n, n, count, offsets, columns, values, I32, I32,
                            CUSPARSE_INDEX_BASE_ZERO, type));
    CHECK(cusparseCreateDnVec(&x, n, vectors, type));
    CHECK(cusparseCreateDnVec(&y, n, vectors + n, type));
    auto with = [&](auto function, auto last) {
        return function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, type,
                        CUSPARSE_SPMV_ALG_DEFAULT, last);
    };
    size_t size;
    void *buffer;
    CHECK(with(cusparseSpMV_bufferSize, &size));
    CHECK(cudaMalloc(&buffer, size));
    time_case(name.c_str(), [&] { return with(cusparseSpMV, buffer); });
    for (void *memory : {buffer, static_cast<void *>(values), static_cast<void *>(vectors)})
        CHECK(cudaFree(memory));
}

// Entry k of a row of the given length is in the column that `column` gives, modulo n.
template <class Length, class Column>
static void time_matrix(std::string name, int n, Length length, Column column)
{
    std::vector<int> offsets = {0}, columns;
    for (int row = 0; row < n; row++) {
        for (int k = 0, count = length(row); k < count; k++)
            columns.push_back(unsigned(column(row, k, count)) % n);
        offsets.push_back(columns.size());
    }
    int *device_offsets = upload(offsets), *device_columns = upload(columns);
    time_product<float>(name + ", float", CUDA_R_32F, n, columns.size(), device_offsets,
                        device_columns);
    time_product<double>(name + ", double", CUDA_R_64F, n, columns.size(), device_offsets,
                         device_columns);
    CHECK(cudaFree(device_offsets));
    CHECK(cudaFree(device_columns));
}

int main(int argc, char **)
{
    int entries = 1 << (argc > 1 ? 21 : 25), n = entries / 16;
    CHECK(cusparseCreate(&handle));
    auto each = [](int length) { return [=](int) { return length; }; };
    auto banded = [](int row, int k, int) { return row + k; };
    // Ascending, and spread over the whole row.
    auto scattered = [&](int, int k, int count) {
        return k * (n / count) + random_bits() % (n / count);
    };
    const int stencil[] = {-2048, -1, 0, 1, 2048};
    time_matrix("5-point stencil", entries / 4, each(5),
                [&](int row, int k, int) { return row + stencil[k]; });
    time_matrix("band of 33", entries / 32, each(33), banded);
    time_matrix("band of 1,000", entries / 1024, each(1000), banded);
    time_matrix("16 scattered", n, each(16), scattered);
    time_matrix(
        "power law", n, [&](int) { return n / 16 / (1 + random_bits() % (n / 16)); }, scattered);
    time_matrix(
        "12 full rows", n, [&](int row) { return row < 12 ? n : 3; },
        [](int row, int k, int) { return row < 12 ? k : row + k; });
    CHECK(cusparseDestroy(handle));
}
