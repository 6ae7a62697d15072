// Checks contended 64-bit, double, 16-bit, half and bfloat16 atomics on global and shared memory.
#include <cstdio>
#include <cstdlib>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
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

constexpr int Blocks = 5, Threads = 100;
using U64 = unsigned long long;

struct Cells {
    U64 add, low, high, all, any, parity, product, exchange, exchanged, tickets, ticketSum, scoped;
    long long signedLow, signedHigh;
    double sum;
    unsigned torn;
    unsigned short shorts[3];
    half halves[3];
    half2 pair;
    nv_bfloat16 brains[3];
};

// No final value depends on the order of the updates; the sums are exact in any order.
__device__ void update(Cells *c, int i)
{
    U64 noise = (i + 1) * 0x9e3779b97f4a7c15ull;
    atomicAdd(&c->add, noise);
    atomicMin(&c->low, noise);
    atomicMax(&c->high, noise);
    atomicMin(&c->signedLow, (long long)noise);
    atomicMax(&c->signedHigh, (long long)noise);
    atomicAnd(&c->all, ~(1ull << (i % 21 * 3)));
    atomicOr(&c->any, 1ull << (i % 13 * 5));
    atomicXor(&c->parity, noise);
    for (U64 guess = 0, seen;; guess = seen)
        if ((seen = atomicCAS(&c->product, guess, guess * (noise | 1))) == guess)
            break;

    // Returned values must be whole: both words come from the same update.
    U64 old = atomicExch(&c->exchange, i * 0x100000001ull);
    U64 ticket = atomicAdd(&c->tickets, 0xffffffffull);
    atomicAdd(&c->exchanged, old);
    atomicAdd(&c->ticketSum, ticket);
    if (old >> 32 != unsigned(old) || ticket % 0xffffffffull)
        atomicAdd(&c->torn, 1);
    if (blockIdx.x == 0)
        atomicAdd_block(&c->scoped, 1ull << 31);
    atomicAdd(&c->sum, i * 0x1p-30 + 1000.0);

    // Neighbouring 16-bit cells share a word and must not disturb each other.
    for (unsigned short guess = 0, seen;; guess = seen)
        if ((seen = atomicCAS(&c->shorts[i % 3], guess, (unsigned short)(guess + 7 * i))) == guess)
            break;
    atomicAdd(&c->halves[i % 3], half(0.25f * (i % 3 + 1)));
    atomicAdd(&c->pair, __floats2half2_rn(1.0f, -0.5f * (i % 4)));
    atomicAdd(&c->brains[i % 3], nv_bfloat16(float(1 << i % 3)));
}

__global__ void onGlobal(Cells *cells)
{
    update(cells, blockIdx.x * Threads + threadIdx.x);
}

__global__ void onShared(Cells *out)
{
    __shared__ Cells cells;
    if (threadIdx.x == 0)
        cells = *out;
    __syncthreads();
    update(&cells, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0)
        *out = cells;
}

void print(const char *space, const Cells &c)
{
    std::printf("%s add %016llx, block scope %llx\n", space, c.add, c.scoped);
    std::printf("%s unsigned min %016llx max %016llx\n", space, c.low, c.high);
    std::printf("%s signed min %lld max %lld\n", space, c.signedLow, c.signedHigh);
    std::printf("%s and %016llx or %016llx xor %016llx\n", space, c.all, c.any, c.parity);
    std::printf("%s cas product %016llx\n", space, c.product);
    std::printf("%s exchanged %llx, tickets %llx, torn %u\n", space, c.exchange + c.exchanged,
                c.ticketSum, c.torn);
    std::printf("%s double sum %.17g\n", space, c.sum);
    for (int k = 0; k < 3; ++k)
        std::printf("%s cell %d: cas %u, half %g, bfloat16 %g\n", space, k, c.shorts[k],
                    float(c.halves[k]), float(c.brains[k]));
    std::printf("%s half2 %g %g\n", space, float(c.pair.x), float(c.pair.y));
}

int main()
{
    std::vector<Cells> initial(1);
    initial[0].low = initial[0].all = ~0ull;
    initial[0].product = 1;
    Buffer<Cells> global(initial), shared(initial);
    onGlobal<<<Blocks, Threads>>>(global.data);
    print("global", global.read()[0]);
    onShared<<<1, 333>>>(shared.data);
    print("shared", shared.read()[0]);
}
