/* The grammar of printf's format, which the device follows to copy arguments and the host to read
 * them back. A message is the format, with each argument's bytes after the character that calls
 * for it. A string is a byte that is 0 for a null pointer, and otherwise its text and a zero byte.
 */
#ifndef CUPEL_DEVLIB_FORMAT_H
#define CUPEL_DEVLIB_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* As in CUDA, later conversions are printed as they stand. */
enum { FORMAT_ARGUMENT_LIMIT = 32 };

/* Each value is the size of the argument's fixed part. */
typedef enum {
    ARGUMENT_NONE = 0,
    ARGUMENT_STRING = 1,
    ARGUMENT_NARROW = 4,
    ARGUMENT_WIDE = 8,
} ArgumentKind;

typedef struct {
    bool in_conversion, is_long;
    uint32_t argument_count;
} FormatScanner;

/* The letters from 'A' to 'z', as a set of bits. */
#define LETTER(letter) (UINT64_C(1) << ((letter) - 'A'))
#define INTEGER_LETTERS \
    (LETTER('d') | LETTER('i') | LETTER('o') | LETTER('u') | LETTER('x') | LETTER('X'))
#define FLOAT_LETTERS                                                                    \
    (LETTER('a') | LETTER('A') | LETTER('e') | LETTER('E') | LETTER('f') | LETTER('F') | \
     LETTER('g') | LETTER('G'))
#define LONG_LETTERS (LETTER('l') | LETTER('L') | LETTER('j') | LETTER('t') | LETTER('z'))

static inline uint64_t format_letter(uint8_t character)
{
    return character >= 'A' && character <= 'z' ? LETTER(character) : 0;
}

/* Takes the format's next character, and tells which argument follows it in the message. */
static inline ArgumentKind format_scan(FormatScanner *scanner, uint8_t character)
{
    uint64_t letter = format_letter(character);
    bool within = scanner->in_conversion;
    bool is_modifier = (letter & (LONG_LETTERS | LETTER('h'))) ||
                       (character >= ' ' && character <= '9' && character != '%');

    ArgumentKind kind = ARGUMENT_NONE;
    if (letter & INTEGER_LETTERS)
        kind = scanner->is_long ? ARGUMENT_WIDE : ARGUMENT_NARROW;
    else if (letter & (FLOAT_LETTERS | LETTER('p')))
        kind = ARGUMENT_WIDE;
    else if (character == 'c' || character == '*')
        kind = ARGUMENT_NARROW;
    else if (character == 's')
        kind = ARGUMENT_STRING;
    if (!within || scanner->argument_count == FORMAT_ARGUMENT_LIMIT)
        kind = ARGUMENT_NONE;

    scanner->in_conversion = within ? is_modifier : character == '%';
    scanner->is_long = within && (scanner->is_long || (letter & LONG_LETTERS));
    scanner->argument_count += kind != ARGUMENT_NONE;
    return kind;
}

#endif
