/* Shows the threads of kernels that were built with -G to gdb and lldb. */
#ifndef CUPEL_RUNTIME_OBSERVE_DEBUGGER_H
#define CUPEL_RUNTIME_OBSERVE_DEBUGGER_H

#include "runtime/observe/observer.h"

/* On the cpu device: CUPEL_DEBUG, or else whether the process is traced. */
bool debugger_is_watching(void);

/* If a debugger watches the code at `image`, makes its program at once and loads its kernels'
 * symbols, so that a breakpoint finds its line before main. Blocks. */
void debugger_preload(const void *image, Program **program);

typedef struct Symbols Symbols;

/* Makes the kernel's stand-in executable, and announces its symbol file to any debugger. */
cudaError_t symbols_load(const Observation *observation, Symbols **symbols);
void symbols_unload(Symbols *symbols);
uint8_t *symbols_code(const Symbols *symbols);

#endif
