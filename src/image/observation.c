#include "image/observation.h"

void observation_write(Text *out, const Observation *observation)
{
    wire_put_string(out, observation->kernel);
    wire_put_u32(out, (uint32_t)observation->sites.count);
    FOR_EACH (site, observation->sites) {
        wire_put_u32(out, site->kind);
        wire_put_u32(out, site->flags);
        wire_put_u32(out, site->size);
        wire_put_u32(out, site->alignment);
        wire_put_u32(out, site->object);
        wire_put_u32(out, site->code_offset);
        wire_put_string(out, site->place);
    }
    wire_put_u32(out, (uint32_t)observation->objects.count);
    FOR_EACH (object, observation->objects) {
        wire_put_string(out, object->name);
        wire_put_u32(out, object->kind);
        wire_put_u64(out, object->size);
    }
    wire_put_u32(out, observation->has_stack);
    wire_put_bytes(out, observation->code);
    wire_put_bytes(out, observation->symbols);
    wire_put_u32(out, observation->address_offset);
    wire_put_u32(out, (uint32_t)observation->pointers.count);
    FOR_EACH (offset, observation->pointers)
        wire_put_u32(out, *offset);
}

Observation observation_read(Arena *arena, WireReader *reader)
{
    Observation observation = {.kernel = wire_get_string(reader)};
    for (uint32_t count = wire_get_count(reader); count > 0; count--) {
        Site site;
        site.kind = wire_get_u32(reader);
        site.flags = wire_get_u32(reader);
        site.size = wire_get_u32(reader);
        site.alignment = wire_get_u32(reader);
        site.object = wire_get_u32(reader);
        site.code_offset = wire_get_u32(reader);
        site.place = wire_get_string(reader);
        LIST_PUSH(arena, &observation.sites, site);
    }
    for (uint32_t count = wire_get_count(reader); count > 0; count--) {
        ObservedObject object;
        object.name = wire_get_string(reader);
        object.kind = wire_get_u32(reader);
        object.size = wire_get_u64(reader);
        LIST_PUSH(arena, &observation.objects, object);
    }
    observation.has_stack = wire_get_u32(reader);
    observation.code = wire_get_bytes(reader);
    observation.symbols = wire_get_bytes(reader);
    observation.address_offset = wire_get_u32(reader);
    for (uint32_t count = wire_get_count(reader); count > 0; count--)
        LIST_PUSH(arena, &observation.pointers, wire_get_u32(reader));
    return observation;
}
