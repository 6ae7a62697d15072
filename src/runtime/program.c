#include "runtime/program.h"

#include "image/fused.h"
#include "runtime/compiling.h"
#include "runtime/module.h"
#include "runtime/observe/observer.h"
#include "service/client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void destroy(void *program)
{
    program_destroy(program);
}

static const HandleType program_type = {sizeof(Program), destroy};
static const HandleType kernel_type = {sizeof(Kernel), NULL};

bool program_is_valid(const Program *program)
{
    return handle_is_valid(program, &program_type);
}

bool kernel_is_valid(const Kernel *kernel)
{
    return handle_is_valid(kernel, &kernel_type);
}

static cudaError_t read_image(Program *program, const void *start, bool copy)
{
    Arena *arena = &program->arena;
    Bytes encoded = {start, image_size_at(start)};
    if (!encoded.size)
        return runtime_report(
            cudaErrorNoKernelImageForDevice,
            "the device code was not built by cupel; rebuild it with cupel's nvcc");
    if (copy)
        encoded.data = arena_copy(arena, start, encoded.size);
    Diagnostics diagnostics = {.text.arena = arena};
    if (!image_read(arena, encoded, &program->image, &diagnostics))
        return runtime_report(cudaErrorInvalidKernelImage, "%s", text_string(&diagnostics.text));

    program->kernel_numbers = (Map){.arena = arena, .string_keys = true};
    for (size_t i = 0; i < program->image.kernels.count; i++) {
        LIST_PUSH(arena, &program->kernels, NULL);
        map_put_number(&program->kernel_numbers, program->image.kernels.items[i].name, i + 1);
    }
    return cudaSuccess;
}

cudaError_t program_create(const void *start, bool copy, Program **created)
{
    Program *program = handle_create(&program_type, 0, NULL);
    if (!program)
        return cudaErrorMemoryAllocation;
    TAILQ_INIT(&program->modules);
    cudaError_t status = read_image(program, start, copy);
    if (status != cudaSuccess)
        program_destroy(program);
    else
        *created = program;
    return status;
}

static void destroy_variant(KernelVariant *variant)
{
    for (Pipeline *pipeline = variant->pipelines; pipeline; pipeline = pipeline->next)
        runtime.device->functions->pipeline_destroy(runtime.device, pipeline->code);
    observer_release(variant);
    arena_free(&variant->arena);
    free(variant);
}

static void destroy_kernel(Kernel *kernel)
{
    for (KernelVariant *next, *variant = kernel->variants; variant; variant = next) {
        next = variant->next;
        destroy_variant(variant);
    }
    handle_free(kernel);
}

void program_destroy(Program *program)
{
    while (!TAILQ_EMPTY(&program->modules))
        module_destroy(TAILQ_FIRST(&program->modules));
    FOR_EACH (kernel, program->kernels)
        if (*kernel)
            destroy_kernel(*kernel);
    memory_release(program->managed);
    arena_free(&program->arena);
    handle_free(program);
}

static cudaError_t create_kernel(Program *program, const ImageKernel *image, Kernel **created)
{
    Kernel *kernel = *created = handle_create(&kernel_type, 0, NULL);
    if (!kernel)
        return cudaErrorMemoryAllocation;
    kernel->program = program;
    kernel->image = image;
    TAILQ_INIT(&kernel->functions);
    return cudaSuccess;
}

cudaError_t program_find_kernel(Program *program, const char *name, Kernel **found)
{
    size_t number = map_get_number(&program->kernel_numbers, name);
    if (!number)
        return cudaErrorSymbolNotFound;
    Kernel **kernel = &program->kernels.items[number - 1];
    if (!*kernel)
        TRY(create_kernel(program, &program->image.kernels.items[number - 1], kernel));
    *found = *kernel;
    return cudaSuccess;
}

cudaError_t program_find_fused(Program *program, const char *name, Kernel **found)
{
    if (map_get_number(&program->kernel_numbers, name))
        return program_find_kernel(program, name, found);
    FusedKernel *fused = ARENA_NEW(&program->arena, FusedKernel, 1);
    if (!fused_name_read(&program->arena, &program->image, name, fused))
        return cudaErrorSymbolNotFound;
    TRY(create_kernel(program, &fused->whole, found));
    LIST_PUSH(&program->arena, &program->kernels, *found);
    map_put_number(&program->kernel_numbers, fused->whole.name, program->kernels.count);
    return cudaSuccess;
}

static KernelVariant *find_variant(const Kernel *kernel, Variant wanted)
{
    KernelVariant *each = kernel->variants;
    while (each && memcmp(&each->variant, &wanted, sizeof wanted) != 0)
        each = each->next;
    return each;
}

cudaError_t kernel_translate(Kernel *kernel, Variant wanted, KernelVariant **translated)
{
    while (!(*translated = find_variant(kernel, wanted)) && kernel->compiling)
        runtime_wait();
    if (*translated)
        return cudaSuccess;
    KernelVariant *variant = calloc(1, sizeof *variant);
    if (!variant)
        return cudaErrorMemoryAllocation;

    /* A request holds a whole image, of which nothing needs to stay. */
    Arena scratch = {0};
    Diagnostics diagnostics = {.text.arena = &scratch};
    Translation translation;
    bool cached;
    begin_compiling(kernel);
    bool succeeded = service_translate(&scratch, &kernel->program->image, kernel->image->name,
                                       wanted, &translation, &cached, &diagnostics);
    end_compiling(kernel);
    cudaError_t status = cudaSuccess;
    if (succeeded) {
        fputs(text_string(&diagnostics.text), stderr);
        translation.source = arena_string(&variant->arena, translation.source);
        translation.entry = arena_string(&variant->arena, translation.entry);
        translation.variant_name = arena_string(&variant->arena, translation.variant_name);
        translation.missed = arena_string(&variant->arena, translation.missed);
        translation.probe = arena_string(&variant->arena, translation.probe);
        translation.report = "";
        variant->variant = wanted;
        variant->translation = translation;
        status = observer_prepare(variant);
    } else {
        status = runtime_report(cudaErrorInvalidKernelImage, "cannot translate %s:\n%s",
                                kernel->image->name, text_string(&diagnostics.text));
    }
    if (status == cudaSuccess) {
        variant->next = kernel->variants;
        *translated = kernel->variants = variant;
    } else {
        destroy_variant(variant);
    }
    arena_free(&scratch);
    return status;
}

static Pipeline *find_pipeline(const KernelVariant *variant, const uint32_t block[3])
{
    Pipeline *each = variant->pipelines;
    while (each && memcmp(each->block, block, sizeof each->block) != 0)
        each = each->next;
    return each;
}

cudaError_t kernel_compile(Kernel *kernel, KernelVariant *variant, const uint32_t block[3],
                           Pipeline **compiled)
{
    while (!(*compiled = find_pipeline(variant, block)) && kernel->compiling)
        runtime_wait();
    if (*compiled)
        return cudaSuccess;

    Device *device = runtime.device;
    const uint32_t constants[CONSTANT_COUNT] = {
        [CONSTANT_BLOCK_X] = block[0],
        [CONSTANT_BLOCK_Y] = block[1],
        [CONSTANT_BLOCK_Z] = block[2],
        [CONSTANT_ADDRESS_OFFSET] = (uint32_t)(device->info.address_offset >> 32),
    };
    const PipelineDescription description = {
        .source = variant->translation.source,
        .entry = variant->translation.entry,
        .language = variant->translation.language,
        .constants = constants,
        .constant_count = CONSTANT_COUNT,
        .threads = {(uint32_t)align_up((uint64_t)block[0] * block[1] * block[2], WARP_SIZE), 1, 1},
        .flush_subnormals = kernel->program->image.flags & IMAGE_FLUSH_SUBNORMALS,
        .generated = true,
        .observer = observer_create(variant, block),
    };
    Pipeline pipeline = {.next = variant->pipelines, .block = {block[0], block[1], block[2]}};
    DeviceError error;
    begin_compiling(kernel);
    bool succeeded = device->functions->pipeline_create(device, &description, &pipeline.code,
                                                        &pipeline.origin, &error);
    end_compiling(kernel);
    if (!succeeded)
        return runtime_report_device(&error);
    *compiled = variant->pipelines = arena_copy(&variant->arena, &pipeline, sizeof pipeline);
    return cudaSuccess;
}
