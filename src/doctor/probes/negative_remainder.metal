// The remainder of a negative number is C's.
kernel void probe(PROBE_PARAMETERS)
{
    int seven = int(7u + inputs.zero);
    check(-seven % 3 == -1 && 23 % -seven == 2);
}
