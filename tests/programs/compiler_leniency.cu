// nvcc: -O2 -w
// What C++ leaves undefined, or clang unfinished, and programs written for nvcc count on.
#include <cstdarg>
#include <cstdio>

__device__ int results[32], cell = 5;

// Only lane 0 sets the value that all pass to the shuffle.
__global__ void broadcast_unset()
{
    int first;
    if (threadIdx.x == 0)
        first = atomicAdd(&cell, 1);
    results[threadIdx.x] = __shfl_sync(~0U, first, 0) + threadIdx.x;
}

__host__ __device__ int ends_without_result(int *out, int value)
{
    if (value < 0)
        return -1;
    *out = value;
}

__global__ void ignore_results()
{
    ends_without_result(&results[threadIdx.x], 3 * threadIdx.x);
    atomicCAS(&cell, 6, 60);
}

__device__ __noinline__ double total(int reals, ...)
{
    va_list arguments;
    va_start(arguments, reals);
    double sum = va_arg(arguments, int);
    while (reals--)
        sum += va_arg(arguments, double);
    sum += *va_arg(arguments, int *) + va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

__global__ void variadic()
{
    float real = threadIdx.x + 0.25F;
    results[threadIdx.x] =
        threadIdx.x % 2 ? total(2, 'd', real, real, &cell, 0.5F) : total(0, 1, &cell, 2.0);
}

static void show(const char *name, void (*kernel)())
{
    int host[32];
    kernel<<<1, 32>>>();
    cudaError_t status = cudaMemcpyFromSymbol(host, results, sizeof host);
    printf("%s: %s %d %d %d\n", name, cudaGetErrorName(status), host[0], host[1], host[31]);
}

int main(int count, char **)
{
    show("unset", broadcast_unset);
    show("ignored", ignore_results);
    show("variadic", variadic);
    ends_without_result(&count, 7 * count);
    printf("host: %d\n", count);
}
