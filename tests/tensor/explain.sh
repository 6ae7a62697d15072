#!/usr/bin/env bash
# Every GEMM is recovered, and a kernel that is not says why.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

# Usage: every_kernel_has LINE KEY. Each line of the last report that starts with KEY is LINE.
every_kernel_has() {
    [ "$(grep "^$2" log | sort -u)" = "$1" ] || fail "not every kernel has '$1': $(cat log)"
}

for case in conformance/tensor_{gemm_pipelined,gemm_swizzled,gemm_int4,gemm_int8,attention} \
    programs/tensor_experts; do
    mentions '^proved: ' cupel explain "$repository/tests/$case.cu"
    every_kernel_has 'tensor: recovered' tensor:
    case $case in
    *pipelined | *swizzled | *experts) every_kernel_has 'shuffles left in the loop: 0' shuffles ;;
    esac
    [[ $case != *pipelined ]] || grep -q 'keeps only the stage in use' log || fail "$(cat log)"
done

doubles=$repository/tests/programs/tensor_warp_tile.cu
reason='tensor: exact \(matmul2d does not multiply doubles, .*tensor_warp_tile.cu:[0-9]+\)'
mentions "^$reason" cupel explain "$doubles"
mentions "warning: $reason" nvcc -c "$doubles"

prints '' nvcc -c "$repository/tests/tensor/product.cu"
mentions '^product: f16 x f16 -> f32, 16 x 32 x 16' \
    env CUPEL_TENSOR_DIAG=1 nvcc -c "$repository/tests/tensor/product.cu"
