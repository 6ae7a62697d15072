// The __nv_atomic built-ins at every width, and wide atomics that are scattered or divergent.
// nvcc: -arch=sm_90
#include <cstdio>

constexpr unsigned Threads = 3 * 100, Bins = 37;

struct Cells {
    unsigned __int128 widest;
    ulonglong2 pair;
    float2 floats;
    unsigned long long bins[Bins];
    double sums[Bins];
    unsigned char bytes[4];
    unsigned short shorts[2];
    int largest, flag;
};

__device__ Cells cells;

template <class T> __device__ void add_by_exchange(T *address, T addend)
{
    T old = 0, sum;
    do
        sum = old + addend;
    while (!__nv_atomic_compare_exchange(address, &old, &sum, false, __NV_ATOMIC_RELAXED,
                                         __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE));
}

__global__ void update()
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned k = 0; k <= i % 3; k++)
        atomicAdd(&cells.bins[(i * i + k) % Bins], 0xffffffffull * i);
    if (i % 2)
        atomicAdd(&cells.sums[i % Bins], 0.25 * i);
    else
        __nv_atomic_sub(&cells.sums[i % Bins], 1.0 * i, __NV_ATOMIC_RELAXED);
    add_by_exchange(&cells.widest, (unsigned __int128)~0ull * i);
    for (ulonglong2 guess = {}, seen;; guess = seen) {
        seen = atomicCAS(&cells.pair, guess, ulonglong2{guess.x + 1, guess.y + i});
        if (seen.x == guess.x)
            break;
    }
    atomicAdd(&cells.floats, make_float2(1, i));
    add_by_exchange<unsigned char>(&cells.bytes[i % 4], i);
    add_by_exchange<unsigned short>(&cells.shorts[i % 2], 300 * i);
    __nv_atomic_max(&cells.largest, int(i * 7 % 101) - 50, __NV_ATOMIC_RELAXED,
                    __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_store_n(&cells.flag, 9, __NV_ATOMIC_RELAXED);
}

int main()
{
    Cells got, want = {};
    update<<<3, Threads / 3>>>();
    printf("%s\n", cudaGetErrorName(cudaMemcpyFromSymbol(&got, cells, sizeof got)));
    for (unsigned i = 0; i < Threads; i++) {
        for (unsigned k = 0; k <= i % 3; k++)
            want.bins[(i * i + k) % Bins] += 0xffffffffull * i;
        want.sums[i % Bins] += i % 2 ? 0.25 * i : -1.0 * i;
        want.widest += (unsigned __int128)~0ull * i;
        want.bytes[i % 4] += i;
        want.shorts[i % 2] += 300 * i;
    }
#define SAME(member)        \
    printf(#member " %s\n", \
           memcmp(&got.member, &want.member, sizeof got.member) ? "differ" : "agree")
    SAME(bins);
    SAME(sums);
    SAME(widest);
    SAME(bytes);
    SAME(shorts);
    printf("pair %llu %llu, floats %g %g\n", got.pair.x, got.pair.y, got.floats.x, got.floats.y);
    printf("largest %d, flag %d\n", got.largest, got.flag);
}
