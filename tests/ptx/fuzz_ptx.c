/* libFuzzer's entry: any text either becomes valid IR or is refused with a message. */
#include "compiler/ptx/ptx.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diagnostics diagnostics = {.text.arena = &arena};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = ptx_parse_module(&arena, context, "fuzz.ptx", (Bytes){data, size},
                                            &(uint32_t){0}, &diagnostics);
    if (module ? LLVMVerifyModule(module, LLVMPrintMessageAction, NULL) : diagnostics.errors != 1)
        abort();
    LLVMContextDispose(context);
    arena_free(&arena);
    return 0;
}
