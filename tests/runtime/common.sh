# Sourced by each script here: the driver tests' assertions, an empty kernel cache, and `workload`.
# shellcheck source=tests/driver/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../driver/common.sh"
export CUPEL_CACHE_DIR=$scratch/cache
# shellcheck disable=SC2034
workload=$1
