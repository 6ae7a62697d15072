/* Loads, stores and atomics.
 *
 * On Apple's GPUs, `volatile` does not make a write visible to other cores. So a volatile word in
 * device memory is a relaxed atomic, and any other volatile access there is coherent; as is every
 * access of a kernel that has a device-wide fence.
 */
#include "compiler/msl/printer.h"

static const char *space_name(LLVMValueRef address)
{
    static const char *const names[] = {[NVPTX_GENERIC] = "thread",
                                        [NVPTX_GLOBAL] = "device",
                                        [NVPTX_SHARED] = "threadgroup",
                                        [NVPTX_CONSTANT] = "constant"};
    return names[ir_space(address)];
}

static const char *atomic_cell(Printer *printer, LLVMValueRef access, const char *type)
{
    LLVMValueRef address = ir_accessed_address(access);
    return arena_format(printer->arena, "(%s atomic_%s *)%s", space_name(address), type,
                        operand_text(printer, address));
}

static Expression update(Printer *printer, LLVMValueRef atomic)
{
    static const char *const functions[] = {
        [LLVMAtomicRMWBinOpXchg] = "exchange",  [LLVMAtomicRMWBinOpAdd] = "fetch_add",
        [LLVMAtomicRMWBinOpSub] = "fetch_sub",  [LLVMAtomicRMWBinOpAnd] = "fetch_and",
        [LLVMAtomicRMWBinOpOr] = "fetch_or",    [LLVMAtomicRMWBinOpXor] = "fetch_xor",
        [LLVMAtomicRMWBinOpMax] = "fetch_max",  [LLVMAtomicRMWBinOpMin] = "fetch_min",
        [LLVMAtomicRMWBinOpUMax] = "fetch_max", [LLVMAtomicRMWBinOpUMin] = "fetch_min",
    };
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    const char *operand = expression_of(printer, LLVMGetOperand(atomic, 1)).text;
    if (operation == LLVMAtomicRMWBinOpMax || operation == LLVMAtomicRMWBinOpMin)
        return SIMPLE(printer, "uint(atomic_%s_explicit(%s, int(%s), memory_order_relaxed))",
                      functions[operation], atomic_cell(printer, atomic, "int"), operand);
    return SIMPLE(printer, "atomic_%s_explicit(%s, %s, memory_order_relaxed)", functions[operation],
                  atomic_cell(printer, atomic, "uint"), operand);
}

static Expression atomic_move(Printer *printer, LLVMValueRef access, bool is_float)
{
    const char *cell = atomic_cell(printer, access, "uint");
    if (LLVMIsALoadInst(access)) {
        Expression word = SIMPLE(printer, "atomic_load_explicit(%s, memory_order_relaxed)", cell);
        return is_float ? SIMPLE(printer, "as_type<float>(%s)", word.text) : word;
    }
    Expression word = expression_of(printer, LLVMGetOperand(access, 0));
    if (is_float)
        word = SIMPLE(printer, "as_type<uint>(%s)", word.text);
    return SIMPLE(printer, "atomic_store_explicit(%s, %s, memory_order_relaxed)", cell, word.text);
}

static const char *memory_type(Printer *printer, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return "u32x4";
    bool is_float =
        LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMHalfTypeKind;
    return arena_format(printer->arena, "%c%u", is_float ? 'f' : 'u', ir_scalar_bits(type));
}

static Expression move(Printer *printer, LLVMValueRef access)
{
    LLVMValueRef address = ir_accessed_address(access),
                 moved = LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0);
    bool in_device = ir_space(address) == NVPTX_GLOBAL,
         shared = in_device || ir_space(address) == NVPTX_SHARED;
    bool is_volatile = shared && LLVMGetVolatile(access);
    if ((shared && LLVMIsAtomic(access)) ||
        (in_device && is_volatile && ir_scalar_bits(LLVMTypeOf(moved)) == 32))
        return atomic_move(printer, access, ir_kind(moved) == LLVMFloatTypeKind);

    bool coherent = in_device && (is_volatile || printer->coherent);
    if (coherent)
        require_language(printer, 320);
    Expression place =
        COMPOUND(printer, "*(%s%s%s cu::%s *)%s", is_volatile ? "volatile " : "",
                 coherent ? "coherent(device) " : "", space_name(address),
                 memory_type(printer, LLVMTypeOf(moved)), operand_text(printer, address));
    return moved == access
               ? place
               : COMPOUND(printer, "%s = %s", place.text, expression_of(printer, moved).text);
}

Expression access_expression(Printer *printer, LLVMValueRef access)
{
    if (LLVMIsAAtomicRMWInst(access))
        return update(printer, access);
    if (!LLVMIsAAtomicCmpXchgInst(access))
        return move(printer, access);
    const char *cell = atomic_cell(printer, access, "uint"),
               *expected = expression_of(printer, LLVMGetOperand(access, 1)).text;
    return SIMPLE(printer, "cu::compare_exchange(%s, %s, %s)", cell, expected,
                  expression_of(printer, LLVMGetOperand(access, 2)).text);
}
