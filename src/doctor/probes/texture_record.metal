// Apple's compiler builds a kernel that reaches a texture through an integer. The record is
// empty, so it is not sampled.
struct Record {
    texture2d<float> texture;
    sampler filter;
};

kernel void probe(PROBE_PARAMETERS)
{
    const device Record *record = (const device Record *)inputs.scratch;
    check(inputs.zero == 0u || record->texture.sample(record->filter, float2(0.5f, 0.5f)).x == 0.0f);
}
