// Source that only nvcc's way of compiling the host side accepts.
#include <cstdio>

#ifdef __CUDA_ARCH__
__device__ long long atomicAdd(long long *address, long long value)
{
    return atomicAdd((unsigned long long *)address, (unsigned long long)value);
}
#endif

template <class T> struct Counter {
    T *total;
    __device__ void add(int amount) { atomicAdd(total, amount); }
};
template <class T> __device__ Counter(T *) -> Counter<T>;

template <class T> __global__ void __launch_bounds__(64) count(T *total);
template <class T> __global__ void __launch_bounds__(64) count(T *total)
{
#pragma unroll
    for (int i = 1; i <= 2; i++)
        Counter{total}.add(-i);
}

int main()
{
    long long *total;
    cudaMallocManaged(&total, sizeof *total);
    *total = 1000;
    count<<<1, 64>>>(total);
    cudaDeviceSynchronize();
    printf("%lld on line %d\n", *total, __LINE__);
}
