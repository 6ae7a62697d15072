#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 4 << 10, LARGEST_SHARED_CHUNK = 1 << 20, ALIGNMENT = 16 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t used, size;
    _Alignas(ALIGNMENT) uint8_t data[];
};

static ArenaChunk *add_chunk(Arena *arena, size_t needed)
{
    ArenaChunk *head = arena->chunks;
    size_t size = head ? head->size * 2 : FIRST_CHUNK;
    if (size > LARGEST_SHARED_CHUNK)
        size = LARGEST_SHARED_CHUNK;
    bool dedicated = needed > size;
    if (dedicated)
        size = needed;

    ArenaChunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof *chunk + size) : NULL;
    if (!chunk) {
        fprintf(stderr, "cupel: out of host memory (%zu bytes wanted)\n", needed);
        abort();
    }
    chunk->size = size;
    /* A dedicated chunk is full at once, so the head keeps serving small requests. */
    ArenaChunk **link = dedicated && head ? &head->next : &arena->chunks;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

void *arena_alloc(Arena *arena, size_t size)
{
    if (size < SIZE_MAX / 2)
        size = align_up(size, ALIGNMENT);
    ArenaChunk *chunk = arena->chunks;
    if (!chunk || size > chunk->size - chunk->used)
        chunk = add_chunk(arena, size);
    void *memory = chunk->data + chunk->used;
    chunk->used += size;
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size + 1);
    if (size)
        memcpy(copy, data, size);
    return copy;
}

char *arena_string(Arena *arena, const char *string)
{
    return arena_copy(arena, string, strlen(string));
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *string = arena_alloc(arena, size);
    vsnprintf(string, size, format, arguments);
    return string;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    void *grown = arena_alloc(arena, *capacity * item_size);
    if (items)
        memcpy(grown, items, count * item_size);
    return grown;
}
