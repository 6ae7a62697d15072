#include "service/connection.h"

#include "service/protocol.h"
#include "support/process.h"
#include "support/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool start(Connection *compiler, Arena *arena, Diagnostics *diagnostics)
{
    const char *words[] = {toolkit_path(arena, "bin/cupel"), compiler->tool};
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
    compiler->process = process;
    compiler->parent = getpid();
    compiler->socket = ends[0];
    return true;
}

/* Gives the exit status as process_wait does. */
static int disconnect(Connection *compiler)
{
    close(compiler->socket);
    int status = compiler->parent == getpid() ? process_wait(compiler->process) : -1;
    compiler->process = 0;
    return status;
}

static bool exchange(const Connection *compiler, Arena *arena, Bytes request, Bytes *reply)
{
    return message_send(compiler->socket, request) &&
           message_receive(arena, compiler->socket, reply);
}

bool connection_exchange(Connection *compiler, Arena *arena, Bytes request, Bytes *reply,
                         Diagnostics *diagnostics)
{
    if (compiler->process) {
        if (compiler->parent == getpid() && exchange(compiler, arena, request, reply))
            return true;
        /* It may have been killed while it was idle, so a new one gets the same request. */
        disconnect(compiler);
    }
    if (!start(compiler, arena, diagnostics))
        return false;
    if (exchange(compiler, arena, request, reply))
        return true;
    int status = disconnect(compiler);
    if (status > 128)
        return diagnose_error(diagnostics, NO_LOCATION, "the compiler crashed: %s",
                              strsignal(status - 128));
    return diagnose_error(diagnostics, NO_LOCATION,
                          "the compiler ended without an answer, with status %d", status);
}

bool connection_ask(Arena *arena, Bytes request, Bytes *reply, Diagnostics *diagnostics)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Connection compiler = {.tool = "serve"};
    pthread_mutex_lock(&lock);
    bool answered = connection_exchange(&compiler, arena, request, reply, diagnostics);
    pthread_mutex_unlock(&lock);
    return answered;
}
