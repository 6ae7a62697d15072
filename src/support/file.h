/* Whole files and paths. A function that fails leaves the cause in errno. */
#ifndef CUPEL_SUPPORT_FILE_H
#define CUPEL_SUPPORT_FILE_H

#include "support/arena.h"

/* The contents are followed by a zero byte. */
bool file_read(Arena *arena, const char *path, Bytes *contents);
/* Other processes see the old contents or the new, never a part. A device or pipe, such as
 * /dev/null, is written in place. */
bool file_write(const char *path, Bytes contents);
/* Maps a regular file for good. Gives NULL, or else why it cannot, and then no bytes. */
const char *file_map(const char *path, Bytes *bytes);
bool file_exists(const char *path);
/* Whether both paths lead to one regular file. */
bool file_is_same(const char *left, const char *right);
/* Both retry after a signal. */
bool file_write_descriptor(int descriptor, Bytes contents);
bool file_read_descriptor(Arena *arena, int descriptor, Bytes *contents);

/* Zeros in memory, which another process can open while this one keeps the descriptor. Both give
 * -1 on failure, and always on macOS. */
int file_create_shared(uint64_t size);
int file_open_shared(int process, int descriptor);

/* Makes missing parents too. */
bool directory_create(const char *path);
/* A new private folder under TMPDIR, or NULL. */
char *directory_create_temporary(Arena *arena, const char *prefix);
/* Removes the contents too, and does not follow links. */
bool directory_remove(const char *path);

const char *path_name(const char *path);
char *path_parent(Arena *arena, const char *path);

#endif
