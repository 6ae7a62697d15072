// A product and a sum are fused only by fma.
kernel void probe(PROBE_PARAMETERS)
{
    float x = opaque_float(0x3f800001u), minus_square = opaque_float(0xbf800002u);
    check(x * x + minus_square == 0.0f);
    check(as_type<uint>(fma(x, x, minus_square)) == 0x28800000u);
}
