#!/usr/bin/env bash
# Usage: through_ptx.sh CASE. The case passes with its device code stored as LLVM's PTX.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

NVCC_APPEND_FLAGS=--via-ptx "$repository/tests/program.py" build "$1" program
grep -qa '^\.address_size 64' program || fail "the program holds no PTX"
"$repository/tests/program.py" run "$1" program
