# Lanes take turns only where that keeps the kernel small enough to compile, and the trace says which.
source=$(cd "$(dirname "$0")" && pwd)/lockstep.cu
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

for pair in 4:scheduled 160:lockstep; do
    nvcc -DROUNDS="${pair%:*}" "$source" -o mix
    mentions "variant=${pair#*:} " env CUPEL_TRACE=1 ./mix
    prints '0 wrong' ./mix
done
