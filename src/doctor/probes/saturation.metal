// A float that is out of range converts to the nearest integer, and NaN to 0.
kernel void probe(PROBE_PARAMETERS)
{
    check(int(opaque_float(0x50000000u)) == 0x7fffffff);
    check(uint(opaque_float(0xbf800000u)) == 0u);
    check(int(opaque_float(0x7fc00000u)) == 0);
}
