#include "support/file.h"

#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_descriptor(Arena *arena, int descriptor, Bytes *contents)
{
    struct stat status;
    bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    /* One byte ends the text, and one lets the read that finds the end go ahead. */
    size_t capacity = sized ? (size_t)status.st_size + 2 : 4096, size = 0;
    uint8_t *data = arena_alloc(arena, capacity);
    for (;;) {
        if (size + 1 == capacity)
            data = arena_grow(arena, data, capacity, &capacity, 1);
        ssize_t count = read(descriptor, data + size, capacity - size - 1);
        if (count == 0)
            break;
        if (count > 0)
            size += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    *contents = (Bytes){data, size};
    return true;
}

bool file_write_descriptor(int descriptor, Bytes contents)
{
    while (contents.size) {
        ssize_t count = write(descriptor, contents.data, contents.size);
        if (count >= 0)
            contents = (Bytes){contents.data + count, contents.size - (size_t)count};
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Keeps the first failure in errno. */
static bool close_after(int descriptor, bool succeeded)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

bool file_read(Arena *arena, const char *path, Bytes *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 &&
           close_after(descriptor, file_read_descriptor(arena, descriptor, contents));
}

static bool write_in_place(const char *path, int flags, Bytes contents)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    return descriptor >= 0 && close_after(descriptor, file_write_descriptor(descriptor, contents));
}

bool file_write(const char *path, Bytes contents)
{
    /* /dev/stdout leads to a regular file when output is redirected, and must not be replaced. */
    struct stat status;
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || string_starts_with(path, "/dev/std")))
        return write_in_place(path, O_APPEND, contents);

    static atomic_uint serial;
    Arena arena = {0};
    const char *temporary;
    bool written;
    do {
        temporary = arena_format(&arena, "%s/.cupel-%ld-%u.tmp", path_parent(&arena, path),
                                 (long)getpid(), atomic_fetch_add(&serial, 1));
        written = write_in_place(temporary, O_CREAT | O_EXCL, contents);
    } while (!written && errno == EEXIST);

    written = written && rename(temporary, path) == 0;
    int cause = errno;
    if (!written)
        unlink(temporary);
    arena_free(&arena);
    errno = cause;
    return written;
}

bool file_is_same(const char *left, const char *right)
{
    struct stat first, second;
    return stat(left, &first) == 0 && stat(right, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *file_map(const char *path, Bytes *bytes)
{
    struct stat status;
    const char *problem = NULL;
    *bytes = string_bytes("");
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0) {
        problem = strerror(errno);
    } else if (!S_ISREG(status.st_mode)) {
        problem = "it is not a regular file";
    } else if (status.st_size) {
        void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (data == MAP_FAILED)
            problem = strerror(errno);
        else
            *bytes = (Bytes){data, (size_t)status.st_size};
    }
    if (file >= 0)
        close(file);
    return problem;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool directory_create(const char *path)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    if (errno != ENOENT)
        return false;
    Arena arena = {0};
    const char *parent = path_parent(&arena, path);
    bool made = !string_equals(parent, path) && directory_create(parent);
    arena_free(&arena);
    return made && (mkdir(path, 0777) == 0 || errno == EEXIST);
}

char *directory_create_temporary(Arena *arena, const char *prefix)
{
    const char *parent = getenv("TMPDIR");
    return mkdtemp(
        arena_format(arena, "%s/%s-XXXXXX", parent && *parent ? parent : "/tmp", prefix));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool directory_remove(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_parent(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return arena_string(arena, ".");
    return arena_copy(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

int file_create_shared(uint64_t size)
{
#ifdef __linux__
    int file = memfd_create("cupel", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)size) == 0)
        return file;
    close(file);
#else
    (void)size;
    errno = ENOTSUP;
#endif
    return -1;
}

int file_open_shared(int process, int descriptor)
{
    static const char expected[] = "/memfd:cupel";
    char path[64], target[sizeof expected] = "";
    snprintf(path, sizeof path, "/proc/%d/fd/%d", process, descriptor);
    if (readlink(path, target, sizeof target - 1) > 0 && string_equals(target, expected))
        return open(path, O_RDWR | O_CLOEXEC);
    errno = ENOENT;
    return -1;
}
