#include "driver/compile.h"

#include "compiler/ptx/units.h"
#include "driver/bitcode.h"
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

typedef enum { FORM_IMAGE, FORM_RELOCATABLE, FORM_PTX } DeviceForm;

static bool link_units(Build *build, const char *name, const Bytes *units, size_t count,
                       Bytes *image, Diagnostics *diagnostics)
{
    build_show(build, "(cupel) link %zu unit%s into an image", count, count == 1 ? "" : "s");
    *image = string_bytes("");
    if (build->options.dry_run)
        return true;
    return compiler_link_image(build->arena, units, count, image, diagnostics) &&
           (!build->options.keep || stages_keep(build, name, *image)) &&
           (!setting_enabled("TENSOR_DIAG") || stages_explain_products(*image, diagnostics)) &&
           (!setting_enabled("VERIFY") || stages_verify(build, *image, diagnostics));
}

bool compile_link_units(Build *build, const char *name, const Bytes *units, size_t count,
                        Bytes *image)
{
    Diagnostics diagnostics = {.text.arena = build->arena};
    return conclude(build, link_units(build, name, units, count, image, &diagnostics),
                    &diagnostics);
}

static bool make_unit(Build *build, const Source *source, Bytes input, Bytes *unit,
                      Diagnostics *diagnostics)
{
    Arena *arena = build->arena;
    if (source_is_ptx(source->path))
        return compiler_compile_ptx(arena, source->path, input, &build->unit, unit, diagnostics);
    return (!build->unit.relocatable || bitcode_join_statics(arena, &input, diagnostics)) &&
           compiler_compile_unit(arena, input, &build->unit, unit, diagnostics);
}

/* Replaces clang's bitcode, or PTX, with the form asked for. */
static bool finish_device_code(Build *build, const Source *source, DeviceForm form, Bytes *code,
                               Diagnostics *diagnostics)
{
    /* CMake takes the default architecture from a line of this form. */
    build_show(build, "(cupel) compile -arch compute_%u %s", build->unit.architecture,
               source->path);
    *diagnostics = (Diagnostics){.text.arena = build->arena};
    if (build->options.dry_run)
        return true;
    Bytes unit;
    if (!make_unit(build, source, *code, &unit, diagnostics))
        return false;
    if (form == FORM_IMAGE)
        return link_units(build, source->path, &unit, 1, code, diagnostics);
    if (form == FORM_RELOCATABLE) {
        *code = relocatable_write(build->arena, (Relocatable){source->id, unit});
        return true;
    }
    const char *text = "";
    bool printed = compiler_print_ptx(build->arena, unit, &text, diagnostics);
    *code = string_bytes(text);
    return printed;
}

static bool compile_sides(Build *build, Source *source, DeviceForm form, Bytes *device, Bytes *host)
{
    bool is_ptx = source_is_ptx(source->path);
    if (is_ptx ? !build_read(build, source->path, device)
               : !front_end_compile(build, source, device, host))
        return false;
    Diagnostics diagnostics;
    bool finished = finish_device_code(build, source, form, device, &diagnostics);
    if (!finished && !is_ptx && front_end_mend(build, source, device, host))
        finished = finish_device_code(build, source, form, device, &diagnostics);
    return conclude(build, finished, &diagnostics);
}

bool compile_image(Build *build, Source *source, Bytes *image)
{
    return compile_sides(build, source, FORM_IMAGE, image, NULL);
}

bool compile_ptx(Build *build, Source *source, Bytes *text)
{
    return compile_sides(build, source, FORM_PTX, text, NULL);
}

bool source_is_ptx(const char *path)
{
    return string_ends_with(path, ".ptx");
}

static bool complete_host(Build *build, const Source *source, Bytes device_code, Bytes *host)
{
    Diagnostics diagnostics = {.text.arena = build->arena};
    const char *unit_id = build->unit.relocatable ? source->id : NULL;
    return build->options.dry_run ||
           conclude(build,
                    host_module_complete(build->arena, host, device_code, unit_id, &diagnostics),
                    &diagnostics);
}

bool compile_object(Build *build, Source *source, const char *output)
{
    Bytes device_code, host;
    DeviceForm whole = build->options.via_ptx ? FORM_PTX : FORM_IMAGE;
    if (!compile_sides(build, source, build->unit.relocatable ? FORM_RELOCATABLE : whole,
                       &device_code, &host))
        return false;

    const char *complete = build_intermediate(build, source->path, ".complete.bc");
    StringList command = command_host_back_end(build);
    WORDS_ADD(build->arena, &command, complete, "-fno-temp-file", "-o", output);
    return complete_host(build, source, device_code, &host) && build_write(build, complete, host) &&
           build_run(build, command);
}
