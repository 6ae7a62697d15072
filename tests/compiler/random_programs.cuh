// What the programs of random_programs.py are made of, and the comparison of host and device.
// Every operation is defined for all operands, so any difference is the compiler's.
#include <cstdio>
#include <cstring>

#define BOTH static __host__ __device__ __forceinline__
#define APART static __host__ __device__ __noinline__

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using i128 = __int128;
using u128 = unsigned __int128;

enum { BLOCKS = 2, THREADS = 45, BYTES = 64 };

struct alignas(16) Memory {
    u8 bytes[BYTES];
};

struct Record {
    u8 *pointer;
    i16 small;
    u64 large;
    i8 bytes[3];
};

template <class T> constexpr u32 bits = 8 * sizeof(T);

template <class T> BOTH T add(T a, T b)
{
    return T(u128(a) + u128(b));
}
template <class T> BOTH T subtract(T a, T b)
{
    return T(u128(a) - u128(b));
}
template <class T> BOTH T multiply(T a, T b)
{
    return T(u128(a) * u128(b));
}
template <class T> BOTH T quotient(T a, T b)
{
    return b == 0 || b == T(-1) ? a : T(a / b);
}
template <class T> BOTH T modulo(T a, T b)
{
    return b == 0 || b == T(-1) ? b : T(a % b);
}
template <class T> BOTH T left(T a, T b)
{
    return T(u128(a) << u32(b) % bits<T>);
}
template <class T> BOTH T right(T a, T b)
{
    return T(a >> u32(b) % bits<T>);
}
template <class T> BOTH T least(T a, T b)
{
    return a < b ? a : b;
}
template <class T> BOTH T order(T a, T b)
{
    return T((a > b) - (a < b));
}
template <class T> BOTH T distance(T a, T b)
{
    return a < b ? subtract(b, a) : subtract(a, b);
}
template <class T> BOTH T high_product(T a, T b)
{
    return T(u128(a) * u128(b) >> bits<T> % 128);
}

template <class T> BOTH T rotate(T a, T b)
{
    u128 wide = u128(a) & ~u128(0) >> (128 - bits<T>);
    return T(wide << u32(b) % bits<T> | wide >> -u32(b) % bits<T>);
}

template <class T> BOTH T checked_sum(T a, T b)
{
    T result;
    return __builtin_add_overflow(a, b, &result) ? T(-1) : result;
}

template <class T> BOTH T checked_difference(T a, T b)
{
    T result;
    return __builtin_sub_overflow(a, b, &result) ? T(0) : result;
}

template <class T> BOTH T checked_product(T a, T b)
{
    T result;
    return __builtin_mul_overflow(a, b, &result) ? T(~result) : result;
}

template <class T> BOTH T count_bits(T a, T b)
{
    u128 first = u128(a), second = u128(b);
    return T(__builtin_popcountg(first) + __builtin_clzg(second, 128) * __builtin_ctzg(first, 7));
}

template <class T> BOTH T reverse(T a, T b)
{
    return T(__builtin_bswap64(u64(a)) >> -bits<T> % 64 ^ __builtin_bitreverse32(u32(b)));
}

template <class Real, class T> BOTH T through(T a, T b)
{
    Real mean = Real(right(a, T(1))) / 2 + Real(right(b, T(1))) / 3;
    return T(mean);
}

template <class T> BOTH u8 *cell(u8 *memory, u32 index)
{
    return memory + index % (BYTES / sizeof(T)) * sizeof(T);
}

template <class T> BOTH T load(u8 *memory, u32 index)
{
    T value;
    memcpy(&value, __builtin_assume_aligned(cell<T>(memory, index), sizeof(T)), sizeof value);
    return value;
}

template <class T> BOTH T load_unaligned(u8 *memory, u32 index)
{
    T value;
    memcpy(&value, memory + index % (BYTES - sizeof(T)), sizeof value);
    return value;
}

template <class T> BOTH void store(u8 *memory, u32 index, T value)
{
    memcpy(__builtin_assume_aligned(cell<T>(memory, index), sizeof(T)), &value, sizeof value);
}

template <class T> BOTH void store_unaligned(u8 *memory, u32 index, T value)
{
    memcpy(memory + index % (BYTES - sizeof(T)), &value, sizeof value);
}

template <class T> BOTH T fetch_add(u8 *memory, u32 index, T value)
{
    return __atomic_fetch_add((T *)cell<T>(memory, index), value, __ATOMIC_RELAXED);
}

// The caller may ignore the result.
template <class T> BOTH T exchange_if_even(u8 *memory, u32 index, T value)
{
    T expected = load<T>(memory, index) & ~1;
    __atomic_compare_exchange_n((T *)cell<T>(memory, index), &expected, value, false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

BOTH void move_bytes(u8 *to, const u8 *from, u32 choice)
{
    __builtin_memmove(to + choice % 16, from + choice / 16 % 16, choice / 256 % 24);
}

APART Record revise(Record record, u32 index)
{
    record.bytes[index % 3] ^= record.pointer[index % BYTES];
    record.large = record.large * 5 + record.small + record.bytes[index / 3 % 3];
    return record;
}

BOTH u64 mix(u64 hash, u128 value)
{
    hash = (hash ^ u64(value) ^ u64(value >> 64) * 3) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

BOTH u64 mix_memory(u64 hash, u8 *memory)
{
#pragma unroll 1
    for (u32 i = 0; i < BYTES / 8; i++)
        hash = mix(hash, load<u64>(memory, i));
    return hash;
}

BOTH void fill(u8 *memory, u64 seed)
{
#pragma unroll 1
    for (u32 i = 0; i < BYTES / 8; i++)
        store(memory, i, mix(seed, i));
}

using Program = u64(u64 seed, u8 *global, u8 *shared, u8 *local);

template <Program program> BOTH u64 execute(u32 thread, Memory &global, Memory &shared)
{
    Memory local;
    fill(global.bytes, thread), fill(shared.bytes, thread + 1000), fill(local.bytes, thread + 2000);
    u64 hash = program(mix(1, thread), global.bytes, shared.bytes, local.bytes);
    return mix_memory(mix_memory(mix_memory(hash, global.bytes), shared.bytes), local.bytes);
}

template <Program program> __global__ void kernel(u64 *hashes, Memory *global)
{
    __shared__ Memory shared[THREADS];
    u32 thread = blockIdx.x * THREADS + threadIdx.x;
    hashes[thread] = execute<program>(thread, global[thread], shared[threadIdx.x]);
}

template <Program program> static bool agrees(int seed)
{
    u64 *hashes;
    Memory *memory, global, shared;
    cudaMallocManaged(&hashes, BLOCKS * THREADS * sizeof *hashes);
    cudaMalloc(&memory, BLOCKS * THREADS * sizeof *memory);
    kernel<program><<<BLOCKS, THREADS>>>(hashes, memory);
    cudaDeviceSynchronize();
    cudaError_t status = cudaGetLastError();
    u32 wrong = 0;
    for (u32 thread = 0; thread < BLOCKS * THREADS; thread++)
        wrong += status || hashes[thread] != execute<program>(thread, global, shared);
    if (wrong)
        printf("seed %d: %u threads differ (%s)\n", seed, wrong, cudaGetErrorName(status));
    cudaFree(hashes), cudaFree(memory);
    return !wrong;
}
