/* The choice between a kernel's recovered variant and its exact twin. */
#ifndef CUPEL_RUNTIME_TENSOR_H
#define CUPEL_RUNTIME_TENSOR_H

#include "runtime/program.h"

/* VARIANT_RECOVERED where the device and the user allow it, and otherwise 0. */
uint32_t tensor_variant_flags(void);
/* Whether a launch may use this translation. If it is to be exact when it need not have been, the
 * user is told why, once. */
bool tensor_accepts(Kernel *kernel, const Translation *translation, uint64_t block_threads);
/* Why a launch that ran this translation was exact, or "" if it was not or has no matrices. */
const char *tensor_missed(const Kernel *kernel, const Translation *used, uint64_t block_threads);

#endif
