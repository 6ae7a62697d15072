/* A test double for Apple's Objective-C runtime and Metal; docs/standin.md describes it.
 *
 * One lock is held during every message. It guards all objects, and is left only to wait, to
 * compile and to run a kernel.
 */
#ifndef CUPEL_TESTS_STANDIN_STANDIN_H
#define CUPEL_TESTS_STANDIN_STANDIN_H

#include "standin/interface.h"
#include "support/arena.h"

#include <pthread.h>

#define EXPORT __attribute__((visibility("default")))

enum { PAGE_BYTES = 16384 };

/* CLASS(name, parent, since): `since` is the first macOS in which objc_getClass finds it, or
 * PROTOCOL where it never does. */
enum { PROTOCOL = 1000 };
#define CLASSES(CLASS)                                           \
    CLASS(NSObject, NSObject, 0)                                 \
    CLASS(NSString, NSObject, 0)                                 \
    CLASS(NSNumber, NSObject, 0)                                 \
    CLASS(NSError, NSObject, 0)                                  \
    CLASS(NSArray, NSObject, 0)                                  \
    CLASS(NSDictionary, NSObject, 0)                             \
    CLASS(NSURL, NSObject, 0)                                    \
    CLASS(NSProcessInfo, NSObject, 0)                            \
    CLASS(MTLDevice, NSObject, PROTOCOL)                         \
    CLASS(MTLArchitecture, NSObject, 14)                         \
    CLASS(MTLResource, NSObject, PROTOCOL)                       \
    CLASS(MTLBuffer, MTLResource, PROTOCOL)                      \
    CLASS(MTLTexture, MTLResource, PROTOCOL)                     \
    CLASS(MTLTextureDescriptor, NSObject, 0)                     \
    CLASS(MTLSamplerDescriptor, NSObject, 0)                     \
    CLASS(MTLSamplerState, NSObject, PROTOCOL)                   \
    CLASS(MTLHeapDescriptor, NSObject, 0)                        \
    CLASS(MTLHeap, NSObject, PROTOCOL)                           \
    CLASS(MTLResidencySetDescriptor, NSObject, 15)               \
    CLASS(MTLResidencySet, NSObject, PROTOCOL)                   \
    CLASS(MTLCompileOptions, NSObject, 0)                        \
    CLASS(MTLLibrary, NSObject, PROTOCOL)                        \
    CLASS(MTLFunctionConstantValues, NSObject, 0)                \
    CLASS(MTLFunction, NSObject, PROTOCOL)                       \
    CLASS(MTLComputePipelineDescriptor, NSObject, 0)             \
    CLASS(MTLComputePipelineState, NSObject, PROTOCOL)           \
    CLASS(MTLBinaryArchiveDescriptor, NSObject, 0)               \
    CLASS(MTLBinaryArchive, NSObject, PROTOCOL)                  \
    CLASS(MTLCommandQueue, NSObject, PROTOCOL)                   \
    CLASS(MTLCommandBuffer, NSObject, PROTOCOL)                  \
    CLASS(MTLCommandEncoder, NSObject, PROTOCOL)                 \
    CLASS(MTLComputeCommandEncoder, MTLCommandEncoder, PROTOCOL) \
    CLASS(MTLBlitCommandEncoder, MTLCommandEncoder, PROTOCOL)    \
    CLASS(MTLCaptureManager, NSObject, 0)                        \
    CLASS(MTLCaptureDescriptor, NSObject, 0)                     \
    CLASS(MTLFence, NSObject, PROTOCOL)                          \
    CLASS(MTLSharedEvent, NSObject, PROTOCOL)

typedef enum {
#define AS_CLASS(name, ...) CLASS_##name,
    CLASSES(AS_CLASS) CLASS_COUNT
#undef AS_CLASS
} Class;

/* Each kind of object starts with this. */
struct ObjcObject {
    uint32_t magic;
    Class class;
    bool is_class;
    unsigned owned;  /* references that the program must release */
    unsigned held;   /* those of pools and other objects */
    unsigned needed; /* by unfinished command buffers, which need not hold it */
    void (*destroy)(Id self);
    Id parts[2]; /* held, and dropped when this dies */
    Arena arena; /* freed when this dies */
};
typedef struct ObjcObject Object;

#define METHOD(class, name, selector, since, ...) \
    METHOD_RESULT(__VA_ARGS__) standin_##name(Id self METHOD_PARAMETERS(__VA_ARGS__));
#include "standin/methods.def"
#undef METHOD

#define FUNCTION(library, name, result, ...) EXPORT result name(__VA_ARGS__);
#include "device/metal/functions.def"
#undef FUNCTION

/* profile.c */
typedef struct {
    const char *name, *gpu_name, *architecture;
    unsigned macos;
    int64_t family;
    unsigned core_count;    /* 0 where the I/O Registry has none */
    uint64_t first_address; /* of the GPU's */
    uint64_t working_set, largest_buffer;
    bool is_virtual;
    bool registers_limit_threads;
} Profile;

const Profile *profile(void);
/* CUPEL_STANDIN_<name> as a number. */
double standin_number(const char *name, double otherwise);

/* objects.c */
extern pthread_mutex_t standin_lock;
#define LOCKED() \
    __attribute__((cleanup(unlock), unused)) bool locked = !pthread_mutex_lock(&standin_lock)
static inline void unlock(const bool *locked)
{
    if (*locked)
        pthread_mutex_unlock(&standin_lock);
}

/* Ends the process, as Metal's validation layer does. */
_Noreturn void misuse(const char *format, ...) PRINTF_LIKE(1, 2);
#define REQUIRE(condition, ...) ((condition) ? (void)0 : misuse(__VA_ARGS__))

const char *class_name(Class class);
bool class_is_a(Class class, Class ancestor);
/* Zeroed, and owned by the program. */
void *object_new(Class class, size_t size);
/* Zeroed, and held by the caller. */
void *object_new_held(Class class, size_t size);
/* Zeroed, and held by the thread's pool. */
void *object_new_autoreleased(Class class, size_t size);
/* The object, which must be a live instance of the class. */
void *object_as(Id object, Class class);
void object_check_receiver(Id object, const char *selector);
/* These take nil. */
Id object_hold(void *object);
void object_drop(void *object);
Id object_autorelease(void *object);
void object_set_part(void *object, int index, void *part);
void object_report_leaks(void);

/* calls.c */

/* Counts a call. Returns whether the test wants it to fail, which only a fallible one can. */
bool call_fails(const char *call, bool fallible);

/* captures.c */
void capture_note_dispatch(const char *kernel);

/* foundation.c */
Id string_new(const char *text);
const char *string_text(Id string);
const char *url_path(Id url);
Id array_new(Id item);
/* Held by the caller. */
Id error_new(int64_t code, const char *text);
/* Stores an autoreleased error, if there is a place for it, and returns nil. */
Id error_report(Id *place, int64_t code, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
