// Products of square matrices, a matrix and a vector, and a sum of two vectors.
#include "timing.cuh"

#include <cublas_v2.h>
#include <vector>

template <class T> static T *upload(size_t count)
{
    std::vector<T> values(count);
    for (size_t i = 0; i < count; i++)
        values[i] = T(int(i * 2654435761u >> 20 & 255) / 128.f - 1);
    T *device;
    CHECK(cudaMalloc(&device, count * sizeof(T)));
    CHECK(cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

int main(int argc, char **)
{
    int n = argc > 1 ? 1024 : 4096, wide = 2 * n, count = wide * wide;
    float one = 1, zero = 0, *a = upload<float>(count), *b = upload<float>(count),
          *c = upload<float>(count);
    half *left = upload<half>(n * n), *right = upload<half>(n * n);
    cublasHandle_t handle;
    CHECK(cublasCreate(&handle));
    for (cublasOperation_t form : {CUBLAS_OP_N, CUBLAS_OP_T}) {
        time_case(form ? "SGEMM, TN" : "SGEMM, NN", [&] {
            return cublasSgemm(handle, form, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
        });
        time_case(form ? "f16 GEMM, TN" : "f16 GEMM, NN", [&] {
            return cublasGemmEx(handle, form, CUBLAS_OP_N, n, n, n, &one, left, CUDA_R_16F, n,
                                right, CUDA_R_16F, n, &zero, c, CUDA_R_16F, n, CUBLAS_COMPUTE_32F,
                                CUBLAS_GEMM_DEFAULT);
        });
        time_case(form ? "SGEMV, T" : "SGEMV, N", [&] {
            return cublasSgemv(handle, form, wide, wide, &one, a, wide, b, 1, &zero, c, 1);
        });
    }
    time_case("SAXPY", [&] { return cublasSaxpy(handle, count, &one, a, 1, c, 1); });
    CHECK(cublasDestroy(handle));
}
