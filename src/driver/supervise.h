/* Running a user's program for a command that has more to say afterwards. */
#ifndef CUPEL_DRIVER_SUPERVISE_H
#define CUPEL_DRIVER_SUPERVISE_H

#include "support/arena.h"

/* For a path that the program is given, since it may change its folder. */
const char *supervise_absolute(Arena *arena, const char *path);
/* Sets a variable for the program, or with NULL removes it. */
void supervise_set(const char *variable, const char *value);
/* As `cupel run` does. Outlasts a program that is interrupted, and returns its status. */
int supervise_run(Arena *arena, StringList program);

#endif
