// Times four kernels through cupel. kernels.metal holds their twins. Usage: PROGRAM [large]
#include "workloads.h"

__global__ void vector_add(const float *a, const float *b, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[i] + b[i];
}

__global__ void saxpy(const float *a, const float *, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2.5f * a[i] + out[i];
}

__device__ float warp_sum(float value)
{
    for (int distance = 16; distance; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

__global__ void reduce(const float *a, const float *, float *out, int)
{
    __shared__ float partial[8];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const float *own = a + blockIdx.x * 4096 + threadIdx.x;
    float sum = 0;
    for (int i = 0; i < 16; i++)
        sum += own[i * 256];
    sum = warp_sum(sum);
    if (lane == 0)
        partial[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < 8 ? partial[lane] : 0);
        if (lane == 0)
            out[blockIdx.x] = sum;
    }
}

// A block makes a 64 x 64 tile, and each thread 4 x 4 of it.
__global__ void sgemm(const float *a, const float *b, float *out, int n)
{
    __shared__ float left[64][16], right[16][64];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 64, column = blockIdx.x * 64;
    float sums[4][4] = {};
    for (int start = 0; start < n; start += 16) {
        for (int i = 0; i < 4; i++) {
            left[y + 16 * i][x] = a[(row + y + 16 * i) * n + start + x];
            right[y][x + 16 * i] = b[(start + y) * n + column + x + 16 * i];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += left[y * 4 + i][k] * right[k][x * 4 + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            out[(row + y * 4 + i) * n + column + x * 4 + j] = sums[i][j];
}

typedef void (*Kernel)(const float *, const float *, float *, int);

static void require(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

static void measure(const Workload &workload, Kernel kernel)
{
    size_t bytes = workload.elements * sizeof(float);
    float *buffers[3], *host = nullptr;
    for (uint32_t i = 0; i < 3; i++) {
        free(host);
        host = make_input(&workload, i);
        require(cudaMalloc(&buffers[i], bytes));
        require(cudaMemcpy(buffers[i], host, bytes, cudaMemcpyHostToDevice));
    }
    dim3 grid(workload.groups[0], workload.groups[1]);
    dim3 block(workload.threads[0], workload.threads[1]);
    double best = 1e30;
    for (int run = 0; run <= TIMED_RUNS; run++) {
        double start = now();
        for (int i = 0; i < workload.launches; i++)
            kernel<<<grid, block>>>(buffers[0], buffers[1], buffers[2], workload.n);
        require(cudaGetLastError());
        require(cudaDeviceSynchronize());
        double seconds = now() - start;
        best = seconds < best ? seconds : best;
    }
    require(cudaMemcpy(host, buffers[2], bytes, cudaMemcpyDeviceToHost));
    report(&workload, best, host);
    free(host);
    for (float *buffer : buffers)
        require(cudaFree(buffer));
}

int main(int count, char **)
{
    const Kernel kernels[WORKLOAD_COUNT] = {vector_add, saxpy, reduce, sgemm};
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        measure(describe_workload(i, count > 1), kernels[i]);
}
