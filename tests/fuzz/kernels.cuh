// What random kernels are made of, and the program that runs them. Every operation is defined for
// all operands. NVIDIA's nvcc compiles this too, with plain code in place of clang's built-ins.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static __device__ __forceinline__
#define APART static __device__ __noinline__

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

enum { BLOCKS = 2, MOST_THREADS = 96, CELL_BYTES = 32, COUNTERS = 8, LOCK = 6, GUARDED = 7 };
constexpr u32 all_lanes = ~0u;

// Arithmetic

template <class T> constexpr u32 bits = 8 * sizeof(T);
template <class T> constexpr bool is_signed = T(-1) < T(0);

template <u32 size> struct Unsigned {
    using Type = u32;
};
template <> struct Unsigned<8> {
    using Type = u64;
};
template <> struct Unsigned<16> {
    using Type = u128;
};

#define OPERATION(name, result)                      \
    template <class T> INLINE T name(T a, T b)       \
    {                                                \
        using U = typename Unsigned<sizeof a>::Type; \
        return T(result);                            \
    }

OPERATION(add, U(a) + U(b))
OPERATION(subtract, U(a) - U(b))
OPERATION(multiply, U(a) * U(b))
OPERATION(both, (a & b))
OPERATION(either, a | b)
OPERATION(differ, a ^ b)
OPERATION(left, U(a) << u32(b) % bits<T>)
OPERATION(right, a >> u32(b) % bits<T>)
OPERATION(least, a < b ? a : b)
OPERATION(order, (a > b) - (a < b))
OPERATION(distance, a < b ? U(b) - U(a) : U(a) - U(b))
OPERATION(rotate, left(a, b) | (U(a) & ~U(0) >> (bits<U> - bits<T>)) >> -u32(b) % bits<T>)
OPERATION(quotient, b == 0 || b == T(-1) ? a : a / b)
OPERATION(modulo, b == 0 || b == T(-1) ? b : a % b)
OPERATION(high_product, u128(a) * u128(b) >> bits<T> % 128)
OPERATION(count_bits, __popcll(u64(a)) + __clzll(i64(b)) * __ffs(i32(a)))
OPERATION(reverse, __brevll(u64(a)) >> -bits<T> % 64 ^ __byte_perm(u32(b), 0, 0x0123))
OPERATION(through_float, float(right(a, T(1))))
OPERATION(through_double, double(right(a, T(3))) + double(right(b, T(3))))

#ifdef __clang__
#define CHECKED(name, builtin, overflows)                  \
    template <class T> INLINE T name(T a, T b)             \
    {                                                      \
        T result;                                          \
        return builtin(a, b, &result) ? T(a ^ b) : result; \
    }
#else
#define CHECKED(name, builtin, overflows) \
    OPERATION(name, (overflows) ? T(a ^ b) : plain_##name(a, b))
#define plain_checked_sum add
#define plain_checked_difference subtract
#define plain_checked_product multiply
#endif

CHECKED(checked_sum, __builtin_add_overflow, (add(a, b) < a) != (b < 0))
CHECKED(checked_difference, __builtin_sub_overflow, (subtract(a, b) > a) != (b < 0))
CHECKED(checked_product, __builtin_mul_overflow,
        is_signed<T> &&b == T(-1) ? a && a == subtract(T(0), a) : b && multiply(a, b) / b != a)

// An operation that is skipped, repeated or out of order changes the variable.
template <class T, class V> INLINE void update(T &variable, V value)
{
    variable = add(T(variable ^ T(value)), T(0x35));
}

INLINE u32 scramble(u32 seed)
{
    seed *= 0x9e3779b1;
    return seed ^ seed >> 15;
}

template <class T, int words> INLINE T initial(u32 seed)
{
    T value = T(scramble(seed));
    if constexpr (words > 1)
        value = left(value, T(32 * (words - 1))) | initial<T, words - 1>(seed + 77);
    return value;
}

template <class T> INLINE u32 fold(T value)
{
    if constexpr (sizeof value == 16)
        return fold(u64(value)) + 5 * fold(u64(value >> 64));
    else if constexpr (sizeof value == 8)
        return u32(value) + 3 * u32(value >> 32);
    else
        return u32(value);
}

template <class... T> INLINE u32 digest(T... values)
{
    u32 hash = 0;
    ((hash = hash * 33 + fold(values)), ...);
    return hash;
}

// A thread's own memory

struct alignas(16) Cell {
    u8 bytes[CELL_BYTES];
};

template <class T> INLINE T *cell(u8 *memory, u32 index)
{
    return (T *)__builtin_assume_aligned(memory + index % (CELL_BYTES / sizeof(T)) * sizeof(T),
                                         sizeof(T));
}

template <class T> INLINE T load(u8 *memory, u32 index)
{
    T value;
    memcpy(&value, cell<T>(memory, index), sizeof value);
    return value;
}

template <class T> INLINE T load_unaligned(u8 *memory, u32 index)
{
    T value;
    memcpy(&value, memory + index % 16, sizeof value);
    return value;
}

template <class T> INLINE void store(u8 *memory, u32 index, T value)
{
    memcpy(cell<T>(memory, index), &value, sizeof value);
}

template <class T> INLINE void store_unaligned(u8 *memory, u32 index, T value)
{
    memcpy(memory + index % 16, &value, sizeof value);
}

INLINE void move_bytes(u8 *to, const u8 *from, u32 choice)
{
    to += choice % 16, from += choice / 16 % 16;
#ifdef __clang__
    __builtin_memmove(to, from, choice / 256 % 8);
#else
    u8 held[8];
    memcpy(held, from, choice / 256 % 8);
    memcpy(to, held, choice / 256 % 8);
#endif
}

struct Record {
    u8 *pointer;
    i16 small;
    i8 bytes[3];
};

APART Record revise(Record record, u32 index)
{
    record.bytes[index % 3] = i8(record.pointer[index % CELL_BYTES]);
    return record;
}

// A load by way of a struct that is passed and returned.
template <class T> INLINE T relay(u8 *memory, u32 index)
{
    Record record = revise({memory, -3}, index);
    return T(record.small + record.bytes[index % 3]);
}

// Atomics

template <class T> INLINE T swap_if_even(T *address, T value)
{
    return atomicCAS(address, T(load<T>((u8 *)address, 0) & ~T(1)), value);
}

// These two take any width and any address space. No other thread touches the address.
template <class T> INLINE T atomicAnyAdd(T *address, T value)
{
#ifdef __clang__
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#else
    T old = load<T>((u8 *)address, 0);
    store((u8 *)address, 0, add(old, value));
    return old;
#endif
}

template <class T> INLINE T atomicAnyCAS(T *address, T value)
{
    T old = load<T>((u8 *)address, 0);
#ifdef __clang__
    old &= ~T(1);
    __atomic_compare_exchange_n(address, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#else
    store((u8 *)address, 0, old & 1 ? old : value);
#endif
    return old;
}

INLINE void add_under_lock(u64 *counters, u32 value)
{
    u32 *lock = (u32 *)&counters[LOCK];
    volatile u32 *sum = (u32 *)&counters[GUARDED];
    while (atomicCAS(lock, 0, 1))
        continue;
    __threadfence();
    *sum = *sum + value;
    __threadfence();
    atomicExch(lock, 0);
}

// The block

INLINE u32 thread_in_block()
{
    return threadIdx.y * blockDim.x + threadIdx.x;
}

static __shared__ u32 board[MOST_THREADS], warp_board[MOST_THREADS];

INLINE void clear_board()
{
    board[thread_in_block()] = 0;
    __syncthreads();
}

INLINE u32 exchange(u32 value, u32 source)
{
    board[thread_in_block()] = value;
    __syncthreads();
    value = board[source % (blockDim.x * blockDim.y)];
    __syncthreads();
    return value;
}

INLINE u32 survey(u64 *counters)
{
    __syncthreads();
    return fold(load<u64>((u8 *)&counters[thread_in_block() % COUNTERS], 0));
}

// The warp

#define VOTE(name, result)                                       \
    template <class T> INLINE u32 vote_##name(u32 mask, T value) \
    {                                                            \
        int agreed;                                              \
        return result;                                           \
    }

VOTE(ballot, __ballot_sync(mask, value != 0))
VOTE(any, __any_sync(mask, value != 0) != 0)
VOTE(all, __all_sync(mask, value != 0) != 0)
VOTE(match_any, __match_any_sync(mask, T(value &(T(3) << (bits<T> - 3) | 1))))
VOTE(match_all, (__match_all_sync(mask, T(value < 99), &agreed), agreed != 0))
VOTE(sum, __reduce_add_sync(mask, u32(value)))
VOTE(minimum, __reduce_min_sync(mask, value))
VOTE(maximum, __reduce_max_sync(mask, value))
VOTE(parity, __reduce_xor_sync(mask, u32(value)))

template <class T> INLINE T read_lane(u32 mask, T value, u32 source, bool present)
{
    warp_board[thread_in_block()] = value;
    __syncwarp(mask);
    value = present ? warp_board[thread_in_block() / 32 * 32 + source] : 0;
    __syncwarp(mask);
    return value;
}

// Under `guarded` the source lane may be absent, and the result is then 0.
#define SHUFFLE(name, source_lane, result)                                               \
    template <u32 width, bool guarded, class T> INLINE T name(u32 mask, T value, u32 by) \
    {                                                                                    \
        by %= 32;                                                                        \
        u32 lane = thread_in_block() % 32, start = lane / width * width;                 \
        u32 source = source_lane;                                                        \
        bool present = !guarded || __ballot_sync(mask, true) >> source & 1;              \
        value = result;                                                                  \
        return present ? value : 0;                                                      \
    }

SHUFFLE(shuffle_index, start + by % width, __shfl_sync(mask, value, by, width))
SHUFFLE(shuffle_up, lane >= start + by ? lane - by : lane, __shfl_up_sync(mask, value, by, width))
SHUFFLE(shuffle_down, lane + by < start + width ? lane + by : lane,
        __shfl_down_sync(mask, value, by, width))
SHUFFLE(shuffle_xor, (lane ^ by) < start + width ? lane ^ by : lane,
        __shfl_xor_sync(mask, value, by, width))
SHUFFLE(swap_in_memory, start + by % width, read_lane(mask, value, source, present))

// The start and the end of a kernel

struct State {
    Cell cells[BLOCKS * MOST_THREADS];
    u64 counters[COUNTERS];
    u32 results[BLOCKS * MOST_THREADS];
};

struct Context {
    u8 *global, *shared, *local;
    u64 *counters_global, *counters_shared;
};

INLINE u32 thread_in_grid()
{
    return blockIdx.x * blockDim.x * blockDim.y + thread_in_block();
}

INLINE u8 *filled(Cell &memory, u32 seed)
{
#pragma unroll 1
    for (u32 i = 0; i < CELL_BYTES / 4; i++)
        store(memory.bytes, i, scramble(seed + i));
    return memory.bytes;
}

#define START                                                                                   \
    u32 depth = 2, of_block = scramble(key + blockIdx.x), seed = key + 1000 * thread_in_grid(); \
    Context context = {state->cells[thread_in_grid()].bytes, 0, 0, state->counters, 0};         \
    u8 *first, *second

#define FILL_CELLS                                                        \
    __shared__ Cell shared_cells[MOST_THREADS];                           \
    Cell local_cell;                                                      \
    context.shared = filled(shared_cells[thread_in_block()], seed + 100); \
    context.local = filled(local_cell, seed + 200);                       \
    first = thread_in_block() & 1 ? context.global : context.shared;      \
    second = thread_in_block() & 2 ? context.local : first

#define CLEAR_COUNTERS                                        \
    __shared__ u64 counters[COUNTERS];                        \
    if (thread_in_block() < COUNTERS)                         \
        store((u8 *)&counters[thread_in_block()], 0, u64(0)); \
    context.counters_shared = counters;                       \
    __syncthreads()

#define NAMES                                                                      \
    u32 thread = thread_in_block(), of_warp = scramble(of_block + thread / 32);    \
    u8 *global = context.global, *shared = context.shared, *local = context.local; \
    u64 *counters_global = context.counters_global, *counters_shared = context.counters_shared

template <bool has_cells> INLINE void finish(State *state, Context context, u32 hash)
{
#pragma unroll 1
    for (u32 i = 0; has_cells && i < CELL_BYTES / 4; i++)
        hash = hash * 33 + load<u32>(context.shared, i) + 3 * load<u32>(context.local, i);
    state->results[thread_in_grid()] = hash;
}

// The host

struct Case {
    void (*kernel)(State *, u32);
    u32 seed, width, height;
};

// Prints a line for each kernel from `first` on: its state in hexadecimal. Stops at an error.
template <int count> static int run_cases(const Case (&cases)[count], int first)
{
    static State start, end;
    for (u32 i = 0; i < sizeof start.cells; i++)
        ((u8 *)start.cells)[i] = u8(i * i / 7);
    State *state;
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    cudaMalloc(&state, sizeof *state);
    for (const Case *each = cases + first; each < cases + count; each++) {
        cudaMemcpy(state, &start, sizeof start, cudaMemcpyHostToDevice);
        each->kernel<<<BLOCKS, dim3(each->width, each->height)>>>(state, each->seed);
        cudaMemcpy(&end, state, sizeof end, cudaMemcpyDeviceToHost);
        if (cudaError_t status = cudaGetLastError()) {
            fprintf(stderr, "%s\n", cudaGetErrorName(status));
            return 1;
        }
        for (u32 i = 0; i < sizeof end; i++)
            printf("%02x", ((u8 *)&end)[i]);
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
