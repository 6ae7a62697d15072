#include "libs/common/library.h"

#include <stdarg.h>
#include <stdio.h>

void library_unsupported(const char *function, const char *what_format, ...)
{
    char what[256];
    va_list arguments;
    va_start(arguments, what_format);
    vsnprintf(what, sizeof what, what_format, arguments);
    va_end(arguments);
    fprintf(stderr, "cupel: %s: %s is not supported\n", function, what);
}

bool library_version_part(libraryPropertyType part, int major, int minor, int patch, int *out)
{
    if (!out || (unsigned)part > PATCH_LEVEL)
        return false;
    *out = part == MAJOR_VERSION ? major : part == MINOR_VERSION ? minor : patch;
    return true;
}

static const struct {
    cudaDataType real, complex;
    size_t real_size;
} data_types[] = {
    {CUDA_R_16F, CUDA_C_16F, 2}, {CUDA_R_16BF, CUDA_C_16BF, 2}, {CUDA_R_32F, CUDA_C_32F, 4},
    {CUDA_R_64F, CUDA_C_64F, 8}, {CUDA_R_8I, CUDA_C_8I, 1},     {CUDA_R_8U, CUDA_C_8U, 1},
    {CUDA_R_16I, CUDA_C_16I, 2}, {CUDA_R_16U, CUDA_C_16U, 2},   {CUDA_R_32I, CUDA_C_32I, 4},
    {CUDA_R_32U, CUDA_C_32U, 4}, {CUDA_R_64I, CUDA_C_64I, 8},   {CUDA_R_64U, CUDA_C_64U, 8},
};

size_t data_type_size(cudaDataType type)
{
    for (size_t i = 0; i < sizeof data_types / sizeof *data_types; i++)
        if (type == data_types[i].real || type == data_types[i].complex)
            return data_types[i].real_size * (type == data_types[i].real ? 1 : 2);
    return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2 || type == CUDA_R_8F_UE8M0;
}

cudaDataType data_type_real(cudaDataType type)
{
    for (size_t i = 0; i < sizeof data_types / sizeof *data_types; i++)
        if (type == data_types[i].complex)
            return data_types[i].real;
    return type;
}

bool data_type_is_complex(cudaDataType type)
{
    return data_type_real(type) != type;
}

void *workspace_acquire(size_t size, cudaStream_t stream)
{
    void *workspace = NULL;
    return cudaMallocAsync(&workspace, size ? size : 1, stream) == cudaSuccess ? workspace : NULL;
}

void workspace_release(void *workspace, cudaStream_t stream)
{
    if (workspace)
        cudaFreeAsync(workspace, stream);
}
