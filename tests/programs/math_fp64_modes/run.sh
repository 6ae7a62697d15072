#!/bin/sh
# Each --fp64 mode: exact and silent, exact with one warning for the kernel that computes in double,
# or rounded to float. A double that is only copied stays whole. Anything else is refused.
set -eu
for option in "" --fp64=emulate --fp64=warn --fp64=demote; do
    nvcc ${option:+"$option"} modes.cu -o modes 2>messages
    echo "${option:-default}: $(./modes)"
    sed -n "s/^\(modes.cu:[0-9]*\).*warning: '\([a-z_]*\).*computes in double.*/  warning at \1 in \2/p" messages
done
if ! nvcc --fp64=fast modes.cu -o refused 2>messages; then
    echo "refused, naming the choices: $(grep -c 'emulate.*warn.*demote' messages)"
fi
