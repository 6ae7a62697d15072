/* What libnvrtc and `cupel rtc` say to each other, as messages of service/protocol.h. The library
 * links no LLVM, and a crash of the compiler must not be a crash of the program. */
#ifndef CUPEL_NVRTC_PROTOCOL_H
#define CUPEL_NVRTC_PROTOCOL_H

#include "support/wire.h"

typedef enum { RTC_COMPILED, RTC_FAILED, RTC_BAD_SOURCE, RTC_BAD_OPTION } RtcStatus;

typedef struct {
    const char *folder; /* the current one, for relative paths */
    const char *name, *source;
    StringList options, header_names, headers, expressions;
} RtcRequest;

typedef struct {
    RtcStatus status;
    Bytes log, ptx, cubin, lto;
    StringList lowered_names;
} RtcAnswer;

/* What is read points into `encoded`. */
Bytes rtc_request_write(Arena *arena, const RtcRequest *request);
bool rtc_request_read(Arena *arena, Bytes encoded, RtcRequest *request);
Bytes rtc_answer_write(Arena *arena, const RtcAnswer *answer);
bool rtc_answer_read(Arena *arena, Bytes encoded, RtcAnswer *answer);

#endif
