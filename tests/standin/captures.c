/* GPU traces. As Apple's, one is a folder; this one's file `dispatches` names the kernels that were
 * dispatched, and appears only when the capture is stopped. */
#include "standin/standin.h"

#include "support/file.h"
#include "support/text.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Its parts are the device and the URL. */
typedef struct {
    Object base;
    int64_t destination;
} Descriptor;

static Arena arena;
static const char *document; /* NULL unless capturing */
static Text dispatches;
static bool enabled;

/* Metal reads this as it loads. */
__attribute__((constructor)) static void read_environment(void)
{
    const char *value = getenv("MTL_CAPTURE_ENABLED");
    enabled = value && string_equals(value, "1");
}

Id standin_capture_manager(Id self)
{
    static Id manager;
    (void)self;
    if (!manager)
        manager = object_new_held(CLASS_MTLCaptureManager, sizeof *manager);
    return manager;
}

bool standin_capture_supports(Id self, int64_t destination)
{
    (void)self;
    return enabled && destination == MTLCaptureDestinationGPUTraceDocument;
}

void standin_capture_set_object(Id self, Id object)
{
    object_set_part(self, 0, object_as(object, CLASS_MTLDevice));
}

void standin_capture_set_destination(Id self, int64_t destination)
{
    ((Descriptor *)self)->destination = destination;
}

void standin_capture_set_url(Id self, Id url)
{
    object_set_part(self, 1, object_as(url, CLASS_NSURL));
}

bool standin_capture_start(Id self, Id object, Id *error)
{
    const Descriptor *descriptor = object_as(object, CLASS_MTLCaptureDescriptor);
    if (!standin_capture_supports(self, descriptor->destination))
        return error_report(error, MTLCaptureErrorNotSupported, "Capture layer is not inserted");
    if (document)
        return error_report(error, MTLCaptureErrorAlreadyCapturing, "Already capturing");
    const char *path = object->parts[1] ? url_path(object->parts[1]) : "";
    if (!object->parts[0] || !string_ends_with(path, ".gputrace") || mkdir(path, 0777) != 0)
        return error_report(error, MTLCaptureErrorInvalidDescriptor,
                            "The output must be a new .gputrace document");
    document = arena_string(&arena, path);
    dispatches = (Text){.arena = &arena};
    return true;
}

void capture_note_dispatch(const char *kernel)
{
    if (document)
        text_format(&dispatches, "%s\n", kernel);
}

void standin_capture_stop(Id self)
{
    (void)self;
    REQUIRE(document, "stopCapture was sent with no capture running");
    file_write(arena_format(&arena, "%s/dispatches", document), text_bytes(&dispatches));
    document = NULL;
    arena_free(&arena);
}
