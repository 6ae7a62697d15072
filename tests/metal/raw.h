/* Metal without cupel's device in between, for the tests of the stand-in itself. */
#ifndef CUPEL_TESTS_METAL_RAW_H
#define CUPEL_TESTS_METAL_RAW_H

#include "device/metal/objc.h"
#include "metal/scenario.h"
#include "standin/interface.h"

/* raw_<name> for every method that the stand-in answers. */
#define METHOD(class, name, selector, since, ...) \
    OBJC_WRAPPER(raw_##name, apple.sel_registerName(&(selector)[1]), __VA_ARGS__)
#include "standin/methods.def"
#undef METHOD

enum { PAGE = 16384, UNTRACKED = MTLResourceHazardTrackingModeUntracked };
#define ONE ((MTLSize){1, 1, 1})

/* Made by raw_start, which also opens a pool. */
extern Id gpu, queue, commands, buffer;
extern uint32_t *words; /* the buffer's: one untracked page */

void raw_start(void);
/* Of kernels.metal, with its one function constant set. */
Id raw_library(void);
Id raw_recipe(const char *kernel);
Id raw_pipeline(Id recipe);
/* On `commands`, with the kernel set and `buffer` bound at index 0. */
Id raw_encoder(const char *kernel);
/* Commits `commands` and waits. Returns its error's text, or "", and opens another. */
const char *raw_finish(void);
/* Ends the process without a count of leaks. */
_Noreturn void raw_end(void);

#endif
