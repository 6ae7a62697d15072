/* Where the lanes of a warp part and meet in one function, and the shape of each value. */
#ifndef CUPEL_MSLC_CPU_ANALYSIS_H
#define CUPEL_MSLC_CPU_ANALYSIS_H

#include "mslc/cpu/order.h"
#include "mslc/cpu/shape.h"

#include <limits.h>

#define NO_POSITION UINT_MAX

typedef struct {
    bool diverges;     /* its branch may send lanes both ways */
    bool merges;       /* lanes may arrive while others already wait here */
    bool may_be_empty; /* the warp may come by when no lane waits here */
    uint64_t *waiting; /* the set of positions at which other lanes may wait meanwhile */
} Traffic;

typedef struct {
    const Backend *backend;
    Arena *arena;
    LLVMValueRef function;
    Order order;
    Traffic *traffic; /* by position, the exit included */
    Map shapes;
} Analysis;

/* Values that leave a loop do so through phis. The result lives in the arena. */
Analysis *analyse_function(Arena *arena, const Backend *backend, LLVMValueRef function);

/* Of an instruction, a parameter or a constant. */
const Shape *analysis_shape(Analysis *analysis, LLVMValueRef value);
/* Whether other lanes may wait at `position` while the warp is at `current`. */
bool analysis_waits_at(const Analysis *analysis, unsigned current, unsigned position);
/* The earliest such position, or NO_POSITION. */
unsigned analysis_first_waiting(const Analysis *analysis, unsigned current);

/* The opcode, with an `or` of disjoint bits counted as the sum that it is. */
LLVMOpcode analysis_opcode(LLVMValueRef value);
/* A call's arguments, or another instruction's operands. */
unsigned analysis_input_count(LLVMValueRef value);

#endif
