// Pointers of each space survive a trip through an integer, a threadgroup's through 32 bits.
kernel void probe(PROBE_PARAMETERS)
{
    uint own[2] = {0u, 0u};
    threadgroup uint shared[32];
    *(thread any_uint *)((ulong)own + 4ul + ulong(inputs.zero)) = index;
    *(threadgroup any_uint *)ulong(uint((ulong)shared) + 4u * index + inputs.zero) = index;
    barrier();
    check(own[1] == index && shared[31u - index] == 31u - index);
    // The top bits are free for a tag.
    check(((ulong)own | (ulong)&inputs) >> 62 == 0ul && uint((ulong)shared) >> 30 == 0u);
}
