#include <cstdio>

__global__ void in_float(float *x)
{
    *x = expf(*x);
}

__global__ void in_double(double one, double *out)
{
    out[0] = one / 3;
    out[1] = one + 0x1p-40;
    out[2] = sqrt(one + one);
    out[3] = exp(one);
    out[4] = out[5];
}

int main()
{
    double values[6] = {0, 0, 0, 0, 0, 0.1}, *device;
    cudaMalloc(&device, sizeof values);
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
    in_double<<<1, 1>>>(1, device);
    cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
    printf("%.13f %.13f %.13f %.13f, copied %.17g\n", values[0], values[1], values[2], values[3],
           values[4]);
    return cudaFree(device) != cudaSuccess;
}
