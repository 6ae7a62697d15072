/* The one binary encoding of stored and transmitted data: little-endian integers, and byte runs
 * after a 64-bit length. */
#ifndef CUPEL_SUPPORT_WIRE_H
#define CUPEL_SUPPORT_WIRE_H

#include "support/text.h"

void wire_put_u32(Text *out, uint32_t value);
void wire_put_u64(Text *out, uint64_t value);
void wire_put_bytes(Text *out, Bytes bytes);
void wire_put_string(Text *out, const char *string);

/* A read past the end sets `failed` and yields zero or empty, so one test at the end suffices.
 * Bytes and strings point into the input. */
typedef struct {
    Bytes rest;
    bool failed;
} WireReader;

uint32_t wire_get_u32(WireReader *reader);
uint64_t wire_get_u64(WireReader *reader);
Bytes wire_get_bytes(WireReader *reader);
const char *wire_get_string(WireReader *reader);
/* A 32-bit count of items that follow, each at least four bytes long; safe to allocate by. */
uint32_t wire_get_count(WireReader *reader);

/* For formats with fields at fixed places. A number that does not lie within `bytes` reads as 0,
 * and such a part is refused and left unset. */
uint64_t wire_number_at(Bytes bytes, uint64_t offset, unsigned size);
bool bytes_part(Bytes bytes, uint64_t offset, uint64_t size, Bytes *part);

#endif
