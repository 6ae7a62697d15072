// Checks contended 32-bit integer and float atomics on global and shared memory.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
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

constexpr int Blocks = 6, Threads = 150, Count = Blocks * Threads, Bins = 37;

struct Cells {
    int add, sub, low, high, exchange, exchanged;
    unsigned unsignedLow, unsignedHigh, all, any, parity, up, down, product;
    float sum, largest;
};
constexpr Cells Initial = {0, 0, 1 << 30, -(1 << 30), 7, 0, ~0u, 0, ~0u, 0, 0, 0, 5, 1, 0, -1e9f};

// No final value depends on the order of the updates; the float sum is exact in any order.
__device__ void update(Cells *c, int i)
{
    unsigned noise = (i + 1) * 2654435761u;
    atomicAdd(&c->add, i - 100);
    atomicSub(&c->sub, i % 7);
    atomicMin(&c->low, int(noise));
    atomicMax(&c->high, int(noise));
    atomicAdd(&c->exchanged, atomicExch(&c->exchange, i));
    atomicMin(&c->unsignedLow, noise);
    atomicMax(&c->unsignedHigh, noise);
    atomicAnd(&c->all, ~(1u << (i % 11 * 3)));
    atomicOr(&c->any, 1u << (i % 13 * 2));
    atomicXor(&c->parity, noise);
    atomicInc(&c->up, 40);
    atomicDec(&c->down, 28);
    atomicAdd(&c->sum, (i % 64 - 20) * 0.125f);
    for (unsigned guess = 0, seen;; guess = seen)
        if ((seen = atomicCAS(&c->product, guess, guess * (noise | 1))) == guess)
            break;
    float candidate = int(noise >> 20) * -0.5f;
    int *bits = reinterpret_cast<int *>(&c->largest);
    for (int guess = __float_as_int(-1e9f), seen; __int_as_float(guess) < candidate; guess = seen)
        if ((seen = atomicCAS(bits, guess, __float_as_int(candidate))) == guess)
            break;
}

__global__ void onGlobal(Cells *cells)
{
    update(cells, blockIdx.x * Threads + threadIdx.x);
}

__global__ void onShared(Cells *out)
{
    __shared__ Cells cells;
    if (threadIdx.x == 0)
        cells = out[blockIdx.x];
    __syncthreads();
    update(&cells, blockIdx.x * Threads + threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = cells;
}

__global__ void histogram(int *bins, int *next, int *queue)
{
    __shared__ int local[Bins];
    int t = threadIdx.x, i = blockIdx.x * Threads + t;
    if (t < Bins)
        local[t] = 0;
    __syncthreads();
    atomicAdd(&local[(i * i + i / 5) % Bins], 1);
    __syncthreads();
    if (t < Bins)
        atomicAdd(&bins[t], local[t]);
    if (i % 3 == 0)
        queue[atomicAdd(next, 1)] = i;
}

void print(const char *space, const Cells &c)
{
    std::printf("%s add %d sub %d exchange %d\n", space, c.add, c.sub, c.exchange + c.exchanged);
    std::printf("%s min %d %u max %d %u\n", space, c.low, c.unsignedLow, c.high, c.unsignedHigh);
    std::printf("%s and %08x or %08x xor %08x\n", space, c.all, c.any, c.parity);
    std::printf("%s inc %u dec %u cas product %08x\n", space, c.up, c.down, c.product);
    std::printf("%s float sum %.3f max %.1f\n", space, c.sum, c.largest);
}

int main()
{
    Buffer<Cells> global(std::vector<Cells>(1, Initial)), shared(std::vector<Cells>(2, Initial));
    onGlobal<<<Blocks, Threads>>>(global.data);
    print("global", global.read()[0]);
    onShared<<<2, Threads>>>(shared.data);
    for (const Cells &cells : shared.read())
        print("shared", cells);

    Buffer<int> bins(Bins), next(1), queue(Count / 3);
    histogram<<<Blocks, Threads>>>(bins.data, next.data, queue.data);
    report({"histogram"}, bins.read());
    std::vector<int> queued = queue.read();
    std::sort(queued.begin(), queued.end());
    report({"sorted queue"}, queued);
}
