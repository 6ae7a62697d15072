#include "support/wire.h"

#include <string.h>

static void put_integer(Text *out, uint64_t value, size_t size)
{
    uint8_t bytes[8];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    text_append(out, bytes, size);
}

void wire_put_u32(Text *out, uint32_t value)
{
    put_integer(out, value, 4);
}

void wire_put_u64(Text *out, uint64_t value)
{
    put_integer(out, value, 8);
}

void wire_put_bytes(Text *out, Bytes bytes)
{
    wire_put_u64(out, bytes.size);
    text_append(out, bytes.data, bytes.size);
}

void wire_put_string(Text *out, const char *string)
{
    wire_put_bytes(out, (Bytes){(const uint8_t *)string, strlen(string) + 1});
}

static Bytes take(WireReader *reader, uint64_t size)
{
    if (reader->failed || size > reader->rest.size) {
        reader->failed = true;
        return (Bytes){0};
    }
    Bytes taken = {reader->rest.data, size};
    reader->rest = (Bytes){taken.data + size, reader->rest.size - size};
    return taken;
}

static uint64_t get_integer(WireReader *reader, size_t size)
{
    Bytes bytes = take(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value |= (uint64_t)bytes.data[i] << 8 * i;
    return value;
}

uint32_t wire_get_u32(WireReader *reader)
{
    return (uint32_t)get_integer(reader, 4);
}

uint64_t wire_get_u64(WireReader *reader)
{
    return get_integer(reader, 8);
}

Bytes wire_get_bytes(WireReader *reader)
{
    return take(reader, wire_get_u64(reader));
}

const char *wire_get_string(WireReader *reader)
{
    Bytes bytes = wire_get_bytes(reader);
    if (bytes.size && bytes.data[bytes.size - 1] == 0)
        return (const char *)bytes.data;
    reader->failed = true;
    return "";
}

uint32_t wire_get_count(WireReader *reader)
{
    uint32_t count = wire_get_u32(reader);
    if (count <= reader->rest.size / 4)
        return count;
    reader->failed = true;
    return 0;
}

bool bytes_part(Bytes bytes, uint64_t offset, uint64_t size, Bytes *part)
{
    if (!bytes.data || offset > bytes.size || size > bytes.size - offset)
        return false;
    *part = (Bytes){bytes.data + offset, size};
    return true;
}

uint64_t wire_number_at(Bytes bytes, uint64_t offset, unsigned size)
{
    Bytes field = {0};
    uint64_t number = 0;
    bytes_part(bytes, offset, size, &field);
    while (field.size)
        number = number << 8 | field.data[--field.size];
    return number;
}
