/* A convolution, in any of its three passes. */
#ifndef CUPEL_LIBS_CUDNN_CONVOLUTION_H
#define CUPEL_LIBS_CUDNN_CONVOLUTION_H

#include "libs/cudnn/window.h"

struct cudnnConvolutionStruct {
    int rank, groups;
    int padding[SPATIAL], stride[SPATIAL], dilation[SPATIAL];
    cudnnConvolutionMode_t mode;
    cudnnDataType_t compute_type;
    cudnnMathType_t math;
};

typedef enum { PASS_FORWARD, PASS_DATA, PASS_FILTER } Pass;

/* Each of x, w and y stands for its gradient where the pass has that instead. */
typedef struct {
    Pass pass;
    cudnnConvolutionDescriptor_t how;
    Operand x, w, y;
} Convolution;

/* Checks everything but the pointers to data. */
cudnnStatus_t convolution_check(const char *call, const Convolution *convolution);
/* `ending` gives the fields of a Product from `blend` on. Without an addend it takes the result. */
void convolution_queue(Steps *steps, const Convolution *convolution, const Product *ending);
Steps convolution_measure(const Convolution *convolution);

static inline int algorithm_count(Pass pass)
{
    return pass == PASS_FORWARD ? CUDNN_CONVOLUTION_FWD_ALGO_COUNT
           : pass == PASS_DATA  ? CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT
                                : CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT;
}

#endif
