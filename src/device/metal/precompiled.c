/* Loading what `cupel precompile` has made. Any failure leads back to the kernel's source. */
#include "device/metal/metal.h"

#include "service/precompiled.h"
#include "support/settings.h"

#include <stdio.h>

void metal_report_unused(MetalDevice *device, const PipelineDescription *kernel, const char *reason)
{
    /* No one expects the device's own kernels to be there. */
    if (kernel->generated &&
        (!atomic_exchange(&device->compiler.reported_unused, true) || setting_enabled("VERBOSE")))
        fprintf(stderr,
                "cupel: %s is compiled from source, not loaded from %s: %s; run cupel precompile "
                "again, and set CUPEL_VERBOSE to hear of each such kernel\n",
                kernel->entry, setting("METALLIB_DIR"), reason);
}

/* Metal may not survive a damaged file, so it sees only one that has been checked. */
static Id load(Arena *arena, MetalDevice *device, const char *folder, const Precompiled *found,
               const char **reason)
{
    Id library = metal_known_library(&device->compiler, found->contents);
    if (library || (*reason = precompiled_check(arena, folder, found)))
        return library;
    Id url = objc_file_url(arena_format(arena, "%s/%s", folder, found->file)), problem = NULL;
    library = url ? mtl_device_load_library(device->object, url, &problem) : NULL;
    *reason = objc_error_text(problem);
    return metal_keep_library(&device->compiler, found->contents, library);
}

Id metal_find_precompiled(Arena *arena, MetalDevice *device, const PipelineDescription *kernel,
                          const char **function, Digest *contents)
{
    const char *folder = setting("METALLIB_DIR");
    if (!folder)
        return NULL;
    Precompiled found;
    Digest key = precompiled_key(kernel->source, kernel->language, device->compiler.math_mode_name);
    const char *reason = precompiled_find(arena, folder, key, &found);
    Id library = reason ? NULL : load(arena, device, folder, &found, &reason);
    if (!library) {
        metal_report_unused(device, kernel, reason);
        return NULL;
    }
    *function = found.function;
    *contents = found.contents;
    return library;
}
