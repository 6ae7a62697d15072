/* Turns a kernel's memory fault into an error. Faults elsewhere go to the program's own handlers.
 */
#ifndef CUPEL_DEVICE_CPU_GUARD_H
#define CUPEL_DEVICE_CPU_GUARD_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    GUARD_RETURNED,
    GUARD_ABANDONED,
    GUARD_ILLEGAL_ADDRESS,
    GUARD_MISALIGNED_ADDRESS,
} GuardOutcome;

/* Puts the handlers in front of whatever the program has installed since the last call. */
void cpu_guard_install(void);
/* Gives the program its handlers back. */
void cpu_guard_remove(void);

/* Runs the work with the floating-point settings of a GPU. If it faults, `address` is where, or 0
 * if the system does not say. The work must hold no lock or allocation that only it knows of. */
GuardOutcome cpu_guard_run(void (*work)(void *context), void *context, bool flush_subnormals,
                           uintptr_t *address);
/* Ends the work that this thread is doing. */
_Noreturn void cpu_guard_abandon(void);

#endif
