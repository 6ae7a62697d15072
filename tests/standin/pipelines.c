/* Compute pipelines, and the native code that stands for their GPU code. */
#include "standin/pipelines.h"

#include "service/client.h"

#include <string.h>

/* Up to M2, a kernel that uses many registers gets fewer threads unless it asks. The stand-in
 * takes the length of the source for the number of registers. */
enum { HEAVY_SOURCE_BYTES = 4096, HEAVY_THREADS = 384 };

void standin_recipe_set_function(Id self, Id function)
{
    object_set_part(self, 0, function ? object_as(function, CLASS_MTLFunction) : NULL);
}

void standin_recipe_set_archives(Id self, Id archives)
{
    object_set_part(self, 1, archives ? object_as(archives, CLASS_NSArray) : NULL);
}

void standin_recipe_set_max_threads(Id self, uint64_t threads)
{
    ((Recipe *)self)->max_threads = threads;
}

void standin_recipe_promise_whole_simds(Id self, bool promised)
{
    ((Recipe *)self)->whole_simds = promised;
}

static const Library *library_of(const Function *function)
{
    return (Library *)function->base.parts[0];
}

Digest recipe_identity(Id descriptor)
{
    const Recipe *recipe = object_as(descriptor, CLASS_MTLComputePipelineDescriptor);
    const Function *function = (Function *)descriptor->parts[0];
    REQUIRE(function, "computeFunction must not be nil");
    REQUIRE(function->specialised,
            "function %s cannot be used to build a pipeline state until "
            "its constants are specialised",
            function->kernel->name);
    uint32_t attribute = function->kernel->max_threads;
    REQUIRE(!attribute || !recipe->max_threads || attribute == recipe->max_threads,
            "maxTotalThreadsPerThreadgroup contradicts the kernel's attribute");

    const Library *library = library_of(function);
    Hasher hasher = hash_start();
    hash_add(&hasher, library->source.text, strlen(library->source.text));
    hash_add(&hasher, function->kernel->name, strlen(function->kernel->name));
    hash_add(&hasher, &library->fast_math, sizeof library->fast_math);
    hash_add(&hasher, &function->constants, sizeof function->constants);
    hash_add(&hasher, &recipe->max_threads, sizeof recipe->max_threads);
    return hash_finish(&hasher);
}

static uint64_t thread_limit(const Recipe *recipe, const Function *function)
{
    if (recipe->max_threads || function->kernel->max_threads)
        return recipe->max_threads | function->kernel->max_threads;
    bool heavy = strlen(library_of(function)->source.text) > HEAVY_SOURCE_BYTES;
    return heavy && profile()->registers_limit_threads ? HEAVY_THREADS : MOST_THREADS;
}

static void destroy(Id self)
{
    FOR_EACH (shape, ((Pipeline *)self)->shapes)
        cpu_kernel_destroy(shape->kernel);
}

Id standin_device_new_pipeline(Id self, Id descriptor, uint64_t options, Id *reflection, Id *error)
{
    (void)self;
    REQUIRE(!reflection && (options == MTLPipelineOptionNone ||
                            options == MTLPipelineOptionFailOnBinaryArchiveMiss),
            "the stand-in knows no such MTLPipelineOption, and gives no reflection");
    Digest identity = recipe_identity(descriptor);
    const Recipe *recipe = (Recipe *)descriptor;
    Function *function = (Function *)descriptor->parts[0];
    Id archive = descriptor->parts[1] ? descriptor->parts[1]->parts[0] : NULL;
    if (!(archive && archive_has(archive, identity)) && options != MTLPipelineOptionNone)
        return error_report(error, 4, "Unable to find the function in the binary archives");
    if (function->kernel->threadgroup_bytes > THREADGROUP_BYTES)
        return error_report(error, 3,
                            "Threadgroup memory size (%u) exceeds the maximum threadgroup "
                            "memory allowed (%d)",
                            function->kernel->threadgroup_bytes, THREADGROUP_BYTES);
    if (thread_limit(recipe, function) > MOST_THREADS)
        return error_report(error, 3,
                            "Specified total max threads per threadgroup exceeds the "
                            "maximum supported (%d)",
                            MOST_THREADS);

    Pipeline *pipeline = object_new(CLASS_MTLComputePipelineState, sizeof *pipeline);
    pipeline->base.destroy = destroy;
    pipeline->kernel = function->kernel;
    pipeline->max_threads = thread_limit(recipe, function);
    pipeline->whole_simds = recipe->whole_simds;
    object_set_part(pipeline, 0, function);
    return &pipeline->base;
}

uint64_t standin_pipeline_max_threads(Id self)
{
    return ((Pipeline *)self)->max_threads;
}

uint64_t standin_pipeline_simd_width(Id self)
{
    (void)self;
    return SIMD_WIDTH;
}

uint64_t standin_pipeline_threadgroup_bytes(Id self)
{
    return align_up(((Pipeline *)self)->kernel->threadgroup_bytes, 16);
}

static CpuKernel *build(const Function *function, MTLSize threads, DeviceError *error)
{
    uint64_t given = function->constants.given;
    MslcRequest request = {
        .source = library_of(function)->source,
        .entry = function->kernel->name,
        .constants = function->constants.values,
        .constant_count = given ? MOST_CONSTANTS - (uint32_t)__builtin_clzll(given) : 0,
        .threads = {(uint32_t)threads.width, (uint32_t)threads.height, (uint32_t)threads.depth},
        .target = MSLC_TARGET_CPU,
        .processor = cpu_processor(),
        .flags = MSLC_CHECK_ACCESSES | MSLC_FLUSH_SUBNORMALS | MSLC_EMULATE_FP64 |
                 (standin_number("OTHER_LAYOUT", 0) != 0 ? MSLC_OTHER_TENSOR_LAYOUT : 0),
    };
    Arena arena = {0};
    Diagnostics diagnostics = {.text.arena = &arena};
    Bytes artifact;
    bool cached;
    CpuKernel *kernel = NULL;
    if (service_build(&arena, &request, &artifact, &cached, &diagnostics))
        cpu_kernel_load(artifact, &kernel, error);
    else
        device_fail(error, DEVICE_COMPILE_FAILED, "%s", text_string(&diagnostics.text));
    arena_free(&arena);
    return kernel;
}

const CpuKernel *pipeline_kernel(Pipeline *pipeline, MTLSize threads, DeviceError *error)
{
    FOR_EACH (shape, pipeline->shapes)
        if (memcmp(&shape->threads, &threads, sizeof threads) == 0)
            return shape->kernel;
    CpuKernel *kernel = build((Function *)pipeline->base.parts[0], threads, error);
    if (kernel)
        LIST_PUSH(&pipeline->base.arena, &pipeline->shapes, (ShapedKernel){threads, kernel});
    return kernel;
}
