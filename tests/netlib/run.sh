#!/usr/bin/env bash
# Usage: run.sh ADAPTER TYPE. Netlib's three test programs for that type pass against cuBLAS.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

programs=/usr/lib/$(uname -m)-linux-gnu/blas
[ -x "$programs/xblat1$2" ] || skip "needs Debian's libblas-test"

for level in 1 2 3; do
    program=$programs/xblat$level$2 input=$programs/$2blat$level.in
    # No routine may fall through to Netlib's own library, but two that cuBLAS has never had.
    comm -12 <(nm -Duj "$program" | sort) <(nm -DUj "$programs/libblas.so.3" | sort) |
        comm -23 - <(nm -DUj "$1" | sort) >missing
    ! grep -Evx 'lsame_|sdsdot_|dsdot_' missing || fail "the adapter lacks these routines"

    [ $level != 1 ] || input=/dev/null
    LD_PRELOAD=$1 "$program" <"$input" >"$2blat$level.log" || fail "$program failed"
    cat "$2blat$level".* >summary
    ! grep -E 'FAIL|FATAL|SUSPECT|ILLEGAL|\*\*\*' summary || fail "level $level has errors"
    if [ $level = 1 ]; then
        [ "$(grep -c -- '- PASS -' summary)" = "$(grep -c 'Test of subprogram' summary)" ] ||
            fail "level 1 did not finish"
        continue
    fi
    routines=$(grep -Ec '^[A-Z0-9]+ +T PUT F FOR NO TEST' "$input")
    prints "$routines" grep -c 'PASSED THE COMPUTATIONAL TESTS' summary
    prints "$routines" grep -c 'PASSED THE TESTS OF ERROR-EXITS' summary
done
