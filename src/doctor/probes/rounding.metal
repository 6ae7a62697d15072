// Sums, quotients, roots and conversions are rounded to the nearest float, with ties to even.
kernel void probe(PROBE_PARAMETERS)
{
    check(as_type<uint>(opaque_float(0x3f800001u) + as_type<float>(0x33800000u)) == 0x3f800002u);
    check(as_type<uint>(float(16777219u + inputs.zero)) == 0x4b800002u);

    // In [1, 2) a float is m / 2^23, so integers can tell whether a result is the nearest.
    uint top = (index * 2654435761u + inputs.zero) >> 9 | 0xc00000u;
    uint bottom = (index * 2246822519u) >> 10 | 0x800000u;
    float x = as_type<float>(top + 0x3f000000u), y = as_type<float>(bottom + 0x3f000000u);
    ulong quotient = ulong(as_type<uint>(x / y) - 0x3f000000u);
    check(quotient == ((ulong(top) << 24) / ulong(bottom) + 1ul) / 2ul);
    ulong root = 2ul * ulong(as_type<uint>(precise::sqrt(x)) - 0x3f000000u);
    ulong square = ulong(top) << 25;
    check((root - 1ul) * (root - 1ul) < square && square < (root + 1ul) * (root + 1ul));
}
