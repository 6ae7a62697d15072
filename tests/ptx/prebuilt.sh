#!/usr/bin/env bash
# Usage: prebuilt.sh CASE. Built by plain clang, with a standard fat binary, it passes in `cupel run`.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"
# shellcheck source=tests/ptx/stock.sh
. "$repository/tests/ptx/stock.sh"

clang_cuda --cuda-device-only -S "$1" -o device.ptx
"$repository/tests/ptx/fat_binary.py" device.fatbin device.ptx
link_with device.fatbin "$1" prebuilt
printf '#!/bin/sh\nexec cupel run "%s"\n' "$PWD/prebuilt" >program
chmod +x program
"$repository/tests/program.py" run "$1" program
