/* SHA-256 (FIPS 180-4), for cache keys and for finding damage in stored files. */
#ifndef CUPEL_SUPPORT_HASH_H
#define CUPEL_SUPPORT_HASH_H

#include "support/arena.h"

typedef struct {
    uint8_t bytes[32];
} Digest;

typedef struct {
    uint32_t state[8];
    uint8_t block[64];
    uint64_t size;
} Hasher;

Hasher hash_start(void);
void hash_add(Hasher *hasher, const void *data, size_t size);
Digest hash_finish(Hasher *hasher);
Digest hash_bytes(Bytes bytes);
bool digest_equals(Digest left, Digest right);
/* 64 lower-case hexadecimal digits. */
char *digest_hex(Arena *arena, Digest digest);

#endif
