# nvcc's phases, the names of its outputs, and its answers to bad input.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"
mkdir temporary objects
export TMPDIR=$PWD/temporary

prints '' nvcc -c squares.cu main.cpp -odir objects -MMD -MP
mentions '^objects/squares.o : squares.cu' cat objects/squares.d
prints '' nvcc -lib objects/squares.o
prints '' nvcc objects/main.o a.a
works ./a.out
prints '' nvcc objects/main.o a.a -cudart shared -o shared
works ./shared
mentions '^squares.o : squares.cu' nvcc -M squares.cu
mentions 'arch 860' nvcc -E -x cu -arch=sm_86 <(echo 'arch __CUDA_ARCH__')

mentions 'compute_89' nvcc -dryrun squares.cu -o dry
absent dry
mentions "Unknown option '-fPIC'" nvcc -c squares.cu -fPIC
mentions "ignores '-fno-gnu-unique'" nvcc -c squares.cu -Xcompiler -fno-gnu-unique,-Werror
if [ "$(uname -m)" = x86_64 ]; then
    prints '' nvcc -c squares.cu -Xcompiler -msse2,-mfpmath=sse,-m64,-mtls-dialect=gnu2
fi

mentions '^#\$ .*clang' env CUPEL_KEEP=1 CUPEL_VERBOSE=1 CUPEL_VERIFY=1 nvcc -c squares.cu
mentions 'verify _Z6squarePi' env CUPEL_VERBOSE=1 CUPEL_VERIFY=1 nvcc -c squares.cu
mentions 'define .*_Z6squarePi' cat squares.ll
prints '' cupel check --policy squares._Z6squarePi.metal
prints "$(cat squares._Z6squarePi.metal)" cupel compile --emit=msl --entry square squares.cu
mentions 'define .*_Z6squarePi' cupel compile --emit ir squares.cu
refuses 1 'there is square\(int\*\)' cupel compile --emit=msl --entry cube squares.cu
refuses 1 'is not a source' cupel compile --emit=msl "$toolkit/bin/nvcc"
echo 'kernel void wide(device double *x [[buffer(0)]]) {}' >wide.metal
refuses 1 'wide.metal:1:.*double' cupel check wide.metal

refuses 1 'No input files' nvcc
refuses 1 "Could not open input file 'absent.cu'" nvcc absent.cu
refuses 1 "absent.c" nvcc absent.c
# ggml's build identifies the host compiler in this way.
[ "$(nvcc .c -Xcompiler -dumpversion 2>/dev/null)" = "$(cc -dumpversion)" ] ||
    fail "the host compiler was not asked for its version"
refuses 1 "what to do with 'wide.metal'" nvcc wide.metal
refuses 1 'single input file' nvcc -c squares.cu main.cpp -o both.o
refuses 1 'would overwrite' nvcc -c squares.cu -o ./squares.cu
refuses 1 "architecture 'sm_99'" nvcc -arch=sm_99 squares.cu
refuses 1 'CUPEL_CLANG' env CUPEL_CLANG=./absent nvcc -c squares.cu
refuses 1 "Unknown command 'absent'" cupel absent

# What cannot be translated is named with its line, and an earlier output does not survive.
cat >unsupported.cu <<'SOURCE'
__global__ void tensor_memory(unsigned *out)
{
    asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.b32 [%0], 32;" ::"l"(out));
}
SOURCE
touch unsupported.o
refuses 2 'unsupported.cu:3: error: .*tcgen05' nvcc -c unsupported.cu
absent unsupported.o

# An error beside something that needs mending is still reported at the user's line.
printf '__global__ void k() {}\nvoid f() { k<<<{1}, 1>>>(); }\nint x = absent;\n' >mixed.cu
refuses 2 "mixed.cu:3:.*'absent'" nvcc -c mixed.cu
! grep -q 'mixed.cu:2' log || fail "the mended line is reported: $(cat log)"

prints '' ls temporary
