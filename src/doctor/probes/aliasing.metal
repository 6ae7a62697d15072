// A store of one type is seen by a load of another, through may_alias types, in each space.
#define PUN(space, base)                                     \
    ((space any_uint *)(base))[0] = 1u;                      \
    ((space any_float *)(base))[inputs.zero] = 2.0f;         \
    check(((space any_uint *)(base))[0] == 0x40000000u);

kernel void probe(PROBE_PARAMETERS)
{
    uint own[2];
    threadgroup uint shared[2];
    PUN(thread, own)
    PUN(threadgroup, shared)
    PUN(device, inputs.scratch)
}
