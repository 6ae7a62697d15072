/* A hash map in an arena, keyed by address or by string. It has no order, so nothing that is
 * printed can come to depend on addresses. */
#ifndef CUPEL_SUPPORT_MAP_H
#define CUPEL_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct MapSlot MapSlot;

/* Start one as `Map map = {.arena = arena}`, adding `.string_keys = true` to compare keys as
 * strings. Keys are borrowed and never NULL. */
typedef struct {
    Arena *arena;
    bool string_keys;
    MapSlot *slots;
    size_t count, capacity;
} Map;

/* NULL where the key is absent; putting NULL is how a key is forgotten. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);

/* The same map holding numbers. An absent key reads as 0. */
size_t map_get_number(const Map *map, const void *key);
void map_put_number(Map *map, const void *key, size_t number);

#endif
