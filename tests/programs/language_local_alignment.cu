// NVIDIA's compiler aligns a local array to the largest power of two, up to 16, that divides its
// size. Programs rely on that: ggml's FlashAttention reads `half2 zero[4]` as an int4.
#include <cstdint>
#include <cstdio>

template <class T, int count> __device__ unsigned excess(unsigned alignment)
{
    T array[count];
    volatile uintptr_t address = uintptr_t(array);
    return address % alignment;
}

__global__ void measure(unsigned *out)
{
    volatile char odd[3] = {};
    out[0] = odd[out[0]] + excess<char, 4>(4) + excess<char, 8>(8) + excess<int, 3>(4) +
             excess<int, 4>(16) + excess<int, 6>(8) + excess<short, 40>(16);
}

__global__ void pad(int4 *out, const int *in, int count)
{
    volatile int odd[3] = {};
    const int filler[4] = {odd[count % 3], count, 0, count};
    out[threadIdx.x] = *(const int4 *)(threadIdx.x < count ? in + 4 * threadIdx.x : filler);
}

int main()
{
    int4 *rows;
    cudaMallocManaged(&rows, 4 * sizeof *rows);
    rows[0] = {0, 0, 0, 0};
    rows[1] = {1, 2, 3, 4};
    measure<<<1, 1>>>((unsigned *)rows);
    pad<<<1, 2>>>(rows + 2, &rows[1].x, 1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < 4; i++)
        printf("%d %d %d %d\n", rows[i].x, rows[i].y, rows[i].z, rows[i].w);
}
