#include "support/file.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/process.h"
#include "support/settings.h"
#include "support/text.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static Arena arena;

static void hash_matches_the_standard(void **state)
{
    (void)state;
    assert_string_equal(digest_hex(&arena, hash_bytes(string_bytes("abc"))),
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    Bytes two_blocks = string_bytes("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq");
    assert_string_equal(digest_hex(&arena, hash_bytes(two_blocks)),
                        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
}

static void map_agrees_with_an_array(void **state)
{
    (void)state;
    size_t model[500] = {0};
    Map map = {.arena = &arena, .string_keys = true};
    uint64_t seed = 1;
    for (size_t step = 0; step < 5000; step++) {
        size_t index = next_random(&seed) % COUNT_OF(model);
        const char *key = arena_format(&arena, "key %zu", index);
        assert_int_equal(map_get_number(&map, key), model[index]);
        model[index] = step;
        map_put_number(&map, key, step);
    }
}

static void files_round_trip(void **state)
{
    (void)state;
    const char *root = directory_create_temporary(&arena, "test");
    const char *path = arena_format(&arena, "%s/a b/c/file", root);
    assert_false(file_write(path, string_bytes("lost")));
    assert_true(directory_create(path_parent(&arena, path)));
    assert_true(file_write(path, string_bytes("a longer text")));
    assert_true(file_write(path, string_bytes("short")));
    Bytes contents;
    assert_true(file_read(&arena, path, &contents));
    assert_string_equal((const char *)contents.data, "short");
    assert_true(directory_remove(root));
    assert_false(file_exists(root));
}

static void quoted_commands_survive_a_shell(void **state)
{
    (void)state;
    const char *words[] = {"printf", "[%s]", "it's", "", "$HOME `x` \"y\"\n*"};
    const char *shell[] = {"sh", "-c", process_command_text(&arena, (StringList){words, 5, 0})};
    Bytes output, errors;
    assert_int_equal(
        process_capture(&arena, (StringList){shell, 3, 0}, (Bytes){0}, &output, &errors), 0);
    assert_string_equal((const char *)output.data, "[it's][][$HOME `x` \"y\"\n*]");

    const char *absent[] = {"no such program"};
    assert_int_equal(
        process_capture(&arena, (StringList){absent, 1, 0}, (Bytes){0}, &output, &errors), -1);
}

static void settings_answer_to_mvcc_names(void **state)
{
    (void)state;
    unsetenv("CUPEL_KEEP"), unsetenv("CUPEL_HEAP");
    setenv("MVCC_KEEP", "1", 1), setenv("MVCC_HEAP", "1", 1);
    assert_true(setting_enabled("KEEP"));
    assert_null(setting("HEAP"));
    setenv("CUPEL_KEEP", "0", 1);
    assert_false(setting_enabled("KEEP"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash_matches_the_standard),
        cmocka_unit_test(map_agrees_with_an_array),
        cmocka_unit_test(files_round_trip),
        cmocka_unit_test(quoted_commands_survive_a_shell),
        cmocka_unit_test(settings_answer_to_mvcc_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
