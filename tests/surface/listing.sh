# `cupel surface` lists what is implemented, and nothing that only refuses.
# shellcheck source=tests/driver/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../driver/common.sh"

cupel surface >listing
listed() {
    grep -qF -- "\`$1\`" listing
}

for name in cudaMalloc cuMemAlloc nvrtcCompileProgram cublasSgemm cusparseSpMV nvmlInit \
    -arch -maxrregcount mul.wide CUPEL_TRACE MVCC_KEEP; do
    listed $name || fail "$name is not listed"
done

# A program can link against each of these.
for name in cudaGraphicsMapResources cuTexRefCreate cufftXtSetGPUs cusparseCreateBsr \
    nvmlDeviceGetFanSpeed; do
    grep -qF $name "$toolkit"/lib/lib* || fail "no library has $name"
    ! listed $name || fail "$name is listed, and only refuses"
done
find "$repository/src" \( -name refusals.c -o -name unsupported.c \) -exec cat {} + |
    grep -oE '\bcu[A-Za-z0-9_]+' | sed "s/.*/\`&\`/" >refused
! grep -Ff refused listing || fail "these are listed, and only refuse"

mentions '^# Settings' cupel surface settings
! grep -q cudaMalloc log || fail "one topic brings another"
refuses 1 "Unknown topic 'metal'" cupel surface metal
refuses 1 'takes no topic' cupel surface --diagnostics ptx
refuses 1 'Cannot read .*install cupel again' env CUPEL_ROOT="$scratch" cupel surface

# The table of settings has exactly those that the code reads.
cupel surface settings | grep -oE 'CUPEL_[A-Z0-9_]+' | cut -d _ -f 2- | sort >documented
grep -rhoE '(setting[a-z_]*|read_number)\("[A-Z0-9_]+"' "$repository/src" | cut -d '"' -f 2 |
    sort -u | diff documented - || fail "src/support/settings.def differs from the code"

# Messages appear with their remedies, whether they are reported directly or returned first.
cupel surface --diagnostics >diagnostics
mentions "^\| Unknown topic '…' \| cupel --help lists them \|" cat diagnostics
mentions '^\| computed goto is not supported in device code \| use a switch \|' cat diagnostics
mentions '^- --diagnostics takes no topic$' cat diagnostics
