/* Dropout. The reserve space holds a bit for each element, in row-major order. */
#include "libs/cudnn/tensor.h"

struct cudnnDropoutStruct {
    float probability;
    DropoutState *state;
    unsigned long long seed;
};

DESCRIPTOR(Dropout, .probability = 0)

static size_t mask_size(const Tensor *x)
{
    return divide_up(tensor_count(x), 8);
}

cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t *size)
{
    EXPECT(handle && size);
    *size = sizeof(DropoutState);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDropoutGetReserveSpaceSize(Tensor *x_desc, size_t *size)
{
    EXPECT(size);
    TRY(tensor_check(__func__, x_desc));
    *size = mask_size(x_desc);
    return CUDNN_STATUS_SUCCESS;
}

/* Without states, the descriptor keeps those that it has. */
cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                            float probability, void *states, size_t states_size,
                                            unsigned long long seed)
{
    EXPECT(dropout && handle && probability >= 0 && probability <= 1);
    EXPECT(!states || states_size >= sizeof(DropoutState));
    *dropout = (struct cudnnDropoutStruct){probability, states ? states : dropout->state, seed};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float probability, void *states, size_t states_size,
                                        unsigned long long seed)
{
    TRY(cudnnRestoreDropoutDescriptor(dropout, handle, probability, states, states_size, seed));
    Steps steps = call_begin(handle);
    if (states)
        queue_dropout_seed(&steps, states, seed);
    return call_finish(&steps);
}

cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float *probability, void **states, unsigned long long *seed)
{
    EXPECT(dropout && handle);
    ANSWER(probability, dropout->probability);
    ANSWER(states, dropout->state);
    ANSWER(seed, dropout->seed);
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t run(const char *call, cudnnHandle_t handle, float probability,
                         DropoutState *state, Operand from, Operand to, void *reserve,
                         size_t reserve_size)
{
    REQUIRE(call, handle && from.data);
    TRY(tensor_check(call, from.tensor));
    TRY(tensor_check_like(call, to.tensor, to.data, from.tensor));
    REQUIRE(call, reserve && reserve_size >= mask_size(from.tensor));
    Walk walk = walk_row_major(from.tensor, NO_AXES);
    Layer layer = {.lines = walk_lines(&walk),
                   .x = walk_view(&walk, from.tensor, from.data),
                   .y = walk_view(&walk, to.tensor, to.data)};
    Steps steps = call_begin(handle);
    queue_dropout(&steps, &layer, probability, state, reserve);
    return call_finish(&steps);
}

cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  Tensor *x_desc, const void *x, Tensor *y_desc, void *y,
                                  void *reserve, size_t reserve_size)
{
    EXPECT(dropout && dropout->state);
    return run(__func__, handle, dropout->probability, dropout->state, (Operand){x_desc, x},
               (Operand){y_desc, y}, reserve, reserve_size);
}

cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   Tensor *dy_desc, const void *dy, Tensor *dx_desc, void *dx,
                                   void *reserve, size_t reserve_size)
{
    EXPECT(dropout);
    return run(__func__, handle, dropout->probability, NULL, (Operand){dy_desc, dy},
               (Operand){dx_desc, dx}, reserve, reserve_size);
}
