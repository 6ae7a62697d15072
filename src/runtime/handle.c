#include "runtime/handle.h"

#include "runtime/context.h"

#include <stdlib.h>

static RangeSet handles;
static HandleList of_process = TAILQ_HEAD_INITIALIZER(of_process);

static HandleList *list_of(Context *context)
{
    return context ? &context->handles : &of_process;
}

void *handle_create(const HandleType *type, size_t extra, Context *context)
{
    Handle *handle = calloc(1, type->size + extra);
    if (!handle)
        return NULL;
    handle->type = type;
    handle->context = context;
    ranges_insert(&handles, &handle->range, address_of(handle), 1, handle);
    if (type->destroy)
        TAILQ_INSERT_HEAD(list_of(context), handle, link);
    return handle;
}

bool handle_is_valid(const void *object, const HandleType *type)
{
    const Handle *handle = ranges_owner(&handles, address_of(object));
    return handle && handle->type == type;
}

void handle_withdraw(void *object)
{
    Handle *handle = object;
    ranges_remove(&handles, &handle->range);
    if (handle->type->destroy)
        TAILQ_REMOVE(list_of(handle->context), handle, link);
}

void handle_free(void *object)
{
    handle_withdraw(object);
    free(object);
}

void handles_destroy_all(Context *context)
{
    for (Handle *handle; (handle = TAILQ_FIRST(list_of(context)));)
        handle->type->destroy(handle);
}
