/* What CUPEL_SANITIZE asks for, and how findings reach the user. */
#ifndef CUPEL_RUNTIME_OBSERVE_SANITIZER_H
#define CUPEL_RUNTIME_OBSERVE_SANITIZER_H

#include "runtime/runtime.h"
#include "service/sanitizing.h"
#include "support/text.h"

/* A set of Check. It does not change once the device is open. */
extern unsigned sanitizer_checks;

/* Before the device is opened. */
cudaError_t sanitizer_open(void);

/* Whether this is the first time that it is given the key. Needs no lock. */
bool sanitizer_is_new(const char *key);
/* Prints and counts a finding, whose first line is its heading. Needs no lock. */
void sanitizer_report(const char *text);

/* A place in the host's code or in a kernel, at which memory was allocated or freed. */
typedef struct {
    void *callers[24];
    int caller_count;
    char *text; /* in place of the callers; from malloc */
} Origin;

/* The calling thread's. */
Origin origin_here(void);
/* The innermost places outside the toolkit, with their lines if those can be found. Needs no lock.
 */
const char *origin_describe(Arena *arena, const Origin *origin);

#endif
