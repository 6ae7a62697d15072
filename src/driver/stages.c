#include "driver/stages.h"

#include "compiler/fusion/footprint.h"
#include "device/device.h"
#include "mslc/mslc.h"
#include "support/settings.h"

#include <stdio.h>
#include <string.h>

/* A demangled kernel reads `void space::name<arguments>(parameters)`, or some part of that. */
bool stages_is_named(Arena *arena, const ImageKernel *kernel, const char *entry)
{
    const char *full = compiler_demangle(arena, kernel->name);
    if (string_equals(kernel->name, entry) || string_equals(full, entry))
        return true;
    const char *name = string_starts_with(full, "void ") ? full + strlen("void ") : full;
    for (const char *start = name; start; start = strstr(start, "::")) {
        start += string_starts_with(start, "::") ? 2 : 0;
        if (string_starts_with(start, entry) && strchr("<(", start[strlen(entry)]))
            return true;
    }
    return false;
}

/* What the newest GPU gets. */
static Variant best_variant(void)
{
    return (Variant){.flags = setting_enabled("TENSOR_EXACT") ? 0 : VARIANT_RECOVERED};
}

static const char *explanation(Arena *arena, const ImageKernel *kernel,
                               const Translation *translation)
{
    Text text = {.arena = arena};
    text_format(&text, "kernel: %s\n", compiler_demangle(arena, kernel->name));
    if (!*translation->report)
        text_add(&text, "product: none\n");
    else if (*translation->missed || !*translation->probe)
        text_format(&text, "tensor: exact (%s)\n",
                    *translation->missed ? translation->missed : "CUPEL_TENSOR_EXACT is set");
    else
        text_add(&text, "tensor: recovered\n");
    text_format(&text, "%sthreadgroup memory: %u bytes", translation->report,
                translation->threadgroup_bytes);
    if (translation->features & KERNEL_USES_DYNAMIC_SHARED)
        text_format(&text, ", and the launch's own if that is at most %u",
                    THREADGROUP_MEMORY_LIMIT - translation->threadgroup_bytes);
    if (translation->pool_block_bytes)
        text_format(&text, "; %u more lie in device memory", translation->pool_block_bytes);
    text_add(&text, "\n");
    return text.data;
}

/* Only a launch has a block's shape, but __launch_bounds__ makes a good guess. */
static bool explain_stages(Arena *arena, const Image *image, const ImageKernel *kernel,
                           const Translation *plain, Text *out, Diagnostics *diagnostics)
{
    enum { MOST_DYNAMIC_BYTES = 101376 };
    if (!*plain->report || !(plain->features & KERNEL_STAGES_COPIES) || !kernel->max_threads ||
        !(plain->pool_block_bytes || plain->features & KERNEL_USES_DYNAMIC_SHARED))
        return true;
    Variant variant = {best_variant().flags | VARIANT_POOL_DYNAMIC,
                       0,
                       {kernel->max_threads, 1, 1},
                       MOST_DYNAMIC_BYTES};
    Translation large;
    if (!compiler_translate(arena, image, kernel->name, variant, &large, diagnostics))
        return false;
    if (!large.pool_block_bytes && !(large.features & KERNEL_POOLS_DYNAMIC))
        text_format(
            out, "a launch of %u threads that needs more keeps only the stage in use: %u bytes\n",
            kernel->max_threads, large.threadgroup_bytes);
    return true;
}

static bool explain_fusion(Arena *arena, const Image *image, const ImageKernel *kernel, Text *out,
                           Diagnostics *diagnostics)
{
    Footprint footprint;
    if (!compiler_find_footprint(arena, image, kernel->name, &footprint, diagnostics))
        return false;
    if (*footprint.obstacle)
        text_format(out, "fusion: never (%s)\n", footprint.obstacle);
    else
        text_add(out, "fusion: where a launch's arguments allow; --run shows which\n");
    return true;
}

static bool print_kernel(Arena *arena, const Image *image, const ImageKernel *kernel, Stage stage,
                         Text *out, Diagnostics *diagnostics)
{
    Translation translation = {0};
    bool printed = stage == STAGE_IR
                       ? compiler_print_ir(arena, image->bitcode, kernel->name, &translation.source,
                                           diagnostics)
                       : compiler_translate(arena, image, kernel->name, best_variant(),
                                            &translation, diagnostics);
    if (printed)
        text_format(out, "%s%s", out->size ? "\n" : "",
                    stage == STAGE_EXPLANATION ? explanation(arena, kernel, &translation)
                                               : translation.source);
    return printed && (stage != STAGE_EXPLANATION ||
                       (explain_stages(arena, image, kernel, &translation, out, diagnostics) &&
                        explain_fusion(arena, image, kernel, out, diagnostics)));
}

bool stages_explain_products(Bytes encoded, Diagnostics *diagnostics)
{
    Arena arena = {0};
    Image image = {0};
    bool translated = image_read(&arena, encoded, &image, diagnostics);
    FOR_EACH (kernel, image.kernels) {
        Arena scratch = {0};
        Translation translation;
        translated = translated && compiler_translate(&scratch, &image, kernel->name,
                                                      best_variant(), &translation, diagnostics);
        if (translated && *translation.report)
            fputs(explanation(&scratch, kernel, &translation), stderr);
        arena_free(&scratch);
    }
    arena_free(&arena);
    return translated;
}

bool stages_print(Arena *arena, Bytes encoded, Stage stage, const char *entry, Text *out,
                  Diagnostics *diagnostics)
{
    Image image;
    if (!image_read(arena, encoded, &image, diagnostics))
        return false;
    if (stage == STAGE_IR && !entry) {
        const char *text;
        bool printed = compiler_print_ir(arena, image.bitcode, NULL, &text, diagnostics);
        text_add(out, printed ? text : "");
        return printed;
    }

    FOR_EACH (kernel, image.kernels)
        if ((!entry || stages_is_named(arena, kernel, entry)) &&
            !print_kernel(arena, &image, kernel, stage, out, diagnostics))
            return false;
    if (out->size)
        return true;
    if (!entry)
        return diagnose_error(diagnostics, NO_LOCATION, "there is no kernel to translate");
    diagnose_error(diagnostics, NO_LOCATION, "there is no kernel named '%s'", entry);
    FOR_EACH (kernel, image.kernels)
        diagnose_note(diagnostics, NO_LOCATION, "there is %s",
                      compiler_demangle(arena, kernel->name));
    return false;
}

static bool keep_text(Build *build, const char *name, const char *suffix, const Text *text)
{
    return build_write(build, build_intermediate(build, name, suffix), text_bytes(text));
}

/* What cannot be printed is left out: keeping files must not change whether a build succeeds. */
bool stages_keep(Build *build, const char *name, Bytes encoded)
{
    Arena scratch = {0};
    Diagnostics diagnostics = {.text.arena = &scratch};
    Text ir = {.arena = &scratch};
    Image image = {0};
    bool kept = !image_read(&scratch, encoded, &image, &diagnostics) ||
                !stages_print(&scratch, encoded, STAGE_IR, NULL, &ir, &diagnostics) ||
                keep_text(build, name, ".ll", &ir);
    FOR_EACH (kernel, image.kernels) {
        Text msl = {.arena = &scratch};
        if (kept && print_kernel(&scratch, &image, kernel, STAGE_MSL, &msl, &diagnostics))
            kept =
                keep_text(build, name, arena_format(&scratch, ".%.100s.metal", kernel->name), &msl);
    }
    report_diagnostics(&diagnostics);
    arena_free(&scratch);
    return kept;
}

static bool verify_on_metal(Device *metal, const Translation *translation, const char *name,
                            Diagnostics *diagnostics)
{
    static const uint32_t constants[CONSTANT_COUNT] = {
        [CONSTANT_BLOCK_X] = WARP_SIZE, [CONSTANT_BLOCK_Y] = 1, [CONSTANT_BLOCK_Z] = 1};
    PipelineDescription description = {.source = translation->source,
                                       .entry = translation->entry,
                                       .language = translation->language,
                                       .constants = constants,
                                       .constant_count = CONSTANT_COUNT,
                                       .threads = {WARP_SIZE, 1, 1},
                                       .generated = true};
    DevicePipeline *pipeline;
    const char *origin;
    DeviceError error;
    if (!metal->functions->pipeline_create(metal, &description, &pipeline, &origin, &error))
        return diagnose_error(diagnostics, NO_LOCATION, "Metal refuses %s: %s", name,
                              error.message);
    metal->functions->pipeline_destroy(metal, pipeline);
    return true;
}

static bool verify_kernel(Arena *arena, Device *metal, const Image *image,
                          const ImageKernel *kernel, Variant variant, Diagnostics *diagnostics)
{
    Translation translation;
    if (!compiler_translate(arena, image, kernel->name, variant, &translation, diagnostics))
        return false;
    if (*translation.probe &&
        !verify_kernel(arena, metal, image, kernel, (Variant){0}, diagnostics))
        return false;
    MslcSource source = {.name = compiler_demangle(arena, kernel->name),
                         .text = translation.source,
                         .language = translation.language,
                         .policy = true};
    return mslc_check(arena, &source, diagnostics) &&
           (!metal || (*translation.probe && metal->info.language < translation.language) ||
            verify_on_metal(metal, &translation, source.name, diagnostics));
}

bool stages_verify(Build *build, Bytes encoded, Diagnostics *diagnostics)
{
    Image image;
    if (!image_read(build->arena, encoded, &image, diagnostics))
        return false;
    Device *metal = NULL;
    DeviceError error;
    if (string_equals(device_chosen_name(), "metal") && !device_open(&metal, &error))
        return diagnose_error(diagnostics, NO_LOCATION, "CUPEL_VERIFY needs Metal: %s",
                              error.message);
    bool verified = true;
    FOR_EACH (kernel, image.kernels) {
        build_show(build, "(cupel) verify %s", kernel->name);
        Arena scratch = {0};
        verified &= verify_kernel(&scratch, metal, &image, kernel, best_variant(), diagnostics);
        arena_free(&scratch);
    }
    if (metal)
        metal->functions->close(metal);
    return verified;
}
