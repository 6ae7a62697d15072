// A kernel to stop in. A comment names each line that the tests use.
#include <cstdio>

struct Pair {
    float low, high;
};

__constant__ float weights[4] = {1, 2, 3, 4};

__device__ float blend(Pair pair, float share)
{
    float span = pair.high - pair.low; // blend
    return pair.low + share * span;    // blended
}

__global__ void smooth(float *out, const float *in, int n)
{
    __shared__ float tile[64];
    extern __shared__ int marks[];
    int i = blockIdx.x * blockDim.x + threadIdx.x; // first
    tile[threadIdx.x] = in[i];
    marks[threadIdx.x] = -i;
    __syncthreads();
    const float *next = &tile[(threadIdx.x + 1) % 64];
    Pair pair = {tile[threadIdx.x], *next};
    float sum = 0; // sum
    for (int k = 0; k < 4; k++)
        sum += weights[k] * blend(pair, 0.5f); // call
    out[i] = sum + n + marks[threadIdx.x];     // store
}

int main()
{
    float *in, *out;
    cudaMallocManaged(&in, 128 * sizeof(float));
    cudaMallocManaged(&out, 128 * sizeof(float));
    for (int i = 0; i < 128; i++)
        in[i] = 2 * i;
    smooth<<<2, 64, 64 * sizeof(int)>>>(out, in, 128);
    cudaDeviceSynchronize();
    std::printf("results %g %g\n", out[69], out[70]);
}
