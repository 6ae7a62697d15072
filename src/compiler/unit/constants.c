/* Constants as the bytes that they occupy in memory. */
#include "compiler/unit/passes.h"

#include <string.h>

static bool evaluate(ConstantWriter *writer, LLVMValueRef constant, uint64_t offset,
                     uint64_t *value)
{
    Compilation *compilation = writer->compilation;
    if (LLVMIsAGlobalValue(constant))
        return writer->on_address && writer->on_address(writer, constant, offset, value);
    *value = LLVMIsAConstantInt(constant) ? LLVMConstIntGetZExtValue(constant) : 0;
    if (!LLVMIsAConstantExpr(constant))
        return LLVMIsAConstantInt(constant) || LLVMIsNull(constant);
    if (!evaluate(writer, LLVMGetOperand(constant, 0), offset, value))
        return false;

    switch (LLVMGetConstOpcode(constant)) {
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
    case LLVMIntToPtr:
    case LLVMPtrToInt: return true;
    case LLVMGetElementPtr: {
        ElementAddress address =
            ir_element_address(compilation->scratch, compilation->module, constant);
        *value += (uint64_t)address.offset;
        return !address.terms.count;
    }
    case LLVMAdd: {
        LLVMValueRef addend = LLVMIsAConstantInt(LLVMGetOperand(constant, 1));
        *value += addend ? LLVMConstIntGetZExtValue(addend) : 0;
        return addend;
    }
    default: return false;
    }
}

/* The builder folds constants, and so takes apart integers of any width. */
static void write_number(ConstantWriter *writer, LLVMValueRef number, uint64_t offset)
{
    LLVMBuilderRef builder = writer->compilation->builder;
    LLVMValueRef bits = ir_to_bits(builder, number);
    for (unsigned bit = 0; bit < ir_scalar_bits(LLVMTypeOf(bits)); bit += 8) {
        LLVMValueRef rest = LLVMBuildLShr(builder, bits, ir_constant_like(bits, bit), "");
        LLVMValueRef byte = LLVMBuildIntCast2(builder, rest, writer->compilation->i8, false, "");
        writer->data[offset + bit / 8] = (uint8_t)LLVMConstIntGetZExtValue(byte);
    }
}

bool write_constant(ConstantWriter *writer, LLVMValueRef constant, uint64_t offset)
{
    LLVMModuleRef module = writer->compilation->module;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return true;
    if (LLVMIsAConstantDataSequential(constant)) {
        size_t size;
        const char *bytes = LLVMGetRawDataValues(constant, &size);
        memcpy(writer->data + offset, bytes, size);
        return true;
    }
    if (ir_is_composite(type)) {
        for (uint64_t i = 0; i < ir_member_count(type); i++) {
            LLVMValueRef member = LLVMGetAggregateElement(constant, (unsigned)i);
            if (!member ||
                !write_constant(writer, member, offset + ir_member_offset(module, type, i)))
                return false;
        }
        return true;
    }
    if (!LLVMIsAConstantInt(constant) && !LLVMIsAConstantFP(constant)) {
        uint64_t address;
        if (ir_size_of(module, type) != sizeof address ||
            !evaluate(writer, constant, offset, &address))
            return false;
        constant = constant_i64(writer->compilation, address);
    }
    write_number(writer, constant, offset);
    return true;
}
