/* The order in which a warp visits a function's blocks.
 *
 * A warp always runs the earliest block at which lanes wait, so lanes meet again as early as they
 * can. Every edge but a loop's back edge leads forward. The blocks of a loop lie together, from its
 * header to its latch, and so do those that a block dominates within its loop: a warp therefore
 * never reaches a use without having passed the definition.
 */
#ifndef CUPEL_MSLC_CPU_ORDER_H
#define CUPEL_MSLC_CPU_ORDER_H

#include "mslc/cpu/backend.h"

typedef struct {
    LLVMBasicBlockRef block;
    /* Positions, the one for a true condition first. Leaving the function leads to Order.count. */
    unsigned successors[2];
    unsigned successor_count;
} Step;

typedef struct {
    Step *steps;
    unsigned count;
} Order;

/* The function is reducible, has no switch, and its loops have one preheader and one latch. */
Order order_blocks(Arena *arena, LLVMValueRef function);
/* Whether the step is the latch of a loop that may wait for other threads. */
bool order_closes_polling_loop(const Backend *backend, const Order *order, unsigned position);

#endif
