#include "runtime/services/print.h"

#include "devlib/format.h"

#include <stdlib.h>
#include <string.h>

/* Wider fields than this are cut down to it, so that a garbage argument cannot exhaust the host. */
enum { FIELD_LIMIT = 1 << 20 };

typedef struct {
    char flags[8];
    long width, precision; /* the precision is negative if there is none */
    bool in_precision;
    unsigned short_marks; /* each 'h' */
} Conversion;

typedef struct {
    const char *next, *end;
} Cursor;

static uint64_t take_number(Cursor *cursor, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size && cursor->next < cursor->end; i++)
        value |= (uint64_t)(uint8_t)*cursor->next++ << 8 * i;
    return value;
}

static long limit_field(long value)
{
    return value > FIELD_LIMIT ? FIELD_LIMIT : value < -FIELD_LIMIT ? -FIELD_LIMIT : value;
}

static void apply_modifier(Conversion *conversion, char character, int32_t argument)
{
    long *field = conversion->in_precision ? &conversion->precision : &conversion->width;
    if (character == '.') {
        conversion->in_precision = true;
        conversion->precision = 0;
    } else if (character == '*') {
        *field = limit_field(argument);
    } else if (character == 'h') {
        conversion->short_marks++;
    } else if (character >= '0' && character <= '9' &&
               (character != '0' || conversion->width || conversion->in_precision)) {
        *field = limit_field(*field * 10 + (character - '0'));
    } else if (strchr("#0- +", character) && !strchr(conversion->flags, character)) {
        conversion->flags[strlen(conversion->flags)] = character;
    }
}

static void format_integer(Text *out, const Conversion *conversion, char letter, uint64_t value,
                           unsigned bits)
{
    if (bits == 32 && conversion->short_marks)
        bits = conversion->short_marks == 1 ? 16 : 8;
    value <<= 64 - bits;
    bool is_signed = letter == 'd' || letter == 'i';
    long long extended =
        is_signed ? (int64_t)value >> (64 - bits) : (int64_t)(value >> (64 - bits));
    text_format(out, arena_format(out->arena, "%%%s*.*ll%c", conversion->flags, letter),
                (int)conversion->width, (int)conversion->precision, extended);
}

/* The host's printf sees only conversions that are built here, never the kernel's own format. */
static void format_argument(Text *out, const Conversion *conversion, char letter, ArgumentKind kind,
                            uint64_t value, Cursor *cursor)
{
    int width =
        (int)(strchr(conversion->flags, '-') ? -labs(conversion->width) : conversion->width);
    if (letter == 's') {
        size_t length = value ? strnlen(cursor->next, (size_t)(cursor->end - cursor->next)) : 0;
        text_format(out, "%*s", width,
                    value ? (const char *)arena_copy(out->arena, cursor->next, length) : "(null)");
        cursor->next += length;
        take_number(cursor, value != 0);
    } else if (letter == 'c') {
        text_format(out, "%*c", width, (int)(uint8_t)value);
    } else if (letter == 'p') {
        text_format(out, "%*p", width, (void *)(uintptr_t)value);
    } else if (format_letter((uint8_t)letter) & FLOAT_LETTERS) {
        double number;
        memcpy(&number, &value, sizeof number);
        text_format(out, arena_format(out->arena, "%%%s*.*%c", conversion->flags, letter), width,
                    (int)conversion->precision, number);
    } else {
        format_integer(out, conversion, letter, value, 8 * kind);
    }
}

void print_format(Text *out, Bytes message)
{
    Cursor cursor = {(const char *)message.data, (const char *)message.data + message.size};
    FormatScanner scanner = {0};
    Conversion conversion = {0};
    Text spelling = {.arena = out->arena};
    while (cursor.next < cursor.end) {
        char character = *cursor.next++;
        bool within = scanner.in_conversion;
        ArgumentKind kind = format_scan(&scanner, (uint8_t)character);
        uint64_t value = take_number(&cursor, kind);
        if (!within && !scanner.in_conversion) {
            text_append(out, &character, 1);
            continue;
        }
        text_append(&spelling, &character, 1);
        if (!within)
            conversion = (Conversion){.precision = -1};
        else if (scanner.in_conversion)
            apply_modifier(&conversion, character, (int32_t)value);
        else if (kind != ARGUMENT_NONE)
            format_argument(out, &conversion, character, kind, value, &cursor);
        else
            text_add(out, character == '%' ? "%" : text_string(&spelling));
        if (!scanner.in_conversion)
            spelling.size = 0;
    }
    text_append(out, text_string(&spelling), spelling.size);
}

static uint32_t place_of(const PrintRing *ring, uint32_t number)
{
    return number & (ring->slot_count - 1);
}

/* Copies the message that starts at a slot, if a whole one does, and marks its slots. */
static bool take_message(PrintRing *ring, uint32_t first, Text *message)
{
    const PrintSlot head = ring->slots[place_of(ring, first)];
    if (head.number != first || head.size > (uint64_t)ring->slot_count * PRINT_SLOT_BYTES)
        return false;

    LIST(uint32_t) numbers = {0};
    uint32_t number = first;
    do {
        const PrintSlot *slot = &ring->slots[place_of(ring, number)];
        size_t left = head.size - message->size;
        text_append(message, slot->bytes, left < PRINT_SLOT_BYTES ? left : PRINT_SLOT_BYTES);
        LIST_PUSH(message->arena, &numbers, number);
        number = slot->next;
    } while (message->size < head.size);

    uint32_t checksum = first;
    for (size_t i = 0; i < message->size; i++)
        checksum = print_checksum_add(checksum, (uint8_t)message->data[i]);
    if (checksum != head.checksum)
        return false;
    FOR_EACH (used, numbers)
        ring->printed[place_of(ring, *used)] = *used + 1;
    return true;
}

static bool print_message(PrintRing *ring, uint32_t number, FILE *out)
{
    Arena arena = {0};
    Text message = {.arena = &arena}, text = {.arena = &arena};
    bool whole = take_message(ring, number, &message);
    if (whole) {
        print_format(&text, text_bytes(&message));
        fwrite(text_string(&text), 1, text.size, out);
    }
    arena_free(&arena);
    return whole;
}

void print_ring_drain(PrintRing *ring, uint32_t taken, bool idle, FILE *out)
{
    if (taken - ring->settled > ring->slot_count)
        ring->settled = taken - ring->slot_count;
    for (uint32_t number = ring->settled; number != taken; number++) {
        bool done =
            ring->printed[place_of(ring, number)] == number + 1 || print_message(ring, number, out);
        if (number == ring->settled && (done || idle))
            ring->settled++;
    }
}
