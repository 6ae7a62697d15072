/* Tests that each need a process of their own: the stand-in reads its settings once, ends the
 * process on a misuse, and counts leaks at exit. */
#ifndef CUPEL_TESTS_METAL_SCENARIO_H
#define CUPEL_TESTS_METAL_SCENARIO_H

#include "support/arena.h"

typedef enum { ENDS_WELL, ENDS_IN_MISUSE, ENDS_WITH_LEAK } Ending;

typedef struct {
    const char *name;
    void (*run)(void);
    const char *settings; /* "NAME=value ...", each given the prefix CUPEL_; or NULL */
    Ending ending;
    const char *message; /* a part of what it must print on stderr; or NULL */
} Scenario;

/* For use inside a scenario, where cmocka's assertions cannot be. */
#define CHECK(condition) ((condition) ? (void)0 : scenario_fail(__FILE__, __LINE__, #condition))
_Noreturn void scenario_fail(const char *file, int line, const char *what);

/* How often the stand-in has had this call, such as "MTLCommandBuffer.commit". */
uint64_t scenario_call_count(const char *call);
void scenario_sleep(unsigned milliseconds);

/* Fails the current cmocka test unless it ends as it should. Returns what it printed. */
const char *scenario_run(Arena *arena, const Scenario *scenario);
/* Each as a cmocka test. Returns the number that failed. */
int scenario_run_all(const char *group, const Scenario *scenarios, size_t count);

#endif
