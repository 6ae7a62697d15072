#include "support/process.h"

#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

pid_t process_start(StringList command, ProcessStreams streams)
{
    Arena arena = {0};
    char **words = ARENA_NEW(&arena, char *, command.count + 1);
    for (size_t i = 0; i < command.count; i++)
        words[i] = (char *)command.items[i];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int descriptors[] = {streams.input, streams.output, streams.errors};
    for (int i = 0; i < 3; i++)
        if (descriptors[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);

    /* The caller may be a thread that blocks signals; the child should not inherit that. */
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    pid_t process = -1;
    int error =
        words[0] ? posix_spawnp(&process, words[0], &actions, &attributes, words, environ) : EINVAL;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    arena_free(&arena);
    errno = error;
    return error ? -1 : process;
}

int process_wait(pid_t process)
{
    int status;
    if (process < 0)
        return -1;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool read_from_start(Arena *arena, int descriptor, Bytes *contents)
{
    return lseek(descriptor, 0, SEEK_SET) == 0 && file_read_descriptor(arena, descriptor, contents);
}

/* Nameless files stand in for pipes: nothing can block, and nothing is left behind. */
int process_capture(Arena *arena, StringList command, Bytes input, Bytes *output, Bytes *errors)
{
    *output = *errors = string_bytes("");
    FILE *files[3];
    int descriptors[3];
    bool ready = true;
    for (int i = 0; i < 3; i++) {
        files[i] = tmpfile();
        descriptors[i] = files[i] ? fileno(files[i]) : -1;
        ready = ready && descriptors[i] >= 0 && fcntl(descriptors[i], F_SETFD, FD_CLOEXEC) == 0;
    }
    ProcessStreams streams = {descriptors[0], descriptors[1], descriptors[2]};
    int status = -1;
    if (ready && file_write_descriptor(streams.input, input) &&
        lseek(streams.input, 0, SEEK_SET) == 0)
        status = process_wait(process_start(command, streams));
    if (status >= 0 && !(read_from_start(arena, streams.output, output) &&
                         read_from_start(arena, streams.errors, errors)))
        status = -1;

    int cause = errno;
    for (int i = 0; i < 3; i++)
        if (files[i])
            fclose(files[i]);
    errno = cause;
    return status;
}

char *process_command_text(Arena *arena, StringList command)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
    Text text = {.arena = arena};
    text_add(&text, "");
    FOR_EACH (word, command) {
        if (word != command.items)
            text_add(&text, " ");
        if (**word && !(*word)[strspn(*word, plain)]) {
            text_add(&text, *word);
            continue;
        }
        text_add(&text, "'");
        for (const char *c = *word; *c; c++)
            if (*c == '\'')
                text_add(&text, "'\\''");
            else
                text_append(&text, c, 1);
        text_add(&text, "'");
    }
    return text.data;
}
