#include "doctor/findings.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LINES_SHOWN = 8 };

static void say(Findings *findings, const char *text)
{
    text_add(&findings->report, text);
    fputs(text, stdout);
    fflush(stdout);
}

void findings_heading(Findings *findings, const char *title)
{
    say(findings, arena_format(findings->arena, "\n%s\n", title));
}

void findings_add(Findings *findings, Verdict verdict, const char *format, ...)
{
    static const char *const labels[VERDICT_COUNT] = {[VERDICT_OK] = "ok",
                                                      [VERDICT_NOTE] = "no",
                                                      [VERDICT_SKIPPED] = "skipped",
                                                      [VERDICT_FAULT] = "FAULT"};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(findings->arena, format, arguments);
    va_end(arguments);
    findings->counts[verdict]++;
    say(findings, arena_format(findings->arena, "  %-8s %s\n", labels[verdict], text));
}

void findings_explain(Findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(findings->arena, format, arguments);
    va_end(arguments);
    int count = 0;
    char *place = NULL;
    for (char *line = strtok_r(text, "\n", &place); line; line = strtok_r(NULL, "\n", &place)) {
        const char *indented = arena_format(findings->arena, "%11s%s\n", "", line);
        if (count++ < MOST_LINES_SHOWN)
            say(findings, indented);
        else
            text_add(&findings->report, indented);
    }
}
