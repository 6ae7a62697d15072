# Usage: build_pycuda.sh FOLDER
# Builds PyCUDA's source package against the toolkit, into FOLDER/packages. It is built again only
# when the package, this script or a header has changed.
set -euo pipefail
folder=$1
sources=$(python3 -c 'import sys; print(sys.prefix)')/sources
package=$(find "$sources" -name 'pycuda-*.tar.gz' | sort | tail -n 1)
if [ -z "$package" ]; then
    echo "PyCUDA is not in $sources; run tools/install-dependencies test" >&2
    exit 1
fi

if [ -e "$folder/built" ] &&
    [ -z "$(find "$package" "$0" "$CUPEL_ROOT/include" -type f -newer "$folder/built")" ]; then
    exit
fi
rm -rf "$folder"
mkdir -p "$folder/source"
cd "$folder/source"
tar -xzf "$package" --strip-components=1

# setup.py finds the toolkit by the nvcc on PATH. Without optimisation it builds sooner.
flags='-O0 -g0 -w -MD'
env -u CPATH -u LIBRARY_PATH CFLAGS="$flags" CXXFLAGS="$flags" \
    python3 setup.py --quiet build --build-lib "$folder/packages"

# A header that the toolkit lacks must not have come from a CUDA that the system has.
find build -name '*.d' -exec cat {} + >headers
grep -qF "${CUPEL_ROOT// /\\ }/include/cuda.h" headers
if sed 's/\\ /_/g' headers | tr ' ' '\n' | grep -E '^/.*/(cuda|curand)[A-Za-z_]*\.h$' |
    grep -vF "${CUPEL_ROOT// /_}/"; then
    echo "PyCUDA took these headers from outside the toolkit" >&2
    exit 1
fi
touch "$folder/built"
