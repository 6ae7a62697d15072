// NCCL over sixteen logical devices: every collective, type and operation against the host, from
// one thread in groups and from a thread for each rank.
// nvcc: -O1 -std=c++17 -lnccl
#include <cstdio>
#include <cuda_fp8.h>
#include <functional>
#include <nccl.h>
#include <thread>
#include <vector>

constexpr int Ranks = 16, Count = 37, Root = 5;
static ncclComm_t comms[Ranks];
static cudaStream_t streams[Ranks];

// Small enough for every type to hold sums and products exactly.
static int element(int rank, int i)
{
    return i % 3 ? (rank * 7 + i) % 13 == 0 : 1 + (rank == i % Ranks) * (i % 2);
}

// Calls each rank with its own buffers, and counts the elements that are not as `want` says. It
// gives a negative number for those that must stay untouched.
template <class T>
static int count_wrong(std::function<ncclResult_t(int, T *, T *)> call,
                       std::function<double(int, int)> want)
{
    T *buffers[Ranks];
    std::vector<T> host(2 * Ranks * Count, T(3.f));
    for (int rank = 0; rank < Ranks; rank++) {
        for (int i = 0; i < Ranks * Count; i++)
            host[i] = T(float(element(rank, i)));
        cudaSetDevice(rank);
        cudaMalloc(&buffers[rank], host.size() * sizeof(T));
        cudaMemcpyAsync(buffers[rank], host.data(), host.size() * sizeof(T), cudaMemcpyDefault,
                        streams[rank]);
    }
    int wrong = ncclGroupStart();
    for (int rank = 0; rank < Ranks; rank++)
        wrong += call(rank, buffers[rank], buffers[rank] + Ranks * Count);
    wrong += ncclGroupEnd();
    for (int rank = 0; rank < Ranks; rank++) {
        cudaSetDevice(rank);
        cudaMemcpyAsync(host.data(), buffers[rank] + Ranks * Count, Ranks * Count * sizeof(T),
                        cudaMemcpyDefault, streams[rank]);
        wrong += cudaStreamSynchronize(streams[rank]);
        for (int i = 0; i < Ranks * Count; i++)
            wrong += float(host[i]) != float(T(want(rank, i) < 0 ? 3.f : float(want(rank, i))));
        cudaFree(buffers[rank]);
    }
    return wrong;
}

static double reduced(int op, int i)
{
    double result = element(0, i);
    for (int rank = 1; rank < Ranks; rank++) {
        double value = element(rank, i);
        result = op == ncclProd  ? result * value
                 : op == ncclMax ? fmax(result, value)
                 : op == ncclMin ? fmin(result, value)
                                 : result + value;
    }
    return op == ncclAvg ? result / Ranks : result;
}

template <class T> static void all_reduce(const char *name, ncclDataType_t type)
{
    printf("AllReduce of %s, wrong:", name);
    for (int op = 0; op < ncclNumOps; op++)
        printf(" %d", count_wrong<T>(
                          [&](int rank, T *in, T *out) {
                              return ncclAllReduce(in, out, Count, type, ncclRedOp_t(op),
                                                   comms[rank], streams[rank]);
                          },
                          [&](int, int i) { return i < Count ? reduced(op, i) : -1; }));
    printf("\n");
}

#define CHECK(name, want, ...)                                                               \
    printf(#name ": %d wrong\n", count_wrong<int>(                                           \
                                     [](int rank, int *in, int *out) {                       \
                                         return name(in, out, Count, ncclInt, ##__VA_ARGS__, \
                                                     comms[rank], streams[rank]);            \
                                     },                                                      \
                                     [](int rank, int i) -> double { return want; }))

static void ring()
{
    auto call = [](int rank, int *in, int *out) {
        ncclRecv(out, Count, ncclInt, (rank + 1) % Ranks, comms[rank], streams[rank]);
        return ncclSend(in, Count, ncclInt, (rank + Ranks - 1) % Ranks, comms[rank], streams[rank]);
    };
    printf("ring: %d wrong\n", count_wrong<int>(call, [](int rank, int i) {
               return i < Count ? element((rank + 1) % Ranks, i) : -1;
           }));
}

// The odd and the even ranks each sum their numbers, in place, in a communicator of reversed ranks.
static void threads()
{
    ncclUniqueId id;
    ncclGetUniqueId(&id);
    int sums[Ranks], places[Ranks];
    std::vector<std::thread> workers;
    for (int rank = 0; rank < Ranks; rank++)
        workers.emplace_back([&, rank] {
            ncclComm_t all, half;
            int *value;
            cudaSetDevice(rank);
            cudaMalloc(&value, sizeof *value);
            cudaMemcpy(value, &rank, sizeof rank, cudaMemcpyDefault);
            ncclCommInitRank(&all, Ranks, id, rank);
            ncclCommSplit(all, rank % 2, -rank, &half, nullptr);
            ncclCommUserRank(half, &places[rank]);
            ncclAllReduce(value, value, 1, ncclInt, ncclSum, half, cudaStreamPerThread);
            cudaMemcpy(&sums[rank], value, sizeof *value, cudaMemcpyDefault);
            ncclCommDestroy(half), ncclCommDestroy(all), cudaFree(value);
        });
    for (std::thread &worker : workers)
        worker.join();
    for (int rank : {0, 1, 14, 15})
        printf("rank %d becomes %d, with a sum of %d\n", rank, places[rank], sums[rank]);
}

int main()
{
    setenv("CUPEL_DEVICES", "16", 1);
    printf("InitAll: %d\n", ncclCommInitAll(comms, Ranks, nullptr));
    for (int rank = 0; rank < Ranks; rank++)
        cudaSetDevice(rank), cudaStreamCreate(&streams[rank]);
    all_reduce<int8_t>("Int8", ncclInt8);
    all_reduce<uint8_t>("Uint8", ncclUint8);
    all_reduce<int>("Int32", ncclInt32);
    all_reduce<unsigned>("Uint32", ncclUint32);
    all_reduce<int64_t>("Int64", ncclInt64);
    all_reduce<uint64_t>("Uint64", ncclUint64);
    all_reduce<half>("Float16", ncclFloat16);
    all_reduce<float>("Float32", ncclFloat32);
    all_reduce<double>("Float64", ncclFloat64);
    all_reduce<nv_bfloat16>("Bfloat16", ncclBfloat16);
    all_reduce<__nv_fp8_e4m3>("Float8e4m3", ncclFloat8e4m3);
    all_reduce<__nv_fp8_e5m2>("Float8e5m2", ncclFloat8e5m2);
    CHECK(ncclReduce, rank == Root && i < Count ? reduced(ncclSum, i) : -1, ncclSum, Root);
    CHECK(ncclReduceScatter, i < Count ? reduced(ncclMax, rank * Count + i) : -1, ncclMax);
    CHECK(ncclBroadcast, i < Count ? element(Root, i) : -1, Root);
    CHECK(ncclAllGather, element(i / Count, i % Count));
    CHECK(ncclAlltoAll, element(i / Count, rank * Count + i % Count));
    CHECK(ncclGather, rank == Root ? element(i / Count, i % Count) : -1, Root);
    CHECK(ncclScatter, i < Count ? element(Root, rank * Count + i) : -1, Root);
    ring();
    threads();

    auto unequal = [](int rank, int *in, int *out) {
        return ncclAllGather(in, out, 1 + rank / 9, ncclInt, comms[rank], streams[rank]);
    };
    printf("status of unequal counts: %d\n",
           count_wrong<int>(unequal, [](int, int) { return -1; }));
    const int twice[] = {3, 3};
    ncclComm_t pair[2];
    printf("status of one device twice: %d\n", ncclCommInitAll(pair, 2, twice));
    for (ncclComm_t comm : comms)
        ncclCommDestroy(comm);
}
