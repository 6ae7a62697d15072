/* The driver's own messages, in the form that tools expect of nvcc. */
#ifndef CUPEL_DRIVER_REPORT_H
#define CUPEL_DRIVER_REPORT_H

#include "support/diagnostics.h"

/* Returns false. */
bool report_fatal(const char *format, ...) PRINTF_LIKE(1, 2);
void report_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void report_diagnostics(const Diagnostics *diagnostics);
/* The name that messages begin with: "nvcc" unless set. */
void report_as(const char *program);

#endif
