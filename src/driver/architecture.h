/* Which architecture the one device pass is compiled for. */
#ifndef CUPEL_DRIVER_ARCHITECTURE_H
#define CUPEL_DRIVER_ARCHITECTURE_H

#include "support/arena.h"

typedef struct {
    uint32_t number;  /* 89 for sm_89 */
    const char *list; /* __CUDA_ARCH_LIST__, which ends at `number` */
} Architecture;

/* Takes the highest of `names` that the device reaches, or else the lowest, up to sm_90. */
bool architecture_choose(Arena *arena, StringList names, Architecture *chosen);
/* Prints CUDA 13.0's architectures, each after `prefix`. */
void architecture_print_all(const char *prefix);

#endif
