/* Running other programs. No shell is involved, so arguments stay text. */
#ifndef CUPEL_SUPPORT_PROCESS_H
#define CUPEL_SUPPORT_PROCESS_H

#include "support/arena.h"

#include <sys/types.h>

/* Descriptors for the child's standard streams; -1 passes on the parent's. */
typedef struct {
    int input, output, errors;
} ProcessStreams;

#define PROCESS_INHERIT ((ProcessStreams){-1, -1, -1})

/* Two connected sockets. Both close on exec, and lie above the standard streams even where those
 * are closed. */
bool process_open_channel(int ends[2]);
/* The first word is looked up on PATH. Returns -1, with errno set, if it cannot be started. */
pid_t process_start(StringList command, ProcessStreams streams);
/* The exit status, 128 plus the signal that ended the process, or -1. */
int process_wait(pid_t process);
/* Runs a command to its end on the given input, and collects both outputs. Returns as
 * process_wait does. */
int process_capture(Arena *arena, StringList command, Bytes input, Bytes *output, Bytes *errors);
/* The command as a POSIX shell would need it, for showing to the user. */
char *process_command_text(Arena *arena, StringList command);

#endif
