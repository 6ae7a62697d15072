/* Memory that is freed in bulk, and growable lists that live in it. */
#ifndef CUPEL_SUPPORT_ARENA_H
#define CUPEL_SUPPORT_ARENA_H

#include "support/numbers.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct ArenaChunk ArenaChunk;

/* A zeroed Arena is empty and ready. One thread uses it at a time. */
typedef struct {
    ArenaChunk *chunks;
} Arena;

/* A view of bytes that something else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Zeroed and 16-byte aligned. Aborts when the host has no memory left, so a size that a user
 * chose belongs with malloc. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
/* The copy is followed by a zero byte. */
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *string);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Frees everything, and leaves the arena ready for use. */
void arena_free(Arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (count)))

/* A zeroed list is empty. Pushing may move the items; the macros evaluate `list` repeatedly. */
#define LIST(type)       \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(list)->items) pushed_ = __VA_ARGS__;                                          \
        (list)->items =                                                                            \
            (__typeof__((list)->items))arena_grow((arena), (void *)(list)->items, (list)->count,   \
                                                  &(list)->capacity, sizeof(__typeof__(pushed_))); \
        (list)->items[(list)->count++] = pushed_;                                                  \
    } while (0)
/* `item` points at each element in turn. The body must not push to the list. */
#define FOR_EACH(item, list)                             \
    for (__typeof__(&*(list).items) item = (list).items; \
         item && item < (list).items + (list).count; item++)

typedef LIST(const char *) StringList;

/* Returns storage with room for one more item than `count`. */
__attribute__((returns_nonnull)) void *arena_grow(Arena *arena, void *items, size_t count,
                                                  size_t *capacity, size_t item_size);

#endif
