// Arithmetic on float keeps subnormal numbers.
kernel void probe(PROBE_PARAMETERS)
{
    check(as_type<uint>(opaque_float(0x00800000u) * 0.5f) == 0x00400000u);
}
