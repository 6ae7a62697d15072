/* Apple's frameworks from plain C. Nothing but these wrappers touches objc_msgSend: on arm64 it
 * must be called through the method's exact prototype. A receiver is never nil, and every call
 * is made inside an autorelease pool. */
#ifndef CUPEL_DEVICE_METAL_OBJC_H
#define CUPEL_DEVICE_METAL_OBJC_H

#include "device/device.h"
#include "device/metal/types.h"

typedef enum {
#define METHOD(class, name, ...) METHOD_##name,
#include "device/metal/selectors.def"
#undef METHOD
    METHOD_COUNT,
} Method;

typedef struct {
#define FUNCTION(library, name, result, ...) result (*name)(__VA_ARGS__);
#include "device/metal/functions.def"
#undef FUNCTION
    void (*objc_msgSend)(void);
    const uint32_t *mach_task_self_;
    Selector selectors[METHOD_COUNT];
} AppleLibraries;

/* Filled in by objc_load, and constant afterwards. */
extern AppleLibraries apple;

#define OBJC_WRAPPER(name, selector, ...)                                                          \
    static inline METHOD_RESULT(__VA_ARGS__) name(Id self METHOD_PARAMETERS(__VA_ARGS__))          \
    {                                                                                              \
        typedef METHOD_RESULT(__VA_ARGS__) Prototype(Id, Selector METHOD_PARAMETERS(__VA_ARGS__)); \
        return ((Prototype *)apple.objc_msgSend)(self, selector METHOD_ARGUMENTS(__VA_ARGS__));    \
    }
#define METHOD(class, name, selector, since, ...) \
    OBJC_WRAPPER(mtl_##name, apple.selectors[METHOD_##name], __VA_ARGS__)
#include "device/metal/selectors.def"
#undef METHOD

/* Loads the frameworks, once. */
bool objc_load(DeviceError *error);

/* Opens a pool that lasts to the end of the enclosing block. */
#define AUTORELEASE_POOL() \
    __attribute__((cleanup(objc_pop_pool), unused)) void *pool = apple.objc_autoreleasePoolPush()
static inline void objc_pop_pool(void **pool)
{
    apple.objc_autoreleasePoolPop(*pool);
}

/* The rest take nil, and give nil where Apple's side does. */

/* An instance that the caller releases. */
Id objc_instance(const char *class_name);
void objc_drop(Id object);
bool objc_responds(Id object, Method method);
/* These last until the pool ends. */
Id objc_string(const char *text);
Id objc_file_url(const char *path);
const char *objc_text(Id string, const char *otherwise);
const char *objc_error_text(Id error);

#endif
