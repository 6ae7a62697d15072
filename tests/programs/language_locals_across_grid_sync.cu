// A thread's array, and a pointer into it, outlast a grid-wide barrier.
#include <cooperative_groups.h>
#include <cstdio>

struct Table {
    long items[9];
};

__global__ void look_up(long *out, Table table, int index)
{
    table.items[index] += threadIdx.x;
    long *chosen = &table.items[(index + threadIdx.x) % 9];
    cooperative_groups::this_grid().sync();
    *chosen += 100;
    cooperative_groups::this_grid().sync();
    out[threadIdx.x] = *chosen * 1000 + table.items[index];
}

int main()
{
    long *out;
    Table table = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
    int index = 6;
    cudaMallocManaged(&out, 4 * sizeof *out);
    void *arguments[] = {&out, &table, &index};
    cudaLaunchCooperativeKernel((void *)look_up, 1, 4, arguments);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%ld %ld %ld %ld\n", out[0], out[1], out[2], out[3]);
}
