#include "device/cpu/guard.h"

#include "support/arena.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

/* Left in a signal's details when it is passed on, to recognise it if it is passed back. */
enum { PASSED_ON = 0x63757065 };

typedef struct {
    sigjmp_buf escape;
    volatile GuardOutcome outcome;
    volatile uintptr_t address;
} Guard;

static struct {
    int number;
    bool installed;
    struct sigaction first, latest; /* what the handler displaced */
} signals[] = {{.number = SIGSEGV}, {.number = SIGBUS}};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Not _Thread_local, whose first use in a thread may allocate, which a handler must not. */
static pthread_key_t current_guard;

#ifdef __x86_64__
/* MXCSR: all exceptions masked; flush-to-zero and denormals-are-zero. */
enum { FLOAT_DEFAULT = 0x1f80, FLOAT_FLUSH = 0x8040 };

static uint64_t swap_float_control(uint64_t control)
{
    uint64_t old = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr((unsigned)control);
    return old;
}
#else
/* FPCR.FZ, which leaves `half` alone. */
enum { FLOAT_DEFAULT = 0, FLOAT_FLUSH = 1 << 24 };

static uint64_t swap_float_control(uint64_t control)
{
    uint64_t old;
    __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, %1" : "=&r"(old) : "r"(control));
    return old;
}
#endif

static void pass_on(int number, siginfo_t *details, void *state)
{
    size_t index = number == signals[0].number ? 0 : 1;
    const struct sigaction *action =
        details->si_errno == PASSED_ON ? &signals[index].first : &signals[index].latest;
    details->si_errno = PASSED_ON;
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
        sigaction(number, action, NULL);
        raise(number);
        return;
    }
    if (action->sa_flags & SA_RESETHAND)
        signal(number, SIG_DFL);
    sigset_t blocked = action->sa_mask;
    if (!(action->sa_flags & SA_NODEFER))
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, details, state);
    else
        action->sa_handler(number);
}

static void handle_fault(int number, siginfo_t *details, void *state)
{
    Guard *guard = pthread_getspecific(current_guard);
    if (!guard) {
        pass_on(number, details, state);
        return;
    }
    /* macOS reports protected pages as misaligned too. */
    guard->address = (uintptr_t)details->si_addr;
    bool misaligned = number == SIGBUS && details->si_code == BUS_ADRALN && guard->address % 4 != 0;
    guard->outcome = misaligned ? GUARD_MISALIGNED_ADDRESS : GUARD_ILLEGAL_ADDRESS;
    siglongjmp(guard->escape, 1);
}

static void create_key(void)
{
    pthread_key_create(&current_guard, NULL);
}

void cpu_guard_install(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct sigaction ours = {.sa_sigaction = handle_fault,
                             .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction theirs;
        sigaction(signals[i].number, NULL, &theirs);
        if (theirs.sa_sigaction == handle_fault)
            continue;
        signals[i].latest = theirs;
        if (!signals[i].installed)
            signals[i].first = theirs;
        signals[i].installed = true;
        sigaction(signals[i].number, &ours, NULL);
    }
    pthread_mutex_unlock(&lock);
}

void cpu_guard_remove(void)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction current;
        sigaction(signals[i].number, NULL, &current);
        if (current.sa_sigaction == handle_fault)
            sigaction(signals[i].number, &signals[i].latest, NULL);
    }
    pthread_mutex_unlock(&lock);
}

GuardOutcome cpu_guard_run(void (*work)(void *context), void *context, bool flush_subnormals,
                           uintptr_t *address)
{
    Guard guard = {.outcome = GUARD_RETURNED};
    const uint64_t control =
        swap_float_control(FLOAT_DEFAULT | (flush_subnormals ? FLOAT_FLUSH : 0));
    pthread_setspecific(current_guard, &guard);
    if (sigsetjmp(guard.escape, 0) == 0)
        work(context);
    pthread_setspecific(current_guard, NULL);
    swap_float_control(control);
    *address = guard.address;
    return guard.outcome;
}

void cpu_guard_abandon(void)
{
    Guard *guard = pthread_getspecific(current_guard);
    guard->outcome = GUARD_ABANDONED;
    siglongjmp(guard->escape, 1);
}
