/* What libnvrtc and `cupel rtc` say to each other. The library links no LLVM, and a crash of the
 * compiler must not be a crash of the program, so each compilation is a process.
 *
 * The request, on standard input: the name and the source, then four lists of strings, namely the
 * options, the headers' names, their texts and the name expressions.
 * The answer, on standard output: the PTX, the cubin and the list of lowered names.
 * The log is standard error, and the exit status is an RtcStatus. */
#ifndef CUPEL_NVRTC_PROTOCOL_H
#define CUPEL_NVRTC_PROTOCOL_H

#include "support/wire.h"

typedef enum { RTC_COMPILED, RTC_FAILED, RTC_BAD_SOURCE, RTC_BAD_OPTION } RtcStatus;

typedef struct {
    const char *name, *source;
    StringList options, header_names, headers, expressions;
} RtcRequest;

typedef struct {
    Bytes ptx, cubin; /* the PTX with its final zero */
    StringList lowered_names;
} RtcAnswer;

/* What is read points into `encoded`. */
Bytes rtc_request_write(Arena *arena, const RtcRequest *request);
bool rtc_request_read(Arena *arena, Bytes encoded, RtcRequest *request);
Bytes rtc_answer_write(Arena *arena, const RtcAnswer *answer);
bool rtc_answer_read(Arena *arena, Bytes encoded, RtcAnswer *answer);

#endif
