#include "libs/common/steps.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 16 };

void steps_record(Steps *steps, cudaError_t error)
{
    if (steps->error == cudaSuccess)
        steps->error = error;
}

static void *borrow(Steps *steps, size_t size)
{
    void **list = realloc(steps->borrowed, (steps->borrowed_count + 1) * sizeof *list);
    void *memory = NULL;
    if (list) {
        steps->borrowed = list;
        memory = list[steps->borrowed_count++] = workspace_acquire(size, steps->stream);
    }
    if (!memory)
        steps_record(steps, cudaErrorMemoryAllocation);
    return memory;
}

static size_t aligned(size_t size)
{
    return divide_up(size, ALIGNMENT) * ALIGNMENT;
}

void *steps_take(Steps *steps, size_t count, size_t element_size)
{
    if (!steps->workspace && steps_active(steps))
        return borrow(steps, count * element_size);
    uintptr_t address = aligned((uintptr_t)steps->workspace) + steps->used;
    steps->used += aligned(count * element_size);
    if (steps->peak < steps->used)
        steps->peak = steps->used;
    return (void *)address;
}

size_t steps_workspace_size(const Steps *steps)
{
    return steps->peak + ALIGNMENT;
}

cudaError_t steps_finish(Steps *steps)
{
    for (size_t i = 0; i < steps->borrowed_count; i++)
        workspace_release(steps->borrowed[i], steps->stream);
    free(steps->borrowed);
    steps->borrowed = NULL;
    steps->borrowed_count = 0;
    return steps->error;
}

void steps_fill(Steps *steps, void *device, int byte, size_t size)
{
    if (steps_active(steps) && size)
        steps->error = cudaMemsetAsync(device, byte, size, steps->stream);
}

void steps_copy(Steps *steps, void *destination, const void *source, size_t size)
{
    if (steps_active(steps) && size)
        steps->error = cudaMemcpyAsync(destination, source, size, cudaMemcpyDefault, steps->stream);
}

bool steps_download(Steps *steps, void *host, const void *device, size_t size)
{
    steps_copy(steps, host, device, size);
    if (steps_active(steps))
        steps->error = cudaStreamSynchronize(steps->stream);
    return steps_active(steps);
}
