/* The compiler process, which is started at the first request and kept. */
#ifndef CUPEL_SERVICE_CONNECTION_H
#define CUPEL_SERVICE_CONNECTION_H

#include "support/diagnostics.h"

#include <sys/types.h>

/* Start one as `Connection connection = {.tool = "serve"}`. The process ends by itself when the
 * socket closes, so nothing is needed at exit. */
typedef struct {
    const char *tool; /* the command of `cupel` that answers */
    pid_t process;    /* 0 while there is none */
    pid_t parent;     /* a forked child must not share its parent's compiler */
    int socket;
} Connection;

/* Sends a request and waits for its reply. If the process dies the request fails, and the next one
 * starts another. */
bool connection_exchange(Connection *compiler, Arena *arena, Bytes request, Bytes *reply,
                         Diagnostics *diagnostics);
/* The same with the process's one `cupel serve`, from any thread. */
bool connection_ask(Arena *arena, Bytes request, Bytes *reply, Diagnostics *diagnostics);

#endif
