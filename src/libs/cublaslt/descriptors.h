/* What cuBLASLt's opaque structures hold. Each field has the type of its attribute. */
#ifndef CUPEL_LIBS_CUBLASLT_DESCRIPTORS_H
#define CUPEL_LIBS_CUBLASLT_DESCRIPTORS_H

#include "libs/cublas/engine.h"

#include <cublasLt.h>

enum { DEFAULT_TYPE = -1 };

typedef struct {
    int32_t type, order, batches, batch_mode;
    int64_t rows, columns, step, batch_step, plane_offset;
} Layout;

typedef struct {
    int32_t compute, scale, pointer_mode, transa, transb, transc, fill, epilogue;
    int32_t processor_target, bias_type, saved_type;
    int8_t fast_sums;
    void *bias, *saved;
    int64_t bias_batch_step, saved_step, saved_batch_step, alpha_batch_step;
    void *fp8_factors[7];
} Matmul;

typedef struct {
    int32_t scale, pointer_mode, transa, transb;
} Transform;

/* Kept only to be read back: the one algorithm meets every preference. */
typedef struct {
    uint32_t search_mode, reduction_schemes, alignments[4];
    float waves;
    uint64_t workspace_size, implementations;
} Preference;

#endif
