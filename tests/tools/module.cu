// A small program to inspect, compare and precompile. -DEDITED gives its next version.
#include <cstdio>

#ifdef EDITED
#define STEP 2
extern "C" __global__ void added(int *x)
{
    x[0] = 2;
}
#else
#define STEP 1
extern "C" __global__ void removed(int *x)
{
    x[0] = 1;
}
#endif

__constant__ int weights[4] = {1, 2, 3, STEP};

template <int Factor> __global__ void __launch_bounds__(64) scale(int *x)
{
    x[threadIdx.x] *= Factor;
}

__global__ void reverse(int *x)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = staged[3 - threadIdx.x];
}

__global__ void weigh(int *x)
{
    x[threadIdx.x] = weights[threadIdx.x] + STEP;
}

int main()
{
    int *x, host[4] = {};
    cudaMalloc(&x, sizeof host);
    weigh<<<1, 4>>>(x);
    scale<2><<<1, 4>>>(x);
    scale<5><<<1, 4>>>(x);
    reverse<<<1, 4, 40000>>>(x);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
    return cudaGetLastError();
}
