#include "driver/report.h"

#include <stdio.h>

static const char *program_name = "nvcc";

PRINTF_LIKE(2, 0) static void report(const char *severity, const char *format, va_list arguments)
{
    fprintf(stderr, "%s %-7s : ", program_name, severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool report_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("fatal", format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("warning", format, arguments);
    va_end(arguments);
}

void report_diagnostics(const Diagnostics *diagnostics)
{
    fputs(text_string(&diagnostics->text), stderr);
}

void report_as(const char *program)
{
    program_name = program;
}
