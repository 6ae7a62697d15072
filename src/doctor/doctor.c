#include "doctor/doctor.h"

#include "doctor/findings.h"
#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

extern char **environ; // NOLINT(readability-redundant-declaration)

/* Of the environment, only the settings of cupel and Metal: the rest is the user's own business. */
static void describe_system(Text *report)
{
    struct utsname system;
    text_add(report, "cupel " CUPEL_VERSION "\n");
    if (uname(&system) == 0)
        text_format(report, "%s %s on %s\n", system.sysname, system.release, system.machine);
    static const char *const prefixes[] = {"CUPEL_", "MVCC_", "MTL_"};
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < COUNT_OF(prefixes); i++)
            if (string_starts_with(*variable, prefixes[i]))
                text_format(report, "%s\n", *variable);
}

static bool write_report(const Findings *findings, const char *path)
{
    if (!file_write(path, text_bytes(&findings->report))) {
        fprintf(stderr, "cupel: cannot write %s: %s\n", path, strerror(errno));
        return false;
    }
    printf("The report is in %s; attach it to a bug.\n", path);
    return true;
}

int doctor_main(int count, char **words)
{
    if (count > 2 || (count > 0 && !string_equals(words[0], "--report"))) {
        fputs("Usage: cupel doctor [--report [FILE]]\n", stderr);
        return 2;
    }
    Arena arena = {0};
    Findings findings = {.arena = &arena, .report.arena = &arena};
    describe_system(&findings.report);
    fputs(text_string(&findings.report), stdout);

    examine_installation(&findings);
    examine_device(&findings);
    examine_cuda_program(&findings);

    const unsigned *counts = findings.counts;
    findings_heading(&findings,
                     arena_format(&arena, "Faults: %u. Passed: %u. Done without: %u. Skipped: %u.",
                                  counts[VERDICT_FAULT], counts[VERDICT_OK], counts[VERDICT_NOTE],
                                  counts[VERDICT_SKIPPED]));
    bool healthy = !counts[VERDICT_FAULT];
    if (count > 0)
        healthy &= write_report(&findings, count > 1 ? words[1] : "cupel-report.txt");
    else if (!healthy)
        puts("cupel doctor --report writes this to a file, to attach to a bug.");
    arena_free(&arena);
    return !healthy;
}
