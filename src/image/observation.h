/* What an observed kernel tells the host while it runs on the cpu device, for the sanitizer or a
 * debugger. It is no stored format.
 *
 * At each site, each thread calls the MSL function cu::observe(word, a, b), where `word` is the
 * site's number above OBSERVED_THREAD_BITS of the thread's index. The function is empty; mslc's
 * CPU back end binds it to the pipeline's DeviceObserver. Addresses are CUDA's generic ones. */
#ifndef CUPEL_IMAGE_OBSERVATION_H
#define CUPEL_IMAGE_OBSERVATION_H

#include "support/wire.h"

enum { OBSERVED_THREAD_BITS = 10, MOST_OBSERVED_THREADS = 1 << OBSERVED_THREAD_BITS };

typedef enum {
    SITE_START,   /* a is blockIdx.x; b is blockIdx.y, and blockIdx.z above 32 bits */
    SITE_DECLARE, /* `object` lies at the address a */
    /* Before an access at a, which is an offset if `object` is known and else an address. b is the
     * size if `size` is 0, and otherwise some bytes of what is written, under SITE_HAS_VALUE. */
    SITE_ACCESS,
    SITE_ACCESSED, /* after an atomic read at a */
    SITE_FENCE,
    SITE_RELEASE,   /* before arriving at the counted barrier a */
    SITE_ACQUIRE,   /* after waiting at it */
    SITE_ARRIVE,    /* before a barrier of the whole block */
    SITE_LEAVE,     /* after it */
    SITE_WARP,      /* before a warp operation with the mask a */
    SITE_WARP_MET,  /* after one that orders */
    SITE_ALLOCATE,  /* malloc has given b bytes at a */
    SITE_FREE,      /* before free(a) */
    SITE_STATEMENT, /* before a line of the source; the thread's variables lie at a */
} SiteKind;

typedef enum {
    SITE_READS = 1 << 0,
    SITE_WRITES = 1 << 1,
    SITE_ATOMIC = 1 << 2, /* or volatile */
    SITE_ORDERS = 1 << 3, /* an access that releases, or __syncwarp */
    SITE_HAS_VALUE = 1 << 4,
    SITE_ALIGNED = 1 << 5, /* a barrier that all threads must reach at one place */
    SITE_MERGED = 1 << 6,  /* a store that may stand for one in each of two branches */
    SITE_IN_LOOP = 1 << 7,
} SiteFlag;

typedef struct {
    uint32_t kind, flags;
    uint32_t size, alignment;
    uint32_t object;      /* counted from 1, or 0 */
    uint32_t code_offset; /* of a statement, in the stand-in */
    /* "FILE:LINE", and then the calls that lead there; "" without line tables. */
    const char *place;
} Site;

typedef enum {
    OBJECT_GLOBAL,
    OBJECT_CONSTANT,
    OBJECT_LOCAL,
    OBJECT_SHARED,
    OBJECT_DYNAMIC_SHARED, /* its size is the launch's */
} ObjectKind;

/* A variable in memory. */
typedef struct {
    const char *name; /* may be "" */
    uint32_t kind;
    uint64_t size;
} ObservedObject;

/* What a debugger is shown of one thread. */
typedef struct ThreadView {
    uint32_t thread[3], block[3], block_size[3], grid_size[3];
    uint8_t *variables;
    uint8_t **objects;
    void *(*await_line)(struct ThreadView *view);
} ThreadView;

/* A kernel's stand-in computes nothing. It jumps to `line`, which its DWARF places at a line of the
 * source, and from there for ever to what `await_line` returns. */
typedef void StandIn(ThreadView *view, void *line);

typedef struct {
    const char *kernel; /* as the user wrote it */
    LIST(Site) sites;
    LIST(ObservedObject) objects;
    bool has_stack; /* some local variables lie on the explicit stack, and are not declared */

    /* For a debugger: the stand-in, and an ELF object that describes it once the code's address has
     * been written to the 64 bits at `address_offset`. */
    Bytes code, symbols;
    uint32_t address_offset;
    LIST(uint32_t) pointers; /* the offsets of those among the thread's variables */
} Observation;

void observation_write(Text *out, const Observation *observation);
/* The strings and bytes point into the reader's input. */
Observation observation_read(Arena *arena, WireReader *reader);

#endif
