#include "driver/options.h"
#include "driver/architecture.h"
#include "driver/relocatable.h"
#include "driver/words.h"
#include "support/process.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static Arena arena;

static bool try_parse(const char *line, Options *options)
{
    return options_parse(&arena, words_split_quoted(&arena, line, " "), options);
}

static Options parse(const char *line)
{
    Options options;
    assert_true(try_parse(line, &options));
    return options;
}

static void assert_words(StringList words, const char *expected)
{
    assert_string_equal(process_command_text(&arena, words), expected);
}

static void values_follow_a_space_or_an_equals_sign(void **state)
{
    (void)state;
    Options options = parse("-std c++14 --std=c++20 -O3 -ofirst -o=second -t0 -rdc true a.cu");
    assert_string_equal(options.standard, "c++20");
    assert_string_equal(options.optimization, "3");
    assert_string_equal(options.output, "second");
    assert_true(option_is_true(options.relocatable, false));
    assert_words(options.inputs, "a.cu");
}

static void lists_split_at_commas(void **state)
{
    (void)state;
    assert_words(parse("-DA=1,B=2 '-DC=1\\,2' '-DD=\"x,y\"' -UA -Ia,b -isystem=c").preprocessor,
                 "-D A=1 -D B=2 -D C=1,2 -D 'D=\"x,y\"' -U A -I a -I b -isystem c");
    assert_words(parse("-Xcompiler \"'-fPIC',-O1 -g\" -Xcompiler '\"-Wall -Wextra\"'").host_flags,
                 "-fPIC -O1 -g -Wall -Wextra");
    assert_words(parse("-lm,dl -l pthread -lineinfo -lib").libraries, "m dl pthread");
}

static void unknown_options_go_to_the_host(void **state)
{
    (void)state;
    Options options = parse("-forward-unknown-opts -Os -mavx2 -m64 -pthread -framework Metal a.cu");
    assert_words(options.host_flags, "-Os -mavx2 -pthread -framework Metal");
    assert_words(options.inputs, "a.cu");
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    static const char *const lines[] = {"-o", "-std=gnu++17", "-rdc=yes", "-gencode code=sm_80",
                                        "-optf /nonexistent"};
    Options options;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_false(try_parse(lines[i], &options));
}

static void the_environment_adds_options(void **state)
{
    (void)state;
    setenv("NVCC_PREPEND_FLAGS", "-DFIRST -O1", 1);
    setenv("NVCC_APPEND_FLAGS", "-DLAST", 1);
    Options options = parse("-DMIDDLE -O2");
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
    assert_words(options.preprocessor, "-D FIRST -D MIDDLE -D LAST");
    assert_string_equal(options.optimization, "2");
}

static void one_architecture_is_chosen(void **state)
{
    (void)state;
    static const struct {
        const char *line, *list;
        uint32_t number;
    } cases[] = {
        {"", "890", 89},
        {"-arch=native", "890", 89},
        {"-arch=sm_52", "520", 52},
        {"-arch=all-major", "750,800", 80},
        {"-arch=all", "750,800,860,870,880,890", 89},
        {"-gencode arch=compute_90a,code=sm_90a -gencode arch=compute_75,code=sm_75", "750", 75},
        {"-gencode arch=compute_120,code=sm_120 -gencode arch=compute_100,code=sm_100", "900", 90},
    };
    unsetenv("CUPEL_ARCH");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Architecture chosen;
        assert_true(architecture_choose(&arena, parse(cases[i].line).architectures, &chosen));
        assert_int_equal(chosen.number, cases[i].number);
        assert_string_equal(chosen.list, cases[i].list);
    }
}

static void quoting_round_trips(void **state)
{
    (void)state;
    static const char alphabet[] = "a- \"'\\$,\n";
    unsigned seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        StringList words = {0};
        for (int count = rand_r(&seed) % 4; count >= 0; count--) {
            char *word = arena_alloc(&arena, 8);
            for (int i = rand_r(&seed) % 7; i >= 0; i--)
                word[i] = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
            LIST_PUSH(&arena, &words, word);
        }
        const char *line = process_command_text(&arena, words);
        assert_words(words_split_quoted(&arena, line, " \n"), line);
    }
}

static void relocatable_records_are_found_once_and_checked(void **state)
{
    (void)state;
    Bytes record = relocatable_write(&arena, (Relocatable){"a1", string_bytes("bitcode")});
    Text file = {.arena = &arena};
    for (int copy = 0; copy < 2; copy++) {
        text_add(&file, "other sections");
        text_append(&file, record.data, record.size);
    }
    RelocatableList found = {0};
    Diagnostics diagnostics = {.text.arena = &arena};
    assert_true(relocatable_find(&arena, "a.o", text_bytes(&file), &found, &diagnostics));
    assert_int_equal(found.count, 1);
    assert_memory_equal(found.items[0].unit.data, "bitcode", found.items[0].unit.size);

    file.data[file.size - 2] ^= 1;
    assert_false(relocatable_find(&arena, "a.o", text_bytes(&file), &found, &diagnostics));
    assert_non_null(
        strstr(text_string(&diagnostics.text), "a.o: error: its device code is damaged"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_a_space_or_an_equals_sign),
        cmocka_unit_test(lists_split_at_commas),
        cmocka_unit_test(unknown_options_go_to_the_host),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(the_environment_adds_options),
        cmocka_unit_test(one_architecture_is_chosen),
        cmocka_unit_test(quoting_round_trips),
        cmocka_unit_test(relocatable_records_are_found_once_and_checked),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
