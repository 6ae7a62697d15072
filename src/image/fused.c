#include "image/fused.h"

#include <stdlib.h>
#include <string.h>

void fused_name_add(Text *name, const ImageKernel *part, const uint32_t *offsets)
{
    text_format(name, "%s%s(", name->size ? "+" : "", part->name);
    for (size_t i = 0; i < part->parameters.count; i++)
        text_format(name, "%s%u", i ? "," : "", offsets[i]);
    text_add(name, ")");
}

/* Gives the place after the part, or NULL. */
static const char *read_part(Arena *arena, const Image *image, const char *at, FusedKernel *fused)
{
    size_t length = strcspn(at, "(");
    const ImageKernel *original = image_find_kernel(image, arena_copy(arena, at, length));
    if (!original || !at[length])
        return NULL;
    at += length + 1;
    ImageKernel part = {.name = original->name, .address = original->address};
    FOR_EACH (parameter, original->parameters) {
        char *end;
        ImageParameter moved = {(uint16_t)strtoul(at, &end, 10), parameter->size};
        if (end == at)
            return NULL;
        at = end + (*end == ',');
        LIST_PUSH(arena, &part.parameters, moved);
        LIST_PUSH(arena, &fused->whole.parameters, moved);
        if (moved.offset + moved.size > fused->whole.parameter_bytes)
            fused->whole.parameter_bytes = moved.offset + moved.size;
    }
    LIST_PUSH(arena, &fused->parts, part);
    return *at == ')' ? at + 1 : NULL;
}

bool fused_name_read(Arena *arena, const Image *image, const char *name, FusedKernel *fused)
{
    *fused = (FusedKernel){.whole.name = arena_string(arena, name)};
    const char *at = read_part(arena, image, name, fused);
    while (at && *at == '+')
        at = read_part(arena, image, at + 1, fused);
    FOR_EACH (part, fused->parts)
        part->parameter_bytes = fused->whole.parameter_bytes;
    return at && !*at && fused->parts.count > 1;
}
