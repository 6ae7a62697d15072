# A source's first pass stops early, but every error is reported, whether or not anything is mended.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"

printf 'int a = one;\nint b = two;\nint c = three;\n' >plain.cu
refuses 2 "plain.cu:3:.*'three'" nvcc -c plain.cu
printf '__global__ void k() {}\nvoid f() { k<< <1, 1>> >(); }\n' | cat - plain.cu >mended.cu
refuses 2 "mended.cu:5:.*'three'" nvcc -c mended.cu
