/* What every cmocka test includes. */
#ifndef CUPEL_TESTS_UNIT_H
#define CUPEL_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a SourceLocation of its own. */
#define SourceLocation CmockaSourceLocation
#include <cmocka.h>
#undef SourceLocation

/* SplitMix64: property tests are seeded, so a failure repeats. */
static inline uint64_t next_random(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

#endif
