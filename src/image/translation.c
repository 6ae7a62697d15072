#include "image/translation.h"

void translation_write(Text *out, const Translation *translation)
{
    wire_put_string(out, translation->source);
    wire_put_string(out, translation->entry);
    wire_put_string(out, translation->variant_name);
    wire_put_string(out, translation->report);
    wire_put_string(out, translation->missed);
    wire_put_string(out, translation->probe);
    wire_put_bytes(out, translation->observation);
    wire_put_u32(out, translation->language);
    wire_put_u32(out, translation->features);
    wire_put_u32(out, translation->threadgroup_bytes);
    wire_put_u32(out, translation->pool_block_bytes);
    wire_put_u32(out, translation->pool_thread_bytes);
}

Translation translation_read(WireReader *reader)
{
    Translation translation;
    translation.source = wire_get_string(reader);
    translation.entry = wire_get_string(reader);
    translation.variant_name = wire_get_string(reader);
    translation.report = wire_get_string(reader);
    translation.missed = wire_get_string(reader);
    translation.probe = wire_get_string(reader);
    translation.observation = wire_get_bytes(reader);
    translation.language = wire_get_u32(reader);
    translation.features = wire_get_u32(reader);
    translation.threadgroup_bytes = wire_get_u32(reader);
    translation.pool_block_bytes = wire_get_u32(reader);
    translation.pool_thread_bytes = wire_get_u32(reader);
    return translation;
}
