# A pointer that is chosen from a few functions brings only those into the kernel.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"

cat >choose.cu <<'END'
__device__ int first(int x) { return x + 1111; }
__device__ int second(int x) { return x ^ 2222; }
__device__ int third(int x) { return x * 3333; }
__device__ int (*table[])(int) = {first, second, third};

__global__ void choose(int *x) { x[0] = (x[1] ? first : x[2] ? second : nullptr)(x[0]); }
__global__ void look_up(int *x) { x[0] = table[x[1]](x[0]); }
END

constants() {
    cupel compile --emit=msl --entry "$1" choose.cu | grep -Eo '1111|2222|3333' | sort -u | xargs
}

prints '1111 2222' constants choose
prints '1111 2222 3333' constants look_up
