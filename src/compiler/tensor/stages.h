/* Finds the stages of a cp.async pipeline: parts of a shared array that nothing but copies write.
 */
#ifndef CUPEL_COMPILER_TENSOR_STAGES_H
#define CUPEL_COMPILER_TENSOR_STAGES_H

#include "compiler/analysis/per_thread.h"

enum { MOST_STAGES = 8 };

/* Stage s is the bytes from `start` to `end`, moved on by s times `stride`. */
typedef struct {
    int64_t start, end, stride, stages;
    LLVMValueRef resident; /* for the caller */
} Region;

/* Its stage is `index` (or 0 where that is NULL) less `first`. */
typedef struct {
    LLVMValueRef instruction;
    ThreadAddress address;
    int64_t start, end, size;
    Region *region;
    LLVMValueRef index;
    int64_t first;
    /* For a copy: the first that has the same place in a stage, for each thread. */
    size_t slot;
} StagedAccess;

typedef struct {
    LIST(StagedAccess) copies, reads;
    LIST(Region *) regions;
} Stages;

/* Succeeds if the array is only copied to and read, each access lies in one stage, no two stages
 * overlap, and each byte of a stage belongs to one slot of one thread. */
bool stages_find(PerThread *threads, LLVMValueRef array, uint64_t size, Stages *stages);
/* Where the access's offsets start from within its region. */
int64_t staged_origin(const StagedAccess *access);

#endif
