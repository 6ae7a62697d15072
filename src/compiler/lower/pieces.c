#include "compiler/lower/pieces.h"

#include "compiler/analysis/cfg.h"

ValueList single_piece(Splitter *splitter, LLVMValueRef value)
{
    ValueList pieces = {0};
    LIST_PUSH(splitter->arena, &pieces, value);
    return pieces;
}

ValueList pieces_of(Splitter *splitter, LLVMValueRef value)
{
    if (!splitter->rules->splits(LLVMTypeOf(value)))
        return single_piece(splitter, value);
    if (LLVMIsAConstant(value))
        return splitter->rules->constant_pieces(splitter, value);
    return *(ValueList *)map_get(&splitter->pieces, value);
}

ValueList cannot_split(Splitter *splitter, LLVMValueRef instruction)
{
    char *text = LLVMPrintValueToString(instruction);
    diagnose_error(splitter->compilation->diagnostics, NO_LOCATION,
                   "cannot translate this operation:%s", text);
    LLVMDisposeMessage(text);
    if (ir_kind(instruction) == LLVMVoidTypeKind)
        return (ValueList){0};
    return pieces_of(splitter, LLVMGetPoison(LLVMTypeOf(instruction)));
}

static bool is_affected(const Splitter *splitter, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (splitter->rules->splits(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i))))
            return true;
    return splitter->rules->splits(LLVMTypeOf(instruction));
}

static ValueList rewrite(Splitter *splitter, LLVMValueRef instruction)
{
    ValueList result = {0};
    switch (ir_opcode(instruction)) {
    case LLVMFreeze: return pieces_of(splitter, LLVMGetOperand(instruction, 0));
    case LLVMPHI: {
        ValueList shape = pieces_of(splitter, LLVMGetPoison(LLVMTypeOf(instruction)));
        FOR_EACH (piece, shape)
            LIST_PUSH(splitter->arena, &result,
                      LLVMBuildPhi(splitter->builder, LLVMTypeOf(*piece), ""));
        return result;
    }
    case LLVMSelect: {
        ValueList chosen = pieces_of(splitter, LLVMGetOperand(instruction, 1));
        ValueList other = pieces_of(splitter, LLVMGetOperand(instruction, 2));
        for (size_t i = 0; i < chosen.count; i++)
            LIST_PUSH(splitter->arena, &result,
                      LLVMBuildSelect(splitter->builder, LLVMGetOperand(instruction, 0),
                                      chosen.items[i], other.items[i], ""));
        return result;
    }
    default: return splitter->rules->rewrite(splitter, instruction);
    }
}

static void complete_phi(Splitter *splitter, LLVMValueRef phi)
{
    ValueList phis = pieces_of(splitter, phi);
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        ValueList incoming = pieces_of(splitter, LLVMGetIncomingValue(phi, edge));
        for (size_t i = 0; i < phis.count; i++)
            ir_add_incoming(phis.items[i], incoming.items[i], LLVMGetIncomingBlock(phi, edge));
    }
}

static void split_function(Splitter *splitter, LLVMValueRef function)
{
    Cfg cfg = cfg_build(splitter->arena, function);
    ValueList instructions = cfg_instructions(splitter->arena, &cfg);
    FOR_EACH (instruction, instructions) {
        if (!is_affected(splitter, *instruction))
            continue;
        ir_position(splitter->builder, *instruction);
        ValueList pieces = rewrite(splitter, *instruction);
        LIST_PUSH(splitter->arena, &splitter->replaced, *instruction);
        if (splitter->rules->splits(LLVMTypeOf(*instruction)))
            map_put(&splitter->pieces, *instruction,
                    arena_copy(splitter->arena, &pieces, sizeof pieces));
        else if (pieces.count)
            LLVMReplaceAllUsesWith(*instruction, pieces.items[0]);
    }
    FOR_EACH (instruction, splitter->replaced)
        if (LLVMIsAPHINode(*instruction))
            complete_phi(splitter, *instruction);
    ir_erase_all(splitter->replaced);
}

void split_values(Compilation *compilation, const SplitRules *rules)
{
    ValueList functions = ir_defined_functions(compilation->scratch, compilation->module);
    FOR_EACH (function, functions) {
        Splitter splitter = {.compilation = compilation,
                             .builder = compilation->builder,
                             .arena = compilation->scratch,
                             .rules = rules,
                             .pieces = scratch_map(compilation)};
        split_function(&splitter, *function);
    }
}
