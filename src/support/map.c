#include "support/map.h"

#include <string.h>

struct MapSlot {
    const void *key;
    union {
        void *pointer;
        size_t number;
    };
};

static size_t hash_key(const Map *map, const void *key)
{
    uint64_t hash = (uintptr_t)key;
    if (map->string_keys) {
        hash = 0xcbf29ce484222325U;
        for (const unsigned char *c = key; *c; c++)
            hash = (hash ^ *c) * 0x100000001b3U;
    }
    return (size_t)(hash * 0x9e3779b97f4a7c15U >> 32);
}

/* The slot that holds the key, or the empty one where it belongs. */
static MapSlot *find(const Map *map, const void *key)
{
    for (size_t i = hash_key(map, key);; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || slot->key == key || (map->string_keys && strcmp(slot->key, key) == 0))
            return slot;
    }
}

static MapSlot *claim(Map *map, const void *key)
{
    if (map->count * 2 >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : 16;
        map->slots = ARENA_NEW(map->arena, MapSlot, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *find(map, old.slots[i].key) = old.slots[i];
    }
    MapSlot *slot = find(map, key);
    if (!slot->key) {
        slot->key = key;
        map->count++;
    }
    return slot;
}

void *map_get(const Map *map, const void *key)
{
    return map->capacity ? find(map, key)->pointer : NULL;
}

void map_put(Map *map, const void *key, void *value)
{
    claim(map, key)->pointer = value;
}

size_t map_get_number(const Map *map, const void *key)
{
    return map->capacity ? find(map, key)->number : 0;
}

void map_put_number(Map *map, const void *key, size_t number)
{
    claim(map, key)->number = number;
}
