/* MSL to pipelines. A source is compiled once in a process, however many block shapes it is
 * specialised for, and each pipeline's GPU code is kept on disk. */
#include "device/metal/queue.h"

#include "image/launch.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* Each version is recognised by a compile option that came with it: a program may be told a false
 * system version. */
typedef struct {
    uint32_t language;
    uint64_t version;
    unsigned macos;
    Method sign;
} Language;

static const Language languages[] = {
    {310, MTLLanguageVersion3_1, 14, METHOD_options_set_language},
    {320, MTLLanguageVersion3_2, 15, METHOD_options_set_math_mode},
    {400, MTLLanguageVersion4_0, 26, METHOD_options_set_required_threads},
};

static void hash_string(Hasher *hasher, const char *string)
{
    hash_add(hasher, string, strlen(string) + 1);
}

/* The system's version text holds its build number, which fixes Apple's compiler. */
static void identify_compiler(MetalDevice *device)
{
    MetalCompiler *compiler = &device->compiler;
    Id process = mtl_process_info(apple.objc_getClass("NSProcessInfo"));
    Id architecture = mtl_device_architecture(device->object);
    const char *system = objc_text(process ? mtl_process_system_version(process) : NULL, NULL);

    Hasher hasher = hash_start();
    hash_string(&hasher, system ? system : "");
    hash_string(&hasher, device->base.info.name);
    hash_string(&hasher, objc_text(architecture ? mtl_architecture_name(architecture) : NULL, ""));
    hash_add(&hasher, &compiler->math_mode, sizeof compiler->math_mode);
    compiler->identity = hash_finish(&hasher);
    /* A virtual machine's GPU, which lacks this family, does not write archives reliably. */
    compiler->use_archives &=
        system && mtl_device_supports_family(device->object, MTLGPUFamilyMetal3);
}

bool metal_compiler_open(MetalDevice *device, DeviceError *error)
{
    static const char *const modes[] = {
        [MTLMathModeSafe] = "safe", [MTLMathModeRelaxed] = "relaxed", [MTLMathModeFast] = "fast"};
    static const char *const switches[] = {"0", "1"};
    int mode = MTLMathModeSafe;
    int use_archives = true;
    if (!metal_setting_choice("MATH_MODE", modes, COUNT_OF(modes), &mode, error) ||
        !metal_setting_choice("METAL_ARCHIVES", switches, COUNT_OF(switches), &use_archives, error))
        return false;

    Id options = objc_instance("MTLCompileOptions");
    if (!options)
        return device_fail(error, DEVICE_FAILED, "Metal made no compile options");
    for (size_t i = 0; i < COUNT_OF(languages) && objc_responds(options, languages[i].sign); i++)
        device->base.info.language = languages[i].language;
    mtl_release(options);

    MetalCompiler *compiler = &device->compiler;
    compiler->math_mode = mode;
    compiler->math_mode_name = modes[mode];
    compiler->use_archives = use_archives;
    compiler->libraries = (Map){.arena = &compiler->arena, .string_keys = true};
    identify_compiler(device);
    return true;
}

void metal_compiler_close(MetalDevice *device)
{
    FOR_EACH (library, device->compiler.owned)
        mtl_release(*library);
    arena_free(&device->compiler.arena);
}

static const Language *find_language(const MetalDevice *device, const PipelineDescription *kernel,
                                     DeviceError *error)
{
    const Language *language = languages;
    while (language->language < kernel->language && language + 1 < languages + COUNT_OF(languages))
        language++;
    if (kernel->language <= device->base.info.language)
        return language;
    device_fail(error, DEVICE_UNSUPPORTED,
                "the kernel %s needs Metal Shading Language %u.%u, and so macOS %u or later",
                kernel->entry, kernel->language / 100, kernel->language / 10 % 10, language->macos);
    return NULL;
}

/* Both must be set: Metal's defaults are fast math, and a version that follows the program's SDK.
 */
static void configure(Id options, const Language *language, int64_t math_mode)
{
    bool fast = math_mode == MTLMathModeFast;
    mtl_options_set_language(options, language->version);
    if (objc_responds(options, METHOD_options_set_math_mode)) {
        mtl_options_set_math_mode(options, math_mode);
        mtl_options_set_math_functions(options, fast ? MTLMathFloatingPointFunctionsFast
                                                     : MTLMathFloatingPointFunctionsPrecise);
    } else {
        mtl_options_set_fast_math(options, fast);
    }
}

static Id compile(MetalDevice *device, const PipelineDescription *kernel, DeviceError *error)
{
    const Language *language = find_language(device, kernel, error);
    if (!language)
        return NULL;
    Id source = objc_string(kernel->source);
    Id options = objc_instance("MTLCompileOptions");
    Id library = NULL;
    Id problem = NULL;
    if (source && options) {
        configure(options, language, device->compiler.math_mode);
        /* Warnings fill in the error too, so only the result counts. */
        library = mtl_device_new_library(device->object, source, options, &problem);
    }
    objc_drop(options);
    if (!library)
        device_fail(error, DEVICE_COMPILE_FAILED, "Metal could not compile %s: %s", kernel->entry,
                    source ? objc_error_text(problem) : "the source is not UTF-8");
    return library;
}

Id metal_known_library(MetalCompiler *compiler, Digest key)
{
    pthread_mutex_lock(&compiler->lock);
    Id library = map_get(&compiler->libraries, digest_hex(&compiler->arena, key));
    pthread_mutex_unlock(&compiler->lock);
    return library;
}

Id metal_keep_library(MetalCompiler *compiler, Digest key, Id library)
{
    if (!library)
        return NULL;
    pthread_mutex_lock(&compiler->lock);
    map_put(&compiler->libraries, digest_hex(&compiler->arena, key), library);
    LIST_PUSH(&compiler->arena, &compiler->owned, library);
    pthread_mutex_unlock(&compiler->lock);
    return library;
}

static Id specialise(Id library, const PipelineDescription *kernel, DeviceError *error)
{
    Id name = objc_string(kernel->entry);
    Id constants = objc_instance("MTLFunctionConstantValues");
    Id function = NULL;
    Id problem = NULL;
    if (name && constants) {
        for (uint32_t i = 0; i < kernel->constant_count; i++)
            mtl_constants_set(constants, &kernel->constants[i], MTLDataTypeUInt, i);
        function = mtl_library_new_function(library, name, constants, &problem);
    }
    objc_drop(constants);
    if (!function)
        device_fail(error, DEVICE_COMPILE_FAILED, "Metal could not specialise %s: %s",
                    kernel->entry, objc_error_text(problem));
    return function;
}

typedef struct {
    const PipelineDescription *kernel;
    Digest source;
    Id function;
    bool compiled;
} Build;

static Digest archive_key(const MetalDevice *device, const Build *build, uint64_t thread_cap)
{
    Hasher hasher = hash_start();
    hash_add(&hasher, &device->compiler.identity, sizeof(Digest));
    hash_add(&hasher, &build->source, sizeof(Digest));
    hash_add(&hasher, &thread_cap, sizeof thread_cap);
    hash_string(&hasher, build->kernel->entry);
    for (uint32_t i = 0; i < build->kernel->constant_count; i++)
        hash_add(&hasher, &build->kernel->constants[i], sizeof(uint32_t));
    return hash_finish(&hasher);
}

/* A `thread_cap` of 0 leaves the number of registers, and so of threads, to Apple's compiler. */
static Id new_state(MetalDevice *device, Build *build, uint64_t thread_cap, DeviceError *error)
{
    Id recipe = objc_instance("MTLComputePipelineDescriptor");
    Id state = NULL;
    Id problem = NULL;
    if (recipe) {
        mtl_recipe_set_function(recipe, build->function);
        if (thread_cap)
            mtl_recipe_set_max_threads(recipe, thread_cap);
        Digest key = archive_key(device, build, thread_cap);
        state = metal_archive_load(device, key, recipe);
        if (!state) {
            build->compiled = true;
            state = mtl_device_new_pipeline(device->object, recipe, MTLPipelineOptionNone, NULL,
                                            &problem);
            if (state)
                metal_archive_store(device, key, recipe);
        }
        mtl_release(recipe);
    }
    if (!state)
        device_fail(error, DEVICE_COMPILE_FAILED, "Metal could not build a pipeline for %s: %s",
                    build->kernel->entry, objc_error_text(problem));
    return state;
}

/* Metal skips, without a word, a dispatch of more threads than the pipeline allows. */
static Id new_state_for_shape(MetalDevice *device, Build *build, DeviceError *error)
{
    const PipelineDescription *kernel = build->kernel;
    uint64_t threads = (uint64_t)kernel->threads[0] * kernel->threads[1] * kernel->threads[2];
    Id state = new_state(device, build, 0, error);
    /* A cap trades registers for threads, but must not contradict one in the source. */
    if (state && mtl_pipeline_max_threads(state) < threads && threads <= METAL_MAX_THREADS &&
        !strstr(kernel->source, "max_total_threads_per_threadgroup")) {
        mtl_release(state);
        state = new_state(device, build, threads, error);
    }
    if (!state)
        return NULL;

    unsigned allowed = (unsigned)mtl_pipeline_max_threads(state);
    unsigned width = (unsigned)mtl_pipeline_simd_width(state);
    if (width != WARP_SIZE)
        device_fail(error, DEVICE_UNSUPPORTED,
                    "this GPU runs %u threads in step, and CUDA needs %d: use an Apple GPU", width,
                    WARP_SIZE);
    else if (allowed < threads)
        device_fail(error, DEVICE_OUT_OF_RESOURCES, "Metal runs %s with at most %u threads a block",
                    kernel->entry, allowed);
    else
        return state;
    mtl_release(state);
    return NULL;
}

static Id new_state_from(MetalDevice *device, Id library, Build *build, DeviceError *error)
{
    build->function = library ? specialise(library, build->kernel, error) : NULL;
    Id state = build->function ? new_state_for_shape(device, build, error) : NULL;
    objc_drop(build->function);
    return state;
}

/* Threads that race for one source each compile it. */
static Id new_state_from_source(MetalDevice *device, const PipelineDescription *kernel,
                                const char **origin, DeviceError *error)
{
    Hasher hasher = hash_start();
    hash_add(&hasher, &kernel->language, sizeof kernel->language);
    hash_string(&hasher, kernel->source);
    Build build = {.kernel = kernel, .source = hash_finish(&hasher)};
    Id library = metal_known_library(&device->compiler, build.source);
    if (!library)
        library =
            metal_keep_library(&device->compiler, build.source, compile(device, kernel, error));
    Id state = new_state_from(device, library, &build, error);
    *origin = build.compiled ? "compiled" : "cache";
    return state;
}

static Id new_precompiled_state(MetalDevice *device, const PipelineDescription *kernel)
{
    Arena arena = {0};
    PipelineDescription renamed = *kernel;
    Build build = {.kernel = &renamed};
    DeviceError error;
    Id library = metal_find_precompiled(&arena, device, kernel, &renamed.entry, &build.source);
    Id state = new_state_from(device, library, &build, &error);
    if (library && !state)
        metal_report_unused(device, kernel, error.message);
    arena_free(&arena);
    return state;
}

bool metal_pipeline_create(Device *base, const PipelineDescription *description,
                           DevicePipeline **pipeline, const char **origin, DeviceError *error)
{
    AUTORELEASE_POOL();
    MetalDevice *device = metal_device(base);
    *origin = "precompiled";
    Id state = new_precompiled_state(device, description);
    if (!state)
        state = new_state_from_source(device, description, origin, error);
    if (!state)
        return false;

    MetalPipeline *made = calloc(1, sizeof *made);
    if (!made) {
        mtl_release(state);
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    }
    uint64_t limit = mtl_device_max_threadgroup_memory(device->object);
    uint64_t used = mtl_pipeline_threadgroup_bytes(state);
    const uint32_t *threads = description->threads;
    made->state = state;
    made->threads = (MTLSize){threads[0], threads[1], threads[2]};
    made->threadgroup_bytes_left = used < limit ? (uint32_t)(limit - used) : 0;
    pacing_start(made);
    *pipeline = (DevicePipeline *)made;
    return true;
}

void metal_pipeline_destroy(Device *device, DevicePipeline *pipeline)
{
    (void)device;
    AUTORELEASE_POOL();
    mtl_release(metal_pipeline(pipeline)->state);
    free(pipeline);
}

bool metal_helper_pipeline(MetalDevice *device, const char *source, const char *entry,
                           uint32_t threads, DevicePipeline **pipeline, DeviceError *error)
{
    PipelineDescription description = {.source = source,
                                       .entry = entry,
                                       .language = languages[0].language,
                                       .threads = {threads, 1, 1}};
    const char *origin;
    return metal_pipeline_create(&device->base, &description, pipeline, &origin, error);
}
