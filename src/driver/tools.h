/* The commands of `cupel`. Each takes the words after its name, and returns the exit status. */
#ifndef CUPEL_DRIVER_TOOLS_H
#define CUPEL_DRIVER_TOOLS_H

#include "support/arena.h"

int tool_compile(Arena *arena, StringList words);
int tool_explain(Arena *arena, StringList words);
int tool_check(Arena *arena, StringList words);
int tool_run(Arena *arena, StringList words);
int tool_profile(Arena *arena, StringList words);
int tool_rtc(Arena *arena, StringList words);
int tool_surface(Arena *arena, StringList words);

#endif
