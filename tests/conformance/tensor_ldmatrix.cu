// Checks which elements ldmatrix (x1, x2, x4, with and without .trans) and movmatrix hand to each
// lane.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check((call), #call)
static void check(int status, const char *call)
{
    if (status == 0)
        return;
    printf("error %d from %s\n", status, call);
    exit(1);
}

template <class T> static T *upload(const std::vector<T> &host)
{
    T *device;
    CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <class T> static std::vector<T> download(const T *device, size_t count)
{
    std::vector<T> host(count);
    CHECK(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
}

constexpr int ROWS = 32, PITCH = 24;

enum Form { X1, X2, X4, X1_TRANS, X2_TRANS, X4_TRANS, X4_GENERIC, X4_MOVMATRIX };

// Element (row, column) of the tile holds 100 * row + column. Each lane names a row start by its
// element offset.
template <Form form> __global__ void load(const int *offsets, uint32_t *out)
{
    __shared__ __align__(16) uint16_t tile[ROWS * PITCH];
    for (int i = threadIdx.x; i < ROWS * PITCH; i += blockDim.x)
        tile[i] = i / PITCH * 100 + i % PITCH;
    __syncthreads();

    const int thread = threadIdx.x;
    const uint16_t *row = tile + offsets[thread];
    const uint32_t address = __cvta_generic_to_shared(row);
    uint32_t r[4] = {};
    if constexpr (form == X1)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                     : "=r"(r[0])
                     : "r"(address));
    if constexpr (form == X1_TRANS)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];"
                     : "=r"(r[0])
                     : "r"(address));
    if constexpr (form == X2)
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];"
                     : "=r"(r[0]), "=r"(r[1])
                     : "r"(address));
    if constexpr (form == X2_TRANS) // the qualifier order that CUTLASS uses
        asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0,%1}, [%2];"
                     : "=r"(r[0]), "=r"(r[1])
                     : "r"(address));
    if constexpr (form == X4 || form == X4_MOVMATRIX)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(address));
    if constexpr (form == X4_TRANS)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(address));
    if constexpr (form == X4_GENERIC) // a generic address, as llama.cpp passes
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "l"(row));
    if constexpr (form == X4_MOVMATRIX)
        for (uint32_t &matrix : r)
            asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(matrix));
    for (int i = 0; i < 4; ++i)
        out[4 * thread + i] = r[i];
}

// Runs two warps, which use different addresses, and prints the first `registers` registers of
// three threads.
template <Form form, class Offset> static void run(const char *label, int registers, Offset offset)
{
    std::vector<int> offsets(64);
    for (int thread = 0; thread < 64; ++thread)
        offsets[thread] = offset(thread % 32) + thread / 32 * 8;
    uint32_t *out = upload(std::vector<uint32_t>(256));
    load<form><<<1, 64>>>(upload(offsets), out);
    CHECK(cudaGetLastError());
    const auto r = download(out, 256);
    long long checksum = 0;
    for (int i = 0; i < 256; ++i)
        checksum += (r[i] & 0xffff) * (2LL * i + 1) + (r[i] >> 16) * (2LL * i + 2);
    printf("%s: checksum %lld\n", label, checksum);
    for (int thread : {1, 22, 63}) {
        printf("  thread %d:", thread);
        for (int i = 4 * thread; i < 4 * thread + registers; ++i)
            printf(" (%u %u)", r[i] & 0xffff, r[i] >> 16);
        printf("\n");
    }
}

int main()
{
    auto square = [](int lane) { return lane % 16 * PITCH + lane / 16 * 8; };
    auto scattered = [](int lane) { return (lane * 11 + 5) % ROWS * PITCH + lane % 3 % 2 * 8; };
    auto repeated = [](int lane) { return lane / 4 * PITCH; };
    run<X1>("x1", 1, square);
    run<X2>("x2", 2, square);
    run<X4>("x4", 4, square);
    run<X1_TRANS>("x1.trans", 1, square);
    run<X2_TRANS>("x2.trans", 2, square);
    run<X4_TRANS>("x4.trans", 4, square);
    run<X4_GENERIC>("x4 by generic address", 4, square);
    run<X4_MOVMATRIX>("x4 then movmatrix", 4, square);
    run<X2>("x2 of scattered rows", 2, scattered);
    run<X4>("x4 of scattered rows", 4, scattered);
    run<X4_TRANS>("x4.trans of scattered rows", 4, scattered);
    run<X4_TRANS>("x4.trans of repeated rows", 4, repeated);
}
