#!/usr/bin/env bash
# Usage: random_programs.sh [FIRST_SEED [COUNT]]
# Random functions give the same results in a kernel as on the host.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$here/random_programs.py" "${1:-0}" "${2:-12}" "$scratch/programs.cu"
nvcc -O1 -std=c++17 -w -I "$here" "$scratch/programs.cu" -o "$scratch/programs"
"$scratch/programs"
