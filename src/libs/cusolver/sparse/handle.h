#ifndef CUPEL_LIBS_CUSOLVER_SPARSE_HANDLE_H
#define CUPEL_LIBS_CUSOLVER_SPARSE_HANDLE_H

#include <cusolverSp.h>

struct cusolverSpContext {
    cudaStream_t stream;
};

#endif
