/* The compiler process, which is started at the first request and kept. */
#ifndef CUPEL_SERVICE_CONNECTION_H
#define CUPEL_SERVICE_CONNECTION_H

#include "support/diagnostics.h"

/* Sends a request and waits for its reply. If the process dies the request fails, and the next one
 * starts another. */
bool connection_ask(Arena *arena, Bytes request, Bytes *reply, Diagnostics *diagnostics);

#endif
