# A program's memory is its data and little more, however long it runs.
# shellcheck source=tests/runtime/common.sh
. "$(dirname "$0")/common.sh"

# Usage: at_most LIMIT MODE
at_most() {
    local figure
    figure=$("$workload" "$2") || fail "$2 failed: $figure"
    echo "$2: $figure"
    [ "$figure" -le "$1" ] || fail "$2 gives $figure, which is above $1"
}

# Megabytes beyond the data, with the compiler and without.
at_most 64 peak
at_most 64 peak
# Kilobytes of growth. The commands in flight vary by less; a leak of five bytes a launch is more.
at_most 4096 launches
at_most 4096 allocations
at_most 4096 graphs
