# No file of NVIDIA's toolkit is read or linked, even where one is installed and a build names it.
# A decoy stands in for that toolkit, and a real one is watched too.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"
[ "$(uname)" = Linux ] || skip "needs strace"

decoy=$PWD/cuda-decoy
mkdir -p "$decoy"/{bin,include,lib64/stubs,nvvm/libdevice} linked
for file in bin/ptxas include/{fatbinary_section.h,cuda.h,cuda_runtime.h,nvidia_only.h} \
    lib64/{libcudart.so,libcudart.so.13,libcudart_static.a,libcudadevrt.a,stubs/libcuda.so} \
    nvvm/libdevice/libdevice.10.bc; do
    echo '/* a decoy */' >"$decoy/$file"
done
chmod +x "$decoy/bin/ptxas"
export PATH=$toolkit/bin:$decoy/bin:$PATH CUDA_HOME=$decoy CUDA_PATH=$decoy CPATH=$decoy/include \
    LIBRARY_PATH=$decoy/lib64:$decoy/lib64/stubs LD_LIBRARY_PATH=$decoy/lib64 CUPEL_CACHE_DIR=$PWD/cache

# Appends the real path of each file that the command, or any child, opens or runs.
traced() {
    strace -f -qq -z -y -e trace=open,openat,execve -o trace "$@"
    sed -n -e 's/.* = [0-9]*<\(.*\)>$/\1/p' -e 's/^[0-9 ]*execve("\([^"]*\)".*/\1/p' trace >>opened
}

for runtime in static shared; do
    traced nvcc squares.cu main.cpp -I"$decoy/include" -L"$decoy/lib64" -lcuda -cudart $runtime
    prints '0 1 4 9' traced ./a.out
done
echo '#include <cublas_v2.h>
int main() { cublasHandle_t handle; return cublasCreate(&handle); }' >blas.cpp
echo '/* a decoy */' >"$decoy/lib64/libcublas.so.13"
traced nvcc blas.cpp -lcublas
traced ./a.out
mentions "^$toolkit/include/cuda_runtime.h" cat opened
mentions "^$toolkit/lib/libcupel.so" cat opened
! grep -E "^($decoy|/usr/local/cuda|/opt/cuda|/opt/nvidia|/usr/lib/(cuda|nvidia))" opened ||
    fail "these files of NVIDIA's were read"

# Some machines link NVIDIA's headers into a folder that compilers always search.
ln -s "$decoy/include/nvidia_only.h" linked/
for source in uses.cu uses.cpp; do
    echo '#include <nvidia_only.h>' >$source
    refuses 1 "cupel does not provide 'nvidia_only.h'" nvcc -c $source -isystem linked
    absent uses.o
done
