# The CUPEL_* variables of the runtime, and their MVCC_* aliases.
# shellcheck source=tests/runtime/common.sh
. "$(dirname "$0")/common.sh"

trace() {
    echo "cupel: launch kernel=add_one device=cpu variant=[a-z]+ source=$1 grid=2,1,1 block=128,1,1"
}

unset CUPEL_CACHE_DIR
export MVCC_CACHE_DIR=$scratch/aliased
mentions "^$(trace compiled)$" env CUPEL_TRACE=1 "$workload" launch
[ -d aliased ] || fail "MVCC_CACHE_DIR was not used"
mentions "^$(trace cache)$" env CUPEL_TRACE=1 "$workload" launch
[ "$(grep -c '^cupel: launch' log)" = 2 ] || fail "not one line for each launch: $(cat log)"
prints '2 alone' env CUPEL_TRACE=0 "$workload" launch

mentions '^1 sm_89 101376 ' "$workload" describe
whole=$(awk '{ print $4 }' log)
for prefix in CUPEL MVCC; do
    mentions '^16 sm_90 232448 ' env ${prefix}_DEVICES=16 ${prefix}_ARCH=sm_90 "$workload" describe
    mentions ' ' env ${prefix}_MEM_FRACTION=0.25 "$workload" describe
    [ "$(awk '{ print $4 }' log)" -lt $((whole / 3)) ] || fail "${prefix}_MEM_FRACTION has no effect"
    mentions "kept $prefix/.*add_one-.*\.metal" env ${prefix}_KEEP=$prefix ${prefix}_VERBOSE=1 \
        "$workload" launch
    grep -q 'metal_stdlib' $prefix/*.metal || fail "${prefix}_KEEP left no MSL"
done
mentions '^2 sm_89 32768 ' env CUPEL_DEVICES=2 MVCC_DEVICES=3 CUPEL_SHARED_LIMIT=32768 "$workload" describe

for bad in DEVICES=0 DEVICES=17 DEVICES=two ARCH=sm_100 SHARED_LIMIT=1 MEM_FRACTION=2 DEVICE=gpu; do
    refuses 1 "CUPEL_${bad%=*} is '${bad#*=}'" env "CUPEL_$bad" "$workload" describe
done
