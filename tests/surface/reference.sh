# The committed reference pages are those that the toolkit gives.
# shellcheck source=tests/driver/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../driver/common.sh"

"$repository/tools/write-reference" pages
diff -ru "$repository/docs/reference" pages || fail "docs/reference is stale; run make reference"
