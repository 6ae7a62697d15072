#!/usr/bin/env bash
# Usage: random.sh [COUNT]
# No random chain with a conflict is fused, and most of the others are.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

nvcc -O1 -std=c++17 -w "$repository/tests/fusion/random.cu" -o random
cupel explain --run ./random "${1:-2000}" 2>said || fail "$(tail -n 3 said)"
awk '
    /^seed/ { seed = $2; safe = $3 == "is"; chains[safe]++ }
    /^cupel: fused/ { fused[safe]++; if (!safe) print "seed " seed " conflicts, and is fused" }
    END {
        print fused[1] + 0 " of " chains[1] " safe chains are fused, and " fused[0] + 0 " of " chains[0] " others"
        exit fused[0] || 2 * fused[1] < chains[1] || 4 * chains[0] < chains[1]
    }' said
