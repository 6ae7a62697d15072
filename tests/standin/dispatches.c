/* The compute encoder: its state, and the checks of each dispatch against its kernel. */
#include "standin/commands.h"

#include <inttypes.h>

enum { INLINE_BYTES = 4096, READ_WRITE = MTLResourceUsageRead | MTLResourceUsageWrite };

void standin_compute_set_pipeline(Id self, Id pipeline)
{
    commands_need(encoder_pass(self)->owner, object_as(pipeline, CLASS_MTLComputePipelineState));
    ((Encoder *)self)->pipeline = (Pipeline *)pipeline;
}

static void check_index(uint64_t index)
{
    REQUIRE(index < SLOT_COUNT, "index(%" PRIu64 ") must be < 31", index);
}

void standin_compute_set_bytes(Id self, const void *bytes, uint64_t size, uint64_t index)
{
    Arena *arena = &encoder_pass(self)->owner->base.arena;
    check_index(index);
    REQUIRE(bytes && size <= INLINE_BYTES, "length(%" PRIu64 ") must be <= 4096", size);
    ((Encoder *)self)->buffers[index] = (Binding){NULL, arena_copy(arena, bytes, size), size};
}

void standin_compute_set_buffer(Id self, Id object, uint64_t offset, uint64_t index)
{
    Buffer *buffer = object_as(object, CLASS_MTLBuffer);
    commands_need(encoder_pass(self)->owner, buffer);
    check_index(index);
    REQUIRE(offset < buffer->length, "a binding's offset lies beyond its buffer's end");
    ((Encoder *)self)->buffers[index] =
        (Binding){buffer, buffer->contents + offset, buffer->length - offset};
}

void standin_compute_set_threadgroup_bytes(Id self, uint64_t size, uint64_t index)
{
    encoder_pass(self);
    check_index(index);
    REQUIRE(size % 16 == 0, "length(%" PRIu64 ") must be a multiple of 16 bytes", size);
    ((Encoder *)self)->threadgroup_bytes[index] = size;
}

void standin_compute_use_resources(Id self, const Id *resources, uint64_t count, uint64_t usage)
{
    Pass *pass = encoder_pass(self);
    REQUIRE(usage && !(usage & ~READ_WRITE), "%" PRIu64 " is no MTLResourceUsage", usage);
    for (uint64_t i = 0; i < count; i++)
        encoder_use(pass, object_as(resources[i], CLASS_MTLBuffer), usage);
}

void standin_compute_barrier(Id self, uint64_t scope)
{
    Pass *pass = encoder_pass(self);
    REQUIRE(scope == MTLBarrierScopeBuffers, "%" PRIu64 " is no MTLBarrierScope for buffers",
            scope);
    LIST_PUSH(&pass->owner->base.arena, &pass->commands, (Command){.kind = COMMAND_BARRIER});
}

static void check_threadgroup(const Encoder *encoder, MTLSize shape)
{
    const Pipeline *pipeline = encoder->pipeline;
    REQUIRE(pipeline, "a dispatch has no pipeline");
    uint64_t threads = shape.width * shape.height * shape.depth;
    REQUIRE(threads, "threadsPerThreadgroup must not be 0");
    REQUIRE(threads <= MOST_THREADS,
            "%" PRIu64 " threads must be <= 1024 (device threadgroup size "
            "limit)",
            threads);
    REQUIRE(threads <= pipeline->max_threads,
            "%" PRIu64 " threads must be <= %" PRIu64 " (kernel threadgroup size limit)", threads,
            pipeline->max_threads);
    REQUIRE(!pipeline->whole_simds || threads % SIMD_WIDTH == 0,
            "the pipeline was promised a multiple of 32 threads");

    uint64_t bytes = pipeline->kernel->threadgroup_bytes;
    for (int index = 0; index < SLOT_COUNT; index++)
        bytes += encoder->threadgroup_bytes[index];
    REQUIRE(bytes <= THREADGROUP_BYTES, "%" PRIu64 " bytes of threadgroup memory must be <= 32768",
            bytes);
}

static Binding take_argument(Encoder *encoder, const MslcArgument *argument)
{
    const char *name = argument->name;
    if (argument->kind == MSLC_ARGUMENT_THREADGROUP) {
        uint64_t size = encoder->threadgroup_bytes[argument->index];
        REQUIRE(size, "missing threadgroupMemory binding at index %u for %s", argument->index,
                name);
        return (Binding){.size = size};
    }

    Binding binding = encoder->buffers[argument->index];
    bool writable = argument->kind == MSLC_ARGUMENT_DEVICE;
    REQUIRE(binding.host, "missing buffer binding at index %u for %s", argument->index, name);
    REQUIRE(binding.buffer || !writable, "Read-only bytes are being bound to %s", name);
    REQUIRE(binding.size >= argument->size,
            "%s has space for %" PRIu64 " bytes, but argument has a "
            "length(%u)",
            name, binding.size, argument->size);
    uint64_t alignment = writable || argument->alignment > 4 ? argument->alignment : 4;
    REQUIRE((uintptr_t)binding.host % alignment == 0,
            "the offset of %s must be aligned to %" PRIu64 " bytes", name, alignment);
    if (binding.buffer)
        encoder_use(encoder->pass, binding.buffer, writable ? READ_WRITE : MTLResourceUsageRead);
    return binding;
}

static void record(Encoder *encoder, Dispatch dispatch)
{
    Pass *pass = encoder_pass(&encoder->base);
    Arena *arena = &pass->owner->base.arena;
    check_threadgroup(encoder, dispatch.threads);
    const MslcKernelInfo *kernel = encoder->pipeline->kernel;
    capture_note_dispatch(kernel->name);
    dispatch.pipeline = encoder->pipeline;
    dispatch.arguments = ARENA_NEW(arena, Binding, kernel->arguments.count);
    for (size_t i = 0; i < kernel->arguments.count; i++)
        dispatch.arguments[i] = take_argument(encoder, &kernel->arguments.items[i]);
    dispatch.use_count = pass->uses.count;
    LIST_PUSH(arena, &pass->commands, (Command){.kind = COMMAND_DISPATCH, .dispatch = dispatch});
}

void standin_compute_dispatch(Id self, MTLSize groups, MTLSize threads)
{
    REQUIRE(groups.width && groups.height && groups.depth, "threadgroupsPerGrid must not be 0");
    REQUIRE((groups.width * threads.width | groups.height * threads.height |
             groups.depth * threads.depth) <= UINT32_MAX,
            "a grid reaches 2^32 threads on one axis");
    record((Encoder *)self, (Dispatch){.groups = groups, .threads = threads});
}

void standin_compute_dispatch_indirect(Id self, Id object, uint64_t offset, MTLSize threads)
{
    Buffer *buffer = object_as(object, CLASS_MTLBuffer);
    REQUIRE(offset % 4 == 0, "an indirect offset must be a multiple of 4");
    REQUIRE(offset + 3 * sizeof(uint32_t) <= buffer->length,
            "an indirect dispatch needs 12 bytes after its offset");
    encoder_use(encoder_pass(self), buffer, MTLResourceUsageRead);
    record((Encoder *)self,
           (Dispatch){.threads = threads, .indirect_groups = buffer->contents + offset});
}
