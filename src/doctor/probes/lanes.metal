// SIMD-groups are runs of 32 threads, counted with x fastest.
kernel void probe(PROBE_PARAMETERS, uint3 position [[thread_position_in_threadgroup]],
                  uint3 shape [[threads_per_threadgroup]],
                  uint simdgroup [[simdgroup_index_in_threadgroup]])
{
    check(index == (position.z * shape.y + position.y) * shape.x + position.x);
    check(lane == index % 32u && simdgroup == index / 32u);
    check(simd_shuffle(index, ushort(0)) == index - lane);
}
