/* One call of a routine, which is run twice: first to check its arguments and measure its
 * workspace, then to queue its work. A query for the workspace's size is the first pass alone. */
#ifndef CUPEL_LIBS_CUSOLVER_CALL_H
#define CUPEL_LIBS_CUSOLVER_CALL_H

#include "libs/cusolver/algebra.h"

#include <cusolverDn.h>

struct cusolverDnContext {
    cudaStream_t stream;
    int processors;
    cusolverDeterministicMode_t deterministic_mode;
};

typedef struct {
    union {
        float narrow;
        double wide;
    } residual;
    int sweeps;
} JacobiReport;

enum { DEFAULT_SWEEPS = 100 };

/* What a syevjInfo_t or a gesvdjInfo_t points to. */
typedef struct {
    double tolerance;
    int most_sweeps;
    bool sorted;
    JacobiReport *report; /* on the device */
    bool has_run;
    bool batched, is_wide; /* of the last call */
} Jacobi;

typedef struct {
    const char *name, *parameters; /* as declared, without the handle */
    cusolverStatus_t status;
    int refused; /* the place of the first bad argument, from 1 */
    int passes;
    Work work;
    bool batched;
    Jacobi *jacobi; /* NULL for the direct method */

    bool is_query;
    int *elements; /* where a query's answer goes: here, or to the next two */
    size_t *device_bytes, *host_bytes;

    void *workspace, *borrowed;
    size_t workspace_size;
} Call;

Call call_open(cusolverDnHandle_t handle, const char *name, const char *parameters,
               cudaDataType type);
void call_set_query(Call *call, int *elements, size_t *device_bytes, size_t *host_bytes);
void call_set_workspace(Call *call, void *workspace, size_t size, int *info);
/* Starts the next pass, if there is one. */
bool call_next_pass(Call *call);
cusolverStatus_t call_close(Call *call);

/* These refuse the named parameter if it is bad. The one that is declared first is reported. */
void require(Call *call, bool valid, const char *parameter);
void require_size(Call *call, int64_t size, const char *parameter);
/* A query needs no arrays. */
void require_array(Call *call, const void *array, bool is_used, const char *parameter);
/* An array and its leading dimension, which is the next parameter. */
void require_block(Call *call, Block block, const char *parameter);
void require_fill(Call *call, cublasFillMode_t uplo);
void require_job(Call *call, cusolverEigMode_t jobz);

/* These return `call`. */
Call *call_with_batches(Call *call, int64_t batches);
Call *call_with_jacobi(Call *call, void *jacobi);

/* Returns whether all arguments were good, and then clears each matrix's info. */
bool call_begin(Call *call);

/* For a call that only reads or sets a handle of any kind. */
static inline cusolverStatus_t handle_status(const void *handle, bool valid)
{
    return !handle ? CUSOLVER_STATUS_NOT_INITIALIZED
           : valid ? CUSOLVER_STATUS_SUCCESS
                   : CUSOLVER_STATUS_INVALID_VALUE;
}

#endif
