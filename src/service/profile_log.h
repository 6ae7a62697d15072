/* What a profiled program tells `cupel profile`: records that each of its processes appends to one
 * file. It is no stored format, since both ends belong to one toolkit. */
#ifndef CUPEL_SERVICE_PROFILE_LOG_H
#define CUPEL_SERVICE_PROFILE_LOG_H

#include "support/wire.h"

typedef enum {
    /* On a stream. */
    RECORD_KERNEL,
    RECORD_TRANSFER,
    RECORD_STREAM_NAME,
    /* On a thread. */
    RECORD_COMPILATION,
    RECORD_MARK,
    RECORD_PUSH,
    RECORD_POP,
    RECORD_RANGE_START,
    RECORD_RANGE_END,
    RECORD_THREAD_NAME,
    RECORD_KIND_COUNT,
} RecordKind;

/* What is slow on an Apple GPU. */
typedef enum {
    COST_DOUBLES = 1 << 0,
    COST_FLOAT_ATOMICS = 1 << 1,
    COST_WIDE_ATOMICS = 1 << 2,
    COST_POOLED_SHARED = 1 << 3,
    COST_MISSED_RECOVERY = 1 << 4,
} Cost;

typedef struct {
    const char *key, *value;
} RecordDetail;

enum { MOST_DETAILS = 4 };

/* A NULL string is read back as "". */
typedef struct {
    uint32_t kind, process;
    uint64_t track;      /* the id of a stream or of a thread */
    uint64_t start, end; /* nanoseconds on the host's clock */
    uint64_t inner;      /* of which other records took so many: a kernel's children */
    uint64_t number;     /* a transfer's bytes, a kernel's shared bytes, or a range's id */
    uint32_t costs;
    const char *name;
    const char *group;  /* a kernel's variant, or an NVTX domain */
    const char *reason; /* for COST_MISSED_RECOVERY */
    RecordDetail details[MOST_DETAILS];
} ProfileRecord;

void profile_record_write(Text *out, const ProfileRecord *record);
/* False if the record is cut short, damaged or of another version. */
bool profile_record_read(WireReader *log, ProfileRecord *record);

#endif
