// Arithmetic on half, and conversion to and from it, keep subnormal numbers.
kernel void probe(PROBE_PARAMETERS)
{
    half least_normal = as_type<half>(ushort(0x0400u + inputs.zero));
    half subnormal = least_normal * 0.5h;
    check(as_type<ushort>(subnormal) == ushort(0x0200u));
    check(as_type<uint>(float(subnormal)) == 0x38000000u);
    check(as_type<ushort>(half(opaque_float(0x33800000u))) == ushort(1u));
}
