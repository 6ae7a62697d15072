// Runs every workload of KERNELS on the first OpenCL device.
#define CL_TARGET_OPENCL_VERSION 120
#include "harness.h"
#include <CL/cl.h>

static const char *source =
    "#define KERNEL(name) __kernel void name(__global const float *a, __global const float *b, "
    "__global const unsigned *bits, __global float *out, int n)\n"
    "#define AXES(f) ((uint3)(f(0), f(1), f(2)))\n"
    "#define threadIdx AXES(get_local_id)\n"
    "#define blockIdx AXES(get_group_id)\n"
    "#define blockDim AXES(get_local_size)\n"
    "#define __shared__ __local\n"
    "#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)\n"
    "#define atomicAdd atomic_add\n"
    "#define expf exp\n#define logf log\n#define sqrtf sqrt\n#define rsqrtf rsqrt\n#define fabsf "
    "fabs\n"
    "#include \"" KERNELS "\"\n";

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void check(cl_int status)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(1);
}

static void measure(const Workload *w)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, w->name, &status);
    check(status);
    HostBuffers h = make_inputs(w->bytes);
    void *host[4] = {h.a, h.b, h.bits, h.out};
    cl_mem device[4];
    for (int i = 0; i < 4; i++) {
        device[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, w->bytes, host[i], &status);
        check(status);
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &device[i]));
    }
    check(clSetKernelArg(kernel, 4, sizeof w->n, &w->n));
    size_t local[2] = {w->block[0], w->block[1]};
    size_t global[2] = {w->grid[0] * local[0], w->grid[1] * local[1]};
    double best = 1e30;
    for (int run = 0; run <= TIMED_RUNS; run++) {
        double start = now();
        check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
        check(clFinish(queue));
        double seconds = now() - start;
        if (run > 0 && seconds < best)
            best = seconds;
    }
    check(clEnqueueReadBuffer(queue, device[3], CL_TRUE, 0, w->bytes, h.out, 0, NULL, NULL));
    for (int i = 0; i < 4; i++)
        check(clReleaseMemObject(device[i]));
    report(w, best, h);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    const int large = 0;
#define WORKLOAD(kernel, ...)                      \
    {                                              \
        DESCRIBE(kernel, __VA_ARGS__) measure(&w); \
    }
#include KERNELS
}
