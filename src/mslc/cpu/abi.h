/* What mslc's CPU back end and the code that runs its output agree on. It is no stored format: the
 * kernel cache is keyed by the compiler's identity.
 *
 * MslcRequest.processor is "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4" or "arm64".
 */
#ifndef CUPEL_MSLC_CPU_ABI_H
#define CUPEL_MSLC_CPU_ABI_H

#include <stdint.h>

enum {
    CPU_LANES = 32,
    CPU_MAX_WARPS = 32,
    CPU_BINDING_COUNT = 31,
};

/* `threadgroup` and `thread` pointers are signed 32-bit offsets from a window that belongs to the
 * running group. Only these parts of it are mapped. */
enum {
    CPU_THREADGROUP_ORIGIN = 16384,
    CPU_THREADGROUP_END = CPU_THREADGROUP_ORIGIN + 65536,
    CPU_THREAD_ORIGIN = 1 << 20,
    CPU_THREAD_MAX_BYTES = 1 << 30,
};

typedef enum {
    CPU_ACCESS_READ = 1 << 0,
    CPU_ACCESS_WRITE = 1 << 1,
    CPU_ACCESS_ATOMIC = 1 << 2,
    CPU_ACCESS_COHERENT = 1 << 3, /* through a `coherent(device)` pointer */
} CpuAccessFlag;

/* A warp runs until it has to wait, and gives the place at which to resume it. */
enum {
    CPU_WARP_START = 0,
    CPU_WARP_AT_BARRIER = 1 << 0,
    CPU_WARP_POLLING = 1 << 1,
    CPU_WARP_GIVING_WAY = 1 << 2, /* only within one call of the CpuEntry */
    CPU_WARP_PLACE_SHIFT = 3,
    CPU_WARP_FINISHED = 1 << CPU_WARP_PLACE_SHIFT,
};

typedef struct CpuGroup CpuGroup;

/* The running threadgroup, as compiled code sees it. */
struct CpuGroup {
    uint32_t position[3];
    uint32_t count[3];
    uint32_t width; /* it stands for so many groups along x: 1, unless the header has `joins` */
    uint32_t misaligned; /* set to other than 0 by a misaligned access */
    int32_t patience;    /* how many more times a polling loop repeats before its warp waits */
    uint8_t *window;
    uint64_t buffers[CPU_BINDING_COUNT];
    uint32_t threadgroup_offsets[CPU_BINDING_COUNT];
    /* Memory that a kernel's parameters point to lies in this range. */
    uint64_t memory_start, memory_size;
    /* Under MSLC_CHECK_ACCESSES. The first replaces the addresses of the given lanes with host
     * addresses. */
    void (*translate)(CpuGroup *group, uint64_t *addresses, uint32_t lanes, uint32_t size,
                      uint32_t alignment, uint32_t flags);
    void (*fence)(CpuGroup *group);
    /* One thread's call of cu::observe. */
    void (*observe)(CpuGroup *group, uint32_t word, uint64_t a, uint64_t b);
    uint32_t places[CPU_MAX_WARPS];
};

/* Gives one turn to each warp whose place has none of the bits in `held` and is not
 * CPU_WARP_FINISHED, and may go on through barriers that all warps have reached. Returns the union
 * of the CPU_WARP_AT_BARRIER and CPU_WARP_POLLING bits of all places. A kernel that never waits
 * ignores the places, and returns 0. */
typedef uint32_t CpuEntry(CpuGroup *group, uint32_t held);

/* An artifact holds, in the wire encoding: this struct as bytes; position-independent code as
 * bytes; a count of imports; and for each, its name and the offset of a 64-bit slot to which its
 * address is added. The empty name stands for the start of the code. */
typedef struct {
    uint32_t entry_offset;
    uint32_t flags; /* MslcFlag */
    uint32_t warp_count;
    uint32_t threadgroup_bytes; /* static, from CPU_THREADGROUP_ORIGIN */
    uint32_t thread_bytes;      /* for the whole group, from CPU_THREAD_ORIGIN */
    uint32_t joins;             /* its warps share nothing, so several groups may run as one */
} CpuArtifactHeader;

#endif
