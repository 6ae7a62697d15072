// A load callback windows a real signal, and a store callback keeps only the power of its spectrum.
// nvcc: -O1 -std=c++17 -arch=sm_89 -rdc=true -lcufft_static -lculibos
// tolerance: 0.0001
#include <complex>
#include <cstdio>
#include <cufftXt.h>

constexpr int Size = 12, Batch = 2, Half = Size / 2 + 1;

__managed__ float window[Size], powers[Batch * Half];
__managed__ short samples[Batch * Size];

__device__ cufftReal windowed(void *, size_t offset, void *weights, void *)
{
    return samples[offset] * static_cast<float *>(weights)[offset % Size];
}

__device__ void keep_power(void *, size_t offset, cufftComplex value, void *, void *)
{
    powers[offset] = value.x * value.x + value.y * value.y;
}

__managed__ cufftCallbackLoadR load = windowed;
__managed__ cufftCallbackStoreC store = keep_power;

int main()
{
    for (int i = 0; i < Batch * Size; i++)
        samples[i] = i * 7 % 11 - 5, window[i % Size] = (i % Size + 1) / 8.0f;
    cufftHandle plan;
    cufftComplex *unused;
    void *weights = window;
    cudaMalloc(&unused, 2 * Batch * Half * sizeof *unused);
    int status = cufftPlan1d(&plan, Size, CUFFT_R2C, Batch);
    printf("a callback of the wrong type: %d\n",
           cufftXtSetCallback(plan, (void **)&load, CUFFT_CB_LD_COMPLEX, nullptr));
    status |= cufftXtSetCallback(plan, (void **)&load, CUFFT_CB_LD_REAL, &weights);
    status |= cufftXtSetCallback(plan, (void **)&store, CUFFT_CB_ST_COMPLEX, nullptr);
    status |= cufftExecR2C(plan, (cufftReal *)(unused + Batch * Half), unused);
    status |= cudaDeviceSynchronize();
    status |= cufftDestroy(plan);

    double error = 0;
    for (int i = 0; i < Batch * Half; i++) {
        std::complex<double> sum;
        for (int n = 0; n < Size; n++)
            sum += std::polar(1.0, 2 * M_PI * n * (i % Half) / Size) *
                   double(samples[i / Half * Size + n] * window[n]);
        error += fabs(powers[i] - norm(sum)) / (1 + norm(sum));
    }
    printf("status %d, error %.5f\n", status, error);
}
