// Checks cp.async copy sizes, zero fill, predicates and commit groups, and the pipeline primitives
// built on them.
#include <cuda_pipeline_primitives.h>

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

constexpr int THREADS = 64, BYTES = 16 * THREADS, CHUNKS = 7;

enum Form {
    CA_4,
    CA_8,
    CA_16,
    CG_16,
    CG_PREFETCH,
    PARTIAL_16,
    PARTIAL_8,
    IGNORE_SOURCE,
    GUARDED,
    PRIMITIVES
};

// Each thread copies into its own 16-byte slot, which starts as 0xee, from the slot of its mirror
// image.
template <Form form> __global__ void copy(const uint8_t *in, uint8_t *out)
{
    __shared__ __align__(16) uint8_t slots[BYTES];
    for (int i = threadIdx.x; i < BYTES; i += THREADS)
        slots[i] = 0xee;
    __syncthreads();

    const int thread = threadIdx.x;
    const uint32_t to = __cvta_generic_to_shared(slots + 16 * thread);
    const uint8_t *from = in + 16 * (THREADS - 1 - thread);
    if constexpr (form == CA_4)
        asm volatile("cp.async.ca.shared.global [%0+4], [%1+8], 4;" ::"r"(to), "l"(from));
    if constexpr (form == CA_8)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(to), "l"(from));
    if constexpr (form == CA_16)
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(16));
    if constexpr (form == CG_16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from));
    if constexpr (form == CG_PREFETCH)
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to), "l"(from));
    if constexpr (form == PARTIAL_16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                     "r"(thread % 17));
    if constexpr (form == PARTIAL_8)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(to), "l"(from),
                     "r"(thread % 9));
    if constexpr (form == IGNORE_SOURCE)
        asm volatile("{ .reg .pred p; setp.eq.b32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], "
                     "16, p; }" ::"r"(to),
                     "l"(from), "r"(thread % 3));
    if constexpr (form == GUARDED)
        asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global [%0], "
                     "[%1], 16; }" ::"r"(to),
                     "l"(from), "r"(thread % 3));
    if constexpr (form == PRIMITIVES) {
        __pipeline_memcpy_async(slots + 16 * thread, from, 16,
                                4); // the last four bytes become zero
        __pipeline_commit();
        __pipeline_wait_prior(0);
    } else {
        asm volatile("cp.async.wait_all;" ::: "memory");
    }
    __syncthreads();
    for (int i = thread; i < BYTES; i += THREADS)
        out[i] = slots[i];
}

// Streams chunks through a ring of buffers, one group each; the groups committed past the end are
// empty.
template <int STAGES> __global__ void stream(const uint4 *in, uint32_t *out)
{
    __shared__ uint4 ring[STAGES][THREADS];
    auto fetch = [&](int chunk) {
        const uint32_t to = __cvta_generic_to_shared(&ring[chunk % STAGES][threadIdx.x]);
        if (chunk < CHUNKS)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to),
                         "l"(in + chunk * THREADS + threadIdx.x));
        asm volatile("cp.async.commit_group;");
    };
    for (int chunk = 0; chunk < STAGES - 1; ++chunk)
        fetch(chunk);
    uint32_t hash = 0;
    for (int chunk = 0; chunk < CHUNKS; ++chunk) {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
        __syncthreads();
        fetch(chunk + STAGES - 1);
        const uint4 value = ring[chunk % STAGES][(threadIdx.x + 33 + chunk) % THREADS];
        hash = hash * 31 + value.x + 3 * value.y + 5 * value.z + 7 * value.w;
    }
    out[threadIdx.x] = hash;
}

template <class T> static unsigned long long checksum(const std::vector<T> &values)
{
    unsigned long long sum = 0;
    for (size_t i = 0; i < values.size(); ++i)
        sum += values[i] * (i + 1ULL);
    return sum;
}

template <Form form> static void run_copy(const char *label, const uint8_t *in)
{
    uint8_t *out = upload(std::vector<uint8_t>(BYTES));
    copy<form><<<1, THREADS>>>(in, out);
    CHECK(cudaGetLastError());
    const auto bytes = download(out, BYTES);
    printf("%s: checksum %llu\n", label, checksum(bytes));
    for (int slot : {0, 5, 46}) {
        printf("  slot %d: ", slot);
        for (int i = 0; i < 16; ++i)
            printf("%02x", bytes[16 * slot + i]);
    }
    printf("\n");
}

template <int STAGES> static void run_stream(const uint8_t *in)
{
    uint32_t *out = upload(std::vector<uint32_t>(THREADS));
    stream<STAGES><<<1, THREADS>>>((const uint4 *)in, out);
    CHECK(cudaGetLastError());
    const auto hashes = download(out, THREADS);
    printf("%d stages: %08x ... %08x, checksum %llu\n", STAGES, hashes[0], hashes.back(),
           checksum(hashes));
}

int main()
{
    std::vector<uint8_t> bytes(CHUNKS * BYTES);
    for (size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = 1 + i % 233;
    const uint8_t *in = upload(bytes);
    run_copy<CA_4>("ca, 4 bytes with address offsets", in);
    run_copy<CA_8>("ca, 8 bytes", in);
    run_copy<CA_16>("ca, 16 bytes", in);
    run_copy<CG_16>("cg, 16 bytes", in);
    run_copy<CG_PREFETCH>("cg with a prefetch hint", in);
    run_copy<PARTIAL_16>("0 to 16 of 16 bytes", in);
    run_copy<PARTIAL_8>("0 to 8 of 8 bytes", in);
    run_copy<IGNORE_SOURCE>("source ignored in every third thread", in);
    run_copy<GUARDED>("copy skipped in every third thread", in);
    run_copy<PRIMITIVES>("pipeline primitives", in);
    run_stream<2>(in);
    run_stream<3>(in);
    run_stream<5>(in);
}
