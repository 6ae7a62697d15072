#include "driver/supervise.h"

#include "driver/build.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *supervise_absolute(Arena *arena, const char *path)
{
    char folder[PATH_MAX];
    return *path != '/' && getcwd(folder, sizeof folder)
               ? arena_format(arena, "%s/%s", folder, path)
               : path;
}

void supervise_set(const char *variable, const char *value)
{
    if (value)
        setenv(variable, value, 1);
    else
        unsetenv(variable);
}

static volatile pid_t child;

/* The terminal has sent its own signals to the program already. */
static void pass_on(int signal_number)
{
    if (child > 0 && signal_number != SIGINT && signal_number != SIGQUIT)
        kill(child, signal_number);
}

int supervise_run(Arena *arena, StringList program)
{
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signal(signals[i], pass_on) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    StringList command = {0};
    WORDS_ADD(arena, &command, toolkit_path(arena, "bin/cupel"), "run", "--");
    words_extend(arena, &command, program);
    child = process_start(command, PROCESS_INHERIT);
    int status = process_wait(child);
    child = 0;
    if (status < 0)
        return !report_fatal("Could not run '%s': %s", command.items[0], strerror(errno));
    if (status > 128)
        report_warning("'%s' died of signal %d", program.items[0], status - 128);
    return status;
}
