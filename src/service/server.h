/* The compiler process that service/client.h starts. */
#ifndef CUPEL_SERVICE_SERVER_H
#define CUPEL_SERVICE_SERVER_H

#include "support/arena.h"

/* Answers requests on standard input, a socket, until it closes. Returns the exit status. */
int service_answer_with(Bytes (*answer)(Arena *arena, Bytes request));
/* The same, for the runtime's requests. */
int service_serve(void);

#endif
