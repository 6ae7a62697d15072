#include "compiler/intrinsics.h"

#include <string.h>

static const char *const names[] = {
    "",
#define INTRINSIC(identifier, name) name,
#include "compiler/intrinsics.def"
#undef INTRINSIC
};

Intrinsic intrinsic_named(const char *name)
{
    if (!string_starts_with(name, "llvm.") && !string_starts_with(name, "__c"))
        return INTRINSIC_NONE;
    for (size_t i = 1; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (strncmp(name, names[i], length) == 0 && (!name[length] || name[length] == '.'))
            return (Intrinsic)i;
    }
    return INTRINSIC_NONE;
}

Intrinsic intrinsic_of(LLVMValueRef value)
{
    return intrinsic_named(ir_callee_name(value));
}

bool is_block_barrier(LLVMValueRef value)
{
    const char *name = ir_callee_name(value);
    return string_starts_with(name, "llvm.nvvm.barrier.cta.") ||

           intrinsic_named(name) == INTRINSIC_GRID_SYNC;
}

int warp_mask_argument(LLVMValueRef value)
{
    const char *name = ir_callee_name(value);
    if (string_starts_with(name, "llvm.nvvm.redux.sync."))
        return 1;
    bool takes_mask = string_starts_with(name, "llvm.nvvm.shfl.") ||
                      string_starts_with(name, "llvm.nvvm.vote.") ||
                      string_starts_with(name, "llvm.nvvm.match.") ||
                      string_starts_with(name, "llvm.nvvm.bar.warp.");
    return takes_mask && strstr(name, ".sync") ? 0 : -1;
}

unsigned async_copy_size(LLVMValueRef value)
{
    Intrinsic intrinsic = intrinsic_of(value);
    return intrinsic >= INTRINSIC_COPY_4 && intrinsic <= INTRINSIC_COPY_16
               ? 4U << (intrinsic - INTRINSIC_COPY_4)
               : 0;
}

bool is_matrix_primitive(const char *name)
{
    return string_starts_with(name, "__msl_matrix_") || string_starts_with(name, "__msl_tensor_");
}
