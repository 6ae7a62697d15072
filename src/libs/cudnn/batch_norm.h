/* What the forms of batch normalisation share. */
#ifndef CUPEL_LIBS_CUDNN_BATCH_NORM_H
#define CUPEL_LIBS_CUDNN_BATCH_NORM_H

#include "libs/cudnn/activation.h"

cudnnStatus_t batch_norm_check_fusion(const char *call, cudnnBatchNormOps_t fusion,
                                      cudnnActivationDescriptor_t activation);

#endif
