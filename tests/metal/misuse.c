/* The stand-in refuses each way of misusing Metal, and says which. */
#include "metal/raw.h"

#include <pthread.h>
#include <sys/mman.h>

static uint64_t new_pages(uint64_t size)
{
    uint64_t address = 0;
    CHECK(!apple.mach_vm_allocate(*apple.mach_task_self_, &address, size, Mach_VM_FLAGS_ANYWHERE));
    return address;
}

static Id wrap(uint64_t address, uint64_t size)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return raw_device_wrap_pages(gpu, (void *)(uintptr_t)address, size, 0, NULL);
}

static void on_another_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, argument) == 0);
    pthread_join(thread, NULL);
}

static void *make_string(void *text)
{
    return objc_string(text);
}

static void *pop_pool(void *pool)
{
    apple.objc_autoreleasePoolPop(pool);
    return NULL;
}

static void *encode_for_ever(void *encoder)
{
    for (;;)
        raw_compute_set_threadgroup_bytes(encoder, 16, 0);
    return NULL;
}

static Id heap(void)
{
    Id descriptor = objc_instance("MTLHeapDescriptor");
    raw_heap_set_size(descriptor, PAGE);
    raw_heap_set_type(descriptor, MTLHeapTypePlacement);
    return raw_device_new_heap(gpu, descriptor);
}

static Id texture(bool mipmapped)
{
    return raw_texture_describe_2d(apple.objc_getClass("MTLTextureDescriptor"),
                                   MTLPixelFormatR32Float, 8, 8, mipmapped);
}

static Id residency_set(void)
{
    return raw_device_new_residency_set(gpu, objc_instance("MTLResidencySetDescriptor"), NULL);
}

static Id compute(void)
{
    return raw_commands_compute_encoder(commands);
}
static Id blit(void)
{
    return raw_commands_blit_encoder(commands);
}
static Id options(void)
{
    return objc_instance("MTLCompileOptions");
}
static MTLSize row(uint64_t width)
{
    return (MTLSize){width, 1, 1};
}

#define MISUSE(name, settings, message, ...) \
    static void name(void)                   \
    {                                        \
        raw_start();                         \
        __VA_ARGS__;                         \
    }
#include "metal/misuses.def"
#undef MISUSE

int main(void)
{
    static const Scenario scenarios[] = {
#define MISUSE(name, settings, message, ...) {#name, name, settings, ENDS_IN_MISUSE, message},
#include "metal/misuses.def"
    };
    return scenario_run_all("misuse", scenarios, COUNT_OF(scenarios));
}
