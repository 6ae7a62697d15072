/* mslc, the strict MSL compiler. It accepts nothing that Apple's compiler would refuse, and turns
 * one kernel into native vector code or PTX. Results live in the given arena. */
#ifndef CUPEL_MSLC_MSLC_H
#define CUPEL_MSLC_MSLC_H

#include "mslc/request.h"
#include "support/diagnostics.h"

/* Applies Apple's rules, and cupel's policy if the source asks for it. */
bool mslc_check(Arena *arena, const MslcSource *source, Diagnostics *diagnostics);

/* Checks and compiles. The artifact's layout is a matter between a back end and its device. */
bool mslc_build(Arena *arena, const MslcRequest *request, Bytes *artifact,
                Diagnostics *diagnostics);

#endif
