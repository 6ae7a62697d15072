/* The file that CUPEL_PROFILE names. Nothing here needs the runtime's lock. */
#ifndef CUPEL_RUNTIME_PROFILE_LOG_H
#define CUPEL_RUNTIME_PROFILE_LOG_H

#include "service/profile_log.h"

/* Whether the program runs under `cupel profile`. */
bool profile_is_on(void);
/* The same, unless the program chooses what is recorded and has not asked yet. */
bool profile_is_recording(void);
/* Has no effect unless CUPEL_PROFILE_RANGE is set. */
void profile_set_recording(bool recording);

/* Fills in the process. A failure is reported once. */
void profile_append(ProfileRecord record);
/* The host's clock in nanoseconds, and the calling thread as the system numbers it. */
uint64_t profile_now(void);
uint64_t profile_thread(void);

#endif
