/* What the doctor has found so far, and the examinations that add to it. */
#ifndef CUPEL_DOCTOR_FINDINGS_H
#define CUPEL_DOCTOR_FINDINGS_H

#include "support/text.h"

typedef enum {
    VERDICT_OK,
    VERDICT_NOTE, /* not so, and cupel does without it */
    VERDICT_SKIPPED,
    VERDICT_FAULT,
    VERDICT_COUNT,
} Verdict;

typedef struct {
    Arena *arena;
    Text report; /* all that was printed, and the details that were not */
    unsigned counts[VERDICT_COUNT];
} Findings;

/* Each line is printed at once, so that a probe that takes the process down is known. */
void findings_heading(Findings *findings, const char *title);
void findings_add(Findings *findings, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);
/* Indented under the last finding. Only the report has the whole of a long one. */
void findings_explain(Findings *findings, const char *format, ...) PRINTF_LIKE(2, 3);

void examine_installation(Findings *findings);
void examine_device(Findings *findings);
void examine_cuda_program(Findings *findings);

#endif
