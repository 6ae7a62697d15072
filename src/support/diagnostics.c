#include "support/diagnostics.h"

PRINTF_LIKE(4, 0)
static void report(Text *text, SourceLocation where, const char *severity, const char *format,
                   va_list arguments)
{
    if (where.file && where.line)
        text_format(text, "%s:%u: ", where.file, where.line);
    else if (where.file)
        text_format(text, "%s: ", where.file);
    text_format(text, "%s: ", severity);
    text_vformat(text, format, arguments);
    text_add(text, "\n");
}

bool diagnose_error(Diagnostics *diagnostics, SourceLocation where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&diagnostics->text, where, "error", format, arguments);
    va_end(arguments);
    diagnostics->errors++;
    return false;
}

void diagnose_warning(Diagnostics *diagnostics, SourceLocation where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&diagnostics->text, where, "warning", format, arguments);
    va_end(arguments);
    diagnostics->warnings++;
}

void diagnose_note(Diagnostics *diagnostics, SourceLocation where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&diagnostics->text, where, "note", format, arguments);
    va_end(arguments);
}
