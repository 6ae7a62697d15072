/* What a source declares: the artifact of MSLC_TARGET_REFLECTION. Its reader is in the library
 * cupel_mslc_reflection, which needs no LLVM. */
#ifndef CUPEL_MSLC_REFLECTION_H
#define CUPEL_MSLC_REFLECTION_H

#include "support/wire.h"

typedef enum {
    MSLC_ARGUMENT_DEVICE,      /* [[buffer]] */
    MSLC_ARGUMENT_CONSTANT,    /* [[buffer]] */
    MSLC_ARGUMENT_THREADGROUP, /* [[threadgroup]] */
} MslcArgumentKind;

typedef struct {
    const char *name;
    MslcArgumentKind kind;
    uint32_t index;
    uint32_t size, alignment; /* of the type that it points or refers to */
} MslcArgument;

typedef struct {
    const char *name;
    uint32_t max_threads;       /* [[max_total_threads_per_threadgroup]], or 0 */
    uint32_t threadgroup_bytes; /* of its threadgroup variables */
    LIST(MslcArgument) arguments;
} MslcKernelInfo;

typedef struct {
    const char *name;
    const char *type; /* as the source spells it: "uint" */
    uint32_t index;
} MslcConstantInfo;

typedef struct {
    LIST(MslcKernelInfo) kernels;
    LIST(MslcConstantInfo) constants;
} MslcReflection;

void mslc_reflection_write(Text *out, const MslcReflection *reflection);
/* The strings point into the artifact. Fails if it is damaged. */
bool mslc_reflection_read(Arena *arena, Bytes artifact, MslcReflection *reflection);

#endif
