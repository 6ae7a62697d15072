/* The windows of mslc/cpu/abi.h, which hold a running group's threadgroup and thread memory. They
 * are kept for reuse. Any thread may call. */
#ifndef CUPEL_DEVICE_CPU_WINDOW_H
#define CUPEL_DEVICE_CPU_WINDOW_H

#include <stddef.h>
#include <stdint.h>

typedef struct CpuWindow {
    uint8_t *base;
    uint8_t *reservation;
    size_t reservation_size, thread_bytes;
    struct CpuWindow *next_idle;
} CpuWindow;

/* NULL if there is no memory. */
CpuWindow *cpu_window_acquire(size_t thread_bytes);
void cpu_window_release(CpuWindow *window);
/* Returns the memory of the windows that are not in use to the system. */
void cpu_windows_trim(void);

#endif
