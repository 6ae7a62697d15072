/* What `cupel sanitize` and the runtime in the program that it runs agree on. */
#ifndef CUPEL_SERVICE_SANITIZING_H
#define CUPEL_SERVICE_SANITIZING_H

typedef enum {
    CHECK_MEMORY = 1 << 0,
    CHECK_RACES = 1 << 1,
    CHECK_BARRIERS = 1 << 2,
    CHECK_INITIALISATION = 1 << 3,
    CHECK_LEAKS = 1 << 4,
    CHECK_SHARED_INITIALISATION = 1 << 5,
} Check;

/* Their names, in that order. The first four are compute-sanitizer's tools. */
#define TOOL_NAMES "memcheck,racecheck,synccheck,initcheck"
#define CHECK_NAMES TOOL_NAMES ",leakcheck,sharedinit"

/* The set that a list with commas names, or 0 if it has another word. */
unsigned checks_named(const char *list);

/* Each line of a report begins so, as compute-sanitizer's do. */
#define REPORT_PREFIX "========="

/* The bytes that processes append to CUPEL_SANITIZE_TALLY. */
enum { TALLY_STARTED = 'S', TALLY_FINDING = 'F' };

#endif
