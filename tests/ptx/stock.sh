# Sourced after common.sh: builds programs as a user of plain clang would.
# shellcheck disable=SC2154
[ "$(uname)" = Linux ] || skip "programs for NVIDIA's runtime exist only on Linux"

clang_cuda() {
    "$CUPEL_CLANG" --driver-mode=g++ -x cuda -O2 -std=c++17 -w -nocudainc -nocudalib --cuda-path=/nonexistent \
        --no-offload-new-driver --cuda-gpu-arch=sm_89 --cuda-feature=+ptx88 -Xclang -target-sdk-version=13.0 \
        -D__CUDACC__ -isystem "$toolkit/include" -isystem "$toolkit/include/cccl" -include cuda_runtime.h "$@"
}

# Usage: link_with FAT_BINARY SOURCE PROGRAM. The program does not know where cupel lies.
link_with() {
    clang_cuda --cuda-host-only -Xclang -fcuda-include-gpubinary -Xclang "$1" -c "$2" -o host.o
    nm -u host.o | awk '$2 ~ /^(__)?cuda/ { print "void " $2 "(void) {}" }' >runtime.c
    cc -shared -fPIC runtime.c -Wl,-soname,libcudart.so.13 -Wl,--default-symver -o libcudart.so
    c++ host.o -L. -lcudart -o "$3"
    rm libcudart.so
}
