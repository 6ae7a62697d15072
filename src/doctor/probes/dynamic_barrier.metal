// A load through a [[threadgroup]] parameter stays between its barriers.
kernel void probe(PROBE_PARAMETERS, threadgroup uint *flag [[threadgroup(0)]])
{
    for (uint round = 1u; round <= 8u; round++) {
        if (index == inputs.zero)
            flag[0] = round;
        barrier();
        uint seen = flag[0];
        barrier();
        check(seen == round);
    }
}
