/* The objects whose addresses users hold. Each is registered, so that a stale or made-up handle is
 * an error rather than a crash, and so that a context can take its objects with it. */
#ifndef CUPEL_RUNTIME_HANDLE_H
#define CUPEL_RUNTIME_HANDLE_H

#include "runtime/ranges.h"
#include "runtime/runtime.h"

typedef struct {
    size_t size; /* of the struct, whose first member is a Handle */
    /* Must end in handle_free or handle_withdraw. NULL for a part that its parent destroys. */
    void (*destroy)(void *object);
} HandleType;

typedef struct Handle {
    Range range;
    const HandleType *type;
    Context *context; /* NULL for an object of the whole process */
    TAILQ_ENTRY(Handle) link;
} Handle;

/* A zeroed object with `extra` bytes after it, or NULL if the host is out of memory. */
void *handle_create(const HandleType *type, size_t extra, Context *context);
bool handle_is_valid(const void *object, const HandleType *type);
/* Makes the handle invalid; the memory is then the caller's to free. */
void handle_withdraw(void *object);
void handle_free(void *object);
/* Destroys the context's objects, or the process's, newest first. */
void handles_destroy_all(Context *context);

#endif
