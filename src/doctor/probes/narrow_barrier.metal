// A barrier for threadgroup memory alone orders it, in a kernel that is capped at one SIMD-group.
[[max_total_threads_per_threadgroup(32)]] kernel void probe(PROBE_PARAMETERS)
{
    threadgroup uint values[32];
    values[index] = index + inputs.zero;
    for (uint step = 1u; step < 32u; step *= 2u) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        uint before = index >= step ? values[index - step] : 0u;
        threadgroup_barrier(mem_flags::mem_threadgroup);
        values[index] += before;
    }
    check(values[index] == index * (index + 1u) / 2u);
}
