// Checks integer intrinsics, SIMD-within-a-word intrinsics and __int128 arithmetic.
#include <cstdint>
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
            std::printf(" %llx", (unsigned long long)sample);
        std::printf(" checksum %08x\n", hash);
    }
}

constexpr int Side = 24, Count = Side * Side;
using Signed = __int128;
using Unsigned = unsigned __int128;

__device__ uint64_t fold(Unsigned x)
{
    return uint64_t(x) + 31 * uint64_t(x >> 64);
}

__device__ __noinline__ Unsigned powerModulo(Unsigned base, unsigned exponent, uint64_t modulus)
{
    Unsigned result = 1;
    for (base %= modulus; exponent; exponent /= 2, base = base * base % modulus)
        if (exponent % 2)
            result = result * base % modulus;
    return result;
}

// a, b and c have 32 bits, x and y have 64, and u, v (unsigned) and s, t (signed) have 128.
#define EXPRESSIONS(X)                                                                             \
    X(__byte_perm(a, b, c & 0x7777))                                                               \
    X(__funnelshift_l(a, b, c)) X(__funnelshift_r(a, b, c)) X(__funnelshift_lc(a, b, c % 50))      \
        X(__funnelshift_rc(a, b, c % 50)) X(__brev(a)) X(__brevll(x))                              \
            X(__fns(a, b % 32, int(c % 9) - 4)) X(__mulhi(int(a), int(b))) X(__mul64hi(x, y)) X(   \
                __umul64hi(x, y)) X(__mul24(a, b)) X(__umul24(a, b)) X(__hadd(int(a), int(b)))     \
                X(__urhadd(a, b)) X(__sad(a, b, c)) X(__usad(a, b, c)) X(__dp4a(a, b, c)) X(       \
                    __dp4a(int(a), int(b), int(c) / 2)) X(__dp2a_lo(a, b, c))                      \
                    X(__dp2a_hi(int(a), int(b), int(c) / 2)) X(__vadd4(a, b)) X(__vsub2(a, b)) X(  \
                        __vaddss4(a, b)) X(__vaddus2(a, b)) X(__vsubss2(a, b))                     \
                        X(__vsubus4(a, b)) X(__vabsss4(a)) X(__vneg2(a)) X(__vabsdiffu4(a, b)) X(  \
                            __vabsdiffs2(a, b)) X(__vavgu4(a, b)) X(__vavgs2(a, b))                \
                            X(__vhaddu4(a, b)) X(__vcmpeq4(a, b)) X(__vcmplts4(a, b)) X(           \
                                __vsetgeu2(a, b)) X(__vmaxs4(a, b))                                \
                                X(__vminu2(a, b)) X(__vsadu4(a, b))                                \
                                    X(__vimax3_s16x2(a, b, c)) X(__viaddmin_u32(a, b, c)) X(       \
                                        fold(u + v)) X(fold(u - v)) X(fold(u *v)) X(fold(u / v))   \
                                        X(fold(u % v)) X(fold(s / t)) X(fold(s % t))               \
                                            X(fold(u << c % 128)) X(fold(u >> c % 128))            \
                                                X(fold(s >> c % 128)) X((u < v) + 2 * (s < t))     \
                                                    X(fold(Signed(int64_t(x)) * int64_t(y)))       \
                                                        X(__double_as_longlong(double(s))) X(fold( \
                                                            Signed(double(int64_t(x)) * 0x1p40)))  \
                                                            X(fold(powerModulo(u, c % 64, y | 1)))
#define STORE(...) *out = (__VA_ARGS__), out += Count;
#define LABEL(...) #__VA_ARGS__,

__global__ void run(const uint64_t *in, uint64_t *out)
{
    int i = threadIdx.x, j = blockIdx.x;
    uint64_t x = in[i], y = in[j], z = in[(i * 5 + j * 7) % Side];
    unsigned a = x, b = y, c = z;
    Unsigned u = Unsigned(x) << 64 | z, v = (Unsigned(y) << 64 | x) >> (i * j % 120) | 2;
    Signed s = u | 1, t = j % 2 ? v : -v;
    out += j * Side + i;
    EXPRESSIONS(STORE)
}

__global__ void multiplyWide(Unsigned factor, Unsigned *cells)
{
    cells[threadIdx.x] *= factor;
}

int main()
{
    std::vector<uint64_t> values = {0,          1,          ~0ull,        0x80808080,
                                    0x7f7f7f7f, 0x80007fff, 0x00ff80017f, 0x7fffffff,
                                    0x80000000, 1ull << 63};
    for (uint64_t state = 1; values.size() < Side;) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        values.push_back(state ^ state >> 29);
    }
    std::vector<const char *> labels = {EXPRESSIONS(LABEL)};
    Buffer<uint64_t> in(values), out(labels.size() * Count);
    run<<<Side, Side>>>(in.data, out.data);
    report(labels, out.read());

    multiplyWide<<<1, Side / 2>>>(Unsigned(3) << 70 | 5, reinterpret_cast<Unsigned *>(in.data));
    report({"128-bit parameter, loads and stores"}, in.read());
}
