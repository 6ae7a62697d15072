#include "image/image.h"

#include "support/wire.h"

#include <string.h>

static const char magic[8] = {'\x7f', 'C', 'U', 'P', 'E', 'L', 'I', 'M'};
enum { VERSION_AT = 8, SIZE_AT = 16, DIGEST_AT = 24 };

static void write_kernel(Text *out, const ImageKernel *kernel)
{
    wire_put_string(out, kernel->name);
    wire_put_u32(out, kernel->parameter_bytes);
    wire_put_u32(out, kernel->shared_bytes);
    wire_put_u32(out, kernel->local_bytes);
    wire_put_u32(out, kernel->max_threads);
    wire_put_u64(out, kernel->address);
    wire_put_u32(out, (uint32_t)kernel->parameters.count);
    FOR_EACH (parameter, kernel->parameters) {
        wire_put_u32(out, parameter->offset);
        wire_put_u32(out, parameter->size);
    }
}

static void write_body(Text *out, const Image *image)
{
    wire_put_u32(out, image->architecture);
    wire_put_u32(out, image->flags);
    for (size_t i = 0; i < SEGMENT_COUNT; i++) {
        wire_put_u64(out, image->segments[i].size);
        wire_put_bytes(out, image->segments[i].initial);
    }
    wire_put_u32(out, (uint32_t)image->kernels.count);
    FOR_EACH (kernel, image->kernels)
        write_kernel(out, kernel);
    wire_put_u32(out, (uint32_t)image->variables.count);
    FOR_EACH (variable, image->variables) {
        wire_put_string(out, variable->name);
        wire_put_u32(out, variable->segment);
        wire_put_u32(out, variable->constant);
        wire_put_u64(out, variable->offset);
        wire_put_u64(out, variable->size);
    }
    wire_put_u32(out, (uint32_t)image->relocations.count);
    FOR_EACH (relocation, image->relocations) {
        wire_put_u32(out, relocation->segment);
        wire_put_u32(out, relocation->target);
        wire_put_u64(out, relocation->offset);
    }
    wire_put_bytes(out, image->bitcode);
}

Bytes image_write(Arena *arena, const Image *image)
{
    Arena scratch = {0};
    Text body = {.arena = &scratch}, out = {.arena = arena};
    write_body(&body, image);
    Digest digest = hash_bytes(text_bytes(&body));

    text_append(&out, magic, sizeof magic);
    wire_put_u64(&out, IMAGE_VERSION);
    wire_put_u64(&out, IMAGE_HEADER_SIZE + body.size);
    text_append(&out, digest.bytes, sizeof digest.bytes);
    text_append(&out, body.data, body.size);
    arena_free(&scratch);
    return text_bytes(&out);
}

static uint64_t header_word(const void *start, size_t offset)
{
    WireReader reader = {.rest = {(const uint8_t *)start + offset, 8}};
    return wire_get_u64(&reader);
}

size_t image_size_at(const void *start)
{
    return strncmp(start, magic, sizeof magic) == 0 ? header_word(start, SIZE_AT) : 0;
}

static bool fits(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

static ImageKernel read_kernel(Arena *arena, WireReader *reader)
{
    ImageKernel kernel = {.name = wire_get_string(reader)};
    kernel.parameter_bytes = wire_get_u32(reader);
    kernel.shared_bytes = wire_get_u32(reader);
    kernel.local_bytes = wire_get_u32(reader);
    kernel.max_threads = wire_get_u32(reader);
    kernel.address = wire_get_u64(reader);
    for (uint32_t left = wire_get_count(reader); left && !reader->failed; left--) {
        ImageParameter parameter = {.offset = wire_get_u32(reader)};
        parameter.size = wire_get_u32(reader);
        reader->failed |= !fits(parameter.offset, parameter.size, kernel.parameter_bytes);
        LIST_PUSH(arena, &kernel.parameters, parameter);
    }
    return kernel;
}

static ImageVariable read_variable(WireReader *reader, const Image *image)
{
    ImageVariable variable = {.name = wire_get_string(reader)};
    variable.segment = wire_get_u32(reader);
    variable.constant = wire_get_u32(reader);
    variable.offset = wire_get_u64(reader);
    variable.size = wire_get_u64(reader);
    reader->failed |= variable.segment >= SEGMENT_COUNT ||
                      !fits(variable.offset, variable.size, image->segments[variable.segment].size);
    return variable;
}

static ImageRelocation read_relocation(WireReader *reader, const Image *image)
{
    ImageRelocation relocation = {.segment = wire_get_u32(reader)};
    relocation.target = wire_get_u32(reader);
    relocation.offset = wire_get_u64(reader);
    reader->failed |= relocation.segment >= SEGMENT_COUNT || relocation.target >= SEGMENT_COUNT ||
                      !fits(relocation.offset, 8, image->segments[relocation.segment].initial.size);
    return relocation;
}

static void read_body(Arena *arena, WireReader *reader, Image *image)
{
    image->architecture = wire_get_u32(reader);
    image->flags = wire_get_u32(reader);
    for (size_t i = 0; i < SEGMENT_COUNT; i++) {
        ImageSegment *segment = &image->segments[i];
        segment->size = wire_get_u64(reader);
        segment->initial = wire_get_bytes(reader);
        reader->failed |= segment->initial.size > segment->size;
    }
    for (uint32_t left = wire_get_count(reader); left && !reader->failed; left--)
        LIST_PUSH(arena, &image->kernels, read_kernel(arena, reader));
    for (uint32_t left = wire_get_count(reader); left && !reader->failed; left--)
        LIST_PUSH(arena, &image->variables, read_variable(reader, image));
    for (uint32_t left = wire_get_count(reader); left && !reader->failed; left--)
        LIST_PUSH(arena, &image->relocations, read_relocation(reader, image));
    image->bitcode = wire_get_bytes(reader);
}

static Bytes body_of(Bytes encoded)
{
    return (Bytes){encoded.data + IMAGE_HEADER_SIZE, encoded.size - IMAGE_HEADER_SIZE};
}

bool image_read(Arena *arena, Bytes encoded, Image *image, Diagnostics *diagnostics)
{
    if (encoded.size < IMAGE_HEADER_SIZE || memcmp(encoded.data, magic, sizeof magic) != 0)
        return diagnose_error(diagnostics, NO_LOCATION, "this is not a cupel module image");
    uint64_t version = header_word(encoded.data, VERSION_AT);
    if (version != IMAGE_VERSION)
        return diagnose_error(diagnostics, NO_LOCATION,
                              "the module image has format version %llu, and this cupel reads up "
                              "to version %d; upgrade cupel",
                              (unsigned long long)version, IMAGE_VERSION);
    uint64_t size = header_word(encoded.data, SIZE_AT);
    if (size < IMAGE_HEADER_SIZE || size > encoded.size)
        return diagnose_error(diagnostics, NO_LOCATION, "the module image is truncated");

    *image = (Image){.encoded = {encoded.data, size}};
    memcpy(image->digest.bytes, encoded.data + DIGEST_AT, sizeof image->digest.bytes);
    WireReader reader = {.rest = body_of(image->encoded)};
    read_body(arena, &reader, image);
    if (reader.failed || reader.rest.size)
        return diagnose_error(diagnostics, NO_LOCATION, "the module image is damaged");
    return true;
}

bool image_is_intact(const Image *image)
{
    return digest_equals(image->digest, hash_bytes(body_of(image->encoded)));
}

const ImageKernel *image_find_kernel(const Image *image, const char *name)
{
    FOR_EACH (kernel, image->kernels)
        if (string_equals(kernel->name, name))
            return kernel;
    return NULL;
}

const ImageVariable *image_find_variable(const Image *image, const char *name)
{
    FOR_EACH (variable, image->variables)
        if (string_equals(variable->name, name))
            return variable;
    return NULL;
}
