/* What the client and `cupel serve` say to each other over a socket. A message is a 64-bit length
 * and that many bytes. A request starts with the protocol's version and a RequestKind; a reply
 * holds a success flag, the diagnostics and the result. */
#ifndef CUPEL_SERVICE_PROTOCOL_H
#define CUPEL_SERVICE_PROTOCOL_H

#include "mslc/request.h"
#include "support/wire.h"

enum { PROTOCOL_VERSION = 1 };

typedef enum {
    REQUEST_TRANSLATE, /* kernel name, Variant, image; gives a Translation */
    REQUEST_BUILD,     /* an MslcRequest; gives the artifact */
    REQUEST_ASSEMBLE,  /* name, PTX, whether it is relocatable; gives a unit */
    REQUEST_LINK,      /* units; gives an image */
    REQUEST_FOOTPRINT, /* kernel name, image; gives a Footprint */
} RequestKind;

/* Neither raises SIGPIPE when the other end is a socket that has closed. */
bool message_send(int descriptor, Bytes message);
bool message_receive(Arena *arena, int descriptor, Bytes *message);

void mslc_request_write(Text *out, const MslcRequest *request);
MslcRequest mslc_request_read(Arena *arena, WireReader *reader);

#endif
