// Threads that have returned do not hold up a barrier.
kernel void probe(PROBE_PARAMETERS)
{
    threadgroup uint values[40];
    if (index + inputs.zero >= 40u)
        return;
    values[index] = index;
    barrier();
    check(values[39u - index] == 39u - index);
}
