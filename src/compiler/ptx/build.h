/* Short spellings of LLVM's builder calls, so that a handler reads like the manual's formula. */
#ifndef CUPEL_COMPILER_PTX_BUILD_H
#define CUPEL_COMPILER_PTX_BUILD_H

#include "compiler/ptx/operation.h"

#define BINARY(name, opcode)                                                             \
    static inline LLVMValueRef name(const Operation *op, LLVMValueRef a, LLVMValueRef b) \
    {                                                                                    \
        return LLVMBuildBinOp(op->builder, opcode, a, b, "");                            \
    }
BINARY(add, LLVMAdd)
BINARY(subtract, LLVMSub)
BINARY(multiply, LLVMMul)
BINARY(bit_and, LLVMAnd)
BINARY(bit_or, LLVMOr)
BINARY(bit_xor, LLVMXor)
BINARY(shift_left, LLVMShl)
#undef BINARY

static inline LLVMValueRef bit_not(const Operation *op, LLVMValueRef a)
{
    return LLVMBuildNot(op->builder, a, "");
}

static inline LLVMValueRef shift_right(const Operation *op, LLVMValueRef a, LLVMValueRef count,
                                       bool is_signed)
{
    return LLVMBuildBinOp(op->builder, is_signed ? LLVMAShr : LLVMLShr, a, count, "");
}

static inline LLVMValueRef compare(const Operation *op, LLVMValueRef a, LLVMIntPredicate predicate,
                                   LLVMValueRef b)
{
    return LLVMBuildICmp(op->builder, predicate, a, b, "");
}

static inline LLVMValueRef choose(const Operation *op, LLVMValueRef condition, LLVMValueRef if_true,
                                  LLVMValueRef if_false)
{
    return LLVMBuildSelect(op->builder, condition, if_true, if_false, "");
}

static inline LLVMTypeRef integer_type(const Operation *op, unsigned bits)
{
    return LLVMIntTypeInContext(op->lowering->context, bits);
}

static inline LLVMTypeRef void_type(const Operation *op)
{
    return LLVMVoidTypeInContext(op->lowering->context);
}

static inline unsigned width_of(LLVMValueRef value)
{
    return ir_scalar_bits(LLVMTypeOf(value));
}

static inline LLVMValueRef word(const Operation *op, uint32_t number)
{
    return LLVMConstInt(integer_type(op, 32), number, false);
}

/* A constant of the same integer type as `like`. */
static inline LLVMValueRef number(LLVMValueRef like, uint64_t value)
{
    return ir_constant_like(like, value);
}

static inline LLVMValueRef resize(const Operation *op, LLVMValueRef value, unsigned bits,
                                  bool is_signed)
{
    return LLVMBuildIntCast2(op->builder, value, integer_type(op, bits), is_signed, "");
}

/* Element `index` of a value that is cut into pieces of `bits` bits. */
static inline LLVMValueRef piece(const Operation *op, LLVMValueRef value, unsigned index,
                                 unsigned bits)
{
    value = ir_to_bits(op->builder, value);
    return resize(op, shift_right(op, value, number(value, (uint64_t)index * bits), false), bits,
                  false);
}

/* The reverse of `piece`: the first is the lowest. */
static inline LLVMValueRef join(const Operation *op, const LLVMValueRef *pieces, unsigned count)
{
    unsigned bits = width_of(pieces[0]);
    LLVMValueRef whole = resize(op, ir_to_bits(op->builder, pieces[0]), bits * count, false);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef next = resize(op, ir_to_bits(op->builder, pieces[i]), bits * count, false);
        whole = bit_or(op, whole, shift_left(op, next, number(next, (uint64_t)i * bits)));
    }
    return whole;
}

/* An intrinsic that is overloaded on the type of its first argument. */
static inline LLVMValueRef generic(const Operation *op, const char *name, LLVMValueRef *arguments,
                                   unsigned count)
{
    return ir_call_intrinsic(op->builder, name, LLVMTypeOf(arguments[0]), arguments, count);
}

static inline LLVMValueRef minimum(const Operation *op, LLVMValueRef a, LLVMValueRef b,
                                   bool is_signed)
{
    return generic(op, is_signed ? "llvm.smin" : "llvm.umin", IR_ARGUMENTS(a, b));
}

static inline LLVMValueRef maximum(const Operation *op, LLVMValueRef a, LLVMValueRef b,
                                   bool is_signed)
{
    return generic(op, is_signed ? "llvm.smax" : "llvm.umax", IR_ARGUMENTS(a, b));
}

static inline LLVMValueRef to_generic(const Operation *op, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(op->builder, pointer,
                                LLVMPointerTypeInContext(op->lowering->context, NVPTX_GENERIC), "");
}

#endif
