/* Messages for the user, gathered as text in the `file:line: error: message` form. */
#ifndef CUPEL_SUPPORT_DIAGNOSTICS_H
#define CUPEL_SUPPORT_DIAGNOSTICS_H

#include "support/text.h"

/* A NULL file or a zero line is left out of the message. */
typedef struct {
    const char *file;
    unsigned line;
} SourceLocation;

#define NO_LOCATION ((SourceLocation){0})

/* Start one as `Diagnostics diagnostics = {.text.arena = arena}`. */
typedef struct {
    Text text;
    unsigned errors, warnings;
} Diagnostics;

/* Returns false, so that a failing function can end with `return diagnose_error(...)`. */
bool diagnose_error(Diagnostics *diagnostics, SourceLocation where, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_warning(Diagnostics *diagnostics, SourceLocation where, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_note(Diagnostics *diagnostics, SourceLocation where, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
