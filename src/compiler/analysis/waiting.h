/* Where a kernel counts on NVIDIA's independent scheduling of lanes. Apple's GPUs run a warp as
 * one stream, so a lane that waits for another lane of its warp would wait for ever. */
#ifndef CUPEL_COMPILER_ANALYSIS_WAITING_H
#define CUPEL_COMPILER_ANALYSIS_WAITING_H

#include "compiler/analysis/cfg.h"
#include "image/launch.h"

/* The blocks that `entry` leads to before `exit`, which is NULL for the end of the kernel. Only
 * `entry` is entered from outside. */
typedef struct {
    Node *entry, *exit;
} Region;

typedef struct {
    NodeList spin_headers; /* of the loops that wait for another thread to write */
    bool waits_on_blocks;  /* one of them watches memory that other blocks can write */
    LIST(Region) regions;  /* where lanes wait for each other; none overlap */
    /* A region was too large to cover, so its warp operations do not meet across branches. */
    bool assumes_lockstep;
} Waiting;

/* As divergence_find requires; and each barrier and warp operation is alone in its block. */
Waiting waiting_find(Arena *arena, const Cfg *cfg, Variant variant);

#endif
