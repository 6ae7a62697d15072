/* Making communicators, asking about them, and the calls that need none. */
#include "libs/nccl/call.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint64_t team;
    int64_t process;
} Identity;

bool is_communicator(ncclComm_t comm)
{
    return comm && comm->magic == COMM_MAGIC;
}

static ncclComm_t create(uint64_t team, int rank, int ranks, int device)
{
    ncclComm_t comm = malloc(sizeof *comm);
    if (comm)
        *comm = (struct ncclComm){
            .magic = COMM_MAGIC, .team = team, .rank = rank, .ranks = ranks, .device = device};
    return comm;
}

static ncclResult_t split(const Call *calls, int count)
{
    uint64_t teams[MOST_RANKS];
    ncclResult_t result = ncclSuccess;
    for (int i = 0; i < count; i++) {
        int rank = 0, ranks = 0;
        teams[i] = new_team();
        for (int j = 0; j < count; j++) {
            if (calls[j].color != calls[i].color)
                continue;
            teams[i] = j < i ? teams[j] : teams[i];
            rank += calls[j].key < calls[i].key || (calls[j].key == calls[i].key && j < i);
            ranks++;
        }
        if (calls[i].color != NCCL_SPLIT_NOCOLOR &&
            !(*calls[i].made = create(teams[i], rank, ranks, calls[i].comm->device)))
            result = ncclSystemError;
    }
    return result;
}

ncclResult_t form_teams(const Call *calls, int count)
{
    for (int i = 0; i < count; i++) {
        if (calls[i].kind != calls[0].kind)
            return fail(ncclInvalidUsage, "ranks 0 and %d make different calls", i);
        for (int j = 0; j < i; j++)
            if (calls[i].comm->device == calls[j].comm->device)
                return fail(ncclInvalidUsage,
                            "ranks %d and %d have the same device; CUPEL_DEVICES presents more", j,
                            i);
    }
    if (calls[0].kind == SPLIT)
        return split(calls, count);
    for (int i = 0; i < count; i++)
        *calls[i].made = calls[i].comm;
    return ncclSuccess;
}

static ncclResult_t join(ncclComm_t *made, uint64_t team, int rank, int ranks, int device)
{
    if (!made || rank < 0 || rank >= ranks || ranks > MOST_RANKS)
        return fail(ncclInvalidArgument, "rank %d of %d cannot be made; there are at most %d", rank,
                    ranks, MOST_RANKS);
    *made = NULL;
    ncclComm_t comm = create(team, rank, ranks, device);
    return comm ? meet((Call){.kind = JOIN, .comm = comm, .made = made}) : ncclSystemError;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id)
{
    if (!id)
        return ncclInvalidArgument;
    *id = (ncclUniqueId){0};
    memcpy(id, &(Identity){new_team(), getpid()}, sizeof(Identity));
    return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank)
{
    Identity identity;
    int device;
    memcpy(&identity, &id, sizeof identity);
    if (identity.process != getpid())
        return fail(ncclInvalidUsage,
                    "the id is from another process; run all ranks in one, with CUPEL_DEVICES");
    ncclResult_t result = from_cuda(cudaGetDevice(&device));
    return result ? result : join(comm, identity.team, rank, ranks, device);
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t *config)
{
    (void)config;
    return ncclCommInitRank(comm, ranks, id, rank);
}

ncclResult_t ncclCommInitAll(ncclComm_t *comms, int count, const int *devices)
{
    int present = 0;
    ncclResult_t result = from_cuda(cudaGetDeviceCount(&present));
    if (result || !comms || count < 1 || count > MOST_RANKS)
        return result ? result : ncclInvalidArgument;
    for (int rank = 0; rank < count; rank++)
        if ((unsigned)(devices ? devices[rank] : rank) >= (unsigned)present)
            return fail(ncclInvalidArgument, "rank %d has no device; CUPEL_DEVICES presents more",
                        rank);
    uint64_t team = new_team();
    ncclGroupStart();
    for (int rank = 0; rank < count && !result; rank++)
        result = join(&comms[rank], team, rank, count, devices ? devices[rank] : rank);
    ncclResult_t ended = ncclGroupEnd();
    return result ? result : ended;
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t *part,
                           ncclConfig_t *config)
{
    (void)config;
    if (!is_communicator(comm) || !part || color < NCCL_SPLIT_NOCOLOR)
        return ncclInvalidArgument;
    *part = NULL;
    return meet((Call){.kind = SPLIT, .comm = comm, .made = part, .color = color, .key = key});
}

ncclResult_t ncclCommFinalize(ncclComm_t comm)
{
    return !comm || is_communicator(comm) ? ncclSuccess : ncclInvalidArgument;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm)
{
    if (!is_communicator(comm))
        return ncclCommFinalize(comm);
    abandon(comm);
    free(comm);
    return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t comm)
{
    return ncclCommDestroy(comm);
}

#define ANSWER(comm, result, value) \
    (is_communicator(comm) && (result) ? (*(result) = (value), ncclSuccess) : ncclInvalidArgument)

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *error)
{
    return ANSWER(comm, error, ncclSuccess);
}

ncclResult_t ncclCommCount(ncclComm_t comm, int *ranks)
{
    return ANSWER(comm, ranks, comm->ranks);
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int *device)
{
    return ANSWER(comm, device, comm->device);
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int *rank)
{
    return ANSWER(comm, rank, comm->rank);
}

/* Every rank can reach all memory, so there is nothing to register. */
ncclResult_t ncclCommRegister(ncclComm_t comm, void *buffer, size_t size, void **handle)
{
    (void)size;
    return ANSWER(comm, handle, buffer);
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void *handle)
{
    (void)handle;
    return is_communicator(comm) ? ncclSuccess : ncclInvalidArgument;
}

ncclResult_t ncclMemAlloc(void **pointer, size_t size)
{
    return from_cuda(cudaMalloc(pointer, size));
}

ncclResult_t ncclMemFree(void *pointer)
{
    return from_cuda(cudaFree(pointer));
}

ncclResult_t ncclGetVersion(int *version)
{
    return version ? (*version = NCCL_VERSION_CODE, ncclSuccess) : ncclInvalidArgument;
}

const char *ncclGetErrorString(ncclResult_t result)
{
    static const char *const texts[] = {
        "no error",         "unhandled cuda error", "unhandled system error",  "internal error",
        "invalid argument", "invalid usage",        "another rank has failed", "in progress"};
    return (unsigned)result < ncclNumResults ? texts[result] : "unknown result code";
}
