#!/usr/bin/env bash
# Compressed fat binaries run, and those that cannot are refused with the remedy.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"
# shellcheck source=tests/ptx/stock.sh
. "$repository/tests/ptx/stock.sh"

source=$repository/examples/vector_add.cu
pack=$repository/tests/ptx/fat_binary.py
clang_cuda --cuda-device-only -S "$source" -o device.ptx
for form in lz4 zstd; do
    "$pack" --form $form device.fatbin device.ptx
    link_with device.fatbin "$source" program
    mentions 'launch kernel' env CUPEL_TRACE=1 cupel run ./program
done

"$pack" --form machine device.fatbin device.ptx
link_with device.fatbin "$source" program
refuses 126 'SASS.*rebuild' cupel run ./program

sed '/ld\.param/s/ld\./lx./' device.ptx >broken.ptx
"$pack" device.fatbin broken.ptx
link_with device.fatbin "$source" program
refuses 1 ":$(grep -n -m 1 'lx\.param' broken.ptx | cut -d : -f 1): error" cupel run ./program
