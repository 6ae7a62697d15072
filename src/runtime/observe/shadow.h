/* The sanitizer's picture of global memory: which ranges a kernel may use, where each was allocated
 * and freed, and which of their bytes have been written. */
#ifndef CUPEL_RUNTIME_OBSERVE_SHADOW_H
#define CUPEL_RUNTIME_OBSERVE_SHADOW_H

#include "runtime/observe/sanitizer.h"
#include "runtime/stream.h"

#include <stdatomic.h>

/* For the runtime. Without the sanitizer these do nothing. */

/* The unused bytes to leave after an allocation, so that an overrun misses the next. */
uint64_t shadow_padding(uint64_t size);
void shadow_add(const Allocation *allocation);
/* The program receives the memory, or gives it up: at once, or when the stream comes this far. */
void shadow_set_held(const Allocation *allocation, bool held, Stream *stream);
/* Returns true if it takes over the allocation's HeapBlock, to keep freed addresses out of use. */
bool shadow_remove(const Allocation *allocation);
/* Releases those blocks. */
void shadow_release_withheld(void);
uint64_t shadow_withheld_bytes(void);
/* Before its memory is released. Forgets what its kernels have allocated with malloc. */
void shadow_end_context(Context *context);

/* Memory is written from `from`, or from no device memory if that is 0. The first needs no lock.
 * The second is for a running operation, and takes effect with its commands. */
void shadow_copy(uint64_t to, uint64_t from, uint64_t size);
cudaError_t shadow_encode_copy(Stream *stream, uint64_t to, uint64_t from, uint64_t size);

/* For running kernels. None needs the lock. */

typedef enum { EXTENT_USABLE, EXTENT_FREED, EXTENT_GONE } ExtentState;

typedef struct Extent {
    Range range;
    _Atomic ExtentState state;
    _Atomic(uint64_t) *written; /* a bit for each byte; NULL if all count as written */
    /* The rest is shadow.c's own. */
    TAILQ_ENTRY(Extent) link;
    Origin allocated, freed;
    bool held;        /* by the program, as far as its calls have come */
    unsigned pending; /* changes of state that wait in streams */
    uint64_t heap;    /* LaunchHeader.services, if a kernel allocated it */
    HeapBlock *withheld;
} Extent;

/* Between these two, an extent that was found stays readable, even once it has gone. */
void shadow_enter(void);
void shadow_leave(void);
/* NULL if none holds the address. */
Extent *shadow_find(uint64_t address);
/* Adds lines that say where the address lies, and where the nearest allocation was made. */
void shadow_describe(Text *text, uint64_t address);

/* A kernel's malloc and free. The second fails unless malloc gave the address, and it is in use. */
void shadow_allocate(uint64_t heap, uint64_t address, uint64_t size, const char *place);
bool shadow_free(uint64_t address, const char *place);

/* "is 4 bytes after", or the like, to be followed by the range's name. */
const char *shadow_relation(Arena *arena, int64_t offset, uint64_t size);

#endif
