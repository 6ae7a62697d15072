#include "image/footprint.h"

void footprint_write(Text *out, const Footprint *footprint)
{
    wire_put_string(out, footprint->obstacle);
    wire_put_u32(out, (uint32_t)footprint->terms.count);
    FOR_EACH (term, footprint->terms) {
        wire_put_u32(out, term->kind);
        wire_put_u32(out, term->bits);
        wire_put_u32(out, term->is_signed);
        for (size_t i = 0; i < COUNT_OF(term->operands); i++)
            wire_put_u32(out, term->operands[i]);
        wire_put_u64(out, term->number);
    }
    wire_put_u32(out, (uint32_t)footprint->touches.count);
    FOR_EACH (touch, footprint->touches) {
        wire_put_u32(out, touch->address);
        wire_put_u32(out, touch->size);
        wire_put_u32(out, touch->writes);
        wire_put_u32(out, (uint32_t)touch->guards.count);
        FOR_EACH (guard, touch->guards) {
            wire_put_u32(out, guard->left);
            wire_put_u32(out, guard->right);
            wire_put_u32(out, guard->is_signed);
            wire_put_u32(out, guard->inclusive);
        }
    }
}

static Touch read_touch(Arena *arena, WireReader *reader)
{
    Touch touch = {0};
    touch.address = wire_get_u32(reader);
    touch.size = wire_get_u32(reader);
    touch.writes = wire_get_u32(reader);
    for (uint32_t count = wire_get_count(reader); count--;) {
        Guard guard;
        guard.left = wire_get_u32(reader);
        guard.right = wire_get_u32(reader);
        guard.is_signed = wire_get_u32(reader);
        guard.inclusive = wire_get_u32(reader);
        LIST_PUSH(arena, &touch.guards, guard);
    }
    return touch;
}

Footprint footprint_read(Arena *arena, WireReader *reader)
{
    Footprint footprint = {.obstacle = arena_string(arena, wire_get_string(reader))};
    for (uint32_t count = wire_get_count(reader); count--;) {
        Term term;
        term.kind = wire_get_u32(reader);
        term.bits = wire_get_u32(reader);
        term.is_signed = wire_get_u32(reader);
        for (size_t i = 0; i < COUNT_OF(term.operands); i++)
            term.operands[i] = wire_get_u32(reader);
        term.number = wire_get_u64(reader);
        LIST_PUSH(arena, &footprint.terms, term);
    }
    for (uint32_t count = wire_get_count(reader); count--;)
        LIST_PUSH(arena, &footprint.touches, read_touch(arena, reader));
    return footprint;
}
