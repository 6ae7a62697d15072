/* The choice of an algorithm for a convolution. Every name stands for the same implicit product, so
 * all of them apply to every shape, need the same workspace and take the same time. */
#include "libs/cudnn/convolution.h"

/* One run to load the kernels, and one between events. */
static float time_of(Steps *steps, const Convolution *convolution)
{
    Product ending = {.blend = {scalar(1), scalar(0)}};
    cudaEvent_t events[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++) {
        steps->used = 0;
        convolution_queue(steps, convolution, &ending);
        steps_record(steps, cudaEventCreate(&events[i]));
        if (steps_active(steps))
            steps_record(steps, cudaEventRecord(events[i], steps->stream));
    }
    float time = 0;
    if (steps_active(steps))
        steps_record(steps, cudaEventSynchronize(events[1]));
    if (steps_active(steps))
        steps_record(steps, cudaEventElapsedTime(&time, events[0], events[1]));
    for (int i = 0; i < 2; i++)
        if (events[i])
            cudaEventDestroy(events[i]);
    return time;
}

static void borrow_zeros(Steps *steps, Operand *operand)
{
    size_t size = 0;
    cudnnGetTensorSizeInBytes((Tensor *)operand->tensor, &size);
    void *data = steps_take(steps, size, 1);
    steps_fill(steps, data, 0, size);
    operand->data = data;
}

typedef enum { ESTIMATE, TIME_ON_ZEROS, TIME_ON_OPERANDS } Trial;

typedef struct {
    int count;
    float time;
    size_t memory;
} Verdict;

static cudnnStatus_t judge(const char *call, cudnnHandle_t handle, Convolution convolution,
                           Trial trial, int capacity, Verdict *verdict)
{
    REQUIRE(call, handle && capacity > 0);
    REQUIRE(call, trial != TIME_ON_OPERANDS ||
                      (convolution.x.data && convolution.w.data && convolution.y.data));
    TRY(convolution_check(call, &convolution));
    Steps measured = convolution_measure(&convolution), steps = call_begin(handle);
    if (trial == TIME_ON_ZEROS) {
        borrow_zeros(&steps, &convolution.x);
        borrow_zeros(&steps, &convolution.w);
        borrow_zeros(&steps, &convolution.y);
    }
    int count = algorithm_count(convolution.pass);
    *verdict = (Verdict){.count = count < capacity ? count : capacity,
                         .time = trial == ESTIMATE ? -1 : time_of(&steps, &convolution),
                         .memory = call_workspace_size(&measured)};
    return call_finish(&steps);
}

/* A pass takes two operands and gives a third. The last three arguments say which of these, as `a`,
 * `b` and `c`, are x, w and y. */
#define QUERIES(Name, Short, PASS, A, B, C, x, w, y)                                               \
    static cudnnStatus_t list##Name(const char *call, cudnnHandle_t handle, Convolution pass,      \
                                    Trial trial, int capacity, int *count,                         \
                                    cudnnConvolution##Short##AlgoPerf_t *results)                  \
    {                                                                                              \
        REQUIRE(call, count && results);                                                           \
        Verdict verdict;                                                                           \
        TRY(judge(call, handle, pass, trial, capacity, &verdict));                                 \
        *count = verdict.count;                                                                    \
        for (int i = 0; i < verdict.count; i++)                                                    \
            results[i] = (cudnnConvolution##Short##AlgoPerf_t){.algo = i,                          \
                                                               .time = verdict.time,               \
                                                               .memory = verdict.memory,           \
                                                               .determinism = CUDNN_DETERMINISTIC, \
                                                               .mathType = pass.how->math};        \
        return CUDNN_STATUS_SUCCESS;                                                               \
    }                                                                                              \
    static Convolution describe##Name(A a_desc, const void *a, B b_desc, const void *b,            \
                                      cudnnConvolutionDescriptor_t how, C c_desc, void *c)         \
    {                                                                                              \
        return (Convolution){                                                                      \
            PASS, how, {x##_desc, x}, {filter_tensor(w##_desc), w}, {y##_desc, y}};                \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name##AlgorithmMaxCount(cudnnHandle_t handle, int *count)   \
    {                                                                                              \
        EXPECT(handle && count);                                                                   \
        *count = algorithm_count(PASS);                                                            \
        return CUDNN_STATUS_SUCCESS;                                                               \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name##Algorithm_v7(                                         \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t how, C c_desc,      \
        int capacity, int *count, cudnnConvolution##Short##AlgoPerf_t *results)                    \
    {                                                                                              \
        Convolution pass = describe##Name(a_desc, NULL, b_desc, NULL, how, c_desc, NULL);          \
        return list##Name(__func__, handle, pass, ESTIMATE, capacity, count, results);             \
    }                                                                                              \
    cudnnStatus_t cudnnFindConvolution##Name##Algorithm(                                           \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t how, C c_desc,      \
        int capacity, int *count, cudnnConvolution##Short##AlgoPerf_t *results)                    \
    {                                                                                              \
        Convolution pass = describe##Name(a_desc, NULL, b_desc, NULL, how, c_desc, NULL);          \
        return list##Name(__func__, handle, pass, TIME_ON_ZEROS, capacity, count, results);        \
    }                                                                                              \
    cudnnStatus_t cudnnFindConvolution##Name##AlgorithmEx(                                         \
        cudnnHandle_t handle, A a_desc, const void *a, B b_desc, const void *b,                    \
        cudnnConvolutionDescriptor_t how, C c_desc, void *c, int capacity, int *count,             \
        cudnnConvolution##Short##AlgoPerf_t *results, void *workspace, size_t workspace_size)      \
    {                                                                                              \
        EXPECT(workspace || !workspace_size);                                                      \
        Convolution pass = describe##Name(a_desc, a, b_desc, b, how, c_desc, c);                   \
        return list##Name(__func__, handle, pass, TIME_ON_OPERANDS, capacity, count, results);     \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name##WorkspaceSize(                                        \
        cudnnHandle_t handle, A a_desc, B b_desc, cudnnConvolutionDescriptor_t how, C c_desc,      \
        cudnnConvolution##Short##Algo_t algorithm, size_t *size)                                   \
    {                                                                                              \
        EXPECT(size && (unsigned)algorithm < (unsigned)algorithm_count(PASS));                     \
        Convolution pass = describe##Name(a_desc, NULL, b_desc, NULL, how, c_desc, NULL);          \
        Verdict verdict;                                                                           \
        TRY(judge(__func__, handle, pass, ESTIMATE, 1, &verdict));                                 \
        *size = verdict.memory;                                                                    \
        return CUDNN_STATUS_SUCCESS;                                                               \
    }

QUERIES(Forward, Fwd, PASS_FORWARD, Tensor *, cudnnFilterDescriptor_t, Tensor *, a, b, c)
QUERIES(BackwardData, BwdData, PASS_DATA, cudnnFilterDescriptor_t, Tensor *, Tensor *, c, a, b)
QUERIES(BackwardFilter, BwdFilter, PASS_FILTER, Tensor *, Tensor *, cudnnFilterDescriptor_t, a, c,
        b)
