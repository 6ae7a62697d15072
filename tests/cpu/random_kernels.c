/* Random kernels must give what an interpreter gives. Two arguments choose other seeds: the first,
 * and how many. */
#include "cpu/program.h"
#include "cpu/run.h"
#include "mslc/request.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned first_seed, seed_count = 60;

static bool agrees(unsigned seed, const uint32_t *input)
{
    Arena arena = {0};
    Program program = program_generate(&arena, seed);
    Results *expected = ARENA_NEW(&arena, Results, 1), *actual = ARENA_NEW(&arena, Results, 1);
    program_interpret(&program, input, expected);
    TestLaunch launch = {.source = program_print(&arena, &program),
                         .processor = nth_processor(seed),
                         .flags = seed % 5 == 4 ? MSLC_CHECK_ACCESSES : 0,
                         .threads = {program.width, program.height},
                         .groups = GROUP_COUNT,
                         .buffers = {actual, input, program.parameters}};
    DeviceStatus status = run_kernel(&launch);
    bool same = status == DEVICE_OK && memcmp(expected, actual, sizeof *actual) == 0;
    if (!same)
        fprintf(stderr, "seed %u differs on %s, with status %d\n%s", seed, launch.processor, status,
                seed_count == 1 ? launch.source : "");
    arena_free(&arena);
    return same;
}

static void random_kernels_agree_with_the_interpreter(void **state)
{
    (void)state;
    static _Alignas(8) uint32_t input[INPUT_WORDS];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(input); i++)
        input[i] = (uint32_t)next_random(&seed) >> i % 29;
    unsigned failures = 0;
    for (unsigned i = 0; i < seed_count; i++)
        failures += !agrees(first_seed + i, input + INPUT_WORDS / 2);
    assert_int_equal(failures, 0);
}

int main(int count, char **arguments)
{
    if (count == 3) {
        first_seed = (unsigned)strtoul(arguments[1], NULL, 10);
        seed_count = (unsigned)strtoul(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_agree_with_the_interpreter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
