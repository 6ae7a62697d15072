// The kernels of kernels.cu, as a Metal programmer would write them.
#include <metal_stdlib>
using namespace metal;

kernel void vector_add(const device float *a [[buffer(0)]], const device float *b [[buffer(1)]],
                       device float *out [[buffer(2)]], constant uint &n [[buffer(3)]],
                       uint i [[thread_position_in_grid]])
{
    if (i < n)
        out[i] = a[i] + b[i];
}

kernel void saxpy(const device float *a [[buffer(0)]], device float *out [[buffer(2)]],
                  constant uint &n [[buffer(3)]], uint i [[thread_position_in_grid]])
{
    if (i < n)
        out[i] = fma(2.5f, a[i], out[i]);
}

kernel void reduce(const device float *a [[buffer(0)]], device float *out [[buffer(2)]],
                   uint group [[threadgroup_position_in_grid]],
                   uint t [[thread_position_in_threadgroup]],
                   uint lane [[thread_index_in_simdgroup]],
                   uint simdgroup [[simdgroup_index_in_threadgroup]])
{
    threadgroup float partial[8];
    const device float *own = a + group * 4096 + t;
    float sum = 0;
    for (int i = 0; i < 16; i++)
        sum += own[i * 256];
    sum = simd_sum(sum);
    if (lane == 0)
        partial[simdgroup] = sum;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (simdgroup == 0) {
        sum = simd_sum(lane < 8 ? partial[lane] : 0);
        if (lane == 0)
            out[group] = sum;
    }
}

// A threadgroup makes a 64 x 64 tile, and each thread 4 x 4 of it.
kernel void sgemm(const device float *a [[buffer(0)]], const device float *b [[buffer(1)]],
                  device float *out [[buffer(2)]], constant int &n [[buffer(3)]],
                  uint2 group [[threadgroup_position_in_grid]],
                  uint2 t [[thread_position_in_threadgroup]])
{
    threadgroup float left[64][16], right[16][64];
    int x = t.x, y = t.y, row = group.y * 64, column = group.x * 64;
    float sums[4][4] = {};
    for (int start = 0; start < n; start += 16) {
        for (int i = 0; i < 4; i++) {
            left[y + 16 * i][x] = a[(row + y + 16 * i) * n + start + x];
            right[y][x + 16 * i] = b[(start + y) * n + column + x + 16 * i];
        }
        threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] = fma(left[y * 4 + i][k], right[k][x * 4 + j], sums[i][j]);
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            out[(row + y * 4 + i) * n + column + x * 4 + j] = sums[i][j];
}
