#include "device/cpu/pool.h"

#include <signal.h>
#include <stdlib.h>

enum { STACK_BYTES = 16 << 20 };

typedef struct Offer {
    CpuGrid *grid;
    uint32_t helpers; /* at work on it */
    struct Offer *next;
} Offer;

struct CpuPool {
    pthread_mutex_t lock;
    pthread_cond_t offered, left;
    Offer *offers;
    bool closing;
    uint32_t started, limit;
    pthread_t threads[];
};

bool cpu_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGPROF);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static Offer *find_work(const CpuPool *pool)
{
    Offer *offer = pool->offers;
    while (offer && (offer->grid->failed || offer->grid->claimed >= offer->grid->group_count))
        offer = offer->next;
    return offer;
}

static void *help(void *argument)
{
    CpuPool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        Offer *offer = find_work(pool);
        if (!offer) {
            pthread_cond_wait(&pool->offered, &pool->lock);
            continue;
        }
        offer->helpers++;
        pthread_mutex_unlock(&pool->lock);
        cpu_grid_work(offer->grid);
        pthread_mutex_lock(&pool->lock);
        if (--offer->helpers == 0)
            pthread_cond_broadcast(&pool->left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

CpuPool *cpu_pool_create(uint32_t helper_count)
{
    CpuPool *pool = calloc(1, sizeof *pool + helper_count * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->offered, NULL);
    pthread_cond_init(&pool->left, NULL);
    pool->limit = helper_count;
    return pool;
}

void cpu_pool_destroy(CpuPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->left);
    pthread_cond_destroy(&pool->offered);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

/* If a thread cannot be started, the others do its share. */
static void publish(CpuPool *pool, Offer *offer)
{
    uint64_t wanted = offer->grid->group_count - 1;
    pthread_mutex_lock(&pool->lock);
    while (pool->started < pool->limit && pool->started < wanted &&
           cpu_thread_start(&pool->threads[pool->started], help, pool))
        pool->started++;
    offer->next = pool->offers;
    pool->offers = offer;
    bool everyone = wanted >= pool->started;
    pthread_mutex_unlock(&pool->lock);
    if (everyone)
        pthread_cond_broadcast(&pool->offered);
    else
        while (wanted-- > 0)
            pthread_cond_signal(&pool->offered);
}

static void withdraw(CpuPool *pool, Offer *offer)
{
    pthread_mutex_lock(&pool->lock);
    Offer **link = &pool->offers;
    while (*link != offer)
        link = &(*link)->next;
    *link = offer->next;
    while (offer->helpers > 0)
        pthread_cond_wait(&pool->left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void cpu_pool_run(CpuPool *pool, CpuGrid *grid)
{
    Offer offer = {.grid = grid};
    const DeviceObserver *observer = grid->kernel->observer;
    bool shared = grid->group_count > 1 && pool->limit > 0 && !(observer && observer->in_order);
    if (shared)
        publish(pool, &offer);
    cpu_grid_work(grid);
    if (shared)
        withdraw(pool, &offer);
}
