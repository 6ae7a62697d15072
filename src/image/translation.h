/* One kernel as MSL, with what the runtime must know to launch it. */
#ifndef CUPEL_IMAGE_TRANSLATION_H
#define CUPEL_IMAGE_TRANSLATION_H

#include "image/launch.h"
#include "support/wire.h"

#define PROBE_ENTRY "cu_probe"

typedef struct {
    const char *source;
    const char *entry;
    const char *variant_name; /* for CUPEL_TRACE: "plain", "pooled", ... */
    const char *report;       /* lines for `cupel explain` */
    const char *missed;       /* why VARIANT_RECOVERED gave the exact twin after all, or "" */
    /* A kernel for one warp, PROBE_ENTRY, that writes 1 for each lane to buffer 0 if matmul2d is
     * as `source` assumes; or "". */
    const char *probe;
    Bytes observation;          /* under VARIANTS_OBSERVED, an encoded Observation */
    uint32_t language;          /* the oldest MSL that serves: 310, 320 or 400 */
    uint32_t features;          /* KernelFeature */
    uint32_t threadgroup_bytes; /* static threadgroup memory, a multiple of 16 */
    uint32_t pool_block_bytes;  /* a multiple of 256 */
    uint32_t pool_thread_bytes; /* a multiple of 16 */
} Translation;

void translation_write(Text *out, const Translation *translation);
/* The strings point into the reader's input. */
Translation translation_read(WireReader *reader);

#endif
