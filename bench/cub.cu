// Times CUB's reduction, scan and radix sort, and checks each against the host.
//
//     cub [log2 of the number of keys, 26 by default]
//
// Prints a name, the best time in seconds and a checksum for each, so that the same source can be
// compared under two compilers.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

using Keys = std::vector<uint32_t>;

static void require(bool condition, const char *name, const char *problem)
{
    if (condition)
        return;
    fprintf(stderr, "%s: %s\n", name, problem);
    exit(1);
}

static void check(cudaError_t status, const char *name)
{
    require(status == cudaSuccess, name, cudaGetErrorString(status));
}

// `call` takes CUB's two arguments for temporary storage.
template <class Call> static float best_seconds(const char *name, Call call)
{
    size_t size = 0;
    void *storage;
    check(call(nullptr, size), name);
    check(cudaMalloc(&storage, size), name);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = 1e30f;
    for (int round = 0; round < 6; round++) {
        cudaEventRecord(start);
        check(call(storage, size), name);
        cudaEventRecord(end);
        check(cudaEventSynchronize(end), name);
        float milliseconds;
        cudaEventElapsedTime(&milliseconds, start, end);
        best = std::min(best, milliseconds / 1000);
    }
    cudaFree(storage);
    return best;
}

static Keys download(const uint32_t *device, size_t count)
{
    Keys host(count);
    check(cudaMemcpy(host.data(), device, count * sizeof *device, cudaMemcpyDeviceToHost), "copy");
    return host;
}

static uint32_t total(const Keys &keys)
{
    return std::accumulate(keys.begin(), keys.end(), 0u);
}

int main(int argc, char **argv)
{
    int exponent = argc > 1 ? atoi(argv[1]) : 26;
    require(exponent >= 1 && exponent <= 30, "usage", "cub [1 to 30]");
    int count = 1 << exponent;
    Keys keys(count);
    uint64_t seed = 1;
    for (uint32_t &key : keys)
        key = (seed = seed * 6364136223846793005 + 1442695040888963407) >> 32;
    uint32_t *in, *out;
    check(cudaMalloc(&in, count * sizeof *in), "allocation");
    check(cudaMalloc(&out, count * sizeof *out), "allocation");
    check(cudaMemcpy(in, keys.data(), count * sizeof *in, cudaMemcpyHostToDevice), "copy");

    float seconds = best_seconds("reduce", [=](void *storage, size_t &size) {
        return cub::DeviceReduce::Sum(storage, size, in, out, count);
    });
    require(download(out, 1)[0] == total(keys), "reduce", "wrong result");
    printf("reduce %.6f %u\n", seconds, total(keys));

    seconds = best_seconds("scan", [=](void *storage, size_t &size) {
        return cub::DeviceScan::InclusiveSum(storage, size, in, out, count);
    });
    Keys sums(count);
    std::partial_sum(keys.begin(), keys.end(), sums.begin());
    require(download(out, count) == sums, "scan", "wrong result");
    printf("scan %.6f %u\n", seconds, total(sums));

    seconds = best_seconds("radix_sort", [=](void *storage, size_t &size) {
        return cub::DeviceRadixSort::SortKeys(storage, size, in, out, count);
    });
    Keys sorted = download(out, count);
    require(std::is_sorted(sorted.begin(), sorted.end()) && total(sorted) == total(keys),
            "radix_sort", "wrong result");
    printf("radix_sort %.6f %u\n", seconds, sorted[count / 2]);
}
