#include "runtime/sharing.h"

#include "runtime/observe/shadow.h"
#include "support/file.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int process, file;
    uint64_t identity; /* of the file, since descriptors are used again */
    uint64_t offset, size;
} Name;

_Static_assert(sizeof(Name) <= CUDA_IPC_HANDLE_SIZE, "a name fits in a handle");

static void write_name(void *handle, int file, uint64_t offset, uint64_t size)
{
    struct stat status = {0};
    fstat(file, &status);
    memset(handle, 0, CUDA_IPC_HANDLE_SIZE);
    memcpy(handle, &(Name){getpid(), file, status.st_ino, offset, size}, sizeof(Name));
}

/* Leaves this process's own descriptor in the name. */
static cudaError_t open_name(const void *handle, Name *name)
{
    struct stat status;
    memcpy(name, handle, sizeof *name);
    name->file = file_open_shared(name->process, name->file);
    if (name->file < 0)
        return cudaErrorInvalidResourceHandle;
    if (fstat(name->file, &status) == 0 && status.st_ino == name->identity && name->size &&
        name->offset <= (uint64_t)status.st_size &&
        name->size <= (uint64_t)status.st_size - name->offset)
        return cudaSuccess;
    close(name->file);
    return cudaErrorInvalidResourceHandle;
}

cudaError_t sharing_check(void)
{
    return runtime.device->functions->buffer_share
               ? cudaSuccess
               : runtime_report(cudaErrorNotSupported,
                                "processes can share memory only on the cpu device, under Linux; "
                                "use threads in one process");
}

cudaError_t sharing_export_memory(uint64_t address, void *handle)
{
    TRY(sharing_check());
    contexts_wait_all();
    const Allocation *allocation = memory_find(address, NULL);
    if (!handle || !allocation || allocation->kind != MEMORY_DEVICE || allocation->internal ||
        allocation->imported)
        return cudaErrorInvalidValue;
    int file;
    DeviceError error;
    if (!runtime.device->functions->buffer_share(allocation->buffer, &file, &error))
        return runtime_report_device(&error);
    /* Another process may write it unseen. */
    shadow_copy(allocation->pointer, 0, allocation->size);
    write_name(handle, file, allocation->offset, allocation->size);
    return cudaSuccess;
}

cudaError_t sharing_import_memory(const void *handle, void **pointer)
{
    Name name;
    TRY(sharing_check());
    if (!handle || !pointer)
        return cudaErrorInvalidValue;
    TRY(open_name(handle, &name));
    Allocation *allocation = NULL;
    DeviceError error;
    cudaError_t status = memory_reserve(context_current(), name.offset, name.size, &allocation);
    if (!status && !runtime.device->functions->buffer_map(
                       allocation->buffer, 0, allocation->buffer->size, name.file, &error))
        status = runtime_report_device(&error);
    close(name.file);
    if (status) {
        memory_release(allocation);
        return status;
    }
    allocation->internal = false;
    allocation->imported = true;
    *pointer = pointer_to(allocation->pointer);
    return cudaSuccess;
}

cudaError_t sharing_close_memory(uint64_t address)
{
    const Allocation *allocation = memory_find(address, NULL);
    return allocation && allocation->imported ? memory_user_free(address) : cudaErrorInvalidValue;
}

cudaError_t sharing_export_pool(int type, int *file)
{
    TRY(sharing_check());
    if (!file || type != cudaMemHandleTypePosixFileDescriptor)
        return cudaErrorInvalidValue;
    return (*file = file_create_shared(0)) < 0 ? cudaErrorOperatingSystem : cudaSuccess;
}

typedef struct {
    _Atomic uint64_t recorded, passed;
    atomic_int recorder; /* the process that did so last */
} Counters;

struct SharedEvent {
    Counters *counters;
    int file;
    unsigned references;
};

typedef struct {
    SharedEvent *event;
    uint64_t number;
} Recording;

/* Takes over the file. */
static SharedEvent *map_event(int file)
{
    SharedEvent *event = file >= 0 ? malloc(sizeof *event) : NULL;
    void *counters = event
                         ? mmap(NULL, sizeof(Counters), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                         : MAP_FAILED;
    if (counters != MAP_FAILED) {
        *event = (SharedEvent){counters, file, 1};
        return event;
    }
    free(event);
    if (file >= 0)
        close(file);
    return NULL;
}

SharedEvent *shared_event_create(void)
{
    return map_event(file_create_shared(sizeof(Counters)));
}

cudaError_t shared_event_import(const void *handle, SharedEvent **event)
{
    Name name;
    TRY(sharing_check());
    TRY(open_name(handle, &name));
    if (name.size != sizeof(Counters) || name.offset) {
        close(name.file);
        return cudaErrorInvalidResourceHandle;
    }
    return (*event = map_event(name.file)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t shared_event_export(const SharedEvent *event, void *handle)
{
    TRY(sharing_check());
    if (!event || !handle)
        return cudaErrorInvalidValue;
    write_name(handle, event->file, 0, sizeof(Counters));
    return cudaSuccess;
}

void shared_event_release(SharedEvent *event)
{
    if (!event || --event->references)
        return;
    munmap(event->counters, sizeof(Counters));
    close(event->file);
    free(event);
}

static cudaError_t await(Recording recording)
{
    const Counters *counters = recording.event->counters;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    while (counters->passed < recording.number) {
        if (kill(counters->recorder, 0) != 0 && errno == ESRCH &&
            counters->passed < recording.number)
            return runtime_report(
                cudaErrorUnknown,
                "the process that recorded a shared event ended before it passed");
        runtime_sleep(&never, 1);
    }
    return cudaSuccess;
}

static cudaError_t run_wait(Stream *stream, void *data)
{
    (void)stream;
    return await(*(Recording *)data);
}

static void finish_wait(Stream *stream, void *data)
{
    (void)stream;
    shared_event_release(((Recording *)data)->event);
}

static cudaError_t run_record(Stream *stream, void *data)
{
    (void)data;
    return stream_drain(stream);
}

/* A failed stream's recording passes too, so that no other process waits for ever. */
static void finish_record(Stream *stream, void *data)
{
    const Recording *recording = data;
    uint64_t seen = 0;
    while (seen < recording->number &&
           !atomic_compare_exchange_weak(&recording->event->counters->passed, &seen,
                                         recording->number)) {
    }
    finish_wait(stream, data);
}

cudaError_t shared_event_enqueue_record(Stream *stream, SharedEvent *event)
{
    event->counters->recorder = getpid();
    event->references++;
    Recording recording = {event, ++event->counters->recorded};
    return stream_enqueue(
        stream, (Operation){run_record, finish_record, &recording, sizeof recording, RUN_WAITS});
}

cudaError_t shared_event_enqueue_wait(Stream *stream, SharedEvent *event)
{
    event->references++;
    Recording recording = {event, event->counters->recorded};
    return stream_enqueue(
        stream, (Operation){run_wait, finish_wait, &recording, sizeof recording, RUN_WAITS});
}

bool shared_event_has_passed(const SharedEvent *event)
{
    uint64_t recorded = event->counters->recorded;
    return event->counters->passed >= recorded;
}

cudaError_t shared_event_wait(SharedEvent *event)
{
    event->references++;
    cudaError_t status = await((Recording){event, event->counters->recorded});
    shared_event_release(event);
    return status;
}
