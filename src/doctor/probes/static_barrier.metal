// A load of a threadgroup variable stays between its barriers.
kernel void probe(PROBE_PARAMETERS)
{
    threadgroup uint flag[1];
    for (uint round = 1u; round <= 8u; round++) {
        if (index == inputs.zero)
            flag[0] = round;
        barrier();
        uint seen = flag[0];
        barrier();
        check(seen == round);
    }
}
