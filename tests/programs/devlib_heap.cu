// The device heap under seeded concurrent use, when it is exhausted, and when it is misused.
#include <cstdint>
#include <cstdio>

constexpr size_t HeapBytes = 4 << 20;

struct Tally {
    unsigned damaged, misaligned, refused, served;
    void *list;
};

__device__ Tally tally;

// Each thread keeps a few blocks of mixed sizes alive, and finds its own marks in them.
__global__ void churn()
{
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x, seed = id;
    unsigned *blocks[2] = {}, words[2] = {};
    for (int round = 0; round < 22; round++) {
        unsigned *&block = blocks[round % 2], &count = words[round % 2];
        for (unsigned i = 0; block && i < count; i++)
            if (block[i] != id)
                atomicAdd(&tally.damaged, 1);
        free(block);
        if (round >= 20)
            continue;
        seed = seed * 1664525 + 1013904223;
        count = 1 + (seed >> 8) % (2u << (seed >> 24) % 11);
        block = static_cast<unsigned *>(malloc(4 * count));
        atomicAdd(block ? &tally.served : &tally.refused, 1);
        atomicAdd(&tally.misaligned, uintptr_t(block) % 16);
        for (unsigned i = 0; block && i < count; i++)
            block[i] = id;
    }
}

__global__ void exhaust(size_t size)
{
    while (void **block = static_cast<void **>(malloc(size))) {
        *block = (void *)atomicExch((unsigned long long *)&tally.list, (unsigned long long)block);
        atomicAdd(&tally.served, 1);
    }
    atomicAdd(&tally.refused, 1);
}

__global__ void release()
{
    while (void **block = static_cast<void **>(tally.list)) {
        tally.list = *block;
        free(block);
    }
    tally = {};
}

__global__ void align()
{
    for (size_t alignment = 1; alignment <= 65536; alignment *= 4) {
        void *block = __nv_aligned_device_malloc(24, alignment);
        tally.served += block != nullptr;
        tally.misaligned += uintptr_t(block) % alignment;
    }
}

__global__ void free_twice()
{
    tally.list = malloc(8);
    __syncthreads();
    free(tally.list);
    __syncthreads();
    free(tally.list);
}

static void report(const char *label)
{
    Tally host = {};
    cudaError_t status = cudaMemcpyFromSymbol(&host, tally, sizeof host);
    printf("%s: %s, served %u, refused %u, damaged %u, misaligned %u\n", label,
           cudaGetErrorName(status), host.served, host.refused, host.damaged, host.misaligned);
    release<<<1, 1>>>();
}

int main()
{
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, HeapBytes);
    churn<<<3, 70>>>();
    report("churn");
    printf("resizing a heap in use: %s\n",
           cudaGetErrorName(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20)));
    exhaust<<<2, 40>>>(1024);
    report("small blocks");
    exhaust<<<1, 1>>>(65536);
    report("large blocks");
    exhaust<<<1, 1>>>(HeapBytes);
    report("the whole heap");
    exhaust<<<1, 1>>>(~size_t(0));
    report("an absurd size");
    align<<<1, 1>>>();
    report("aligned");
    free_twice<<<1, 1>>>();
    printf("freed twice: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
