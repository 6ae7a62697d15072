/* Every rank's call goes to a meeting. The rank that comes last does the work for all of them, in
 * its own stream and after an event in each of theirs; their streams then wait for that work. */
#ifndef CUPEL_LIBS_NCCL_CALL_H
#define CUPEL_LIBS_NCCL_CALL_H

#include "libs/common/library.h"

#include <nccl.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_RANKS = 16, MOST_OPERATIONS = 64, COMM_MAGIC = 0x4c43434e };

/* What a rank multiplies its input by. */
typedef struct {
    bool exists;
    ncclDataType_t type;
    const void *device; /* or NULL for `bits` */
    uint64_t bits;
} Factor;

struct ncclComm {
    unsigned magic;
    uint64_t team;
    int rank, ranks, device;
    bool aborted;
    unsigned users; /* calls that have not returned */
    uint64_t collectives, sent[MOST_RANKS], received[MOST_RANKS];
    Factor factors[MOST_OPERATIONS];
};

typedef enum {
    JOIN,
    SPLIT,
    ALL_REDUCE,
    REDUCE,
    REDUCE_SCATTER,
    BROADCAST,
    ALL_GATHER,
    ALL_TO_ALL,
    GATHER,
    SCATTER,
    SEND,
    RECEIVE
} Kind;

typedef struct {
    Kind kind;
    ncclComm_t comm;
    const void *in;
    void *out;
    size_t count;
    ncclDataType_t type;
    ncclRedOp_t op;
    int root; /* or the peer */
    cudaStream_t stream;
    Factor factor;
    /* JOIN has its own unfinished `comm`. */
    ncclComm_t *made;
    int color, key;
} Call;

/* meeting.c */
/* Blocks until the other ranks have come, unless a group is open. */
ncclResult_t meet(Call call);
/* Makes its pending calls fail, and waits for them to return. */
void abandon(ncclComm_t comm);
uint64_t new_team(void);
/* Says why on stderr, and keeps the text for ncclGetLastError. */
ncclResult_t fail(ncclResult_t result, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
ncclResult_t from_cuda(cudaError_t error);

/* communicator.c and collectives.c: the work of a meeting, whose calls are in order of rank. */
bool is_communicator(ncclComm_t comm);
ncclResult_t form_teams(const Call *calls, int count);
ncclResult_t exchange(const Call *calls, int count, cudaStream_t stream);
size_t type_size(ncclDataType_t type);

/* reduce.cu */
typedef struct {
    int inputs, outputs;
    size_t count;
    ncclRedOp_t op;
    const void *in[MOST_RANKS];
    void *out[MOST_RANKS];
    Factor factors[MOST_RANKS];
} Reduction;
cudaError_t launch_reduction(const Reduction *reduction, ncclDataType_t type, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
