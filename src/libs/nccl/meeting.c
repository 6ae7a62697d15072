#include "libs/nccl/call.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Ranks in other processes never come, and nor do those of one thread that opens no group. */
enum { JOIN_PATIENCE_SECONDS = 60, PATIENCE_SECONDS = 1800, WARNING_SECONDS = 10 };

typedef struct Meeting {
    struct Meeting *next;
    uint64_t team, channel, number;
    int expected, arrived, users;
    bool over;
    ncclResult_t result;
    Call calls[MOST_RANKS];
    cudaEvent_t ready[MOST_RANKS], done;
} Meeting;

typedef struct {
    Call call;
    Meeting *meeting;
} Visit;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Meeting *open_meetings;

static _Thread_local struct {
    unsigned depth;
    Visit *visits;
    size_t count;
    char last_error[256];
} group;

ncclResult_t fail(ncclResult_t result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(group.last_error, sizeof group.last_error, format, arguments);
    va_end(arguments);
    fprintf(stderr, "cupel: NCCL: %s\n", group.last_error);
    return result;
}

const char *ncclGetLastError(ncclComm_t comm)
{
    (void)comm;
    return group.last_error;
}

ncclResult_t from_cuda(cudaError_t error)
{
    return error ? fail(ncclUnhandledCudaError, "%s", cudaGetErrorString(error)) : ncclSuccess;
}

uint64_t new_team(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

static void end(Meeting *meeting, ncclResult_t result)
{
    Meeting **link = &open_meetings;
    while (*link != meeting)
        link = &(*link)->next;
    *link = meeting->next;
    meeting->over = true;
    meeting->result = result;
    pthread_cond_broadcast(&changed);
}

/* Gives the call's place too: its rank, or 0 for a sender and 1 for a receiver. */
static Meeting *find_meeting(const Call *call, int *place)
{
    ncclComm_t comm = call->comm;
    Meeting wanted = {.next = open_meetings, .team = comm->team, .expected = comm->ranks};
    *place = comm->rank;
    if (call->kind == SEND || call->kind == RECEIVE) {
        *place = call->kind == RECEIVE;
        wanted.expected = 2;
        wanted.channel = 1 + (*place ? call->root * MOST_RANKS + comm->rank
                                     : comm->rank * MOST_RANKS + call->root);
        wanted.number = (*place ? comm->received : comm->sent)[call->root]++;
    } else {
        wanted.number = comm->collectives++;
    }
    Meeting *meeting = open_meetings;
    while (meeting && (meeting->team != wanted.team || meeting->channel != wanted.channel ||
                       meeting->number != wanted.number))
        meeting = meeting->next;
    if (!meeting && (meeting = malloc(sizeof *meeting))) {
        *meeting = wanted;
        open_meetings = meeting;
    }
    return meeting;
}

static cudaError_t mark(cudaEvent_t *event, cudaStream_t stream)
{
    cudaError_t error = cudaEventCreateWithFlags(event, cudaEventDisableTiming);
    return error ? error : cudaEventRecord(*event, stream);
}

static ncclResult_t work(Meeting *meeting, const Call *last)
{
    if (last->kind <= SPLIT)
        return form_teams(meeting->calls, meeting->expected);
    ncclResult_t result = ncclSuccess;
    for (int i = 0; i < meeting->expected && !result; i++)
        result = meeting->ready[i]
                     ? from_cuda(cudaStreamWaitEvent(last->stream, meeting->ready[i], 0))
                     : ncclSuccess;
    result = result ? result : exchange(meeting->calls, meeting->expected, last->stream);
    return result ? result : from_cuda(mark(&meeting->done, last->stream));
}

static void arrive(Visit *visit)
{
    const Call *call = &visit->call;
    int place;
    Meeting *meeting = visit->meeting = find_meeting(call, &place);
    call->comm->users++;
    if (!meeting)
        return;
    meeting->users++;
    if (meeting->calls[place].comm ||
        (call->kind < SEND && meeting->expected != call->comm->ranks)) {
        end(meeting,
            fail(ncclInvalidUsage, "rank %d joins twice, or with another count of ranks", place));
        return;
    }
    meeting->calls[place] = *call;
    cudaError_t error = call->kind <= SPLIT ? cudaSuccess : cudaSetDevice(call->comm->device);
    if (!error && call->kind > SPLIT)
        error = mark(&meeting->ready[place], call->stream);
    if (error || ++meeting->arrived == meeting->expected)
        end(meeting, error ? from_cuda(error) : work(meeting, call));
}

static void await(Meeting *meeting, const Call *call)
{
    time_t start = time(NULL);
    int patience = call->kind == JOIN ? JOIN_PATIENCE_SECONDS : PATIENCE_SECONDS;
    for (int limit = WARNING_SECONDS; !meeting->over;) {
        if (call->comm->aborted) {
            end(meeting, ncclRemoteError);
        } else if (pthread_cond_timedwait(&changed, &lock,
                                          &(struct timespec){.tv_sec = start + limit}) &&
                   !meeting->over) {
            ncclResult_t result =
                fail(ncclInvalidUsage,
                     "rank %d has waited %d s for others; all ranks must lie in one process, and a "
                     "thread with several must call them between ncclGroupStart and ncclGroupEnd",
                     call->comm->rank, limit);
            if (limit == patience)
                end(meeting, result);
            limit = patience;
        }
    }
}

static ncclResult_t leave(const Visit *visit)
{
    const Call *call = &visit->call;
    Meeting *meeting = visit->meeting;
    if (meeting)
        await(meeting, call);
    ncclResult_t result = meeting ? meeting->result : ncclSystemError;
    if (!result && meeting->done) {
        cudaError_t error = cudaSetDevice(call->comm->device);
        result = from_cuda(error ? error : cudaStreamWaitEvent(call->stream, meeting->done, 0));
    }
    call->comm->users--;
    pthread_cond_broadcast(&changed);
    if (call->kind == JOIN && result)
        free(call->comm);
    if (meeting && !--meeting->users) {
        for (int i = 0; i < MOST_RANKS; i++)
            if (meeting->ready[i])
                cudaEventDestroy(meeting->ready[i]);
        if (meeting->done)
            cudaEventDestroy(meeting->done);
        free(meeting);
    }
    return result;
}

static ncclResult_t attend(Visit *visits, size_t count)
{
    int device = 0;
    ncclResult_t result = ncclSuccess;
    cudaGetDevice(&device);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++)
        arrive(&visits[i]);
    for (size_t i = 0; i < count; i++) {
        ncclResult_t own = leave(&visits[i]);
        result = result ? result : own;
    }
    pthread_mutex_unlock(&lock);
    cudaSetDevice(device);
    return result;
}

ncclResult_t meet(Call call)
{
    if (!group.depth)
        return attend(&(Visit){.call = call}, 1);
    Visit *visits = realloc(group.visits, (group.count + 1) * sizeof *visits);
    if (!visits)
        return ncclSystemError;
    group.visits = visits;
    visits[group.count++] = (Visit){.call = call};
    return ncclSuccess;
}

void abandon(ncclComm_t comm)
{
    pthread_mutex_lock(&lock);
    comm->aborted = true;
    pthread_cond_broadcast(&changed);
    while (comm->users)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

ncclResult_t ncclGroupStart(void)
{
    group.depth++;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void)
{
    if (!group.depth)
        return fail(ncclInvalidUsage, "ncclGroupEnd has no ncclGroupStart");
    if (--group.depth || !group.count)
        return ncclSuccess;
    ncclResult_t result = attend(group.visits, group.count);
    free(group.visits);
    group.visits = NULL;
    group.count = 0;
    return result;
}
