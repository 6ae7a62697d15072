#!/bin/sh
# A device link into a module, which the driver API loads.
set -e
echo '__device__ int twice(int x) { return 2 * x; }' >callee.cu
echo '__device__ int twice(int); extern "C" __global__ void k(int *p) { *p = twice(*p); }' >caller.cu
nvcc -dc callee.cu caller.cu
nvcc --cubin --device-link callee.o caller.o
nvcc load.cpp -lcuda -o load
./load
if nvcc -dlink -fatbin caller.o 2>log; then exit 1; fi
grep -q twice log
test ! -e a_dlink.fatbin
