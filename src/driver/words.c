#include "driver/words.h"

#include <string.h>

void words_add(Arena *arena, StringList *list, const char *const *words)
{
    for (; *words; words++)
        LIST_PUSH(arena, list, *words);
}

void words_extend(Arena *arena, StringList *list, StringList more)
{
    FOR_EACH (word, more)
        LIST_PUSH(arena, list, *word);
}

bool words_contain(StringList list, const char *word)
{
    FOR_EACH (item, list)
        if (string_equals(*item, word))
            return true;
    return false;
}

static void finish_word(StringList *words, Text *word)
{
    if (word->size)
        LIST_PUSH(word->arena, words, text_string(word));
    *word = (Text){.arena = word->arena};
}

StringList words_split_quoted(Arena *arena, const char *text, const char *separators)
{
    StringList words = {0};
    Text word = {.arena = arena};
    char quote = 0;
    for (const char *c = text; *c; c++) {
        if (*c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`", c[1]))))
            text_append(&word, ++c, 1);
        else if (*c == quote)
            quote = 0;
        else if (!quote && (*c == '"' || *c == '\''))
            quote = *c;
        else if (!quote && strchr(separators, *c))
            finish_word(&words, &word);
        else
            text_append(&word, c, 1);
    }
    finish_word(&words, &word);
    return words;
}

StringList words_split_list(Arena *arena, const char *text)
{
    StringList words = {0};
    Text word = {.arena = arena};
    bool quoted = false;
    for (const char *c = text; *c; c++) {
        quoted ^= *c == '"';
        if (*c == '\\' && c[1] == ',')
            text_append(&word, ++c, 1);
        else if (*c == ',' && !quoted)
            finish_word(&words, &word);
        else
            text_append(&word, c, 1);
    }
    finish_word(&words, &word);
    return words;
}

StringList words_split(Arena *arena, const char *text, char separator)
{
    StringList words = {0};
    while (*text) {
        size_t size = strcspn(text, (char[]){separator, 0});
        if (size)
            LIST_PUSH(arena, &words, arena_copy(arena, text, size));
        text += size + (text[size] != 0);
    }
    return words;
}
