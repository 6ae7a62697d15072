#include "service/connection.h"

#include "service/protocol.h"
#include "support/process.h"
#include "support/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The compiler ends by itself when the socket closes, so nothing is needed at exit. */
static struct {
    pthread_mutex_t lock;
    pid_t process; /* 0 while there is none */
    pid_t parent;  /* a forked child must not share its parent's compiler */
    int socket;
} compiler = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool start(Arena *arena, Diagnostics *diagnostics)
{
    const char *words[] = {toolkit_path(arena, "bin/cupel"), "serve"};
    StringList command = {.items = words, .count = COUNT_OF(words)};
    if (setting_enabled("VERBOSE"))
        fprintf(stderr, "cupel: starting %s\n", process_command_text(arena, command));

    int ends[2];
    if (!process_open_channel(ends))
        return diagnose_error(diagnostics, NO_LOCATION, "cannot connect to the compiler: %s",
                              strerror(errno));
    pid_t process = process_start(command, (ProcessStreams){ends[1], ends[1], -1});
    int cause = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return diagnose_error(diagnostics, NO_LOCATION,
                              "cannot start the compiler %s: %s; set CUPEL_ROOT to the toolkit",
                              words[0], strerror(cause));
    }
    compiler.process = process;
    compiler.parent = getpid();
    compiler.socket = ends[0];
    return true;
}

/* Gives the exit status as process_wait does. */
static int disconnect(void)
{
    close(compiler.socket);
    int status = compiler.parent == getpid() ? process_wait(compiler.process) : -1;
    compiler.process = 0;
    return status;
}

static bool exchange(Arena *arena, Bytes request, Bytes *reply)
{
    return message_send(compiler.socket, request) && message_receive(arena, compiler.socket, reply);
}

static bool ask(Arena *arena, Bytes request, Bytes *reply, Diagnostics *diagnostics)
{
    if (compiler.process) {
        if (compiler.parent == getpid() && exchange(arena, request, reply))
            return true;
        /* It may have been killed while it was idle, so a new one gets the same request. */
        disconnect();
    }
    if (!start(arena, diagnostics))
        return false;
    if (exchange(arena, request, reply))
        return true;
    int status = disconnect();
    if (status > 128)
        return diagnose_error(diagnostics, NO_LOCATION, "the compiler crashed: %s",
                              strsignal(status - 128));
    return diagnose_error(diagnostics, NO_LOCATION,
                          "the compiler ended without an answer, with status %d", status);
}

bool connection_ask(Arena *arena, Bytes request, Bytes *reply, Diagnostics *diagnostics)
{
    pthread_mutex_lock(&compiler.lock);
    bool answered = ask(arena, request, reply, diagnostics);
    pthread_mutex_unlock(&compiler.lock);
    return answered;
}
