# Mistakes give CUDA's codes, and the program goes on.
# shellcheck source=tests/runtime/common.sh
. "$(dirname "$0")/common.sh"

prints '' "$workload" refusals
prints '' env CUPEL_MEM_FRACTION=0.05 "$workload" exhaustion
mentions '^2 with a compiler$' "$workload" wild_pointers
