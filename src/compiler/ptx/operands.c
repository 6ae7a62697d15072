/* Reading and writing operands. A register holds bits, whatever type it was declared with. */
#include "compiler/ptx/operation.h"

#include <string.h>

static const char lane_letters[] = "xyzwrgba";

static LLVMTypeRef integer_type(const PtxLowering *lowering, unsigned bits)
{
    return LLVMIntTypeInContext(lowering->context, bits);
}

static LLVMTypeRef pointer_type(const PtxLowering *lowering, PtxSpace space)
{
    return LLVMPointerTypeInContext(lowering->context, space == PTX_PARAM ? PTX_GENERIC : space);
}

static unsigned register_bits(const PtxSymbol *symbol)
{
    return LLVMGetTypeKind(symbol->type) == LLVMPointerTypeKind ? 64 : ir_scalar_bits(symbol->type);
}

static void fail_undeclared(PtxLowering *lowering, const PtxOperand *operand)
{
    ptx_fail(lowering, "'%s%s%s' is not declared", operand->name, operand->selector ? "." : "",
             operand->selector ? operand->selector : "");
}

/* The alloca of the register, or of the lane that the operand selects. */
static LLVMValueRef register_storage(PtxLowering *lowering, const PtxOperand *operand,
                                     const PtxSymbol *symbol)
{
    if (!operand->selector && symbol->lanes == 1)
        return symbol->storage[0];
    const char *letter = operand->selector && !operand->selector[1]
                             ? strchr(lane_letters, *operand->selector)
                             : NULL;
    unsigned lane = letter ? (unsigned)(letter - lane_letters) % PTX_MAX_LANES : PTX_MAX_LANES;
    if (lane < symbol->lanes)
        return symbol->storage[lane];
    if (operand->selector)
        ptx_fail(lowering, "'%s' has no part .%s", operand->name, operand->selector);
    else
        ptx_fail(lowering, "'%s' is a vector", operand->name);
    return symbol->storage[0];
}

/* Global addresses are generic ones, and going through a generic pointer lets LLVM cancel the
 * conversion against the one that made the number. */
LLVMValueRef ptx_pointer_in(PtxLowering *lowering, LLVMValueRef number, PtxSpace space)
{
    LLVMValueRef pointer =
        LLVMBuildIntToPtr(lowering->builder, number,
                          pointer_type(lowering, space == PTX_GLOBAL ? PTX_GENERIC : space), "");
    return LLVMBuildPointerCast(lowering->builder, pointer, pointer_type(lowering, space), "");
}

LLVMValueRef ptx_number_in(PtxLowering *lowering, LLVMValueRef pointer, PtxSpace space)
{
    LLVMTypeRef type = pointer_type(lowering, space == PTX_GLOBAL ? PTX_GENERIC : space);
    return LLVMBuildPtrToInt(lowering->builder,
                             LLVMBuildPointerCast(lowering->builder, pointer, type, ""),
                             integer_type(lowering, 64), "");
}

static LLVMValueRef offset_by(PtxLowering *lowering, LLVMValueRef pointer, uint64_t bytes)
{
    return bytes ? ir_offset(lowering->builder, pointer,
                             LLVMConstInt(integer_type(lowering, 64), bytes, false))
                 : pointer;
}

static LLVMValueRef variable_address(PtxLowering *lowering, const PtxOperand *operand,
                                     const PtxSymbol *symbol)
{
    uint64_t scale = 1;
    if (operand->indexed && symbol->variable)
        scale = symbol->variable->lanes * ptx_types[symbol->variable->type].bits / 8;
    else if (operand->indexed || operand->selector)
        ptx_fail(lowering, "a part of '%s' cannot be named this way", operand->name);
    return offset_by(lowering, symbol->storage[0], operand->bits * scale);
}

/* The bits that a name stands for, at their own width and without any offset to a register. */
static LLVMValueRef read_name(PtxLowering *lowering, const PtxOperand *operand,
                              const PtxSymbol *symbol)
{
    if (!symbol) {
        LLVMValueRef special = ptx_special_register(lowering, operand);
        if (special)
            return special;
        fail_undeclared(lowering, operand);
    } else if (symbol->kind == SYMBOL_REGISTER) {
        LLVMValueRef storage = register_storage(lowering, operand, symbol);
        return ir_to_bits(lowering->builder,
                          LLVMBuildLoad2(lowering->builder, symbol->type, storage, ""));
    } else if (symbol->kind == SYMBOL_VARIABLE) {
        return ptx_number_in(lowering, variable_address(lowering, operand, symbol),
                             operand->generic ? PTX_GENERIC : symbol->space);
    } else {
        ptx_fail(lowering, "'%s' is a label", operand->name);
    }
    return LLVMConstNull(integer_type(lowering, 64));
}

static void check_width(PtxLowering *lowering, const char *name, unsigned bits, PtxType type)
{
    unsigned needed = ptx_types[type].bits;
    if ((bits == 1) != (needed == 1))
        ptx_fail(lowering, "'%s' is %s predicate", name, bits == 1 ? "a" : "not a");
    else if (bits < needed)
        ptx_fail(lowering, "'%s' has %u bits, where %u are needed", name, bits, needed);
}

LLVMValueRef ptx_constant(PtxLowering *lowering, const PtxOperand *operand, PtxType type)
{
    LLVMTypeRef result = ptx_llvm_type(lowering, type);
    unsigned bits = ptx_types[type].bits;
    if (operand->kind == OPERAND_INTEGER) {
        if (type == PTX_F32 || type == PTX_F64)
            return LLVMConstReal(result, (double)(int64_t)operand->bits);
        uint64_t value = bits == 1 ? operand->bits != 0 : operand->bits;
        if (bits < 64)
            value &= (UINT64_C(1) << bits) - 1;
        return LLVMConstBitCast(LLVMConstInt(integer_type(lowering, bits), value, false), result);
    }
    bool is_real = operand->kind == OPERAND_FLOAT || operand->kind == OPERAND_DOUBLE;
    if (!is_real || (bits != 32 && bits != 64 && type != PTX_F16)) {
        ptx_fail(lowering, "an operand does not suit the type .%s", ptx_types[type].name);
        return LLVMConstNull(result);
    }
    /* Bits that are given exactly are kept, whatever NaN they spell. */
    if (bits == (operand->kind == OPERAND_FLOAT ? 32 : 64))
        return LLVMConstBitCast(LLVMConstInt(integer_type(lowering, bits), operand->bits, false),
                                result);
    PtxType real = bits == 16 ? PTX_F16 : bits == 32 ? PTX_F32 : PTX_F64;
    return LLVMConstBitCast(LLVMConstReal(ptx_llvm_type(lowering, real), ptx_real_value(operand)),
                            result);
}

LLVMValueRef ptx_read(PtxLowering *lowering, const PtxOperand *operand, PtxType type)
{
    if (operand->kind != OPERAND_NAME)
        return ptx_constant(lowering, operand, type);
    LLVMBuilderRef builder = lowering->builder;
    const PtxSymbol *symbol = ptx_lookup(lowering, operand->name);
    LLVMValueRef value = read_name(lowering, operand, symbol);
    check_width(lowering, operand->name, ir_scalar_bits(LLVMTypeOf(value)), type);
    value =
        LLVMBuildIntCast2(builder, value, integer_type(lowering, ptx_types[type].bits), false, "");

    bool is_variable = symbol && symbol->kind == SYMBOL_VARIABLE;
    if (operand->negated || (operand->inverted && type != PTX_PRED) ||
        (!is_variable && (operand->indexed || operand->bits)))
        ptx_fail(lowering, "'%s' cannot be part of an expression here", operand->name);
    if (operand->inverted)
        value = LLVMBuildNot(builder, value, "");
    return ir_from_bits(builder, value, ptx_llvm_type(lowering, type));
}

void ptx_write(PtxLowering *lowering, const PtxOperand *operand, PtxType type, LLVMValueRef value)
{
    if (operand->kind != OPERAND_NAME || operand->inverted || operand->negated || operand->bits) {
        ptx_fail(lowering, "the destination is not a register");
        return;
    }
    if (string_equals(operand->name, "_"))
        return;
    const PtxSymbol *symbol = ptx_lookup(lowering, operand->name);
    if (!symbol || symbol->kind != SYMBOL_REGISTER) {
        ptx_fail(lowering, "'%s' is not a declared register", operand->name);
        return;
    }
    LLVMBuilderRef builder = lowering->builder;
    check_width(lowering, operand->name, register_bits(symbol), type);
    value =
        LLVMBuildIntCast2(builder, ir_to_bits(builder, value),
                          integer_type(lowering, register_bits(symbol)), ptx_is_signed(type), "");
    LLVMBuildStore(builder, ir_from_bits(builder, value, symbol->type),
                   register_storage(lowering, operand, symbol));
}

uint64_t ptx_immediate(PtxLowering *lowering, const PtxOperand *operand)
{
    if (operand->kind == OPERAND_INTEGER)
        return operand->bits;
    ptx_fail(lowering, "an operand must be an integer constant");
    return 0;
}

LLVMValueRef ptx_address(PtxLowering *lowering, const PtxOperand *operand, PtxSpace space)
{
    if (operand->kind == OPERAND_ADDRESS && operand->items.count == 1) {
        operand = operand->items.items;
    } else if (!operand->indexed) {
        ptx_fail(lowering, "expected an address in brackets");
        return LLVMConstNull(pointer_type(lowering, space));
    }
    if (operand->kind != OPERAND_NAME)
        return ptx_pointer_in(lowering, ptx_constant(lowering, operand, PTX_U64), space);

    const PtxSymbol *symbol = ptx_lookup(lowering, operand->name);
    if (symbol && symbol->kind == SYMBOL_VARIABLE) {
        if (space != PTX_GENERIC && space != symbol->space)
            ptx_fail(lowering, "'%s' lies in another state space", operand->name);
        return variable_address(lowering, operand, symbol);
    }
    LLVMValueRef base = read_name(lowering, operand, symbol);
    check_width(lowering, operand->name, ir_scalar_bits(LLVMTypeOf(base)),
                space == PTX_GENERIC || space == PTX_GLOBAL ? PTX_U64 : PTX_U32);
    if (operand->indexed || operand->negated || operand->inverted)
        ptx_fail(lowering, "an address is a register plus a constant");
    return offset_by(lowering, ptx_pointer_in(lowering, base, space), operand->bits);
}

const PtxOperand *ptx_elements(PtxLowering *lowering, const PtxOperand *operand, unsigned count)
{
    static const char *const lanes[PTX_MAX_LANES] = {"x", "y", "z", "w"};
    if (operand->kind == OPERAND_VECTOR && operand->items.count == count)
        return operand->items.items;
    if (operand->kind != OPERAND_VECTOR && count == 1)
        return operand;

    PtxOperand *elements = ARENA_NEW(lowering->arena, PtxOperand, count);
    if (operand->kind != OPERAND_NAME || operand->selector || count > PTX_MAX_LANES) {
        ptx_fail(lowering, "an operand must have %u element%s", count, count == 1 ? "" : "s");
        return elements;
    }
    for (unsigned i = 0; i < count; i++) {
        elements[i] = *operand;
        elements[i].selector = lanes[i];
    }
    return elements;
}

void ptx_read_elements(Operation *op, const PtxOperand *operand, PtxType type, unsigned count,
                       LLVMValueRef *values)
{
    const PtxOperand *elements = ptx_elements(op->lowering, operand, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = ptx_read(op->lowering, &elements[i], type);
}

void ptx_write_elements(Operation *op, PtxType type, unsigned count, const LLVMValueRef *values)
{
    const PtxOperand *elements = ptx_elements(op->lowering, op->destination, count);
    for (unsigned i = 0; i < count; i++)
        ptx_write(op->lowering, &elements[i], type, values[i]);
}
