#include "support/text.h"

#include <stdio.h>
#include <string.h>

static void reserve(Text *text, size_t extra)
{
    if (text->data && text->size + extra < text->capacity)
        return;
    text->capacity = (text->size + extra) * 2 + 64;
    char *grown = arena_alloc(text->arena, text->capacity);
    if (text->data)
        memcpy(grown, text->data, text->size);
    text->data = grown;
}

void text_append(Text *text, const void *data, size_t size)
{
    reserve(text, size);
    if (size)
        memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = 0;
}

void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        return;
    reserve(text, (size_t)length);
    vsnprintf(text->data + text->size, (size_t)length + 1, format, arguments);
    text->size += (size_t)length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

Bytes text_bytes(const Text *text)
{
    return (Bytes){(const uint8_t *)text_string(text), text->size};
}

bool string_equals(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && string_equals(string + length - suffix_length, suffix);
}

Bytes string_bytes(const char *string)
{
    return (Bytes){(const uint8_t *)string, strlen(string)};
}

bool bytes_start_with(Bytes bytes, const char *mark)
{
    return bytes.size >= strlen(mark) && memcmp(bytes.data, mark, strlen(mark)) == 0;
}
