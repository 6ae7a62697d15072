// Where a block's rows are not whole warps, a test of threadIdx.x against 32 can split a warp. Its
// two sides still meet at warp operations.
#include <cstdio>
#include <initializer_list>

__global__ void sum_warps(unsigned *out)
{
    unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    if (threadIdx.x >= 32)
        out[thread] = __reduce_add_sync(~0u, 1000) + 1;
    else
        out[thread] = __reduce_add_sync(~0u, thread) * 2;
}

int main()
{
    unsigned *out;
    cudaMallocManaged(&out, 256 * sizeof *out);
    for (dim3 block : {dim3(64, 2), dim3(48, 2), dim3(40, 4), dim3(16, 4)}) {
        sum_warps<<<1, block>>>(out);
        cudaDeviceSynchronize();
        unsigned wrong = 0;
        for (unsigned thread = 0; thread < block.x * block.y; thread++) {
            unsigned sum = 0;
            for (unsigned other = thread / 32 * 32; other / 32 == thread / 32; other++)
                sum += other % block.x >= 32 ? 1000 : other;
            wrong += out[thread] != (thread % block.x >= 32 ? sum + 1 : sum * 2);
        }
        printf("%u x %u: %u wrong\n", block.x, block.y, wrong);
    }
}
