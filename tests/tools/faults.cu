// Planted faults, one for each run: `faults NAME`. A comment names each line that a report must.
// `faults none` runs the like of them, done right.
#include <cstring>

#include <cooperative_groups.h>

constexpr int N = 64;

__device__ int counts[10];
__constant__ float weights[4];

__global__ void global_write(int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n)
        out[i] = i; // global_write
}

__global__ void global_read(int *out, const int *in)
{
    int i = threadIdx.y * blockDim.x + threadIdx.x;
    out[i] = in[i - 1]; // global_read
}

__global__ void global_atomic(int *bins, int last)
{
    atomicAdd(&bins[threadIdx.x == 7 ? last : 0], 1); // global_atomic
}

__global__ void wide_read(float *out, const float *in)
{
    float4 four = reinterpret_cast<const float4 *>(in)[threadIdx.x]; // wide_read
    out[threadIdx.x] = four.x + four.y + four.z + four.w;
}

__device__ int fetch(const int *in, int i)
{
    return in[i]; // fetch
}

__global__ void in_function(int *out, const int *in)
{
    out[threadIdx.x] = fetch(in, 2 * threadIdx.x); // in_function
}

__global__ void store(int *out)
{
    out[threadIdx.x] = 1; // store
}

__global__ void twice(int *out, const int *in)
{
    out[threadIdx.x] = 2 * in[threadIdx.x]; // twice
}

__global__ void device_variable()
{
    counts[threadIdx.x] = 1; // device_variable
}

__global__ void constant_variable(float *out)
{
    out[threadIdx.x] = weights[threadIdx.x]; // constant_variable
}

__global__ void shared_write(int *out)
{
    __shared__ int first[N], second[N];
    second[threadIdx.x] = 0;
    first[threadIdx.x + 1] = threadIdx.x; // shared_write
    __syncthreads();
    out[threadIdx.x] = first[1] + second[0];
}

__global__ void shared_dynamic(int *out)
{
    extern __shared__ int tile[];
    tile[threadIdx.x] = threadIdx.x; // shared_dynamic
    __syncthreads();
    out[threadIdx.x] = tile[0];
}

__global__ void shared_generic(int *out, bool shared)
{
    __shared__ int tile[N - 1];
    int *chosen = shared ? tile : out;
    chosen[threadIdx.x] = 1; // shared_generic
    __syncthreads();
    out[threadIdx.x] = tile[0];
}

__global__ void shared_large(int *out, int at)
{
    __shared__ int tile[10000];
    tile[at + threadIdx.x] = 1; // shared_large
    __syncthreads();
    out[threadIdx.x] = tile[at];
}

__global__ void shared_misaligned(int *out, int at)
{
    __shared__ __align__(16) char bytes[N];
    int *word = reinterpret_cast<int *>(bytes + at);
    *word = 1; // shared_misaligned
    out[0] = bytes[at];
}

__global__ void local_write(int *out, int n)
{
    int squares[8];
    for (int i = 0; i < n; i++)
        squares[i] = i * i; // local_write
    out[0] = squares[n / 2];
}

__global__ void local_generic(int *out, bool local)
{
    int own[4] = {1, 2, 3, 4};
    own[out[0] & 3] = 0;
    const int *chosen = local ? own : out;
    out[threadIdx.x] = chosen[threadIdx.x]; // local_generic
}

__global__ void local_misaligned(long long *out, int at)
{
    __align__(8) int words[6] = {1, 2, 3, 4, 5, 6};
    words[at + 1] = 0;
    const long long *both = reinterpret_cast<long long *>(words + at);
    out[0] = *both; // local_misaligned
}

__global__ void heap(int *out, int at, int frees_before, int frees_after)
{
    int *block = static_cast<int *>(malloc(12)); // heap_malloc
    if (frees_before)
        free(block); // heap_free
    block[at] = 1;   // heap_write
    out[0] = block[at];
    for (int i = 0; i < frees_after; i++)
        free(block); // heap_free_again
}

__global__ void read_after_write(int *out)
{
    __shared__ int tile[N];
    tile[threadIdx.x] = threadIdx.x;              // unordered_write
    out[threadIdx.x] = tile[N - 1 - threadIdx.x]; // read_after_write
}

__global__ void write_after_read(int *out, int steps)
{
    __shared__ int tile[N];
    for (int step = 0; step < steps; step++) {
        tile[threadIdx.x] = step; // write_after_read
        __syncthreads();
        out[threadIdx.x] += tile[(threadIdx.x + 1) % N]; // unordered_read
    }
}

__global__ void write_after_write(int *out)
{
    __shared__ int winner;
    winner = threadIdx.x; // write_after_write
    __syncthreads();
    out[threadIdx.x] = winner;
}

__global__ void within_warp(int *out, bool meets)
{
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x; // warp_write
    if (meets)
        __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ 1]; // within_warp
}

__global__ void atomic_and_plain(int *out)
{
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;        // plain_write
    atomicAdd(&total, 1); // atomic_and_plain
    __syncthreads();
    out[threadIdx.x] = total;
}

__global__ void skipped_barrier(int *out, int limit)
{
    if (threadIdx.x < limit)
        __syncthreads();  // skipped_barrier
    out[threadIdx.x] = 1; // after_barrier
}

__global__ void two_barriers(int *out)
{
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // two_barriers
        out[threadIdx.x] += 2;
    } else {
        __syncthreads(); // other_barrier
    }
}

__global__ void uneven_loop(int *out)
{
    int sum = 0;
    for (int i = threadIdx.x; i < N + 32; i += N) {
        sum += i;
        __syncthreads(); // uneven_loop
    }
    out[threadIdx.x] = sum;
    __syncthreads(); // after_loop
}

__global__ void outside_mask(int *out)
{
    __syncwarp(0x7fffffff); // outside_mask
    out[threadIdx.x] = 1;
}

__global__ void shared_unwritten(int *out)
{
    __shared__ int tile[N];
    if (threadIdx.x != 5)
        tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x]; // shared_unwritten
}

struct Padded {
    char tag;
    double value;
};

__global__ void correct(int *out, Padded *padded, int n)
{
    namespace cg = cooperative_groups;
    __shared__ int tile[N], flag, total;
    int i = threadIdx.x;
    flag = 1;
    total = 0;
    padded[i].tag = 'a';
    padded[i].value = flag;
    __syncthreads();
    padded[N + i] = padded[N - 1 - i];
    double whole;
    padded[2 * N + i].value = 0;
    modf(i / 3.0, &padded[3 * N + i].value);
    sincos(padded[3 * N + i].value, &whole, &padded[4 * N + i].value);
    tile[i] = int(whole + padded[4 * N + i].value);
    cg::tiled_partition<16>(cg::this_thread_block()).sync();
    atomicAdd(&total, tile[i ^ 8]);
    int *own = out + i;
    if (i >= n) {
        *own = 0;
    } else {
        __syncthreads();
        *own = total;
    }
}

__global__ void returns_in_loop(int *out)
{
    for (int step = 0; step < N; step++) {
        if (out[threadIdx.x] + step > threadIdx.x) {
            out[threadIdx.x] = step;
            return;
        }
        __syncthreads();
    }
}

static int *unwritten(size_t bytes)
{
    int *memory;
    cudaMalloc(&memory, bytes); // allocation
    return memory;
}

static int *zeros(size_t bytes)
{
    int *memory = unwritten(bytes);
    cudaMemset(memory, 0, bytes);
    return memory;
}

static int *from_pool(cudaStream_t stream)
{
    int *memory;
    cudaMallocAsync(&memory, 4 * N, stream); // pool_allocation
    return memory;
}

static void run_correctly(int *out)
{
    int *padded = unwritten(5 * N * sizeof(Padded));
    correct<<<1, N>>>(out, reinterpret_cast<Padded *>(padded), 40);
    cudaFree(padded);
    cudaMemset(out, 0, 4 * N);
    returns_in_loop<<<1, N>>>(out);
    within_warp<<<1, 32>>>(out, true);
    skipped_barrier<<<1, N>>>(out, N);
    heap<<<1, 1>>>(out, 2, 0, 1);
    for (int round = 0; round < 3; round++) {
        int *first = from_pool(0), *second = from_pool(0);
        store<<<1, N>>>(first);
        cudaMemcpyAsync(second, first, 4 * N, cudaMemcpyDeviceToDevice);
        twice<<<1, N>>>(out, second);
        cudaFreeAsync(first, 0);
        cudaFreeAsync(second, 0);
    }
}

#define ON(fault) if (std::strcmp(arguments[1], #fault) == 0)

int main(int, char **arguments)
{
    int *out = zeros(8 * N), host[N] = {};
    ON(none) run_correctly(out);
    ON(global_write) global_write<<<3, N>>>(out, 2 * N);
    ON(global_read) global_read<<<1, dim3(8, 8)>>>(zeros(4 * N), out);
    ON(global_atomic) global_atomic<<<1, N>>>(out, 3 * N);
    ON(wide_read) wide_read<<<1, 3>>>((float *)out, (float *)zeros(40));
    ON(in_function) in_function<<<1, N>>>(out, zeros(4 * N));
    ON(null) store<<<1, 1>>>(nullptr);
    ON(host) store<<<1, 1>>>(host);
    ON(global_misaligned) store<<<1, 1>>>((int *)((char *)out + 2));
    ON(device_variable) device_variable<<<1, 11>>>();
    ON(constant_variable) constant_variable<<<1, 5>>>((float *)out);
    ON(shared_write) shared_write<<<1, N>>>(out);
    ON(shared_dynamic) shared_dynamic<<<1, N, N>>>(out);
    ON(shared_generic) shared_generic<<<1, N>>>(out, true);
    ON(shared_large) shared_large<<<1, N>>>(out, 9990);
    ON(shared_misaligned) shared_misaligned<<<1, 1>>>(out, 6);
    ON(local_write) local_write<<<1, 1>>>(out, 9);
    ON(local_generic) local_generic<<<1, 5>>>(out, true);
    ON(local_misaligned) local_misaligned<<<1, 1>>>((long long *)out, 1);
    ON(heap_overrun) heap<<<1, 1>>>(out, 3, 0, 1);
    ON(heap_freed) heap<<<1, 1>>>(out, 0, 1, 0);
    ON(heap_freed_twice) heap<<<1, 1>>>(out, 0, 0, 2);
    ON(heap_leak) heap<<<1, 1>>>(out, 0, 0, 0);
    ON(read_after_write) read_after_write<<<1, N>>>(out);
    ON(write_after_read) write_after_read<<<1, N>>>(out, 2);
    ON(write_after_write) write_after_write<<<1, N>>>(out);
    ON(within_warp) within_warp<<<1, 32>>>(out, false);
    ON(atomic_and_plain) atomic_and_plain<<<1, N>>>(out);
    ON(skipped_by_lanes) skipped_barrier<<<1, 32>>>(out, 20);
    ON(skipped_by_warp) skipped_barrier<<<1, N>>>(out, 32);
    ON(two_barriers) two_barriers<<<1, N>>>(out);
    ON(uneven_loop) uneven_loop<<<1, N>>>(out);
    ON(outside_mask) outside_mask<<<1, 32>>>(out);
    ON(shared_unwritten) shared_unwritten<<<1, N>>>(out);
    ON(leak) unwritten(100);
    ON(freed)
    {
        int *gone = zeros(4 * N);
        cudaFree(gone); // free
        zeros(4 * N);
        store<<<1, N>>>(gone);
    }
    ON(freed_in_stream)
    {
        int *gone = from_pool(0);
        store<<<1, N>>>(gone);
        cudaFreeAsync(gone, 0); // pool_free
        twice<<<1, N>>>(out, gone);
    }
    ON(short_fill)
    {
        int *in = unwritten(4 * N);
        cudaMemset(in, 0, N);
        twice<<<1, N>>>(out, in);
    }
    ON(copied_unwritten)
    {
        int *in = unwritten(4 * N);
        cudaMemcpy(in, host, 4 * 21, cudaMemcpyHostToDevice);
        cudaMemcpy(out, in + 1, 4 * 32, cudaMemcpyDeviceToDevice);
        twice<<<1, 32>>>(in, out);
    }
    ON(reused_unwritten)
    {
        int *in = from_pool(0);
        store<<<1, N>>>(in);
        cudaFreeAsync(in, 0);
        twice<<<1, N>>>(out, from_pool(0));
    }
    cudaFree(out);
}
