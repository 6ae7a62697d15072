/* Trying, on the chosen device, each thing that cupel assumes of Apple's compiler and GPUs. */
#include "doctor/findings.h"
#include "doctor/rig.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum { RELIED_ON, OBSERVED, APPLE_ONLY } ProbeKind;

typedef struct Probe {
    const char *file;
    ProbeKind kind;
    uint32_t language, groups, threads[3];
    const char *claim, *otherwise;
    bool (*holds)(Rig *rig, const struct Probe *probe);
} Probe;

static bool passes_its_own_checks(Rig *rig, const Probe *probe)
{
    rig_dispatch(rig, probe->groups, rig->scratch->pointer);
    const uint32_t *verdict = rig->verdict->host;
    return rig_finish(rig) && verdict[RIG_PASSED] && !verdict[RIG_FAILED];
}

enum { HALF_BYTES = RIG_SCRATCH_BYTES / 2, HALF_WORDS = HALF_BYTES / 4, COUNT_THREADS = 256 };

static bool all_equal(const uint32_t *words, size_t count, uint32_t value)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] != value)
            return false;
    return true;
}

/* Counts up in one half of the memory, copies to the other, and goes on there. */
static bool keeps_order(Rig *rig, const Probe *probe)
{
    enum { ROUNDS = 6 };
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t here = round % 2 * HALF_BYTES;
        rig_dispatch(rig, probe->groups, rig->scratch->pointer + here);
        if (round % 3 == 1)
            rig_submit(rig, NULL);
        rig_dispatch(rig, probe->groups, rig->scratch->pointer + here);
        RIG_STEP(rig, copy, rig->queue, rig->scratch, HALF_BYTES - here, rig->scratch, here,
                 HALF_BYTES);
        RIG_STEP(rig, fill, rig->queue, rig->scratch, here, HALF_BYTES, 0xff);
    }
    return rig_finish(rig) && all_equal(rig->scratch->host, HALF_WORDS, 2 * ROUNDS);
}

/* Allocations share buffers, although Apple leaves this undefined. */
static bool shares_a_buffer_with_the_host(Rig *rig, const Probe *probe)
{
    enum { ROUNDS = 4 };
    uint32_t *words = rig->scratch->host;
    for (int round = 0; round < ROUNDS; round++) {
        rig_dispatch(rig, probe->groups, rig->scratch->pointer);
        rig_submit(rig, NULL);
        for (size_t i = 0; i < HALF_WORDS; i++)
            words[HALF_WORDS + i]++;
    }
    return rig_finish(rig) && all_equal(words, RIG_SCRATCH_BYTES / 4, ROUNDS);
}

static bool reaches_the_programs_pages(Rig *rig, const Probe *probe)
{
    uint32_t *pages = aligned_alloc(rig->device->info.page_bytes, HALF_BYTES);
    DeviceBuffer *buffer = NULL;
    bool reached = false;
    if (pages) {
        memset(pages, 0, HALF_BYTES);
        RIG_STEP(rig, buffer_create, rig->device, BUFFER_WRAPPED, HALF_BYTES, pages, &buffer);
    }
    if (buffer) {
        rig_dispatch(rig, probe->groups, buffer->pointer);
        reached = rig_finish(rig) && all_equal(pages, HALF_WORDS, 1);
        rig->device->functions->buffer_destroy(rig->device, buffer);
    }
    free(pages);
    return reached;
}

static bool keeps_time(Rig *rig, const Probe *probe)
{
    /* They must outlive the queue, which writes them even after a failure. */
    double *times = ARENA_NEW(rig->arena, double, 2);
    rig_submit(rig, &times[0]);
    rig_dispatch(rig, probe->groups, rig->scratch->pointer);
    rig_submit(rig, &times[1]);
    return rig_finish(rig) && times[1] > times[0];
}

static bool has_one_pointer(Rig *rig, const Probe *probe)
{
    (void)probe;
    const DeviceInfo *info = &rig->device->info;
    if (!info->one_pointer)
        device_fail(&rig->error, DEVICE_UNSUPPORTED, "%s", info->pointer_note);
    return info->one_pointer && (uintptr_t)rig->scratch->host == rig->scratch->pointer;
}

static bool makes_progress(Rig *rig, const Probe *probe)
{
    (void)probe;
    return rig->device->functions->groups_make_progress(rig->device);
}

#define HOST_PROBE(holds, kind, claim, otherwise)                                 \
    {"count", kind,      310,  HALF_WORDS / COUNT_THREADS, {COUNT_THREADS, 1, 1}, \
     claim,   otherwise, holds},

static const Probe probes[] = {
    HOST_PROBE(keeps_order, RELIED_ON, "dispatches, copies and fills run in order",
               "work on one stream may overlap")
        HOST_PROBE(shares_a_buffer_with_the_host, RELIED_ON,
                   "host and GPU can write to different parts of a buffer",
                   "copies beside running kernels may be lost")
            HOST_PROBE(reaches_the_programs_pages, RELIED_ON,
                       "kernels reach pages that the program owns",
                       "cudaHostRegister does not work") HOST_PROBE(keeps_time, RELIED_ON,
                                                                    "timestamps advance",
                                                                    "cudaEventElapsedTime is wrong")
                HOST_PROBE(has_one_pointer, OBSERVED, "host and kernels use the same pointers",
                           "managed memory is unavailable")
                    HOST_PROBE(makes_progress, OBSERVED,
                               "threadgroups that have started keep running",
                               "kernels whose blocks wait for each other run one block at a time")
#define PROBE(file, kind, language, groups, x, y, z, claim, otherwise) \
    {#file, kind, language, groups, {x, y, z}, claim, otherwise, passes_its_own_checks},
#include "doctor/probes.def"
};

static void run_probe(Findings *findings, Device *device, const Probe *probe)
{
    if (probe->language > device->info.language) {
        findings_add(findings, VERDICT_SKIPPED, "%s: needs a newer macOS", probe->claim);
        return;
    }
#ifdef __APPLE__
    bool is_apples = string_equals(device_chosen_name(), "metal");
#else
    bool is_apples = false;
#endif
    if (probe->kind == APPLE_ONLY && !is_apples) {
        findings_add(findings, VERDICT_SKIPPED, "%s: needs Apple's compiler", probe->claim);
        return;
    }

    Rig rig = {.arena = findings->arena, .device = device};
    rig_open(&rig, probe->file, probe->language, probe->threads);
    bool holds = !rig.failed && probe->holds(&rig, probe);
    rig_close(&rig);
    /* A probe that could not run is a fault of its own, whatever it would have found. */
    bool is_fault = probe->kind == RELIED_ON || (rig.failed && probe->kind != APPLE_ONLY);
    findings_add(findings,
                 holds      ? VERDICT_OK
                 : is_fault ? VERDICT_FAULT
                            : VERDICT_NOTE,
                 "%s", probe->claim);
    if (!holds)
        findings_explain(findings, "%s\n%s",
                         rig.failed ? "the probe did not run" : probe->otherwise,
                         rig.error.message);
}

void examine_device(Findings *findings)
{
    findings_heading(findings, "Device");
    Device *device;
    DeviceError error;
    bool opened = device_open(&device, &error);
    findings_add(findings, opened ? VERDICT_OK : VERDICT_FAULT, "the %s device opens",
                 device_chosen_name());
    if (!opened) {
        findings_explain(findings, "%s", error.message);
        return;
    }
    const DeviceInfo *info = &device->info;
    findings_explain(findings,
                     "%s: %u cores, MSL %u.%u, %" PRIu64 " MiB, at most %" PRIu64
                     " MiB at once, address offset 0x%" PRIx64,
                     info->name, info->core_count, info->language / 100, info->language / 10 % 10,
                     info->memory_bytes >> 20, info->max_buffer_bytes >> 20, info->address_offset);
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        run_probe(findings, device, &probes[i]);
    device->functions->close(device);
}
