/* The descriptor of an activation, which a convolution may also take. */
#ifndef CUPEL_LIBS_CUDNN_ACTIVATION_H
#define CUPEL_LIBS_CUDNN_ACTIVATION_H

#include "libs/cudnn/tensor.h"

struct cudnnActivationStruct {
    cudnnActivationMode_t mode;
    cudnnNanPropagation_t nans;
    double coefficient, swish_beta;
};

#endif
