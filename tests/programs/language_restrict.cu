// Loads may pass the stores that `__restrict__` sets apart from them, and no others.
#include <cstdio>
#include <cstring>

enum { THREADS = 32, SIZE = 23, CELLS = 8 * SIZE };

__host__ __device__ void add_row(const int *__restrict__ from, int *__restrict__ to, int size)
{
#pragma unroll 4
    for (int i = 0; i < size; i++)
        to[i] += from[from[i] & 15];
}

__host__ __device__ void bump(const int *__restrict__ from, int *__restrict__ to)
{
    *to = *from + 1;
}

__host__ __device__ void work(int *cells, int *same, int size, bool copies)
{
    // The promise ends with each call, and the next reads what this one wrote.
    add_row(cells, cells + size, size);
    add_row(cells + size, cells, size);
#pragma unroll 4
    for (int i = 2 * size; i < 3 * size; i++)
        bump(cells + i, same + i + 1);

    // Pointers that come from one restricted pointer may still meet.
    [=](int *__restrict__ row, int *__restrict__ copy, int gap) {
#pragma unroll 4
        for (int i = 0; i < size; i++) {
            row[i + gap] = (3 * row[i] + 1) % 1001;
            if (copies)
                copy[i] = row[i + 1];
        }
    }(cells + 4 * size, cells + 6 * size, size - 22);
}

__global__ void run(int *cells, int *same, int size)
{
    work(cells + threadIdx.x * CELLS, same + threadIdx.x * CELLS, size, threadIdx.x % 3);
}

int main()
{
    static int expected[THREADS * CELLS];
    int *cells, wrong = 0;
    for (int i = 0; i < THREADS * CELLS; i++)
        expected[i] = i * i % 97;
    cudaMallocManaged(&cells, sizeof expected);
    memcpy(cells, expected, sizeof expected);
    run<<<1, THREADS>>>(cells, cells, SIZE);
    cudaDeviceSynchronize();
    for (int thread = 0; thread < THREADS; thread++)
        work(expected + thread * CELLS, expected + thread * CELLS, SIZE, thread % 3);
    for (int i = 0; i < THREADS * CELLS; i++)
        wrong += cells[i] != expected[i];
    printf("%d wrong\n", wrong);
}
