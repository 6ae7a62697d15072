// Checks cuBLASXt against a plain loop, on seeded shapes that cross its tiles.
// nvcc: -O1 -lcublas
#include <cublasXt.h>

#include <cstdio>
#include <random>
#include <vector>

int main()
{
    cublasXtHandle_t handle;
    int devices[] = {0, 99};
    cublasXtCreate(&handle);
    printf("devices: %d", cublasXtDeviceSelect(handle, 2, devices));
    printf(" %d\n", cublasXtDeviceSelect(handle, 1, devices));
    cublasXtSetBlockDim(handle, 16);

    std::mt19937 random(7);
    auto matrix = [&](size_t count) {
        std::vector<float> values(count + 1);
        for (float &value : values)
            value = int(random() % 9) - 4;
        return values;
    };
    int wrong = 0;
    float alpha = 2, beta = -3;
    for (int round = 0; round < 24; round++) {
        size_t m = random() % 40, n = random() % 40, k = round < 4 ? 0 : random() % 40;
        bool ta = round & 1, tb = round & 2;
        size_t lda = (ta ? k : m) + 1, ldb = (tb ? n : k) + 2, ldc = m + 3;
        auto a = matrix(lda * (ta ? m : k)), b = matrix(ldb * (tb ? k : n)), c = matrix(ldc * n);
        auto expected = c;
        for (size_t j = 0; j < n; j++)
            for (size_t i = 0; i < m; i++) {
                float sum = 0;
                for (size_t l = 0; l < k; l++)
                    sum += a[ta ? l + i * lda : i + l * lda] * b[tb ? j + l * ldb : l + j * ldb];
                expected[i + j * ldc] = alpha * sum + beta * c[i + j * ldc];
            }
        auto gemm = [&](size_t step) {
            return cublasXtSgemm(handle, cublasOperation_t(ta), cublasOperation_t(tb), m, n, k,
                                 &alpha, a.data(), lda, b.data(), ldb, &beta, c.data(), step);
        };
        wrong += gemm(0) != CUBLAS_STATUS_INVALID_VALUE || gemm(ldc) || c != expected;
    }
    printf("wrong: %d\n", wrong);
    return cublasXtDestroy(handle);
}
