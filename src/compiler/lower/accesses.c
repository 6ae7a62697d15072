/* split_accesses: makes every load and store one that MSL can do. Apple's GPUs round a misaligned
 * address down without a word, so no access is wider than its proved alignment.
 *
 * Requires: no composite values.
 * Ensures:  each moves a number of 1, 2, 4, 8 or 16 bytes, never a pointer or a boolean.
 */
#include "compiler/lower/passes.h"

static unsigned piece_size(unsigned remaining, unsigned alignment)
{
    unsigned size = 16;
    while (size > remaining || size > alignment)
        size /= 2;
    return size;
}

static LLVMValueRef split(Compilation *compilation, LLVMValueRef access)
{
    LLVMBuilderRef builder = compilation->builder;
    bool loads = LLVMIsALoadInst(access);
    if (!loads && !LLVMIsAStoreInst(access))
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(loads ? access : LLVMGetOperand(access, 0));
    bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    unsigned bits = is_pointer ? 64 : ir_scalar_bits(type), size = (bits + 7) / 8,
             alignment = LLVMGetAlignment(access);
    if (!is_pointer && bits == 8 * piece_size(size, alignment))
        return NULL;

    LLVMTypeRef whole_type = LLVMIntTypeInContext(compilation->context, 8 * size);
    LLVMValueRef whole =
        loads ? NULL
              : LLVMBuildZExt(builder, ir_to_bits(builder, LLVMGetOperand(access, 0)), whole_type,
                              "");
    for (unsigned offset = 0, step; offset < size; offset += step) {
        step = piece_size(size - offset, alignment);
        LLVMTypeRef piece_type = LLVMIntTypeInContext(compilation->context, 8 * step);
        LLVMValueRef address =
            ir_offset(builder, ir_accessed_address(access), constant_i64(compilation, offset));
        LLVMValueRef shift = LLVMConstInt(whole_type, 8ULL * offset, false), moved;
        if (loads) {
            moved = LLVMBuildLoad2(builder, piece_type, address, "");
            LLVMValueRef piece = LLVMBuildZExt(builder, moved, whole_type, "");
            whole = offset
                        ? LLVMBuildOr(builder, whole, LLVMBuildShl(builder, piece, shift, ""), "")
                        : piece;
        } else {
            LLVMValueRef piece = offset ? LLVMBuildLShr(builder, whole, shift, "") : whole;
            moved =
                LLVMBuildStore(builder, LLVMBuildTrunc(builder, piece, piece_type, ""), address);
        }
        ir_copy_access(moved, access, offset);
    }
    return ir_from_bits(
        builder,
        LLVMBuildTrunc(builder, whole, LLVMIntTypeInContext(compilation->context, bits), ""), type);
}

void split_accesses(Compilation *compilation)
{
    replace_instructions(compilation, split);
}
