/* The state and the shared pieces of the step that writes a warp's function. */
#ifndef CUPEL_MSLC_CPU_WIDE_H
#define CUPEL_MSLC_CPU_WIDE_H

#include "mslc/cpu/analysis.h"

/* In place of a lane: all of them, as a vector. */
enum { EVERY_LANE = CPU_LANES };

typedef struct {
    Backend *backend;
    Arena *arena; /* for this function alone */
    LLVMBuilderRef builder;
    Analysis *analysis;
    LLVMValueRef function; /* the one being written */
    LLVMValueRef group, window, thread_memory;
    LLVMValueRef mask;       /* the active lanes as <32 x i1>; at least one is */
    LLVMValueRef misaligned; /* an i32 variable that gathers the low bits of addresses */
    Map alignment_tested;    /* by address, the alignment tested so far in this block */
    Map values;              /* scalar value to Wide */
    LLVMValueRef *positions; /* by MslcBuiltin, the values that are fixed for a warp */
} Widener;

/* A value of the scalar function, for a whole warp. Vectors and aggregates fall into scalar parts,
 * and pointers become integers. What the slots hold depends on the shape:
 *
 *   varying   a vector for each part
 *   known     nothing
 *   in rows   each part's leaders
 *   a guess   the leaders, whether the guess holds, and the true vector
 */
typedef struct {
    LLVMValueRef *slots;
    unsigned count;
    /* If not 0, a guess has no vector yet, and writing one takes so many operations. Mostly only a
     * rare path needs it, so each use writes its own. */
    unsigned deferred;
} Wide;

unsigned wide_part_count(LLVMTypeRef type);
/* A part's scalar type in the source, and optionally its offset in memory. */
LLVMTypeRef wide_source_part(const Backend *backend, LLVMTypeRef type, unsigned part,
                             uint64_t *offset);
/* The type in which a warp holds one lane of a part, or all of them. */
LLVMTypeRef wide_part_type(const Backend *backend, LLVMTypeRef type, unsigned part, unsigned lane);

/* Only a shape that is not varying has single lanes to give, and a guess gives what it guesses. */
LLVMValueRef wide_part(Widener *widener, LLVMValueRef value, unsigned part, unsigned lane);
LLVMValueRef wide_guess_holds(Widener *widener, LLVMValueRef value);

typedef LLVMValueRef PartMaker(Widener *widener, LLVMValueRef value, unsigned part, unsigned lane);
/* Fills the slots that the shape needs, but for the vector of a guess, for which there is room. */
Wide wide_make(Widener *widener, LLVMValueRef value, const Shape *shape, PartMaker *make,
               LLVMValueRef holds);
/* Slots for each part of a value that is uniform or varying, for the caller to fill. */
LLVMValueRef *wide_define_parts(Widener *widener, LLVMValueRef value);
void wide_define(Widener *widener, LLVMValueRef value, Wide wide);

/* Each takes a scalar or a vector, and treats every lane alike. */
LLVMValueRef wide_number(LLVMTypeRef type, uint64_t number);
LLVMTypeRef wide_like(LLVMTypeRef element, LLVMValueRef model);
LLVMTypeRef wide_element_type(LLVMValueRef value);
LLVMValueRef wide_resize(Widener *widener, LLVMValueRef value, LLVMTypeRef element, bool is_signed);

LLVMValueRef wide_splat(Widener *widener, LLVMValueRef scalar, unsigned count);
/* Elements of two vectors, counted through both. `second` may be NULL. */
LLVMValueRef wide_shuffle(Widener *widener, LLVMValueRef first, LLVMValueRef second,
                          const unsigned *sources, unsigned count);
/* Joins equally long vectors into one of 32 lanes. Overwrites the array. */
LLVMValueRef wide_join(Widener *widener, LLVMValueRef *rows, unsigned count);
LLVMValueRef wide_mask_bits(Widener *widener, LLVMValueRef mask);
LLVMValueRef wide_any(Widener *widener, LLVMValueRef mask);
LLVMValueRef wide_first_active(Widener *widener, LLVMValueRef vector);
bool wide_is_true(LLVMValueRef condition);
LLVMValueRef wide_both(Widener *widener, LLVMValueRef left, LLVMValueRef right);
void wide_branch_likely(Widener *widener, LLVMValueRef condition, LLVMBasicBlockRef likely,
                        LLVMBasicBlockRef unlikely);
/* A member of the CpuGroup. */
LLVMValueRef wide_load_member(Widener *widener, LLVMTypeRef type, size_t offset);

/* Passes on what Widener.misaligned has gathered. */
void wide_report_misalignment(Widener *widener);
void wide_wait(Widener *widener, uint32_t reason);

/* Writes what one lane does, given its share of each argument. Returns its result, if any. */
typedef LLVMValueRef LaneWork(Widener *widener, const LLVMValueRef *arguments, const void *detail);
/* Does the work for each active lane in turn, in a function that is written once for each name and
 * list of types. Vector arguments are shared out, and scalar ones go to every lane. For `rare` work
 * the function is small instead of fast. */
LLVMValueRef lanes_call(Widener *widener, const char *name, bool rare, LaneWork *work,
                        const void *detail, LLVMTypeRef lane_result, LLVMValueRef *arguments,
                        unsigned count);
/* A new internal function that is not inlined, with an empty first block. */
LLVMValueRef lanes_add_function(Backend *backend, const char *name, LLVMTypeRef type);

/* One part of a pure operation or constant expression. NULL if the operation is unknown. */
LLVMValueRef widen_operation_part(Widener *widener, LLVMValueRef value, unsigned part,
                                  unsigned lane);
bool widen_operation(Widener *widener, LLVMValueRef instruction);
void widen_load(Widener *widener, LLVMValueRef load);
void widen_store(Widener *widener, LLVMValueRef store);
void widen_atomic(Widener *widener, LLVMValueRef atomic);
void widen_builtin(Widener *widener, LLVMValueRef call);
void widen_observation(Widener *widener, LLVMValueRef call);
/* The sum, or another llvm.vector.reduce operation, of the active lanes' 32-bit integers. */
LLVMValueRef widen_reduce(Widener *widener, MslcBuiltin builtin, LLVMValueRef vector);
LLVMValueRef widen_prefix_sum(Widener *widener, LLVMValueRef vector);

#endif
