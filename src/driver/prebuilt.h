/* What a program that another toolkit built needs of CUDA, as far as its ELF file shows. */
#ifndef CUPEL_DRIVER_PREBUILT_H
#define CUPEL_DRIVER_PREBUILT_H

#include "support/diagnostics.h"

/* False, with the reason and the remedy, if cupel cannot run it. Any other kind of file passes.
 * `has_own_search_path` tells whether it has a DT_RPATH, which LD_LIBRARY_PATH cannot override. */
bool prebuilt_check(const char *name, Bytes file, bool *has_own_search_path,
                    Diagnostics *diagnostics);

#endif
