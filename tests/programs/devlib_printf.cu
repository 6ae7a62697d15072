// The corners of device printf.
#include <cstdio>

#define EIGHT "%d %d %d %d %d %d %d %d "
#define EIGHT_FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7

__global__ void corners(int n, const char *nothing)
{
    printf("star width [%*d] [%-*d]\n", n, 1, n, 2);
    printf("hexadecimal floats %a %.2A\n", 0.375 * n, 1000.0);
    printf("null string [%s], empty [%s]\n", nothing, "");
    printf("pointer %p\n", (void *)0x1234);
    printf("alternate [%#o] [%#.0f] [%05.1f] [%3c] [%-3c]\n", n, 2.0, 2.25, 'a', 'b');
    printf("size %lu\n", sizeof(double) << 32);
    printf("long %s\n", "0123456789 0123456789 0123456789 0123456789 0123456789 0123456789 "
                        "0123456789 0123456789 0123456789 0123456789");
    printf(EIGHT EIGHT EIGHT EIGHT "\n", EIGHT_FROM(0), EIGHT_FROM(8), EIGHT_FROM(16),
           EIGHT_FROM(24));
    printf("null format returns %d\n", printf(nothing));
}

int main()
{
    corners<<<1, 1>>>(5, nullptr);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%s\n", cudaGetErrorName(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20)));
}
