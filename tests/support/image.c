#include "image/image.h"
#include "unit.h"

#include <string.h>

static Arena arena;

static Bytes sample(void)
{
    Image image = {.architecture = 89, .bitcode = string_bytes("bitcode")};
    ImageKernel kernel = {.name = "scale", .parameter_bytes = 12, .shared_bytes = 64};
    LIST_PUSH(&arena, &kernel.parameters, (ImageParameter){0, 8});
    LIST_PUSH(&arena, &kernel.parameters, (ImageParameter){8, 4});
    LIST_PUSH(&arena, &image.kernels, kernel);
    image.segments[SEGMENT_DEVICE] = (ImageSegment){100, string_bytes("0123456789")};
    LIST_PUSH(&arena, &image.variables, (ImageVariable){"table", SEGMENT_DEVICE, true, 16, 84});
    LIST_PUSH(&arena, &image.relocations, (ImageRelocation){SEGMENT_DEVICE, SEGMENT_DEVICE, 2});
    return image_write(&arena, &image);
}

static void round_trips(void **state)
{
    (void)state;
    Diagnostics diagnostics = {.text.arena = &arena};
    Bytes encoded = sample();
    Image image;
    assert_int_equal(image_size_at(encoded.data), encoded.size);
    assert_int_equal(image_size_at(".v"), 0);
    assert_true(image_read(&arena, encoded, &image, &diagnostics));
    assert_true(image_is_intact(&image));
    assert_int_equal(image_find_kernel(&image, "scale")->parameters.items[1].offset, 8);
    assert_int_equal(image_find_variable(&image, "table")->size, 84);
    assert_memory_equal(image_write(&arena, &image).data, encoded.data, encoded.size);
}

static void notices_any_damage(void **state)
{
    (void)state;
    Diagnostics diagnostics = {.text.arena = &arena};
    Bytes encoded = sample();
    Image image;
    uint64_t seed = 2;
    for (size_t i = 0; i < encoded.size; i++) {
        assert_false(image_read(&arena, (Bytes){encoded.data, i}, &image, &diagnostics));
        uint8_t *copy = arena_copy(&arena, encoded.data, encoded.size);
        copy[i] ^= 1 + next_random(&seed) % 255;
        assert_false(image_read(&arena, (Bytes){copy, encoded.size}, &image, &diagnostics) &&
                     image_is_intact(&image));
    }
    assert_non_null(strstr(text_string(&diagnostics.text), "upgrade cupel"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(round_trips),
                                       cmocka_unit_test(notices_any_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
