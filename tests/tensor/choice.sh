#!/usr/bin/env bash
# Which twin runs, and what the user is told.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

nvcc -O2 "$repository/tests/tensor/product.cu" -o product
export CUPEL_TRACE=1
mentions variant=recovered ./product 64
mentions variant=exact env CUPEL_TENSOR_EXACT=1 ./product 64
mentions variant=exact env MVCC_TENSOR_EXACT=1 ./product 64
mentions 'tensor: exact .*whole warps' ./product 40
mentions variant=exact ./product 40

nvcc -O2 "$repository/tests/programs/tensor_stages.cu" -o stages
./stages >log 2>&1
prints 'clears_source patches_stage warps_differ exits_early' \
    sh -c "awk '/lies in device memory/ { print \$2 }' log | xargs"

[ "$(uname)" = Linux ] || exit 0
standin=$repository/tests/with-metal-standin
mentions variant=recovered "$standin" ./product 64
mentions variant=exact "$standin" --profile m1-14 ./product 64
mentions variant=exact "$standin" --profile m1-15 ./product 64
export CUPEL_STANDIN_OTHER_LAYOUT=1
mentions 'tensor: exact .*layout probe failed' "$standin" ./product 64
mentions variant=exact "$standin" ./product 64
