/* The C++ interface to pipelines is <cuda/pipeline>. */
#include "cuda_pipeline_primitives.h"
