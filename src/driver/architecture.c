#include "driver/architecture.h"

#include "driver/report.h"
#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ARCHITECTURE = 89, HIGHEST_ARCHITECTURE = 90, OLDEST_IN_CUDA_13 = 75 };

static const uint32_t known[] = {30, 32, 35, 37, 50, 52, 53,  60,  61,  62,  70,  72, 75,
                                 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

/* A bit for each entry of `known`. */
typedef uint32_t ArchitectureSet;

static ArchitectureSet set_of(uint32_t number)
{
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i] == number)
            return 1u << i;
    return 0;
}

/* CUPEL_ARCH is written as sm_90, 90 or 9.0. */
static uint32_t device_architecture(void)
{
    uint32_t number = 0;
    for (const char *c = setting("ARCH"); c && *c; c++)
        if (*c >= '0' && *c <= '9')
            number = number * 10 + (uint32_t)(*c - '0');
    return set_of(number) && number <= HIGHEST_ARCHITECTURE ? number : DEFAULT_ARCHITECTURE;
}

static ArchitectureSet parse_name(const char *name)
{
    if (string_equals(name, "native"))
        return set_of(device_architecture());
    if (string_equals(name, "all"))
        return ~(set_of(OLDEST_IN_CUDA_13) - 1);
    if (string_equals(name, "all-major"))
        return set_of(75) | set_of(80) | set_of(90);
    if (!string_starts_with(name, "sm_") && !string_starts_with(name, "compute_") &&
        !string_starts_with(name, "lto_"))
        return 0;
    char *suffix;
    unsigned long number = strtoul(strchr(name, '_') + 1, &suffix, 10);
    bool well_formed = !*suffix || string_equals(suffix, "a") || string_equals(suffix, "f");
    return well_formed && number <= UINT32_MAX ? set_of((uint32_t)number) : 0;
}

bool architecture_choose(Arena *arena, StringList names, Architecture *chosen)
{
    uint32_t device = device_architecture();
    ArchitectureSet requested = names.count ? 0 : set_of(device);
    FOR_EACH (name, names) {
        if (!parse_name(*name))
            return report_fatal("Unsupported gpu architecture '%s'", *name);
        requested |= parse_name(*name);
    }

    Text list = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!(requested >> i & 1) || (known[i] > device && list.size))
            continue;
        chosen->number = known[i] < HIGHEST_ARCHITECTURE ? known[i] : HIGHEST_ARCHITECTURE;
        text_format(&list, "%s%u0", list.size ? "," : "", chosen->number);
    }
    chosen->list = text_string(&list);
    return true;
}

void architecture_print_all(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i] >= OLDEST_IN_CUDA_13 && known[i] != 101)
            printf("%s%u\n", prefix, known[i]);
}
