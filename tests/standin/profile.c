/* The Macs that the stand-in can be. */
#include "standin/standin.h"

#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

#define GIB (UINT64_C(1) << 30)

/* The first is the default. The two bases of GPU addresses are those seen on real Macs; which
 * one a virtual machine has is not known. */
static const Profile profiles[] = {
    {"m5", "Apple M5", "applegpu_g17g", 26, MTLGPUFamilyApple10, 10, 1024 * GIB + 0x30000, 12 * GIB,
     9 * GIB, false, false},
    {"m1-15", "Apple M1", "applegpu_g13g", 15, MTLGPUFamilyApple7, 8, 84 * GIB, 5 * GIB, 4 * GIB,
     false, true},
    {"m1-14", "Apple M1", "applegpu_g13g", 14, MTLGPUFamilyApple7, 7, 84 * GIB, 5 * GIB, 4 * GIB,
     false, true},
    {"paravirtual", "Apple Paravirtual device", "air64_v27", 15, MTLGPUFamilyApple5, 0,
     84 * GIB + 0x8000, 0, 3 * GIB, true, true},
    /* Raw GPU addresses reach nothing here, so cupel must refuse it. */
    {"paravirtual-14", "Apple Paravirtual device", "air64_v26", 14, MTLGPUFamilyApple5, 0,
     84 * GIB + 0x8000, 0, 3 * GIB, true, true},
};

static Profile chosen;

static void choose(void)
{
    const char *name = setting("STANDIN_PROFILE");
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        if (!name || string_equals(name, profiles[i].name)) {
            chosen = profiles[i];
            chosen.first_address = (uint64_t)standin_number("BASE", (double)chosen.first_address);
            return;
        }
    }
    misuse("CUPEL_STANDIN_PROFILE is '%s': use m5, m1-15, m1-14 or paravirtual", name);
}

const Profile *profile(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return &chosen;
}

double standin_number(const char *name, double otherwise)
{
    char full_name[48];
    snprintf(full_name, sizeof full_name, "STANDIN_%s", name);
    const char *text = setting(full_name);
    char *end = NULL;
    double value = text ? strtod(text, &end) : otherwise;
    REQUIRE(!text || !*end, "CUPEL_%s is '%s', which is no number", full_name, text);
    return value;
}
