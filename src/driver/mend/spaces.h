/* To nvcc, __host__ and __device__ belong to a function, and its definition need not repeat them.
 * To clang they are part of its signature, so that such a definition is another function. */
#ifndef CUPEL_DRIVER_MEND_SPACES_H
#define CUPEL_DRIVER_MEND_SPACES_H

#include "driver/mend/tokens.h"

/* Gives each declaration of a function the execution spaces of all of them, and takes them from
 * defaulted functions, whose spaces are inferred. */
void mend_execution_spaces(Tokens *tokens);

#endif
