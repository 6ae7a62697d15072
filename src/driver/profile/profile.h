/* The two forms in which `cupel profile` shows a program's records. */
#ifndef CUPEL_DRIVER_PROFILE_PROFILE_H
#define CUPEL_DRIVER_PROFILE_PROFILE_H

#include "service/profile_log.h"

/* In the order of writing. Kernels' names have been demangled. */
typedef LIST(ProfileRecord) RecordList;

/* Tables of kernels and transfers, and what in them is slow on an Apple GPU. */
void profile_summarise(Text *out, RecordList records);
/* JSON in the trace-event format. */
void profile_write_timeline(Text *out, RecordList records, const char *program);

#endif
