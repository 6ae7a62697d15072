#!/usr/bin/env bash
# Two processes share memory in each of CUDA's three ways, and Metal says that it cannot.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

[ "$(uname)" = Linux ] || skip "only Linux shares memory between processes"
nvcc -O1 "$repository/tests/runtime/sharing.cu" -lcuda -o sharing
for way in legacy pool virtual; do
    mentions '^shared$' ./sharing $way
done
refuses 1 'only on the cpu device' env CUPEL_STANDIN_BUILD="$toolkit/.." "$repository/tests/with-metal-standin" ./sharing legacy
