// A block's sums are overwritten with no barrier after they were read. That is a race, but one that
// a GPU does not lose, and real programs have it.
#include <cstdio>

__device__ int warp_sum(int value)
{
    for (int distance = 16; distance; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

__global__ void sum_rows(const int *rows, int *sums, int count)
{
    __shared__ int partial[4];
    for (int row = 0; row < count; row++) {
        partial[threadIdx.x / 32] = warp_sum(__ldcv(&rows[row * 128 + threadIdx.x]));
        __syncthreads();
        sums[row * 128 + threadIdx.x] =
            warp_sum(threadIdx.x % 32 < 4 ? partial[threadIdx.x % 32] : 0);
    }
}

int main()
{
    int *rows, *sums;
    cudaMallocManaged(&rows, 3 * 128 * sizeof *rows);
    cudaMallocManaged(&sums, 3 * 128 * sizeof *sums);
    for (int i = 0; i < 3 * 128; i++)
        rows[i] = i / 128 + 1;
    sum_rows<<<1, 128>>>(rows, sums, 3);
    cudaDeviceSynchronize();
    for (int i = 0; i < 3 * 128; i += 32)
        printf("%d%c", sums[i], i % 128 == 96 ? '\n' : ' ');
}
