/* split_composites: replaces each struct, array and vector value by its scalar members. A vector
 * in memory becomes one wide integer, so that it is still moved in one access.
 *
 * Requires: no arithmetic on vectors.
 * Ensures:  the only composite is the result of a cmpxchg, whose one user takes its first member.
 */
#include "compiler/lower/passes.h"
#include "compiler/lower/pieces.h"

static size_t scalar_count(LLVMTypeRef type)
{
    if (!ir_is_composite(type))
        return 1;
    size_t count = 0;
    for (uint64_t i = 0; i < ir_member_count(type); i++)
        count += scalar_count(ir_member_type(type, i));
    return count;
}

static void append(Splitter *splitter, ValueList *list, ValueList more)
{
    FOR_EACH (piece, more)
        LIST_PUSH(splitter->arena, list, *piece);
}

static ValueList constant_pieces(Splitter *splitter, LLVMValueRef constant)
{
    ValueList pieces = {0};
    for (unsigned i = 0; i < ir_member_count(LLVMTypeOf(constant)); i++)
        append(splitter, &pieces, pieces_of(splitter, LLVMGetAggregateElement(constant, i)));
    return pieces;
}

static unsigned element_bits(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 64 : ir_scalar_bits(type);
}

static LLVMTypeRef integer_for(Splitter *splitter, LLVMTypeRef element, size_t count)
{
    return LLVMIntTypeInContext(splitter->compilation->context,
                                element_bits(element) * (unsigned)count);
}

static LLVMValueRef pack(Splitter *splitter, ValueList pieces)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMTypeRef element = LLVMTypeOf(pieces.items[0]),
                type = integer_for(splitter, element, pieces.count);
    LLVMValueRef packed = LLVMConstNull(type);
    for (size_t i = 0; i < pieces.count; i++) {
        LLVMValueRef piece =
            LLVMIsUndef(pieces.items[i]) ? LLVMConstNull(element) : pieces.items[i];
        LLVMValueRef bits = LLVMBuildZExt(builder, ir_to_bits(builder, piece), type, "");
        packed =
            i ? LLVMBuildOr(builder, packed,
                            LLVMBuildShl(builder, bits,
                                         ir_constant_like(bits, i * element_bits(element)), ""),
                            "")
              : bits;
    }
    return packed;
}

/* The type is a vector or a scalar. */
static ValueList unpack(Splitter *splitter, LLVMValueRef packed, LLVMTypeRef type)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMTypeRef element = ir_is_composite(type) ? LLVMGetElementType(type) : type;
    ValueList pieces = {0};
    for (size_t i = 0; i < scalar_count(type); i++) {
        LLVMValueRef bits =
            i ? LLVMBuildLShr(builder, packed, ir_constant_like(packed, i * element_bits(element)),
                              "")
              : packed;
        bits = LLVMBuildTrunc(builder, bits, integer_for(splitter, element, 1), "");
        LIST_PUSH(splitter->arena, &pieces, ir_from_bits(builder, bits, element));
    }
    return pieces;
}

/* Loads the members into `pieces`, or stores them from its front, as `access` does. */
static void move_members(Splitter *splitter, LLVMValueRef access, LLVMTypeRef type, uint64_t offset,
                         ValueList *pieces)
{
    LLVMBuilderRef builder = splitter->builder;
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    if (ir_is_composite(type) && !is_vector) {
        for (uint64_t i = 0; i < ir_member_count(type); i++)
            move_members(splitter, access, ir_member_type(type, i),
                         offset + ir_member_offset(splitter->compilation->module, type, i), pieces);
        return;
    }
    size_t count = scalar_count(type);
    LLVMValueRef address = ir_offset(builder, ir_accessed_address(access),
                                     constant_i64(splitter->compilation, offset)),
                 moved;
    if (LLVMIsALoadInst(access)) {
        moved = LLVMBuildLoad2(
            builder, is_vector ? integer_for(splitter, LLVMGetElementType(type), count) : type,
            address, "");
        append(splitter, pieces,
               is_vector ? unpack(splitter, moved, type) : single_piece(splitter, moved));
    } else {
        moved = LLVMBuildStore(builder,
                               is_vector ? pack(splitter, (ValueList){pieces->items, count, 0})
                                         : pieces->items[0],
                               address);
        *pieces = (ValueList){pieces->items + count, pieces->count - count, 0};
    }
    ir_copy_access(moved, access, offset);
}

/* Where the member that an insertion or extraction names starts among the scalars. */
static size_t member_start(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMConstIntGetZExtValue(
                   LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1U)) %
               LLVMGetVectorSize(type);
    size_t start = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned index = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < index; i++)
            start += scalar_count(ir_member_type(type, i));
        type = ir_member_type(type, index);
    }
    return start;
}

static ValueList shuffle(Splitter *splitter, LLVMValueRef instruction)
{
    ValueList sources = {0}, pieces = {0};
    append(splitter, &sources, pieces_of(splitter, LLVMGetOperand(instruction, 0)));
    append(splitter, &sources, pieces_of(splitter, LLVMGetOperand(instruction, 1)));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++) {
        int index = LLVMGetMaskValue(instruction, i);
        LIST_PUSH(splitter->arena, &pieces, sources.items[index < 0 ? 0 : index]);
    }
    return pieces;
}

static ValueList compare_exchange(Splitter *splitter, LLVMValueRef instruction)
{
    LLVMValueRef kept = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(splitter->builder, kept);
    ValueList pieces =
        single_piece(splitter, LLVMBuildExtractValue(splitter->builder, kept, 0, ""));
    LIST_PUSH(
        splitter->arena, &pieces,
        LLVMBuildICmp(splitter->builder, LLVMIntEQ, pieces.items[0], LLVMGetOperand(kept, 1), ""));
    return pieces;
}

static ValueList rewrite(Splitter *splitter, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    ValueList pieces = {0};
    switch (ir_opcode(instruction)) {
    case LLVMLoad: move_members(splitter, instruction, type, 0, &pieces); return pieces;
    case LLVMStore:
        pieces = pieces_of(splitter, first);
        move_members(splitter, instruction, LLVMTypeOf(first), 0, &pieces);
        return pieces;
    case LLVMExtractValue:
    case LLVMExtractElement:
        return (ValueList){pieces_of(splitter, first).items + member_start(instruction),
                           scalar_count(type), 0};
    case LLVMInsertValue:
    case LLVMInsertElement: {
        append(splitter, &pieces, pieces_of(splitter, first));
        ValueList inserted = pieces_of(splitter, LLVMGetOperand(instruction, 1));
        size_t start = member_start(instruction);
        for (size_t i = 0; i < inserted.count && start + i < pieces.count; i++)
            pieces.items[start + i] = inserted.items[i];
        return pieces;
    }
    case LLVMShuffleVector: return shuffle(splitter, instruction);
    case LLVMBitCast: return unpack(splitter, pack(splitter, pieces_of(splitter, first)), type);
    case LLVMAtomicCmpXchg: return compare_exchange(splitter, instruction);
    default: return cannot_split(splitter, instruction);
    }
}

void split_composites(Compilation *compilation)
{
    split_values(compilation, &(SplitRules){ir_is_composite, constant_pieces, rewrite});
}
