#!/usr/bin/env bash
# Usage: threads.sh RUNTIME [SECONDS]. ThreadSanitizer finds no race in that build of the runtime.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

nvcc -O1 -c "$repository/tests/runtime/threads.cu" -o threads.o
c++ -fsanitize=thread threads.o "$1" "-Wl,-rpath,$(dirname "$1")" -o threads
export CUPEL_ROOT=$toolkit TSAN_OPTIONS="halt_on_error=1 allocator_may_return_null=1"
# The sanitizer needs its own address ranges, which a widely randomised layout may take.
run=(setarch "$(uname -m)" -R)
"${run[@]}" true 2>/dev/null || run=(env)
mentions '^right$' "${run[@]}" ./threads "${2:-60}"
