// Checks warp shuffles and votes with full and partial masks, narrow widths and wide types.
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

constexpr unsigned All = 0xffffffffu;
constexpr int Count = 192;

__device__ int warpSum(int value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(All, value, offset);
    return value;
}

__device__ int segmentScan(int value, int lane, int width)
{
    for (int offset = 1; offset < width; offset *= 2) {
        int below = __shfl_up_sync(All, value, offset, width);
        if (lane % width >= offset)
            value += below;
    }
    return value;
}

// Only the lanes named by a ballot take part, and they read from the highest of them.
__device__ int fromLeader(int value)
{
    unsigned members = __ballot_sync(All, value % 3 == 0);
    return value % 3 == 0 ? __shfl_sync(members, value, 31 - __clz(members)) : -1;
}

// Lanes drop out of the loop one after another and the mask shrinks with them.
__device__ int shrinkingLoop(int value, int lane)
{
    int sum = 0, round = 0;
    unsigned members = All;
    while (true) {
        members = __ballot_sync(members, round++ < lane % 7);
        if (!(members >> lane & 1))
            return sum;
        sum += __shfl_sync(members, value, __ffs(members) - 1) + __popc(members);
    }
}

__device__ int throughShared(int value)
{
    __shared__ int cells[Count / 2];
    for (int offset = 1; offset < 32; offset *= 4) {
        cells[threadIdx.x] = value;
        __syncwarp();
        value = 2 * value - cells[threadIdx.x ^ offset];
        __syncwarp();
    }
    return value;
}

#define EXPRESSIONS(X)                                                                             \
    X(__shfl_sync(All, v, 5))                                                                      \
    X(__shfl_sync(All, v, lane * 7 % 32)) X(__shfl_sync(All, v, 11, 8))                            \
        X(__shfl_sync(All, v, lane + 1, 4)) X(__shfl_up_sync(All, v, 3))                           \
            X(__shfl_up_sync(All, v, 3, 8)) X(__shfl_down_sync(All, v, 5))                         \
                X(__shfl_down_sync(All, v, 5, 16)) X(__shfl_down_sync(All, v, lane % 4))           \
                    X(__shfl_xor_sync(All, v, 21)) X(__shfl_xor_sync(All, v, 3, 4))                \
                        X(__shfl_xor_sync(All, v, 8, 8)) X(__shfl_xor_sync(All, v * 0.25f, 1) * 4) \
                            X(__shfl_down_sync(All, v * 0x100000003, 2))                           \
                                X(__ballot_sync(All, v % 5 < 2)) X(__any_sync(All, v > 990))       \
                                    X(__all_sync(All, v > 20))                                     \
                                        X(lane < 16 ? __shfl_xor_sync(0x0000ffff, v, 7)            \
                                                    : __shfl_sync(0xffff0000, v, 20))              \
                                            X(lane % 2 ? __ballot_sync(0xaaaaaaaa, v > 500) : 1)   \
                                                X(lane < 4 ? __all_sync(0xf, v > 200) +            \
                                                                 2 * __any_sync(0xf, v > 800)      \
                                                           : -1) X(warpSum(v))                     \
                                                    X(segmentScan(v, lane, 32))                    \
                                                        X(segmentScan(v, lane, 8))                 \
                                                            X(fromLeader(v))                       \
                                                                X(shrinkingLoop(v, lane))          \
                                                                    X(throughShared(v))
#define STORE(...) *out = (__VA_ARGS__), out += Count;
#define LABEL(...) #__VA_ARGS__,

__global__ void run(long long *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    int v = (i * i * 31 + i * 17 + 5) % 1009;
    out += i;
    EXPRESSIONS(STORE)
}

int main()
{
    std::vector<const char *> labels = {EXPRESSIONS(LABEL)};
    Buffer<long long> out(labels.size() * Count);
    run<<<2, Count / 2>>>(out.data);
    report(labels, out.read());
}
