// Checks malloc, free, new and delete in device code, across threads and across launches.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call) check((call), __LINE__)
static void check(cudaError_t status, int line)
{
    if (status == cudaSuccess)
        return;
    std::printf("error at line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

template <class T> struct Buffer {
    T *data;
    size_t count;
    explicit Buffer(size_t zeros) : Buffer(std::vector<T>(zeros)) {}
    explicit Buffer(const std::vector<T> &host) : count(host.size())
    {
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        CHECK(cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    ~Buffer() { CHECK(cudaFree(data)); }
    std::vector<T> read() const
    {
        std::vector<T> host(count);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
};

// Splits `values` into one row per label and prints three samples and a checksum of each row.
template <class T> void report(std::vector<const char *> labels, const std::vector<T> &values)
{
    size_t width = values.size() / labels.size();
    for (size_t r = 0; r < labels.size(); ++r) {
        const T *row = &values[r * width];
        unsigned hash = 2166136261u;
        for (size_t i = 0; i < width * sizeof(T); ++i)
            hash = (hash ^ reinterpret_cast<const unsigned char *>(row)[i]) * 16777619u;
        std::printf("%s:", labels[r]);
        for (T sample : {row[width / 7], row[width * 3 / 5], row[width - 1]})
            std::printf(" %lld", (long long)sample);
        std::printf(" checksum %08x\n", hash);
    }
}

constexpr int Blocks = 3, Threads = 40, Count = Blocks * Threads;

__device__ int built, destroyed;

struct Link {
    Link *next = nullptr;
    int *values;
    int size;
    __device__ Link(int size, int seed) : values(new int[size]), size(size)
    {
        for (int i = 0; i < size; ++i)
            values[i] = seed + i * i;
        atomicAdd(&built, 1);
    }
    __device__ ~Link()
    {
        delete[] values;
        atomicAdd(&destroyed, 1);
    }
};

struct Counted {
    int value = 11;
    __device__ ~Counted() { atomicAdd(&destroyed, value); }
};

__global__ void create(Link **heads)
{
    int i = blockIdx.x * Threads + threadIdx.x;
    for (int k = 0; k <= i % 4; ++k) {
        Link *link = new Link(1 + (i * 7 + k) % 30, i * 100 + k);
        link->next = heads[i];
        heads[i] = link;
    }
}

// Each list is read and deleted by a thread other than the one that made it.
__global__ void consume(Link **heads, unsigned *out)
{
    int i = blockIdx.x * Threads + threadIdx.x;
    for (Link *link = heads[Count - 1 - i]; link;) {
        for (int k = 0; k < link->size; ++k)
            out[i] = out[i] * 3 + link->values[k];
        Link *next = link->next;
        delete link;
        link = next;
    }
    delete[] new Counted[1 + i % 3];
}

__global__ void onePerBlock(unsigned *out)
{
    __shared__ unsigned char *area;
    int t = threadIdx.x;
    if (t == 0)
        area = static_cast<unsigned char *>(malloc(Threads * 25));
    __syncthreads();
    memset(area + t * 25, t + blockIdx.x, 25);
    __syncthreads();
    out[blockIdx.x * Threads + t] = area[t * 37 % 1000] + 1000 * (uintptr_t(area) % 16);
    __syncthreads();
    if (t == 0)
        free(area);
}

// Freed memory is reused: the rounds add up to many times the size of the heap.
__global__ void limits(void **slot, size_t tooMuch, unsigned *out)
{
    for (int round = 0; round < 400; ++round) {
        *slot = malloc(256 << 10);
        if (*slot)
            ++out[0], static_cast<volatile char *>(*slot)[round * 600] = 1;
        free(*slot);
    }
    *slot = malloc(tooMuch);
    out[1] = *slot == nullptr;
    free(*slot);
}

int main()
{
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 8 << 20));
    Buffer<Link *> heads(Count);
    Buffer<unsigned> digests(Count), areas(Count), facts(2);
    create<<<Blocks, Threads>>>(heads.data);
    consume<<<Blocks, Threads>>>(heads.data, digests.data);
    report({"lists"}, digests.read());
    int counts[2];
    CHECK(cudaMemcpyFromSymbol(&counts[0], built, sizeof(int)));
    CHECK(cudaMemcpyFromSymbol(&counts[1], destroyed, sizeof(int)));
    std::printf("constructor count %d, destructor count %d\n", counts[0], counts[1]);
    onePerBlock<<<Blocks, Threads>>>(areas.data);
    report({"one area per block"}, areas.read());
    Buffer<void *> slot(1);
    limits<<<1, 1>>>(slot.data, 1 << 30, facts.data);
    std::vector<unsigned> fact = facts.read();
    std::printf("rounds served %u, oversized request is null %u\n", fact[0], fact[1]);
}
