#include <cstdio>
#include <cuda_runtime.h>

void fill_squares(int *values, int count);

int main()
{
    int *values, host[4] = {};
    cudaMalloc(&values, sizeof host);
    fill_squares(values, 4);
    cudaError_t status = cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
    return status;
}
