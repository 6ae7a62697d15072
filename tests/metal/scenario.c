#include "metal/scenario.h"

#include "standin/interface.h"
#include "support/file.h"
#include "support/process.h"
#include "unit.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 300 };

void scenario_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    _exit(EXIT_FAILURE);
}

uint64_t scenario_call_count(const char *call)
{
    void *library = dlopen("Metal", RTLD_LAZY);
    CHECK(library);
    return ((StandinCallCount *)dlsym(library, "standin_call_count"))(call);
}

void scenario_sleep(unsigned milliseconds)
{
    usleep(milliseconds * 1000);
}

static _Noreturn void run_in_child(Arena *arena, const Scenario *scenario)
{
    char *rest = arena_string(arena, scenario->settings ? scenario->settings : "");
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        putenv(arena_format(arena, "CUPEL_%s", word));
    /* cmocka's handlers would carry on with the other tests. */
    signal(SIGSEGV, SIG_DFL);
    signal(SIGBUS, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    alarm(PATIENCE_SECONDS);
    scenario->run();
    exit(EXIT_SUCCESS);
}

const char *scenario_run(Arena *arena, const Scenario *scenario)
{
    static const int statuses[] = {
        [ENDS_WELL] = 0, [ENDS_IN_MISUSE] = 128 + SIGABRT, [ENDS_WITH_LEAK] = STANDIN_LEAK_STATUS};
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        close(ends[1]);
        run_in_child(arena, scenario);
    }
    close(ends[1]);
    Bytes printed;
    assert_true(file_read_descriptor(arena, ends[0], &printed));
    close(ends[0]);

    int status = process_wait(child);
    const char *text = printed.size ? (const char *)printed.data : "";
    if (status != statuses[scenario->ending] ||
        (scenario->message && !strstr(text, scenario->message)))
        fail_msg("%s [%s] ended with status %d, after printing:\n%s", scenario->name,
                 scenario->settings ? scenario->settings : "", status, text);
    return text;
}

static void run_as_test(void **state)
{
    Arena arena = {0};
    scenario_run(&arena, *state);
    arena_free(&arena);
}

int scenario_run_all(const char *group, const Scenario *scenarios, size_t count)
{
    Arena arena = {0};
    struct CMUnitTest *tests = ARENA_NEW(&arena, struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++) {
        const Scenario *scenario = &scenarios[i];
        tests[i].name = scenario->settings
                            ? arena_format(&arena, "%s (%s)", scenario->name, scenario->settings)
                            : scenario->name;
        tests[i].test_func = run_as_test;
        tests[i].initial_state = (void *)scenario;
    }
    if (getenv("ONLY"))
        cmocka_set_test_filter(getenv("ONLY"));
    int failed = _cmocka_run_group_tests(group, tests, count, NULL, NULL);
    arena_free(&arena);
    return failed;
}
