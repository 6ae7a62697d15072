# Sourced by each script here: a scratch folder that holds a copy of project/, and assertions.
set -euo pipefail
repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd -P "$scratch"
cp "$repository"/tests/driver/project/* .

# shellcheck disable=SC2034
toolkit=$CUPEL_ROOT
# Programs must find the toolkit as a user's would.
unset CUPEL_ROOT CUDA_HOME CUDA_PATH CUDACXX
export CUPEL_DEVICE=cpu

fail() {
    echo "line ${BASH_LINENO[${#BASH_LINENO[@]} - 2]}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# Usage: prints TEXT COMMAND...
prints() {
    local output
    output=$("${@:2}" 2>&1) || fail "'${*:2}' failed: $output"
    [ "$output" = "$1" ] || fail "'${*:2}' printed '$output', not '$1'"
}

# Usage: mentions PATTERN COMMAND...
mentions() {
    "${@:2}" >log 2>&1 || fail "'${*:2}' failed: $(cat log)"
    grep -Eq -- "$1" log || fail "'${*:2}' does not mention '$1': $(cat log)"
}

# Usage: refuses STATUS PATTERN COMMAND...
refuses() {
    local status=0
    "${@:3}" >log 2>&1 || status=$?
    [ $status = "$1" ] || fail "'${*:3}' exits with $status, not $1: $(cat log)"
    grep -Eq -- "$2" log || fail "'${*:3}' does not mention '$2': $(cat log)"
}

# Usage: absent FILE...
absent() {
    local file
    for file; do
        [ ! -e "$file" ] || fail "$file exists"
    done
}

# Runs a program of project/, with no toolkit on PATH.
works() {
    prints '0 1 4 9' env PATH=/usr/bin:/bin "$@"
}
