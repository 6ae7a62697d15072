/* How the runtime starts a translated kernel. The compiler, the device library and the runtime
 * all follow this file. It is no stored format: kernels are translated by the toolkit that runs
 * them.
 *
 * A kernel has one entry point. Buffer 0 holds a LaunchHeader and then the kernel's parameters.
 * Threadgroup memory 0 is the dynamic shared memory. The threadgroup is one-dimensional: the
 * block's threads, rounded up to whole warps. Addresses here are CUDA pointers, not GPU addresses.
 */
#ifndef CUPEL_IMAGE_LAUNCH_H
#define CUPEL_IMAGE_LAUNCH_H

#include <stdint.h>

enum {
    WARP_SIZE = 32,
    THREADGROUP_MEMORY_LIMIT = 32768,
};

/* The top bits of a generic address tell its space. Shared addresses fit 32 bits, as in PTX, and
 * one of those bits marks the ones that are offsets in the block's slot of the pool. */
enum { TAG_SHIFT = 62, TAG_DEVICE = 0, TAG_SHARED = 1, TAG_LOCAL = 2, TAG_CONSTANT = 3 };
#define POOL_BIT (UINT64_C(1) << 30)

/* Function constants, all `uint`. */
enum {
    CONSTANT_BLOCK_X,
    CONSTANT_BLOCK_Y,
    CONSTANT_BLOCK_Z,
    CONSTANT_ADDRESS_OFFSET, /* GPU address less CUDA pointer, in units of 2^32 */
    CONSTANT_COUNT,
};

typedef struct {
    uint32_t grid[3];         /* gridDim */
    uint32_t block_origin[3]; /* added to the threadgroup's position to give blockIdx */
    uint32_t dynamic_shared_bytes;
    uint32_t pass;        /* KERNEL_PAUSES: how often this launch has been dispatched before */
    uint64_t segments[2]; /* the module's variables, by ImageSegmentKind */
    uint64_t services;    /* a Services, shared by every launch on the device */
    uint64_t control;     /* this launch's own LaunchControl, zeroed; for the kernels that say so */
    /* Block b, counted with x fastest, owns `pool_stride` bytes from
     * pool + b % pool_slots * pool_stride. So a dispatch covers at most `pool_slots` consecutive
     * blocks. A slot holds, in order: Translation.pool_block_bytes; pool_thread_bytes for each
     * thread of the padded block; the dynamic shared memory, under KERNEL_POOLS_DYNAMIC. */
    uint64_t pool;
    uint32_t pool_stride; /* a multiple of 256 */
    uint32_t pool_slots;
    uint32_t stack_bytes; /* cudaLimitStackSize */
    uint32_t zero;        /* that Apple's optimiser cannot know to be zero */
    uint32_t reserved[2];
} LaunchHeader;

typedef struct {
    uint32_t ticket; /* KERNEL_WAITS_ON_BLOCKS: the next blockIdx, counted with x fastest */
    uint32_t paused; /* KERNEL_PAUSES: 1 + the last pass in which a thread paused */
} LaunchControl;

/* What a translated kernel asks of the runtime. */
typedef enum {
    KERNEL_USES_SERVICES = 1 << 0,       /* it may report a fault, print, allocate or launch */
    KERNEL_USES_DYNAMIC_SHARED = 1 << 1, /* threadgroup memory 0 must be given a length */
    /* It may spin on what another block writes. It needs `control`, and takes blockIdx from the
     * ticket. Where blocks are not known to make progress, dispatch one block at a time. */
    KERNEL_WAITS_ON_BLOCKS = 1 << 2,
    /* It ends at each grid-wide barrier, keeping its state in the pool. It needs `control` and a
     * slot for every block. Dispatch it, counting `pass` up, until `paused` <= the last `pass`;
     * further passes do nothing. */
    KERNEL_PAUSES = 1 << 3,
    KERNEL_USES_STACK = 1 << 4, /* translate it again when the stack limit changes */
    KERNEL_PRINTS = 1 << 5,
    KERNEL_USES_HEAP = 1 << 6,
    KERNEL_LAUNCHES_CHILDREN = 1 << 7,
    KERNEL_USES_LOCKS = 1 << 8,
    KERNEL_USES_MATRICES = 1 << 9,     /* VARIANT_RECOVERED matters to it */
    KERNEL_STAGES_COPIES = 1 << 10,    /* with matrices, Variant.block may save it the pool */
    KERNEL_POOLS_DYNAMIC = 1 << 11,    /* its dynamic shared memory lies in the pool */
    KERNEL_ASSUMES_LOCKSTEP = 1 << 12, /* its warp operations do not meet across branches */
    /* These three ask for nothing, and tell a profile what is slow. */
    KERNEL_USES_DOUBLES = 1 << 16,
    KERNEL_USES_FLOAT_ATOMICS = 1 << 17,
    KERNEL_USES_WIDE_ATOMICS = 1 << 18,
} KernelFeature;

/* A kernel is translated once for each variant that its launches need. */
typedef enum {
    /* Dynamic shared memory lies in the pool. For launches where it does not fit beside
     * Translation.threadgroup_bytes. */
    VARIANT_POOL_DYNAMIC = 1 << 0,
    /* Matrix instructions become Metal 4's matmul2d, if that can be proved right. For devices whose
     * cooperative tensors pass Translation.probe, and for blocks of whole warps. */
    VARIANT_RECOVERED = 1 << 1,
    /* A warp may hold the end of one row of the block and the start of the next, so threadIdx.x /
     * 32 may differ within it. */
    VARIANT_RAGGED_ROWS = 1 << 2,
    /* It reports its accesses and barriers, or else its lines, as image/observation.h says. */
    VARIANT_SANITIZED = 1 << 8,
    VARIANT_DEBUGGED = 1 << 9,
    VARIANTS_OBSERVED = VARIANT_SANITIZED | VARIANT_DEBUGGED,
} VariantFlag;

typedef struct {
    uint32_t flags;       /* VariantFlag */
    uint32_t stack_bytes; /* for each thread; 0 for the default. Matters under KERNEL_USES_STACK */
    /* The launch's shape and dynamic shared memory, if it would need the pool and has
     * KERNEL_STAGES_COPIES; otherwise 0. */
    uint32_t block[3], shared_bytes;
} Variant;

/* Why a kernel stopped itself; the argument of the device library's __cupel_fault. */
typedef enum {
    FAULT_NONE,
    FAULT_TRAP,
    FAULT_ASSERT,
    FAULT_STACK_OVERFLOW,
    FAULT_BAD_FUNCTION_POINTER,
    FAULT_SPIN_TIMEOUT,
    FAULT_ILLEGAL_ADDRESS,
} Fault;

#endif
