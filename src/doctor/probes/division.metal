// Unsigned division is right for large constant dividends.
#define DIVIDE(dividend)                                                                  \
    check(ulong(dividend / divisor) * ulong(divisor) + ulong(dividend % divisor) ==       \
              ulong(dividend) && dividend % divisor < divisor);                           \
    check(ulong(dividend / divisor) == ulong(dividend) / ulong(divisor));

kernel void probe(PROBE_PARAMETERS)
{
    uint divisor = index + 1u + inputs.zero;
    DIVIDE(4294967294u)
    DIVIDE(4294967295u)
    DIVIDE(2147483649u)
    DIVIDE(65536u)
}
