# The kernel cache: spares the compiler, and survives races, damage and folders that it cannot write.
# shellcheck source=tests/runtime/common.sh
. "$(dirname "$0")/common.sh"

entries() {
    find cache -type f | sort
}

rebuilds() {
    prints '2 with a compiler' "$workload" launch
    prints '2 alone' "$workload" launch
    prints "$sound" entries
}

# Processes race to fill an empty cache.
for racer in 1 2 3 4; do
    "$workload" launch >"racer$racer" 2>&1 &
done
wait
for racer in 1 2 3 4; do
    mentions '^2 (alone|with a compiler)$' cat "racer$racer"
done
prints '2 alone' "$workload" launch
sound=$(entries)
prints '' find cache -name '*.tmp'
first=$(entries | head -n 1) last=$(entries | tail -n 1)
[ "$first" != "$last" ] || fail "a translation and its code should be two entries"

# An empty entry, a cut one, a changed byte, and another entry's contents.
: >"$first"
rebuilds
head -c 100 "$last" >part && mv part "$last"
rebuilds
printf '\377\376' | dd of="$first" bs=1 seek=300 conv=notrunc 2>/dev/null
rebuilds
cp "$first" "$last"
rebuilds

# Usage: compiles_anyway CAUSE COMMAND...
compiles_anyway() {
    local output
    output=$("${@:2}" "$workload" launch 2>&1) || fail "the program failed: $output"
    [[ $output == "cupel: cannot write the kernel cache in "*"($1)"*CUPEL_CACHE_DIR*$'\n2 with a compiler' ]] ||
        fail "the program printed '$output'"
    [ "$(wc -l <<<"$output")" -eq 2 ] || fail "the warning is repeated: $output"
}

without_privilege() {
    if [ "$(id -u)" = 0 ]; then setpriv --bounding-set=-dac_override "$@"; else "$@"; fi
}

# No file may grow beyond one block, which cuts a write short as a full disk does.
on_full_disk() (
    trap '' XFSZ
    ulimit -f 1
    "$@"
)

chmod -R a-w cache
prints '2 alone' without_privilege "$workload" launch
chmod -R u+w cache
rm -r cache/*
chmod a-w cache
compiles_anyway 'Permission denied' without_privilege
chmod u+w cache
compiles_anyway 'File too large' on_full_disk
prints '' find cache -name '*.tmp'
rebuilds
