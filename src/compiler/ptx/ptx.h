/* PTX to LLVM IR. Inline statements and whole modules share one parser, one table of
 * instructions (instructions.def) and one lowering.
 *
 * The IR is NVPTX's: plain instructions, llvm.nvvm.* intrinsics and calls to the device library.
 * Registers are allocas and guards are branches, so the result wants optimising.
 */
#ifndef CUPEL_COMPILER_PTX_PTX_H
#define CUPEL_COMPILER_PTX_PTX_H

#include "support/diagnostics.h"

#include <llvm-c/Types.h>

enum {
    PTX_MAX_TEXT_SIZE = 1 << 30,
    PTX_MAX_NESTING = 256, /* of scopes, of expressions and of initialisers */
    PTX_MAX_NAME_LENGTH = 1 << 16,
};
#define PTX_MAX_VARIABLE_SIZE (UINT64_C(1) << 36)
#define PTX_MAX_INITIALISER_SIZE (UINT64_C(1) << 26)

/* Replaces all inline assembly in the module. A register or the carry flag that one statement
 * leaves to another must stay within a function, so inline first. After a failure the module is
 * fit only to be disposed of. */
bool ptx_lower_inline(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics);

/* A new module, which the caller owns, or NULL. `name` stands for the text in messages, and
 * `architecture` receives its target: 89 for sm_89. */
LLVMModuleRef ptx_parse_module(Arena *arena, LLVMContextRef context, const char *name, Bytes text,
                               uint32_t *architecture, Diagnostics *diagnostics);

#endif
