#include "device/cpu/window.h"

#include "mslc/cpu/abi.h"
#include "support/arena.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { GRANULE = 1 << 16 };
#define FULL_REACH (UINT64_C(1) << 31)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CpuWindow *idle_windows;

static void destroy(CpuWindow *window)
{
    munmap(window->reservation, window->reservation_size);
    free(window);
}

static bool reserve(CpuWindow *window, size_t reach)
{
    void *pages =
        mmap(NULL, 2 * reach, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    window->reservation = pages;
    window->reservation_size = 2 * reach;
    window->base = window->reservation + reach;
    return true;
}

/* Reserving all that an offset can reach makes every wild one fault. Where the address space is
 * limited, less must do. */
static CpuWindow *create(size_t thread_bytes)
{
    CpuWindow *window = calloc(1, sizeof *window);
    if (!window)
        return NULL;
    if (!reserve(window, FULL_REACH) &&
        !reserve(window, CPU_THREAD_ORIGIN + thread_bytes + GRANULE)) {
        free(window);
        return NULL;
    }
    window->thread_bytes = thread_bytes;
    int usable = PROT_READ | PROT_WRITE;
    if (mprotect(window->base + CPU_THREADGROUP_ORIGIN,
                 CPU_THREADGROUP_END - CPU_THREADGROUP_ORIGIN, usable) != 0 ||
        mprotect(window->base + CPU_THREAD_ORIGIN, thread_bytes, usable) != 0) {
        destroy(window);
        return NULL;
    }
    return window;
}

CpuWindow *cpu_window_acquire(size_t thread_bytes)
{
    pthread_mutex_lock(&lock);
    CpuWindow *window = idle_windows;
    if (window)
        idle_windows = window->next_idle;
    pthread_mutex_unlock(&lock);

    if (window && window->thread_bytes >= thread_bytes)
        return window;
    if (window)
        destroy(window);
    return create(align_up(thread_bytes + 1, GRANULE));
}

void cpu_window_release(CpuWindow *window)
{
    pthread_mutex_lock(&lock);
    window->next_idle = idle_windows;
    idle_windows = window;
    pthread_mutex_unlock(&lock);
}

void cpu_windows_trim(void)
{
    pthread_mutex_lock(&lock);
    while (idle_windows) {
        CpuWindow *window = idle_windows;
        idle_windows = window->next_idle;
        destroy(window);
    }
    pthread_mutex_unlock(&lock);
}
