# Warnings are those that nvcc and GCC would give.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"
cat >sound.cu <<'SOURCE'
__device__ int twice(int x)
{
    int sum = x + x;
#ifdef __CUDA_ARCH__
    return sum;
#endif
};
struct Pair {
    int items[2];
} pair = {1, 2};
SOURCE
prints '' nvcc -c sound.cu -Xcompiler -Wall,-Wextra-semi

echo 'int slip(int x) { int idle; if (x) return 1; }' >slip.cu
mentions "unused variable 'idle'" nvcc -c slip.cu
grep -q 'does not return a value' log || fail "a missing result goes unreported"
