/* The commands of `cupel`. Each takes the words after its name, and returns the exit status. */
#ifndef CUPEL_DRIVER_TOOLS_H
#define CUPEL_DRIVER_TOOLS_H

#include "support/arena.h"

int tool_compile(Arena *arena, StringList words);
int tool_explain(Arena *arena, StringList words);
int tool_check(Arena *arena, StringList words);
int tool_run(Arena *arena, StringList words);
int tool_inspect(Arena *arena, StringList words);
int tool_diff(Arena *arena, StringList words);
int tool_precompile(Arena *arena, StringList words);
int tool_profile(Arena *arena, StringList words);
int tool_rtc(Arena *arena, StringList words);
int tool_surface(Arena *arena, StringList words);

/* Removes the word, and tells whether it was there. */
bool tool_take_flag(StringList *words, const char *name);
/* Refuses any option that is left. */
bool tool_has_only_files(StringList words);

#endif
