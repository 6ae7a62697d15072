/* Lists of command-line words, and the ways in which nvcc splits text into them. */
#ifndef CUPEL_DRIVER_WORDS_H
#define CUPEL_DRIVER_WORDS_H

#include "support/text.h"

/* Appends each of the given strings. */
#define WORDS_ADD(arena, list, ...) words_add((arena), (list), (const char *[]){__VA_ARGS__, NULL})
void words_add(Arena *arena, StringList *list, const char *const *words);
void words_extend(Arena *arena, StringList *list, StringList more);
bool words_contain(StringList list, const char *word);

/* Splits at any of `separators`, honouring quotes and backslashes as a shell does. */
StringList words_split_quoted(Arena *arena, const char *text, const char *separators);
/* Splits the value of a list option at commas. `\,` is a comma, as is one within double quotes. */
StringList words_split_list(Arena *arena, const char *text);
/* Splits at every `separator`, with no quoting. Empty parts are dropped. */
StringList words_split(Arena *arena, const char *text, char separator);

#endif
