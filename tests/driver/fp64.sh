# Each mode of --fp64.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"
cat >third.cu <<'SOURCE'
#include <cstdio>
__global__ void divide(double *value) { *value /= 3; }
int main()
{
    double *value;
    cudaMallocManaged(&value, sizeof *value);
    *value = 1;
    divide<<<1, 1>>>(value);
    cudaDeviceSynchronize();
    printf("%a\n", *value);
}
SOURCE

prints 0x1.5555555555555p-2 nvcc third.cu -run
prints 0x1.5555555555555p-2 nvcc third.cu -run --fp64=emulate
mentions 'third.cu:2: warning: .*double' nvcc third.cu --fp64=warn
prints 0x1.5555555555555p-2 ./a.out
nvcc third.cu --fp64=demote
prints 0x1.555556p-2 ./a.out
refuses 1 'emulate\|warn\|demote' nvcc third.cu --fp64=fast
