/* A call to cuDNN: its checks, its steps and its status. */
#ifndef CUPEL_LIBS_CUDNN_CALL_H
#define CUPEL_LIBS_CUDNN_CALL_H

#include "libs/cudnn/kernels.h"

#include <stdlib.h>

struct cudnnContext {
    cudaStream_t stream;
};

#define TRY(expression)                     \
    do {                                    \
        cudnnStatus_t tried = (expression); \
        if (tried != CUDNN_STATUS_SUCCESS)  \
            return tried;                   \
    } while (0)
/* `call` is the name of the entry point. */
#define REQUIRE(call, condition)                    \
    do {                                            \
        if (!(condition))                           \
            return bad_parameter(call, #condition); \
    } while (0)
#define EXPECT(condition) REQUIRE(__func__, condition)
#define SUPPORT(call, condition, ...)               \
    do {                                            \
        if (!(condition)) {                         \
            library_unsupported(call, __VA_ARGS__); \
            return CUDNN_STATUS_NOT_SUPPORTED;      \
        }                                           \
    } while (0)

/* Creation and destruction of a descriptor that starts as the given initialisers say. */
#define DESCRIPTOR(Name, ...)                                                    \
    cudnnStatus_t cudnnCreate##Name##Descriptor(cudnn##Name##Descriptor_t *made) \
    {                                                                            \
        EXPECT(made);                                                            \
        if (!(*made = malloc(sizeof **made)))                                    \
            return CUDNN_STATUS_ALLOC_FAILED;                                    \
        **made = (struct cudnn##Name##Struct){__VA_ARGS__};                      \
        return CUDNN_STATUS_SUCCESS;                                             \
    }                                                                            \
    cudnnStatus_t cudnnDestroy##Name##Descriptor(cudnn##Name##Descriptor_t made) \
    {                                                                            \
        free(made);                                                              \
        return CUDNN_STATUS_SUCCESS;                                             \
    }

/* Answers one of a getter's questions, which the caller need not ask. */
#define ANSWER(pointer, value)    \
    do {                          \
        if (pointer)              \
            *(pointer) = (value); \
    } while (0)

/* Keeps the failed condition for cudnnGetLastErrorString. */
cudnnStatus_t bad_parameter(const char *call, const char *condition);

static inline Steps call_begin(cudnnHandle_t handle)
{
    return (Steps){.stream = handle->stream};
}
/* Lets the steps use a workspace if it holds what `measured` took. Otherwise they borrow. */
void call_offer_workspace(Steps *steps, const Steps *measured, void *workspace, size_t size);
size_t call_workspace_size(const Steps *measured);
cudnnStatus_t call_finish(Steps *steps);

static inline Scalar scalar(double value)
{
    return (Scalar){value, (float)value};
}

/* The type of the arithmetic, and of scaling factors, for tensors of a type. */
static inline cudnnDataType_t precision_of(cudnnDataType_t type)
{
    return type == CUDNN_DATA_DOUBLE ? type : CUDNN_DATA_FLOAT;
}

static inline Scalar factor_at(const void *factor, cudnnDataType_t type)
{
    return scalar(host_element(factor, precision_of(type)));
}

static inline Blend blend_at(const void *alpha, const void *beta, cudnnDataType_t type)
{
    return (Blend){factor_at(alpha, type), factor_at(beta, type)};
}

#endif
