/* The user's settings, and the places where the toolkit finds its own parts. */
#ifndef CUPEL_SUPPORT_SETTINGS_H
#define CUPEL_SUPPORT_SETTINGS_H

#include "support/arena.h"

/* The value of CUPEL_<name>, or of MVCC_<name> for the settings that mvcc has too. NULL where
 * unset or empty. */
const char *setting(const char *name);
/* Whether the setting has a value other than 0. */
bool setting_enabled(const char *name);

/* A path to the program or library that holds the address, or "". */
const char *loaded_file(const void *address);
/* CUPEL_ROOT, or else the folder above the `bin` or `lib` that this code was loaded from. */
const char *toolkit_root(void);
char *toolkit_path(Arena *arena, const char *relative);
/* CUPEL_CLANG, or else the clang that the toolkit was built with, or else a name for PATH. */
const char *toolkit_clang(void);

#endif
