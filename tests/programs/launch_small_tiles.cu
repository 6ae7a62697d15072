// Each thread of a grid of small tiles runs once, with its own indices, however the grid is cut.
#include <cstdio>
#include <vector>

__global__ void mark(unsigned *out)
{
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    unsigned place = block * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x;
    out[place] += place + 1;
}

int main()
{
    const dim3 grids[] = {{1, 900}, {7, 131}, {300, 3}, {13, 5, 11}}, blocks[] = {{16, 16}, {5, 9}};
    for (dim3 block : blocks) {
        for (dim3 grid : grids) {
            std::vector<unsigned> host(grid.x * grid.y * grid.z * block.x * block.y);
            size_t bytes = host.size() * sizeof host[0], wrong = 0;
            unsigned *device;
            cudaMalloc(&device, bytes);
            cudaMemset(device, 0, bytes);
            mark<<<grid, block>>>(device);
            cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost);
            cudaFree(device);
            for (size_t i = 0; i < host.size(); i++)
                wrong += host[i] != i + 1;
            printf("%zu threads, %zu wrong\n", host.size(), wrong);
        }
    }
}
