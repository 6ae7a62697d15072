/* Memory and events that processes share. A handle names a file that its maker holds open. */
#ifndef CUPEL_RUNTIME_SHARING_H
#define CUPEL_RUNTIME_SHARING_H

#include "runtime/stream.h"

/* Says so, if the device cannot share memory. */
cudaError_t sharing_check(void);
/* Each handle has CUDA_IPC_HANDLE_SIZE bytes. Exporting and closing block. */
cudaError_t sharing_export_memory(uint64_t address, void *handle);
cudaError_t sharing_import_memory(const void *handle, void **pointer);
cudaError_t sharing_close_memory(uint64_t address);
/* A pool's handle carries nothing: each of its pointers has a handle of its own. */
cudaError_t sharing_export_pool(int type, int *file);

/* How often an event has been recorded, and how many of those recordings have passed. */
typedef struct SharedEvent SharedEvent;

/* NULL where the system cannot. */
SharedEvent *shared_event_create(void);
cudaError_t shared_event_import(const void *handle, SharedEvent **event);
cudaError_t shared_event_export(const SharedEvent *event, void *handle);
/* Takes NULL. */
void shared_event_release(SharedEvent *event);
cudaError_t shared_event_enqueue_record(Stream *stream, SharedEvent *event);
cudaError_t shared_event_enqueue_wait(Stream *stream, SharedEvent *event);
bool shared_event_has_passed(const SharedEvent *event);
/* Blocks. */
cudaError_t shared_event_wait(SharedEvent *event);

#endif
