/* Counting calls, failing them on request, and the report at exit. */
#include "standin/standin.h"

#include "support/map.h"
#include "support/settings.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *call;
    uint64_t count;
} Counter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena arena;
static Map counters_by_address = {.arena = &arena};
static LIST(Counter *) counters;
static pid_t process;

/* CUPEL_STANDIN_FAIL is a call, a call and which one of them as in "mach_vm_remap@2", or a number
 * that counts all the calls that can fail. */
static bool is_chosen(const Counter *counter)
{
    static uint64_t fallible_count;
    fallible_count++;
    const char *choice = setting("STANDIN_FAIL");
    if (!choice)
        return false;
    if (!string_starts_with(choice, counter->call))
        return strtoull(choice, NULL, 10) == fallible_count;
    const char *rest = choice + strlen(counter->call);
    return !*rest || (*rest == '@' && strtoull(rest + 1, NULL, 10) == counter->count);
}

bool call_fails(const char *call, bool fallible)
{
    pthread_mutex_lock(&lock);
    Counter *counter = map_get(&counters_by_address, call);
    if (!counter) {
        counter = arena_copy(&arena, &(Counter){.call = call}, sizeof *counter);
        map_put(&counters_by_address, call, counter);
        LIST_PUSH(&arena, &counters, counter);
    }
    counter->count++;
    bool fails = fallible && is_chosen(counter);
    pthread_mutex_unlock(&lock);
    if (fails)
        fprintf(stderr, "metal stand-in: failing %s on request\n", call);
    return fails;
}

EXPORT StandinCallCount standin_call_count;

uint64_t standin_call_count(const char *call)
{
    uint64_t count = 0;
    pthread_mutex_lock(&lock);
    FOR_EACH (counter, counters)
        count += string_equals((*counter)->call, call) ? (*counter)->count : 0;
    pthread_mutex_unlock(&lock);
    return count;
}

static void report(int status, void *argument)
{
    (void)status, (void)argument;
    const char *path = setting("STANDIN_COUNTS");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        FOR_EACH (counter, counters)
            fprintf(file, "%s\t%" PRIu64 "\n", (*counter)->call, (*counter)->count);
        fclose(file);
    }
    object_report_leaks();
}

__attribute__((constructor)) static void remember_process(void)
{
    process = getpid();
}

/* A handler that is registered this late runs after every library's destructor. */
__attribute__((destructor)) static void report_last(void)
{
    if (getpid() == process)
        on_exit(report, NULL);
}
