# Lanes take turns only where that keeps the kernel small enough to compile, and cupel says which.
source=$(cd "$(dirname "$0")" && pwd)/lockstep.cu
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

for pair in 4:scheduled 160:lockstep; do
    nvcc -DROUNDS="${pair%:*}" "$source" -o mix
    mentions "variant=${pair#*:} " env CUPEL_TRACE=1 ./mix
    [ "$(./mix 2>"${pair#*:}.errors")" = '0 wrong' ] || fail "wrong results when ${pair#*:}"
done
[ ! -s scheduled.errors ] || fail "a needless message: $(cat scheduled.errors)"
[ "$(grep -c 'too many warp operations' lockstep.errors)" = 1 ] || fail "lockstep goes unsaid"
