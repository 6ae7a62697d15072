/* Preloaded, this kills a process at its Nth change to a file, where N is KILL_AT. A write is
 * first made in part. */
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static bool is_time(void)
{
    static atomic_long changes;
    const char *wanted = getenv("KILL_AT");
    return wanted && ++changes == strtol(wanted, NULL, 10);
}

ssize_t write(int descriptor, const void *data, size_t size)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && is_time()) {
        REAL(write)(descriptor, data, size / 2);
        raise(SIGKILL);
    }
    return REAL(write)(descriptor, data, size);
}

int rename(const char *from, const char *to)
{
    if (is_time())
        raise(SIGKILL);
    return REAL(rename)(from, to);
}

/* The programs that it starts are left alone. */
__attribute__((constructor)) static void spare_children(void)
{
    unsetenv("LD_PRELOAD");
}
