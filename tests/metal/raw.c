#include "metal/raw.h"

#include "support/file.h"

#include <unistd.h>

Id gpu, queue, commands, buffer;
uint32_t *words;

void raw_start(void)
{
    DeviceError error;
    CHECK(objc_load(&error));
    apple.objc_autoreleasePoolPush();
    gpu = apple.MTLCreateSystemDefaultDevice();
    queue = raw_device_new_queue(gpu, 4);
    commands = raw_queue_unretained_commands(queue);
    buffer = raw_device_new_buffer(gpu, PAGE, UNTRACKED);
    words = raw_buffer_contents(buffer);
}

Id raw_library(void)
{
    static Arena arena;
    Bytes source;
    CHECK(file_read(&arena, "kernels.metal", &source));
    Id options = objc_instance("MTLCompileOptions");
    raw_options_set_language(options, MTLLanguageVersion3_2);
    Id error = NULL;
    Id library =
        raw_device_new_library(gpu, objc_string((const char *)source.data), options, &error);
    if (!library)
        scenario_fail(__FILE__, __LINE__, objc_error_text(error));
    return library;
}

Id raw_recipe(const char *kernel)
{
    Id constants = objc_instance("MTLFunctionConstantValues");
    raw_constants_set(constants, &(uint32_t){7}, MTLDataTypeUInt, 0);
    Id recipe = objc_instance("MTLComputePipelineDescriptor");
    raw_recipe_set_function(
        recipe, raw_library_new_function(raw_library(), objc_string(kernel), constants, NULL));
    return recipe;
}

Id raw_pipeline(Id recipe)
{
    return raw_device_new_pipeline(gpu, recipe, MTLPipelineOptionNone, NULL, NULL);
}

Id raw_encoder(const char *kernel)
{
    Id encoder = raw_commands_compute_encoder(commands);
    raw_compute_set_pipeline(encoder, raw_pipeline(raw_recipe(kernel)));
    raw_compute_set_buffer(encoder, buffer, 0, 0);
    return encoder;
}

const char *raw_finish(void)
{
    raw_commands_commit(commands);
    raw_commands_wait(commands);
    Id error = raw_commands_error(commands);
    CHECK(raw_commands_status(commands) ==
          (error ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted));
    commands = raw_queue_unretained_commands(queue);
    return error ? objc_error_text(error) : "";
}

void raw_end(void)
{
    _exit(0);
}
