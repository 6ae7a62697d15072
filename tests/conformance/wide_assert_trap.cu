// Checks that a failed device assert and a trap end the kernel and are reported as sticky errors.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#define CHECK(call) check((call), __LINE__)
static void check(cudaError_t status, int line)
{
    if (status == cudaSuccess)
        return;
    std::printf("error at line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

__device__ __noinline__ int checkedHalf(int value)
{
    assert(value % 2 == 0);
    return value / 2;
}

// The threads that do not fail go on to a barrier, which must not leave the kernel hanging.
__global__ void work(int *out, int asserting, int trapping)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = checkedHalf(6 * i + (i == asserting));
    if (i == trapping)
        __trap();
    __syncthreads();
    atomicAdd(out, value);
}

// CUDA does not say which error a trap gives, so only the assert error is told apart.
const char *describe(cudaError_t status)
{
    return status == cudaSuccess ? "success" : status == cudaErrorAssert ? "assert" : "other error";
}

void scenario(const char *name)
{
    int *out, sum = -1;
    CHECK(cudaMalloc(&out, sizeof(int)));
    CHECK(cudaMemset(out, 0, sizeof(int)));
    work<<<3, 50>>>(out, -1, -1);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost));
    std::printf("%s: sum of a healthy launch %d\n", name, sum);

    work<<<3, 50>>>(out, std::strcmp(name, "assert") ? -1 : 83,
                    std::strcmp(name, "trap") ? -1 : 83);
    cudaError_t first = cudaDeviceSynchronize();
    std::printf("%s: synchronize gives %s\n", name, describe(first));
    std::printf("%s: last error is %s\n", name, describe(cudaGetLastError()));

    auto later = [&](const char *call, cudaError_t status) {
        std::printf("%s: %s gives %s, same as before %d\n", name, call, describe(status),
                    status == first);
    };
    later("second synchronize", cudaDeviceSynchronize());
    later("copy", cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost));
    work<<<3, 50>>>(out, -1, -1);
    later("next launch", cudaDeviceSynchronize());
    later("free", cudaFree(out));
}

// A sticky error spoils the whole process, so the program runs itself once for each scenario.
int main(int argc, char **argv)
{
    if (argc > 1) {
        scenario(argv[1]);
        return 0;
    }
    for (const char *name : {"healthy", "assert", "trap"}) {
        std::string command = std::string("'") + argv[0] + "' " + name;
        int status = std::system(command.c_str());
        std::printf("%s: process status %d\n", name, status);
        std::fflush(stdout);
    }
}
