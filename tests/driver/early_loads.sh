# The MSL of an unrolled loop loads before it stores, where `__restrict__` allows.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"

cat >scale.cu <<'END'
__global__ void scale(const float *PROMISE in, float *PROMISE out, int step)
{
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        if (float value = in[i * step]; value > 0)
            out[i * step] = value;
}
END

# Usage: accesses PROMISE COUNT. Prints an L for each load, and an S for each store.
accesses() {
    cupel compile --emit=msl -std=c++17 "-DPROMISE=$1" "-DCOUNT=$2" scale.cu |
        awk '/= \*\(device/ { printf "L" } /^ *\*\(device/ { printf "S" }'
}

prints LSLSLSLS accesses '' 4
prints LLLLSSSS accesses __restrict__ 4
# Only so many values wait in registers.
mentions '^L{17}S' accesses __restrict__ 40
