/* A growing string or byte buffer, and small questions about strings. */
#ifndef CUPEL_SUPPORT_TEXT_H
#define CUPEL_SUPPORT_TEXT_H

#include "support/arena.h"

/* Start one as `Text text = {.arena = arena}`. Its data always ends with a zero byte. */
typedef struct {
    Arena *arena;
    char *data;
    size_t size, capacity;
} Text;

void text_append(Text *text, const void *data, size_t size);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vformat(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Never NULL; valid until the next addition. */
const char *text_string(const Text *text);
Bytes text_bytes(const Text *text);

bool string_equals(const char *left, const char *right);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
Bytes string_bytes(const char *string);
bool bytes_start_with(Bytes bytes, const char *mark);

#endif
