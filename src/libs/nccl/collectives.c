/* The calls that move data. Logical devices share one memory, so each is copies or one kernel. */
#include "libs/nccl/call.h"

#include <string.h>

size_t type_size(ncclDataType_t type)
{
    static const size_t sizes[ncclNumTypes] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
    return (unsigned)type < ncclNumTypes ? sizes[type] : 0;
}

static cudaError_t reduce(const Call *calls, int ranks, int owner, cudaStream_t stream)
{
    const Call *first = &calls[0];
    size_t skipped =
        first->kind == REDUCE_SCATTER ? owner * first->count * type_size(first->type) : 0;
    Reduction reduction = {.inputs = ranks, .count = first->count, .op = first->op};
    for (int rank = 0; rank < ranks; rank++) {
        reduction.in[rank] = (const char *)calls[rank].in + skipped;
        reduction.factors[rank] = calls[rank].factor;
        if (first->kind == ALL_REDUCE || rank == owner)
            reduction.out[reduction.outputs++] = calls[rank].out;
    }
    return launch_reduction(&reduction, first->type, stream);
}

/* What one rank sends to another, if anything. */
static cudaError_t copy(const Call *calls, int from, int to, cudaStream_t stream)
{
    Kind kind = calls[0].kind;
    int root = calls[0].root;
    if (((kind == BROADCAST || kind == SCATTER) && from != root) ||
        (kind == GATHER && to != root) || (kind == SEND && from >= to))
        return cudaSuccess;
    size_t size = calls[0].count * type_size(calls[0].type);
    const char *source =
        (const char *)calls[from].in + (kind == SCATTER || kind == ALL_TO_ALL ? to * size : 0);
    char *target = (char *)calls[to].out +
                   (kind == ALL_GATHER || kind == GATHER || kind == ALL_TO_ALL ? from * size : 0);
    return source == target ? cudaSuccess
                            : cudaMemcpyAsync(target, source, size, cudaMemcpyDefault, stream);
}

ncclResult_t exchange(const Call *calls, int count, cudaStream_t stream)
{
    const Call *first = &calls[0];
    for (const Call *call = first + 1; call < calls + count; call++) {
        bool alike =
            first->kind == SEND || (call->kind == first->kind && call->op == first->op &&
                                    call->root == first->root && call->type == first->type);
        if (!alike || call->count * type_size(call->type) != first->count * type_size(first->type))
            return fail(ncclInvalidUsage,
                        "ranks %d and %d differ in their call, count, type, operation or root",
                        first->comm->rank, call->comm->rank);
    }
    cudaError_t error = cudaSuccess;
    for (int to = 0; to < count && first->count && !error; to++) {
        if (first->kind > REDUCE_SCATTER)
            for (int from = 0; from < count && !error; from++)
                error = copy(calls, from, to, stream);
        else if (first->kind == REDUCE_SCATTER || to == first->root)
            error = reduce(calls, count, to, stream);
    }
    return from_cuda(error);
}

static Factor *find_factor(ncclComm_t comm, ncclRedOp_t op)
{
    unsigned index = (unsigned)op - ncclNumOps;
    return index < MOST_OPERATIONS && comm->factors[index].exists ? &comm->factors[index] : NULL;
}

static ncclResult_t submit(Call call)
{
    if (!is_communicator(call.comm) || !type_size(call.type))
        return fail(ncclInvalidArgument, "the communicator or the type is not valid");
    if (call.root < 0 || call.root >= call.comm->ranks)
        return fail(ncclInvalidArgument, "there is no rank %d", call.root);
    if ((unsigned)call.op >= ncclNumOps) {
        const Factor *factor = find_factor(call.comm, call.op);
        if (!factor || factor->type != call.type)
            return fail(ncclInvalidArgument, "the operation is unknown, or is for another type");
        call.factor = *factor;
        call.op = ncclSum;
    }
    bool is_root = call.root == call.comm->rank;
    bool reads =
        call.kind != RECEIVE && (is_root || (call.kind != BROADCAST && call.kind != SCATTER));
    bool writes = call.kind != SEND && (is_root || (call.kind != REDUCE && call.kind != GATHER));
    if (call.count && ((reads && !call.in) || (writes && !call.out)))
        return fail(ncclInvalidArgument, "a buffer is null");
    return meet(call);
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t *op, void *scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t comm)
{
    if (!op || !scalar || !type_size(type) || !is_communicator(comm))
        return ncclInvalidArgument;
    for (unsigned i = 0; i < MOST_OPERATIONS; i++) {
        Factor *factor = &comm->factors[i];
        if (factor->exists)
            continue;
        *factor = (Factor){true, type, residence == ncclScalarDevice ? scalar : NULL, 0};
        if (!factor->device)
            memcpy(&factor->bits, scalar, type_size(type));
        *op = (ncclRedOp_t)(ncclNumOps + i);
        return ncclSuccess;
    }
    return fail(ncclInvalidUsage,
                "a communicator has at most %d operations of its own; destroy some",
                MOST_OPERATIONS);
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t op, ncclComm_t comm)
{
    Factor *factor = is_communicator(comm) ? find_factor(comm, op) : NULL;
    return factor ? (factor->exists = false, ncclSuccess) : ncclInvalidArgument;
}

#define SUBMIT(what, ...)           \
    submit((Call){.kind = (what),   \
                  .comm = comm,     \
                  .count = count,   \
                  .type = type,     \
                  .stream = stream, \
                  __VA_ARGS__})

ncclResult_t ncclAllReduce(const void *in, void *out, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(ALL_REDUCE, .in = in, .out = out, .op = op);
}

ncclResult_t ncclReduce(const void *in, void *out, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(REDUCE, .in = in, .out = out, .op = op, .root = root);
}

ncclResult_t ncclReduceScatter(const void *in, void *out, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(REDUCE_SCATTER, .in = in, .out = out, .op = op);
}

ncclResult_t ncclBroadcast(const void *in, void *out, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(BROADCAST, .in = in, .out = out, .root = root);
}

ncclResult_t ncclBcast(void *buffer, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream)
{
    return SUBMIT(BROADCAST, .in = buffer, .out = buffer, .root = root);
}

ncclResult_t ncclAllGather(const void *in, void *out, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(ALL_GATHER, .in = in, .out = out);
}

ncclResult_t ncclAlltoAll(const void *in, void *out, size_t count, ncclDataType_t type,
                          ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(ALL_TO_ALL, .in = in, .out = out);
}

ncclResult_t ncclGather(const void *in, void *out, size_t count, ncclDataType_t type, int root,
                        ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(GATHER, .in = in, .out = out, .root = root);
}

ncclResult_t ncclScatter(const void *in, void *out, size_t count, ncclDataType_t type, int root,
                         ncclComm_t comm, cudaStream_t stream)
{
    return SUBMIT(SCATTER, .in = in, .out = out, .root = root);
}

ncclResult_t ncclSend(const void *in, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream)
{
    return SUBMIT(SEND, .in = in, .root = peer);
}

ncclResult_t ncclRecv(void *out, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream)
{
    return SUBMIT(RECEIVE, .out = out, .root = peer);
}
