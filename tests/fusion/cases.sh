#!/usr/bin/env bash
# What is fused, what is not and why, and that the bits stay the same.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"
here=$repository/tests/fusion

nvcc -std=c++17 "$here/cases.cu" -o cases
printf '# As mvcc writes them.\nscale shift b 1 0\r\n\n  ::shift\tcurve<float> # the last\n' >edges
{
    cupel explain --run ./cases graphs
    MVCC_GRAPH=edges cupel explain --run ./cases streams
} >said 2>&1 || fail "$(cat said)"
diff -u "$here/cases.expected" said

mentions 'it is recursive' cupel explain "$repository/tests/programs/language_mutual_recursion.cu"

export CUPEL_TRACE=1
mentions 'kernel=scale\(0,8,16\)\+shift\(32,0,16\) .*variant=fused' ./cases pair
[ "$(grep -c launch log)" = 5 ] || fail "$(cat log)"
mentions 'device=metal variant=fused' "$repository/tests/with-metal-standin" ./cases pair
mentions launch env CUPEL_FUSE=0 ./cases pair
[ "$(grep -c variant=plain log)" = 8 ] || fail "$(cat log)"
mentions '^cudaErrorIllegalAddress' ./cases fault
grep -q variant=fused log || fail "$(cat log)"
unset CUPEL_TRACE

# What one part stores, the next has in a register.
mkdir kept
CUPEL_KEEP=kept ./cases pair
fused=$(grep -l 'from scale(.*+shift' kept/*)
[ "$(grep -c '= \*(.*device' "$fused")" = 1 ] || fail "$(cat "$fused")"

refuses 1 "cannot read CUPEL_GRAPH's missing" env CUPEL_GRAPH=missing ./cases pair
printf 'scale shift\nscale\n' >short
refuses 1 'short:2: a line of CUPEL_GRAPH must name two kernels' env CUPEL_GRAPH=short ./cases pair
refuses 1 'is not text' env CUPEL_GRAPH=cases ./cases pair

mentions 'not fused: .*the sanitizer or a debugger' env CUPEL_EXPLAIN=1 cupel sanitize ./cases pair

mentions '^fusion: never \(it has a barrier\)' cupel explain --entry waiting "$here/cases.cu"
mentions '^fusion: where' cupel explain --entry scale "$here/cases.cu"
