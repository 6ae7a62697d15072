/* The device's half of printf: it copies the format and the arguments, and the host formats them.
 * Each call is inlined, so the copy is one loop that reads each source in one place. */
#include "devlib/format.h"
#include "devlib/thread.h"

#define NO_PRECISION 0x7fffffffu

typedef struct {
    uint32_t first, current; /* slot numbers */
    uint32_t used;           /* bytes of the current slot */
    uint32_t size, checksum;
} Message;

static GLOBAL PrintSlot *print_slot(uint32_t number)
{
    return (GLOBAL PrintSlot *)services()->print_ring +
           (number & (services()->print_slot_count - 1));
}

static uint32_t take_slot(void)
{
    return fetch_relaxed(add, &services()->print_slots_taken, 1);
}

static Message message_begin(void)
{
    uint32_t number = take_slot();
    return (Message){.first = number, .current = number, .checksum = number};
}

static void message_add(Message *message, uint8_t byte)
{
    if (message->used == PRINT_SLOT_BYTES) {
        uint32_t next = take_slot();
        print_slot(message->current)->next = next;
        message->current = next;
        message->used = 0;
    }
    print_slot(message->current)->bytes[message->used++] = byte;
    message->size++;
    message->checksum = print_checksum_add(message->checksum, byte);
}

static void message_end(const Message *message)
{
    GLOBAL PrintSlot *slot = print_slot(message->first);
    slot->number = message->first;
    slot->size = message->size;
    slot->checksum = message->checksum;
}

/* A precision bounds how much of a string may be read, so the device has to follow it too. */
static uint32_t follow_precision(uint32_t precision, uint8_t character, uint64_t argument)
{
    if (character == '%')
        return NO_PRECISION;
    if (character == '.')
        return 0;
    if (precision >= NO_PRECISION)
        return NO_PRECISION;
    if (character == '*')
        return (uint32_t)argument;
    return character >= '0' && character <= '9' ? precision * 10 + (character - '0') : precision;
}

/* Each argument lies at the next multiple of its size. */
static uint64_t take_argument(const uint32_t *words, uint32_t *position, bool is_wide)
{
    *position += *position & is_wide;
    uint64_t value = words[(*position)++];
    if (is_wide)
        value |= (uint64_t)words[(*position)++] << 32;
    return value;
}

/* Returns the number of arguments, as CUDA's does. */
int vprintf(const char *format, const void *arguments)
{
    __cupel_require(KERNEL_PRINTS);
    if (!format)
        return -1;

    Message message = message_begin();
    FormatScanner scanner = {0};
    uint32_t position = 0, precision = NO_PRECISION;
    /* What is left to copy of the current argument. */
    uint64_t number = 0, string = 0;
    uint32_t number_bytes = 0;
    for (;;) {
        uint8_t byte = 0;
        if (number_bytes) {
            byte = (uint8_t)number;
            number >>= 8;
            number_bytes--;
        } else if (string) {
            if (precision--)
                byte = *(const uint8_t *)string;
            string = byte ? string + 1 : 0;
        } else {
            byte = (uint8_t)*format++;
            if (!byte)
                break;
            ArgumentKind kind = format_scan(&scanner, byte);
            if (kind != ARGUMENT_NONE)
                number = take_argument(arguments, &position, kind != ARGUMENT_NARROW);
            precision = follow_precision(precision, byte, number);
            if (kind == ARGUMENT_STRING) {
                string = number;
                number = string != 0;
            }
            number_bytes = kind;
        }
        message_add(&message, byte);
    }
    message_end(&message);
    return (int)scanner.argument_count;
}
