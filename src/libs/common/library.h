/* What the host logic of all CUDA libraries shares. */
#ifndef CUPEL_LIBS_COMMON_LIBRARY_H
#define CUPEL_LIBS_COMMON_LIBRARY_H

#include "support/numbers.h"

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes "cupel: FUNCTION: WHAT is not supported" to stderr. The caller then returns its library's
 * NOT_SUPPORTED. */
void library_unsupported(const char *function, const char *what_format, ...)
    __attribute__((format(printf, 2, 3)));

/* Defines an entry point that exists only for programs to link against. It is weak, which keeps it
 * out of `cupel surface`. The file must allow unused parameters. */
#define LIBRARY_REFUSAL(Status, not_supported, name, parameters) \
    __attribute__((weak)) Status name parameters                 \
    {                                                            \
        library_unsupported(#name, "this call");                 \
        return not_supported;                                    \
    }

/* Answers a library's GetProperty. Returns false, and writes nothing, for a bad argument. */
bool library_version_part(libraryPropertyType part, int major, int minor, int patch, int *out);

/* The bytes in one element, or 0 for a type that is unknown or has no whole number of them. */
size_t data_type_size(cudaDataType type);
bool data_type_is_complex(cudaDataType type);
/* The type of one part of a complex type. Any other type is its own. */
cudaDataType data_type_real(cudaDataType type);

/* Device memory for the work that is queued on a stream between these two calls, which a capture
 * records. Acquiring returns NULL only on failure, and releasing ignores NULL. */
void *workspace_acquire(size_t size, cudaStream_t stream);
void workspace_release(void *workspace, cudaStream_t stream);

static inline size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

#ifdef __cplusplus
}
#endif

#endif
