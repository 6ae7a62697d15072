#include "support/process.h"

#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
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

bool process_open_channel(int ends[2])
{
#ifdef SOCK_CLOEXEC
    const int type = SOCK_STREAM | SOCK_CLOEXEC;
#else
    const int type = SOCK_STREAM;
#endif
    int opened[2];
    if (socketpair(AF_UNIX, type, 0, opened) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        ends[i] = fcntl(opened[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(opened[0]);
    close(opened[1]);
    if (ends[0] >= 0 && ends[1] >= 0)
        return true;
    if (ends[0] >= 0)
        close(ends[0]);
    return false;
}

/* Both move what they can without blocking, and give false once their stream has ended. */
static bool feed(int descriptor, Bytes *input)
{
    ssize_t count = send(descriptor, input->data, input->size, MSG_NOSIGNAL);
    if (count < 0)
        return errno == EINTR || errno == EAGAIN;
    *input = (Bytes){input->data + count, input->size - (size_t)count};
    return input->size > 0;
}

static bool gather(int descriptor, Text *text)
{
    char piece[1 << 16];
    ssize_t count = read(descriptor, piece, sizeof piece);
    if (count > 0)
        text_append(text, piece, (size_t)count);
    return count > 0 || (count < 0 && errno == EINTR);
}

/* Closes the descriptors, which lead to the child's three standard streams. */
static void converse(const int descriptors[3], Bytes input, Text texts[3])
{
    struct pollfd streams[3];
    for (int i = 0; i < 3; i++)
        streams[i] = (struct pollfd){descriptors[i], i ? POLLIN : POLLOUT, 0};
    fcntl(descriptors[0], F_SETFL, O_NONBLOCK);
    for (int open = 3; open;) {
        if (poll(streams, 3, -1) < 0)
            continue;
        for (int i = 0; i < 3; i++) {
            if (!streams[i].revents ||
                (i ? gather(streams[i].fd, &texts[i]) : feed(streams[i].fd, &input)))
                continue;
            close(streams[i].fd);
            streams[i].fd = -1;
            open--;
        }
    }
}

/* No file is involved, so a full or read-only disk does not matter. */
int process_capture(Arena *arena, StringList command, Bytes input, Bytes *output, Bytes *errors)
{
    int ends[3][2], opened = 0;
    while (opened < 3 && process_open_channel(ends[opened]))
        opened++;
    pid_t process =
        opened == 3 ? process_start(command, (ProcessStreams){ends[0][1], ends[1][1], ends[2][1]})
                    : -1;
    int cause = errno;
    for (int i = 0; i < opened; i++) {
        close(ends[i][1]);
        if (process < 0)
            close(ends[i][0]);
    }
    Text texts[3] = {{0}, {.arena = arena}, {.arena = arena}};
    if (process >= 0)
        converse((int[]){ends[0][0], ends[1][0], ends[2][0]}, input, texts);
    *output = text_bytes(&texts[1]);
    *errors = text_bytes(&texts[2]);
    errno = cause;
    return process_wait(process);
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
