#include "mslc/reflection.h"

static void write_kernel(Text *out, const MslcKernelInfo *kernel)
{
    wire_put_string(out, kernel->name);
    wire_put_u32(out, kernel->max_threads);
    wire_put_u32(out, kernel->threadgroup_bytes);
    wire_put_u32(out, (uint32_t)kernel->arguments.count);
    FOR_EACH (argument, kernel->arguments) {
        wire_put_string(out, argument->name);
        wire_put_u32(out, argument->kind);
        wire_put_u32(out, argument->index);
        wire_put_u32(out, argument->size);
        wire_put_u32(out, argument->alignment);
    }
}

void mslc_reflection_write(Text *out, const MslcReflection *reflection)
{
    wire_put_u32(out, (uint32_t)reflection->kernels.count);
    FOR_EACH (kernel, reflection->kernels)
        write_kernel(out, kernel);
    wire_put_u32(out, (uint32_t)reflection->constants.count);
    FOR_EACH (constant, reflection->constants) {
        wire_put_string(out, constant->name);
        wire_put_string(out, constant->type);
        wire_put_u32(out, constant->index);
    }
}

static MslcKernelInfo read_kernel(Arena *arena, WireReader *reader)
{
    MslcKernelInfo kernel = {.name = wire_get_string(reader)};
    kernel.max_threads = wire_get_u32(reader);
    kernel.threadgroup_bytes = wire_get_u32(reader);
    for (uint32_t left = wire_get_count(reader); left; left--) {
        MslcArgument argument = {.name = wire_get_string(reader)};
        argument.kind = (MslcArgumentKind)wire_get_u32(reader);
        argument.index = wire_get_u32(reader);
        argument.size = wire_get_u32(reader);
        argument.alignment = wire_get_u32(reader);
        LIST_PUSH(arena, &kernel.arguments, argument);
    }
    return kernel;
}

bool mslc_reflection_read(Arena *arena, Bytes artifact, MslcReflection *reflection)
{
    WireReader reader = {.rest = artifact};
    *reflection = (MslcReflection){0};
    for (uint32_t left = wire_get_count(&reader); left; left--)
        LIST_PUSH(arena, &reflection->kernels, read_kernel(arena, &reader));
    for (uint32_t left = wire_get_count(&reader); left; left--) {
        MslcConstantInfo constant = {.name = wire_get_string(&reader)};
        constant.type = wire_get_string(&reader);
        constant.index = wire_get_u32(&reader);
        LIST_PUSH(arena, &reflection->constants, constant);
    }
    return !reader.failed && !reader.rest.size;
}
