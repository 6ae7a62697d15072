#include "device/metal/objc.h"

#include "support/file.h"

#include <dlfcn.h>
#include <pthread.h>

typedef enum {
    LIBRARY_SYSTEM,
    LIBRARY_OBJC,
    LIBRARY_FOUNDATION,
    LIBRARY_CORE_GRAPHICS, /* without it there is no default device */
    LIBRARY_IOKIT,
    LIBRARY_METAL,
    LIBRARY_COUNT,
} Library;

/* These exist only in dyld's cache, so dlopen is the one way to look for them. */
static const char *const library_paths[LIBRARY_COUNT] = {
    [LIBRARY_SYSTEM] = "/usr/lib/libSystem.B.dylib",
    [LIBRARY_OBJC] = "/usr/lib/libobjc.A.dylib",
    [LIBRARY_FOUNDATION] = "/System/Library/Frameworks/Foundation.framework/Foundation",
    [LIBRARY_CORE_GRAPHICS] = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics",
    [LIBRARY_IOKIT] = "/System/Library/Frameworks/IOKit.framework/IOKit",
    [LIBRARY_METAL] = "/System/Library/Frameworks/Metal.framework/Metal",
};

static const char *const selector_names[METHOD_COUNT] = {
#define METHOD(class, name, selector, ...) selector,
#include "device/metal/selectors.def"
#undef METHOD
};

AppleLibraries apple;

static void *libraries[LIBRARY_COUNT];
static DeviceError load_error;

static bool open_library(Library library)
{
#ifdef __APPLE__
    libraries[library] = dlopen(library_paths[library], RTLD_LAZY | RTLD_LOCAL);
    return libraries[library] ||
           device_fail(&load_error, DEVICE_UNAVAILABLE, "Metal cannot be loaded: %s", dlerror());
#else
    libraries[library] = dlopen(path_name(library_paths[library]), RTLD_LAZY | RTLD_LOCAL);
    return libraries[library] ||
           device_fail(&load_error, DEVICE_UNAVAILABLE,
                       "the metal device needs macOS; set CUPEL_DEVICE=cpu here (%s)", dlerror());
#endif
}

static void *find_symbol(Library library, const char *name)
{
    void *symbol = dlsym(libraries[library], name);
    if (!symbol)
        device_fail(&load_error, DEVICE_UNAVAILABLE, "%s lacks %s", library_paths[library], name);
    return symbol;
}

static void load(void)
{
    for (int library = 0; library < LIBRARY_COUNT; library++)
        if (!open_library((Library)library))
            return;

#define FUNCTION(library, name, ...) \
    apple.name = (__typeof__(apple.name))find_symbol(library, #name);
#include "device/metal/functions.def"
    FUNCTION(LIBRARY_OBJC, objc_msgSend, _)
    FUNCTION(LIBRARY_SYSTEM, mach_task_self_, _)
#undef FUNCTION
    if (load_error.status != DEVICE_OK)
        return;

    for (int method = 0; method < METHOD_COUNT; method++)
        apple.selectors[method] = apple.sel_registerName(selector_names[method] + 1);
}

bool objc_load(DeviceError *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_error.status == DEVICE_OK)
        return true;
    *error = load_error;
    return false;
}

Id objc_instance(const char *class_name)
{
    Id class = apple.objc_getClass(class_name);
    return class ? mtl_new(class) : NULL;
}

void objc_drop(Id object)
{
    if (object)
        mtl_release(object);
}

bool objc_responds(Id object, Method method)
{
    return object && mtl_responds_to(object, apple.selectors[method]);
}

Id objc_string(const char *text)
{
    return mtl_string_from_utf8(apple.objc_getClass("NSString"), text);
}

Id objc_file_url(const char *path)
{
    Id string = objc_string(path);
    return string ? mtl_url_from_path(apple.objc_getClass("NSURL"), string) : NULL;
}

const char *objc_text(Id string, const char *otherwise)
{
    const char *text = string ? mtl_string_utf8(string) : NULL;
    return text ? text : otherwise;
}

const char *objc_error_text(Id error)
{
    return objc_text(error ? mtl_error_description(error) : NULL, "Metal gave no reason");
}
