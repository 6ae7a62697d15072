/* A CUDA program expects a lone launch to run while the host goes on. This thread commits a batch
 * once its queue has gone quiet and the GPU has nothing else of it to do. It sleeps while no batch
 * is open. */
#include "device/metal/queue.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum { TICK_NANOSECONDS = 1000000 };

/* Returns whether a batch is left open. A queue that is locked is in use, so it is not quiet. */
static bool visit(MetalQueue *queue)
{
    if (pthread_mutex_trylock(&queue->lock) != 0)
        return true;
    if (queue->open && !queue->busy) {
        batch_retire(queue);
        if (!queue->oldest)
            batch_commit(queue);
    }
    queue->busy = false;
    bool left_open = queue->open;
    pthread_mutex_unlock(&queue->lock);
    return left_open;
}

static bool tick(QueueSet *queues)
{
    nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
    AUTORELEASE_POOL();
    bool left_open = false;
    pthread_mutex_lock(&queues->lock);
    for (MetalQueue *queue = queues->first; queue; queue = queue->next)
        left_open |= visit(queue);
    pthread_mutex_unlock(&queues->lock);
    return left_open;
}

static void *run_timer(void *argument)
{
    QueueSet *queues = argument;
    pthread_mutex_lock(&queues->timer_lock);
    while (queues->timer_running) {
        if (!queues->armed) {
            pthread_cond_wait(&queues->timer_wanted, &queues->timer_lock);
            continue;
        }
        queues->armed = false;
        pthread_mutex_unlock(&queues->timer_lock);
        bool left_open = tick(queues);
        pthread_mutex_lock(&queues->timer_lock);
        queues->armed |= left_open;
    }
    pthread_mutex_unlock(&queues->timer_lock);
    return NULL;
}

bool metal_timer_start(MetalDevice *device, DeviceError *error)
{
    /* The program's signals are not for this thread. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    device->queues.timer_running = true;
    int problem = pthread_create(&device->queues.timer, NULL, run_timer, &device->queues);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (problem == 0)
        return true;
    device->queues.timer_running = false;
    return device_fail(error, DEVICE_FAILED, "cannot start a thread: %s", strerror(problem));
}

void metal_timer_stop(MetalDevice *device)
{
    QueueSet *queues = &device->queues;
    pthread_mutex_lock(&queues->timer_lock);
    bool was_running = queues->timer_running;
    queues->timer_running = false;
    pthread_cond_signal(&queues->timer_wanted);
    pthread_mutex_unlock(&queues->timer_lock);
    if (was_running)
        pthread_join(queues->timer, NULL);
}

void metal_timer_arm(MetalDevice *device)
{
    QueueSet *queues = &device->queues;
    pthread_mutex_lock(&queues->timer_lock);
    queues->armed = true;
    pthread_cond_signal(&queues->timer_wanted);
    pthread_mutex_unlock(&queues->timer_lock);
}
