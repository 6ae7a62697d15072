/* The compiler process that service/client.h starts. */
#ifndef CUPEL_SERVICE_SERVER_H
#define CUPEL_SERVICE_SERVER_H

/* Answers requests on standard input, a socket, until it closes. Returns the exit status. */
int service_serve(void);

#endif
