// A SIMD-group function in a case of a switch sees only the lanes that took that case.
kernel void probe(PROBE_PARAMETERS)
{
    uint first = 0u;
    switch ((lane + inputs.zero) % 3u) {
    case 0u: first = simd_broadcast_first(lane + 100u) - 100u; break;
    case 1u: first = simd_broadcast_first(lane * 3u) / 3u; break;
    default: first = simd_broadcast_first(lane ^ 64u) ^ 64u; break;
    }
    check(first == lane % 3u);
}
