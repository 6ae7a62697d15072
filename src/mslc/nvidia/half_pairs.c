/* NVIDIA's GPUs compute two halves in one instruction, and cupel's MSL is scalar. Where two halves
 * are packed into a word, the like operations that led to each become operations on pairs. */
#include "compiler/ir.h"
#include "mslc/nvidia/lower.h"

enum { HALF_BITS = 16, MOST_OPERANDS = 3, DEEPEST = 32 };

typedef struct {
    LLVMBuilderRef builder;
    LLVMBasicBlockRef block;
    LLVMTypeRef word, pair;
} Pairing;

/* The first operand of an instruction with that opcode. NULL for anything else, and for NULL. */
static LLVMValueRef under(LLVMOpcode opcode, LLVMValueRef value)
{
    return value && ir_opcode(value) == opcode ? LLVMGetOperand(value, 0) : NULL;
}

static LLVMValueRef under_shift(LLVMOpcode opcode, LLVMValueRef value)
{
    LLVMValueRef shifted = under(opcode, value);
    if (!shifted || ir_kind(value) != LLVMIntegerTypeKind)
        return NULL;
    return LLVMGetOperand(value, 1) == ir_constant_like(value, HALF_BITS) ? shifted : NULL;
}

static LLVMValueRef half_in(LLVMValueRef word)
{
    LLVMValueRef half = under(LLVMBitCast, under(LLVMZExt, word));
    return half && ir_kind(half) == LLVMHalfTypeKind ? half : NULL;
}

/* How many operands an operation has, if it has a form for pairs and nothing else needs it. */
static unsigned movable_operands(const Pairing *pairing, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != pairing->block ||
        LLVMGetNextUse(LLVMGetFirstUse(value)))
        return 0;
    switch (ir_opcode(value)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: return 2;
    default: return string_equals(ir_callee_name(value), "llvm.fma.f16") ? 3 : 0;
    }
}

static bool are_alike(const Pairing *pairing, LLVMValueRef low, LLVMValueRef high)
{
    return movable_operands(pairing, low) && movable_operands(pairing, high) &&
           ir_opcode(low) == ir_opcode(high);
}

static LLVMValueRef gather(const Pairing *pairing, LLVMValueRef low, LLVMValueRef high)
{
    LLVMValueRef word = under(LLVMTrunc, under(LLVMBitCast, low));
    if (word && LLVMTypeOf(word) == pairing->word &&
        word == under_shift(LLVMLShr, under(LLVMTrunc, under(LLVMBitCast, high))))
        return LLVMBuildBitCast(pairing->builder, word, pairing->pair, "");
    LLVMValueRef pair = LLVMGetPoison(pairing->pair);
    for (unsigned i = 0; i < 2; i++)
        pair = LLVMBuildInsertElement(pairing->builder, pair, i ? high : low,
                                      LLVMConstInt(pairing->word, i, false), "");
    return pair;
}

static LLVMValueRef pair_of(const Pairing *pairing, LLVMValueRef low, LLVMValueRef high,
                            unsigned depth)
{
    if (depth == DEEPEST || !are_alike(pairing, low, high))
        return gather(pairing, low, high);
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    unsigned count = movable_operands(pairing, low);
    for (unsigned i = 0; i < count; i++)
        operands[i] = pair_of(pairing, LLVMGetOperand(low, i), LLVMGetOperand(high, i), depth + 1);
    return ir_callee(low)
               ? ir_call_intrinsic(pairing->builder, "llvm.fma", pairing->pair, operands, count)
               : LLVMBuildBinOp(pairing->builder, ir_opcode(low), operands[0], operands[1], "");
}

static void pair_word(Pairing *pairing, LLVMValueRef word)
{
    pairing->block = LLVMGetInstructionParent(word);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef low = half_in(LLVMGetOperand(word, i)),
                     high = half_in(under_shift(LLVMShl, LLVMGetOperand(word, !i)));
        if (!low || !high || !are_alike(pairing, low, high))
            continue;
        LLVMPositionBuilderBefore(pairing->builder, word);
        ir_replace(word, LLVMBuildBitCast(pairing->builder, pair_of(pairing, low, high, 0),
                                          pairing->word, ""));
        return;
    }
}

void nvidia_pair_halves(Arena *arena, LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    Pairing pairing = {.builder = LLVMCreateBuilderInContext(context),
                       .word = LLVMInt32TypeInContext(context),
                       .pair = LLVMVectorType(LLVMHalfTypeInContext(context), 2)};
    ValueList instructions = ir_module_instructions(arena, module);
    FOR_EACH (each, instructions)
        if (ir_opcode(*each) == LLVMOr && LLVMTypeOf(*each) == pairing.word)
            pair_word(&pairing, *each);
    LLVMDisposeBuilder(pairing.builder);
}
