/* Events: a point in a stream, and the time at which it passed. */
#ifndef CUPEL_RUNTIME_EVENT_H
#define CUPEL_RUNTIME_EVENT_H

#include "runtime/capture.h"
#include "runtime/sharing.h"

typedef struct CUevent_st {
    Handle handle;
    unsigned flags;
    Point point;          /* of its latest recording */
    Timestamp *timestamp; /* of the same; NULL if there is none, or it is untimed */
    CaptureMark mark;     /* where that recording was captured instead */
    SharedEvent *shared;  /* with other processes, or NULL */
} Event;

bool event_is_valid(const Event *event);
cudaError_t event_create(unsigned flags, Event **event);
cudaError_t event_import(const void *handle, Event **event);
cudaError_t event_export(const Event *event, void *handle);
cudaError_t event_destroy(Event *event);
cudaError_t event_record(Event *event, cudaStream_t stream, unsigned flags);
cudaError_t event_wait_in_stream(Event *event, cudaStream_t stream, unsigned flags);
cudaError_t event_query(Event *event);
cudaError_t event_synchronize(Event *event);
cudaError_t event_elapsed(Event *start, Event *end, float *milliseconds);

/* For work.c. */
cudaError_t event_enqueue_record(Stream *stream, Event *event);
cudaError_t event_enqueue_wait(Stream *stream, Event *event);

#endif
