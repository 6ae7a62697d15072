// Runs every workload of KERNELS through the CUDA runtime. Usage: cuda_host [large]
#include "harness.h"

#define KERNEL(name) \
    __global__ void name(const float *a, const float *b, const unsigned *bits, float *out, int n)
#include KERNELS

typedef void (*Kernel)(const float *, const float *, const unsigned *, float *, int);

static void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    exit(1);
}

template <class T> static T *upload(const T *host, size_t bytes)
{
    T *device;
    check(cudaMalloc(&device, bytes));
    check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    return device;
}

static void measure(const Workload *w, Kernel kernel, int launches)
{
    HostBuffers h = make_inputs(w->bytes);
    float *a = upload(h.a, w->bytes), *b = upload(h.b, w->bytes), *out = upload(h.out, w->bytes);
    unsigned *bits = upload(h.bits, w->bytes);
    dim3 grid(w->grid[0], w->grid[1]), block(w->block[0], w->block[1]);
    double best = 1e30;
    for (int run = 0; run <= TIMED_RUNS; run++) {
        double start = now();
        for (int i = 0; i < launches; i++)
            kernel<<<grid, block>>>(a, b, bits, out, w->n);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        double seconds = (now() - start) / launches;
        if (run > 0 && seconds < best)
            best = seconds;
    }
    check(cudaMemcpy(h.out, out, w->bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(a)), check(cudaFree(b)), check(cudaFree(bits)), check(cudaFree(out));
    report(w, best, h);
}

int main(int argc, char **argv)
{
    bool large = argc > 1 && !strcmp(argv[1], "large");
#define WORKLOAD(kernel, ...)                                              \
    {                                                                      \
        DESCRIBE(kernel, __VA_ARGS__) measure(&w, kernel, large ? 10 : 1); \
    }
#include KERNELS
}
