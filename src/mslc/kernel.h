/* One checked kernel as LLVM IR: what mslc's front end hands to a back end.
 *
 * The module describes a single thread. Function constants and the threadgroup's shape are
 * folded in, and it has been optimised as Apple optimises (-O2, type-based aliasing), without
 * vectorisers. Its control flow is whatever that left. Address spaces are numbered as below, with
 * 64-bit pointers. Static threadgroup variables and constant tables are globals.
 *
 * Atomics (all monotonic), fma, sqrt, rounding and bit counting are LLVM's own instructions and
 * intrinsics. An fdiv or llvm.sqrt marked `afn` came from `fast::`. Every other built-in is a call
 * to a function of mslc/builtins.def. Functions that the source marks noinline may remain, if they
 * call only PURE built-ins. Vectors have at most four lanes, and nothing computes on `bfloat`.
 */
#ifndef CUPEL_MSLC_KERNEL_H
#define CUPEL_MSLC_KERNEL_H

#include "mslc/request.h"
#include "support/diagnostics.h"

#include <llvm-c/Core.h>

enum {
    MSLC_THREAD = 0,
    MSLC_DEVICE = 1,
    MSLC_CONSTANT = 2,
    MSLC_THREADGROUP = 3,
    /* `coherent(device) device`: the addresses of MSLC_DEVICE, and an addrspacecast between the two
     * changes nothing. With a fence, an access here is seen by other threadgroups. */
    MSLC_COHERENT = 5,
};

/* For the CPU, the source's cu::observe(uint, ulong, ulong) has become this undefined function. */
#define MSLC_OBSERVE "cupel.observe"

/* Built-in arguments have become calls, so only these remain as the function's parameters. */
typedef struct {
    unsigned space; /* MSLC_DEVICE or MSLC_CONSTANT for [[buffer]], else MSLC_THREADGROUP */
    unsigned index;
    uint64_t size; /* of the type that it points or refers to */
    bool reference;
} MslcParameter;

typedef struct {
    const MslcRequest *request;
    LLVMModuleRef module; /* a back end may change it; the front end disposes of it */
    LLVMValueRef function;
    LIST(MslcParameter) parameters;
} MslcKernel;

bool mslc_emit_cpu(Arena *arena, MslcKernel *kernel, Bytes *artifact, Diagnostics *diagnostics);
bool mslc_emit_nvidia(Arena *arena, MslcKernel *kernel, Bytes *artifact, Diagnostics *diagnostics);

#endif
