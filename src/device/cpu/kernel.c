/* Maps an artifact of mslc's CPU back end into memory. */
#include "device/cpu/kernel.h"

#include "support/settings.h"
#include "support/wire.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef void Routine(void);

#ifdef __x86_64__
#include <cpuid.h>

__extension__ typedef _Float16 Half;

static float widen_half(Half value)
{
    return value;
}

static Half narrow_float(float value)
{
    return (Half)value;
}

/* Compilers disagree on whether __builtin_cpu_supports knows these three. */
static bool has_v3_scalar_features(void)
{
    unsigned a, b, c, d, wanted = bit_F16C | bit_MOVBE;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & wanted) == wanted &&
           __get_cpuid(0x80000001, &a, &b, &c, &d) && (c & bit_LZCNT);
}

static const char *detect_processor(void)
{
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
        return "x86-64";
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2") || !has_v3_scalar_features())
        return "x86-64-v2";
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512cd"))
        return "x86-64-v3";
    return "x86-64-v4";
}
#else
static const char *detect_processor(void)
{
    return "arm64";
}
#endif

static const char *processor;

static void choose_processor(void)
{
    const char *chosen = setting("CPU_PROCESSOR"), *best = detect_processor();
    /* The names sort by what they need, and a processor can stand in only for a lesser one. */
    bool lesser = chosen && chosen[0] == best[0] && strcmp(chosen, best) < 0;
    processor = lesser ? strdup(chosen) : NULL;
    if (!processor)
        processor = best;
}

const char *cpu_processor(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_processor);
    return processor;
}

/* What LLVM calls where a processor lacks the instruction. */
static Routine *find_routine(const char *name)
{
#define ROUTINE(function) {#function, (Routine *)(function)}
#define BOTH_PRECISIONS(function) ROUTINE(function), ROUTINE(function##f)
    static const struct {
        const char *name;
        Routine *address;
    } routines[] = {
        ROUTINE(memcpy),
        ROUTINE(memmove),
        ROUTINE(memset),
        BOTH_PRECISIONS(ceil),
        BOTH_PRECISIONS(floor),
        BOTH_PRECISIONS(fma),
        BOTH_PRECISIONS(fmax),
        BOTH_PRECISIONS(fmin),
        BOTH_PRECISIONS(fmod),
        BOTH_PRECISIONS(ldexp),
        BOTH_PRECISIONS(nearbyint),
        BOTH_PRECISIONS(rint),
        BOTH_PRECISIONS(round),
        BOTH_PRECISIONS(trunc),
        {"roundeven", (Routine *)rint},
        {"roundevenf", (Routine *)rintf},
#ifdef __x86_64__
        {"__extendhfsf2", (Routine *)widen_half},
        {"__truncsfhf2", (Routine *)narrow_float},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (string_equals(routines[i].name, name))
            return routines[i].address;
    return NULL;
}

static bool fill_slots(CpuKernel *kernel, WireReader *reader, DeviceError *error)
{
    for (uint32_t count = wire_get_count(reader); count > 0; count--) {
        const char *name = wire_get_string(reader);
        uint64_t slot = wire_get_u32(reader), value;
        if (reader->failed || slot + sizeof value > kernel->code_size)
            return device_fail(error, DEVICE_COMPILE_FAILED, "the kernel's code is damaged");
        uintptr_t address = *name ? (uintptr_t)find_routine(name) : (uintptr_t)kernel->code;
        if (!address)
            return device_fail(error, DEVICE_COMPILE_FAILED,
                               "the kernel needs the routine %s, which the CPU device lacks", name);
        memcpy(&value, kernel->code + slot, sizeof value);
        value += address;
        memcpy(kernel->code + slot, &value, sizeof value);
    }
    return true;
}

static bool make_executable(CpuKernel *kernel, DeviceError *error)
{
    if (mprotect(kernel->code, kernel->code_size, PROT_READ | PROT_EXEC) != 0)
        return device_fail(error, DEVICE_FAILED, "cannot make the kernel's code executable: %s",
                           strerror(errno));
    __builtin___clear_cache((char *)kernel->code, (char *)kernel->code + kernel->code_size);
    kernel->entry = (CpuEntry *)(uintptr_t)(kernel->code + kernel->header.entry_offset);
    return true;
}

bool cpu_kernel_load(Bytes artifact, CpuKernel **out_kernel, DeviceError *error)
{
    WireReader reader = {.rest = artifact};
    Bytes header = wire_get_bytes(&reader), code = wire_get_bytes(&reader);
    if (reader.failed || header.size != sizeof(CpuArtifactHeader))
        return device_fail(error, DEVICE_COMPILE_FAILED, "the kernel's code is damaged");

    CpuKernel *kernel = calloc(1, sizeof *kernel);
    void *pages =
        kernel ? mmap(NULL, code.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
               : MAP_FAILED;
    if (pages == MAP_FAILED) {
        free(kernel);
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for the kernel's code");
    }
    memcpy(&kernel->header, header.data, header.size);
    kernel->code = memcpy(pages, code.data, code.size);
    kernel->code_size = code.size;
    if (!fill_slots(kernel, &reader, error) || !make_executable(kernel, error)) {
        cpu_kernel_destroy(kernel);
        return false;
    }
    *out_kernel = kernel;
    return true;
}

void cpu_kernel_destroy(CpuKernel *kernel)
{
    if (!kernel)
        return;
    munmap(kernel->code, kernel->code_size);
    free(kernel);
}
