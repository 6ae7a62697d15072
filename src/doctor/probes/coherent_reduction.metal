// The last threadgroup to finish sees what the others wrote through coherent pointers.
typedef coherent(device) device any_uint *Partials;

kernel void probe(PROBE_PARAMETERS, uint3 group [[threadgroup_position_in_grid]],
                  uint3 groups [[threadgroups_per_grid]])
{
    Partials partials = (Partials)inputs.scratch;
    // Reading a neighbour first leaves its old value in this core's cache.
    partials[group.x] = 1u + (partials[group.x ^ 1u] & inputs.zero);
    fence();
    if (atomic_fetch_add_explicit(verdict + COUNTER, 1u, memory_order_relaxed) + 1u < groups.x)
        return;
    fence();
    for (uint i = 0u; i < groups.x; i++)
        check(partials[i] == 1u);
}
