/* The host's half of device printf, against the C library and on damaged or unfinished input. */
#include "runtime/services/print.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_COUNT = 8 };

static const char *random_modifiers(Arena *arena, uint64_t *seed)
{
    Text text = {.arena = arena};
    for (uint64_t count = next_random(seed) % 4; count; count--)
        text_append(&text, &"#0- +"[next_random(seed) % 5], 1);
    if (next_random(seed) % 2)
        text_format(&text, "%u", 1 + (unsigned)(next_random(seed) % 30));
    if (next_random(seed) % 2)
        text_format(&text, ".%u", (unsigned)(next_random(seed) % 20));
    return text_string(&text);
}

static void expect_formatted(Arena *arena, const char *format, const void *argument, size_t size,
                             const char *expected)
{
    Text message = {.arena = arena}, out = {.arena = arena};
    text_add(&message, format);
    text_append(&message, argument, size);
    print_format(&out, text_bytes(&message));
    assert_string_equal(text_string(&out), expected);
}

static void conversions_match_the_c_library(void **state)
{
    (void)state;
    static const char *const sizes[] = {"", "h", "hh"};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        Arena arena = {0};
        const char *modifiers = random_modifiers(&arena, &seed);
        char letter = "diouxX"[round % 6];
        long long wide = (long long)next_random(&seed) >> round % 64;
        int narrow = (int)wide;
        double real = (double)wide / 4099;

        const char *format = arena_format(&arena, "%%%sll%c", modifiers, letter);
        expect_formatted(&arena, format, &wide, sizeof wide, arena_format(&arena, format, wide));
        format = arena_format(&arena, "%%%s%s%c", modifiers, sizes[round / 6 % 3], letter);
        expect_formatted(&arena, format, &narrow, sizeof narrow,
                         arena_format(&arena, format, narrow));
        format = arena_format(&arena, "%%%s%c", modifiers, "aAeEfFgG"[round % 8]);
        expect_formatted(&arena, format, &real, sizeof real, arena_format(&arena, format, real));
        arena_free(&arena);
    }
}

static void malformed_formats_are_text(void **state)
{
    (void)state;
    Arena arena = {0};
    expect_formatted(&arena, "%n %5y %-", "", 0, "%n %5y %-");
    expect_formatted(&arena, "%s", "\1cut off", 8, "cut off");
    expect_formatted(&arena, "%lld", "\7", 1, "7");
    arena_free(&arena);
}

/* Writes a message of one slot, as a kernel does. */
static void write_message(PrintSlot *slots, uint32_t number, const char *text)
{
    PrintSlot *slot = &slots[number % SLOT_COUNT];
    *slot = (PrintSlot){.number = number, .size = (uint32_t)strlen(text), .checksum = number};
    for (uint32_t i = 0; i < slot->size; i++) {
        slot->bytes[i] = (uint8_t)text[i];
        slot->checksum = print_checksum_add(slot->checksum, slot->bytes[i]);
    }
}

static void expect_drained(PrintRing *ring, uint32_t taken, bool idle, const char *expected)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print_ring_drain(ring, taken, idle, out);
    fclose(out);
    assert_string_equal(text, expected);
    free(text);
}

static void an_unfinished_message_waits_and_holds_up_nothing(void **state)
{
    (void)state;
    PrintSlot slots[SLOT_COUNT] = {0};
    uint32_t printed[SLOT_COUNT] = {0};
    PrintRing ring = {slots, SLOT_COUNT, 1, printed};
    write_message(slots, 1, "a");
    write_message(slots, 2, "b");
    write_message(slots, 3, "c");
    slots[2].bytes[0] = 0;
    expect_drained(&ring, 4, false, "ac");
    slots[2].bytes[0] = 'b';
    expect_drained(&ring, 4, false, "b");
    expect_drained(&ring, 5, true, "");
    assert_int_equal(ring.settled, 5);
}

static void garbage_prints_nothing(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        PrintSlot slots[SLOT_COUNT];
        uint32_t printed[SLOT_COUNT] = {0};
        for (uint32_t i = 0; i < SLOT_COUNT; i++)
            slots[i] = (PrintSlot){.next = (uint32_t)next_random(&seed),
                                   .number = SLOT_COUNT + i,
                                   .size = (uint32_t)next_random(&seed) >> round % 32,
                                   .checksum = (uint32_t)next_random(&seed)};
        expect_drained(&(PrintRing){slots, SLOT_COUNT, 1, printed}, 2 * SLOT_COUNT, true, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conversions_match_the_c_library),
        cmocka_unit_test(malformed_formats_are_text),
        cmocka_unit_test(an_unfinished_message_waits_and_holds_up_nothing),
        cmocka_unit_test(garbage_prints_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
