// Lanes that leave a loop at different times, and by different exits, are together after it.
kernel void probe(PROBE_PARAMETERS)
{
    device any_uint *exits = (device any_uint *)inputs.scratch;
    for (uint turn = inputs.zero;; turn++) {
        if (turn == lane % 5u + 1u) {
            exits[index] = 1u;
            break;
        }
        if (turn * 7u > lane) {
            exits[index + 1024u] = turn;
            break;
        }
    }
    check(active_lanes() == 0xffffffffu);
    if ((lane + inputs.zero) % 2u == 1u)
        check(active_lanes() == 0xaaaaaaaau);
    check(simd_sum(1u) == 32u);
}
