/* lower_copies: turns memcpy, memmove and memset into loads and stores, as wide as the alignment
 * allows: straight code for a small constant size, and loops otherwise.
 *
 * expand_local_copies: does so early for small copies between a local variable and other memory.
 * LLVM keeps a variable out of registers if such copies are all that touch it.
 */
#include "compiler/intrinsics.h"
#include "compiler/lower/passes.h"

#include <string.h>

enum { WIDEST_ACCESS = 16, MOST_STRAIGHT_ACCESSES = 32 };

typedef struct {
    Compilation *compilation;
    LLVMValueRef call, to;
    LLVMValueRef from; /* NULL for memset */
    unsigned alignment;
    bool is_volatile;
} Copy;

static unsigned argument_alignment(LLVMValueRef call, unsigned index)
{
    uint64_t alignment = ir_argument_alignment(call, index);
    return alignment < WIDEST_ACCESS ? (unsigned)alignment : WIDEST_ACCESS;
}

static LLVMValueRef annotate(const Copy *copy, LLVMValueRef access, unsigned size)
{
    LLVMSetAlignment(access, size);
    LLVMSetVolatile(access, copy->is_volatile);
    return access;
}

static LLVMValueRef read_piece(const Copy *copy, LLVMValueRef offset, unsigned size)
{
    LLVMBuilderRef builder = copy->compilation->builder;
    LLVMTypeRef type = LLVMIntTypeInContext(copy->compilation->context, 8 * size);
    if (copy->from)
        return annotate(
            copy, LLVMBuildLoad2(builder, type, ir_offset(builder, copy->from, offset), ""), size);
    LLVMValueRef pattern = LLVMBuildZExt(builder, LLVMGetOperand(copy->call, 1), type, "");
    for (unsigned filled = 8; filled < 8 * size; filled *= 2)
        pattern =
            LLVMBuildOr(builder, pattern,
                        LLVMBuildShl(builder, pattern, ir_constant_like(pattern, filled), ""), "");
    return pattern;
}

static void write_piece(const Copy *copy, LLVMValueRef offset, LLVMValueRef piece)
{
    LLVMBuilderRef builder = copy->compilation->builder;
    annotate(copy, LLVMBuildStore(builder, piece, ir_offset(builder, copy->to, offset)),
             ir_scalar_bits(LLVMTypeOf(piece)) / 8);
}

/* Everything is read first, so the ranges may overlap. */
static void build_straight(const Copy *copy, uint64_t size)
{
    Compilation *compilation = copy->compilation;
    ValueList offsets = {0}, pieces = {0};
    uint64_t offset = 0;
    for (unsigned step = copy->alignment; step; step /= 2) {
        for (; size - offset >= step; offset += step) {
            LIST_PUSH(compilation->scratch, &offsets, constant_i64(compilation, offset));
            LIST_PUSH(compilation->scratch, &pieces,
                      read_piece(copy, constant_i64(compilation, offset), step));
        }
    }
    for (size_t i = 0; i < pieces.count; i++)
        write_piece(copy, offsets.items[i], pieces.items[i]);
}

/* Covers [start, end) in pieces of `step` bytes, from the end where `backward` holds. */
static void build_loop(const Copy *copy, LLVMValueRef start, LLVMValueRef end, unsigned step,
                       LLVMValueRef backward)
{
    Compilation *compilation = copy->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMBasicBlockRef before = ir_split_before(builder, copy->call);
    LLVMBasicBlockRef after = LLVMGetInstructionParent(copy->call), body = ir_block_before(after);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, start, end, ""), body, after);

    LLVMPositionBuilderAtEnd(builder, body);
    LLVMValueRef done = LLVMBuildPhi(builder, compilation->i64, "");
    LLVMValueRef next = LLVMBuildAdd(builder, done, constant_i64(compilation, step), ""),
                 offset = done;
    if (backward)
        offset = LLVMBuildSelect(builder, backward, LLVMBuildSub(builder, end, next, ""), done, "");
    write_piece(copy, offset, read_piece(copy, offset, step));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, end, ""), body, after);
    ir_add_incoming(done, start, before);
    ir_add_incoming(done, next, body);
    ir_position(builder, copy->call);
}

static LLVMValueRef generic_bits(Compilation *compilation, LLVMValueRef pointer)
{
    return ir_to_bits(compilation->builder, LLVMBuildPointerCast(compilation->builder, pointer,
                                                                 compilation->pointer, ""));
}

static LLVMValueRef lower(Compilation *compilation, LLVMValueRef call)
{
    LLVMBuilderRef builder = compilation->builder;
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET)
        return NULL;
    Copy copy = {
        .compilation = compilation,
        .call = call,
        .to = LLVMGetOperand(call, 0),
        .from = intrinsic == INTRINSIC_MEMSET ? NULL : LLVMGetOperand(call, 1),
        .alignment = argument_alignment(call, 0),
        .is_volatile = !ir_is_zero(LLVMGetOperand(call, 3)),
    };
    if (copy.from && argument_alignment(call, 1) < copy.alignment)
        copy.alignment = argument_alignment(call, 1);

    LLVMValueRef size = LLVMBuildZExt(builder, LLVMGetOperand(call, 2), compilation->i64, "");
    LLVMValueRef zero = constant_i64(compilation, 0);
    if (LLVMIsAConstantInt(size) &&
        LLVMConstIntGetZExtValue(size) / copy.alignment <= MOST_STRAIGHT_ACCESSES) {
        build_straight(&copy, LLVMConstIntGetZExtValue(size));
    } else if (intrinsic == INTRINSIC_MEMMOVE) {
        LLVMValueRef to = generic_bits(compilation, copy.to);
        build_loop(
            &copy, zero, size, 1,
            LLVMBuildICmp(builder, LLVMIntUGT, to, generic_bits(compilation, copy.from), ""));
    } else {
        LLVMValueRef whole =
            LLVMBuildAnd(builder, size, constant_i64(compilation, -(uint64_t)copy.alignment), "");
        build_loop(&copy, zero, whole, copy.alignment, NULL);
        if (copy.alignment > 1)
            build_loop(&copy, whole, size, 1, NULL);
    }
    return zero;
}

void lower_copies(Compilation *compilation)
{
    replace_instructions(compilation, lower);
}

static LLVMValueRef expand_local_copy(Compilation *compilation, LLVMValueRef call)
{
    if (intrinsic_of(call) != INTRINSIC_MEMCPY || !LLVMIsAConstantInt(LLVMGetOperand(call, 2)) ||
        !ir_is_zero(LLVMGetOperand(call, 3)))
        return NULL;
    LLVMValueRef ends[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
    bool fills = LLVMIsAAllocaInst(ir_pointer_base(ends[0]));
    uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    unsigned alignments[] = {argument_alignment(call, 0), argument_alignment(call, 1)};
    unsigned step = alignments[fills];
    while (size % step)
        step /= 2;
    if (fills == (LLVMIsAAllocaInst(ir_pointer_base(ends[1])) != NULL) || step < 4 ||
        size / step > MOST_STRAIGHT_ACCESSES)
        return NULL;
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = step > 4 ? LLVMVectorType(compilation->i32, step / 4) : compilation->i32;
    for (uint64_t offset = 0; offset < size; offset += step) {
        LLVMValueRef at = constant_i64(compilation, offset);
        LLVMValueRef load = LLVMBuildLoad2(builder, type, ir_offset(builder, ends[1], at), "");
        LLVMSetAlignment(load, alignments[1] < step ? alignments[1] : step);
        LLVMSetAlignment(LLVMBuildStore(builder, load, ir_offset(builder, ends[0], at)),
                         alignments[0] < step ? alignments[0] : step);
    }
    return call;
}

void expand_local_copies(Compilation *compilation)
{
    replace_instructions(compilation, expand_local_copy);
}
