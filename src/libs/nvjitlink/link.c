/* nvJitLink, over the driver API's linker. That tells an input's kind from its bytes. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvJitLink.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct nvJitLink {
    CUlinkState state;
    void *image, *option_values[2];
    size_t size;
    char log[16384];
};

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor)
{
    if (!major || !minor)
        return NVJITLINK_ERROR_NULL_INPUT;
    *major = CUDA_VERSION / 1000;
    *minor = CUDA_VERSION % 1000 / 10;
    return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *handle, uint32_t count, const char **options)
{
    if (!handle || (count && !options))
        return NVJITLINK_ERROR_NULL_INPUT;
    bool has_architecture = false;
    for (uint32_t i = 0; i < count; i++) {
        if (!options[i] || options[i][0] != '-')
            return NVJITLINK_ERROR_UNRECOGNIZED_OPTION;
        has_architecture |= strncmp(options[i], "-arch=", strlen("-arch=")) == 0;
    }
    if (!has_architecture)
        return NVJITLINK_ERROR_MISSING_ARCH;
    nvJitLinkHandle link = calloc(1, sizeof *link);
    if (!link)
        return NVJITLINK_ERROR_INTERNAL;
    CUjit_option kinds[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    link->option_values[0] = link->log;
    link->option_values[1] = (void *)sizeof link->log; // NOLINT(performance-no-int-to-ptr)
    /* Freeing nothing gives the thread a context, if it has none. */
    if (cudaFree(NULL) || cuLinkCreate(2, kinds, link->option_values, &link->state)) {
        free(link);
        return NVJITLINK_ERROR_INTERNAL;
    }
    *handle = link;
    return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *handle)
{
    if (!handle || !*handle)
        return NVJITLINK_ERROR_NULL_INPUT;
    cuLinkDestroy((*handle)->state);
    free(*handle);
    *handle = NULL;
    return NVJITLINK_SUCCESS;
}

static nvJitLinkResult result_of_adding(CUresult result)
{
    return !result                            ? NVJITLINK_SUCCESS
           : result == CUDA_ERROR_INVALID_PTX ? NVJITLINK_ERROR_PTX_COMPILE
                                              : NVJITLINK_ERROR_INVALID_INPUT;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void *data,
                                 size_t size, const char *name)
{
    if (!link || !data || !type)
        return NVJITLINK_ERROR_NULL_INPUT;
    return result_of_adding(
        cuLinkAddData(link->state, CU_JIT_INPUT_PTX, (void *)data, size, name, 0, NULL, NULL));
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char *path)
{
    if (!link || !path || !type)
        return NVJITLINK_ERROR_NULL_INPUT;
    CUjitInputType kind = type == NVJITLINK_INPUT_LIBRARY ? CU_JIT_INPUT_LIBRARY : CU_JIT_INPUT_PTX;
    return result_of_adding(cuLinkAddFile(link->state, kind, path, 0, NULL, NULL));
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link)
{
    if (!link)
        return NVJITLINK_ERROR_NULL_INPUT;
    return cuLinkComplete(link->state, &link->image, &link->size) ? NVJITLINK_ERROR_INTERNAL
                                                                  : NVJITLINK_SUCCESS;
}

#define GETTERS(what, Pointer, data, length)                                         \
    nvJitLinkResult nvJitLinkGet##what##Size(nvJitLinkHandle link, size_t *size)     \
    {                                                                                \
        if (!link || !size)                                                          \
            return NVJITLINK_ERROR_NULL_INPUT;                                       \
        *size = (length);                                                            \
        return *size ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_INVALID_INPUT;            \
    }                                                                                \
    nvJitLinkResult nvJitLinkGet##what(nvJitLinkHandle link, Pointer out)            \
    {                                                                                \
        size_t size;                                                                 \
        nvJitLinkResult result = nvJitLinkGet##what##Size(link, out ? &size : NULL); \
        if (!result)                                                                 \
            memcpy(out, data, size);                                                 \
        return result;                                                               \
    }
GETTERS(LinkedCubin, void *, link->image, link->size)
GETTERS(ErrorLog, char *, link->log, strlen(link->log) + 1)
GETTERS(InfoLog, char *, "", 1)
