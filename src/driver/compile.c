#include "driver/compile.h"

#include "driver/host_module.h"
#include "driver/relocatable.h"
#include "driver/stages.h"

/* Prints what a step of the compiler had to say, and passes on its result. */
static bool conclude(Build *build, bool succeeded, const Diagnostics *diagnostics)
{
    if (!succeeded || !build->options.no_warnings)
        report_diagnostics(diagnostics);
    if (!succeeded)
        build->failure_status = 2;
    return succeeded;
}

static bool compile_unit(Build *build, const Source *source, Bytes input, Bytes *unit)
{
    /* CMake takes the default architecture from a line of this form. */
    build_show(build, "(cupel) compile -arch compute_%u %s", build->unit.architecture,
               source->path);
    *unit = string_bytes("");
    Diagnostics diagnostics = {.text.arena = build->arena};
    return build->options.dry_run ||
           conclude(build,
                    compiler_compile_unit(build->arena, input, &build->unit, unit, &diagnostics),
                    &diagnostics);
}

bool compile_link_units(Build *build, const char *name, const Bytes *units, size_t count,
                        Bytes *image)
{
    build_show(build, "(cupel) link %zu unit%s into an image", count, count == 1 ? "" : "s");
    *image = string_bytes("");
    if (build->options.dry_run)
        return true;
    Diagnostics diagnostics = {.text.arena = build->arena};
    bool linked = compiler_link_image(build->arena, units, count, image, &diagnostics);
    if (linked && build->options.keep)
        linked = stages_keep(build, name, *image);
    if (linked && setting_enabled("VERIFY"))
        linked = stages_verify(build, *image, &diagnostics);
    return conclude(build, linked, &diagnostics);
}

bool compile_image(Build *build, Source *source, Bytes *image)
{
    Bytes device, unit;
    return front_end_compile(build, source, &device, NULL) &&
           compile_unit(build, source, device, &unit) &&
           compile_link_units(build, source->path, &unit, 1, image);
}

static bool complete_host(Build *build, const Source *source, Bytes device_code, Bytes *host)
{
    Diagnostics diagnostics = {.text.arena = build->arena};
    const char *unit_id = build->unit.relocatable ? source->id : NULL;
    return build->options.dry_run || conclude(build,
                                              host_module_complete(build->arena, *host, device_code,
                                                                   unit_id, host, &diagnostics),
                                              &diagnostics);
}

bool compile_object(Build *build, Source *source, const char *output)
{
    Bytes device, host, unit, device_code;
    if (!front_end_compile(build, source, &device, &host) ||
        !compile_unit(build, source, device, &unit))
        return false;
    if (build->unit.relocatable)
        device_code = relocatable_write(build->arena, (Relocatable){source->id, unit});
    else if (!compile_link_units(build, source->path, &unit, 1, &device_code))
        return false;

    const char *complete = build_intermediate(build, source->path, ".complete.bc");
    StringList command = command_host_back_end(build);
    WORDS_ADD(build->arena, &command, complete, "-o", output);
    return complete_host(build, source, device_code, &host) && build_write(build, complete, host) &&
           build_run(build, command);
}
