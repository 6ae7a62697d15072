/* lower_atomics: leaves only what Metal has, which is relaxed atomics on 32-bit integers, and
 * fences. A stronger order becomes fences around a relaxed operation; another type or operation
 * calls the device library.
 */
#include "compiler/intrinsics.h"
#include "compiler/library.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

#include <string.h>

static const struct {
    const char *name;
    LLVMOpcode opcode;
    const char *intrinsic;
    bool native;
} operations[] = {
    [LLVMAtomicRMWBinOpXchg] = {"xchg", .native = true},
    [LLVMAtomicRMWBinOpAdd] = {"add", LLVMAdd, .native = true},
    [LLVMAtomicRMWBinOpSub] = {"sub", LLVMSub, .native = true},
    [LLVMAtomicRMWBinOpAnd] = {"and", LLVMAnd, .native = true},
    [LLVMAtomicRMWBinOpOr] = {"or", LLVMOr, .native = true},
    [LLVMAtomicRMWBinOpXor] = {"xor", LLVMXor, .native = true},
    [LLVMAtomicRMWBinOpMax] = {"max", .intrinsic = "llvm.smax", .native = true},
    [LLVMAtomicRMWBinOpMin] = {"min", .intrinsic = "llvm.smin", .native = true},
    [LLVMAtomicRMWBinOpUMax] = {"umax", .intrinsic = "llvm.umax", .native = true},
    [LLVMAtomicRMWBinOpUMin] = {"umin", .intrinsic = "llvm.umin", .native = true},
    [LLVMAtomicRMWBinOpNand] = {.name = "nand"},
    [LLVMAtomicRMWBinOpFAdd] = {"fadd", .opcode = LLVMFAdd},
    [LLVMAtomicRMWBinOpFSub] = {"fsub", .opcode = LLVMFSub},
    [LLVMAtomicRMWBinOpFMax] = {"fmax", .intrinsic = "llvm.maxnum"},
    [LLVMAtomicRMWBinOpFMin] = {"fmin", .intrinsic = "llvm.minnum"},
    [LLVMAtomicRMWBinOpFMaximum] = {"fmaximum", .intrinsic = "llvm.maximum"},
    [LLVMAtomicRMWBinOpFMinimum] = {"fminimum", .intrinsic = "llvm.minimum"},
    [LLVMAtomicRMWBinOpUIncWrap] = {.name = "uinc_wrap"},
    [LLVMAtomicRMWBinOpUDecWrap] = {.name = "udec_wrap"},
    [LLVMAtomicRMWBinOpUSubCond] = {.name = "usub_cond"},
    [LLVMAtomicRMWBinOpUSubSat] = {"usub_sat", .intrinsic = "llvm.usub.sat"},
};

LLVMValueRef build_atomic_update(Compilation *compilation, LLVMAtomicRMWBinOp operation,
                                 LLVMValueRef old, LLVMValueRef operand)
{
    LLVMBuilderRef builder = compilation->builder;
    if (operations[operation].opcode)
        return LLVMBuildBinOp(builder, operations[operation].opcode, old, operand, "");
    if (operations[operation].intrinsic)
        return ir_call_intrinsic(builder, operations[operation].intrinsic, LLVMTypeOf(old),
                                 IR_ARGUMENTS(old, operand));
    if (operation == LLVMAtomicRMWBinOpXchg)
        return operand;
    if (operation == LLVMAtomicRMWBinOpNand)
        return LLVMBuildNot(builder, LLVMBuildAnd(builder, old, operand, ""), "");

    LLVMValueRef one = ir_constant_like(old, 1);
    if (operation == LLVMAtomicRMWBinOpUDecWrap) {
        LLVMValueRef less = LLVMBuildSub(builder, old, one, "");
        return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, less, operand, ""), less,
                               operand, "");
    }
    LLVMValueRef below = LLVMBuildICmp(builder, LLVMIntULT, old, operand, "");
    if (operation == LLVMAtomicRMWBinOpUIncWrap)
        return LLVMBuildSelect(builder, below, LLVMBuildAdd(builder, old, one, ""),
                               ir_constant_like(old, 0), "");
    return LLVMBuildSelect(builder, below, old, LLVMBuildSub(builder, old, operand, ""), "");
}

typedef struct {
    Compilation *compilation;
    LLVMModuleRef library;
} Lowering;

static void build_fence(Compilation *compilation, bool block_only)
{
    ir_call(compilation->builder, block_only ? "__msl_fence_block" : "__msl_fence_device",
            compilation->void_type, NULL, 0);
}

static void build_fence_for(Compilation *compilation, LLVMValueRef atomic)
{
    if (LLVMIsAtomicSingleThread(atomic))
        return;
    LLVMValueRef address = ir_accessed_address(atomic);
    unsigned block = LLVMGetSyncScopeID(compilation->context, "block", strlen("block"));
    build_fence(compilation, LLVMGetAtomicSyncScopeID(atomic) == block ||
                                 (address && ir_space(ir_pointer_base(address)) == NVPTX_SHARED));
}

static void relax(Compilation *compilation, LLVMValueRef atomic)
{
    bool exchange = LLVMIsAAtomicCmpXchgInst(atomic);
    LLVMAtomicOrdering order =
        exchange ? LLVMGetCmpXchgSuccessOrdering(atomic) : LLVMGetOrdering(atomic);
    bool acquires = order == LLVMAtomicOrderingAcquire || order > LLVMAtomicOrderingRelease;
    if (exchange) {
        acquires |= LLVMGetCmpXchgFailureOrdering(atomic) > LLVMAtomicOrderingMonotonic;
        LLVMSetCmpXchgSuccessOrdering(atomic, LLVMAtomicOrderingMonotonic);
        LLVMSetCmpXchgFailureOrdering(atomic, LLVMAtomicOrderingMonotonic);
    } else {
        LLVMSetOrdering(atomic, LLVMAtomicOrderingMonotonic);
    }
    ir_position(compilation->builder, LLVMGetNextInstruction(atomic));
    if (acquires && !LLVMIsAStoreInst(atomic))
        build_fence_for(compilation, atomic);
    ir_position(compilation->builder, atomic);
    if (order >= LLVMAtomicOrderingRelease)
        build_fence_for(compilation, atomic);
}

static const char *type_suffix(Compilation *compilation, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return arena_format(compilation->scratch, "v%u%s", LLVMGetVectorSize(type),
                            type_suffix(compilation, LLVMGetElementType(type)));
    case LLVMBFloatTypeKind: return "bf16";
    case LLVMPointerTypeKind: return "i64";
    default:
        return arena_format(compilation->scratch, "%c%u",
                            LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? 'i' : 'f',
                            ir_scalar_bits(type));
    }
}

/* The library's function for an operation, or NULL. */
static const char *routine(Lowering *lowering, const char *operation, LLVMTypeRef type)
{
    Compilation *compilation = lowering->compilation;
    if (!lowering->library)
        lowering->library = library_open(compilation);
    const char *name = arena_format(compilation->scratch, "__cupel_atomic_%s_%s", operation,
                                    type_suffix(compilation, type));
    return lowering->library && library_find(lowering->library, name) ? name : NULL;
}

static LLVMValueRef generic_address(Compilation *compilation, LLVMValueRef atomic)
{
    return LLVMBuildPointerCast(compilation->builder, ir_accessed_address(atomic),
                                compilation->pointer, "");
}

static LLVMTypeRef bits_type(Compilation *compilation, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(compilation->context,
                                8 * (unsigned)ir_size_of(compilation->module, type));
}

/* Gives the old value. */
static LLVMValueRef build_compare_exchange(Lowering *lowering, LLVMValueRef address,
                                           LLVMValueRef expected, LLVMValueRef desired)
{
    Compilation *compilation = lowering->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(expected);
    if (type == compilation->i32)
        return LLVMBuildExtractValue(builder,
                                     LLVMBuildAtomicCmpXchg(builder, address, expected, desired,
                                                            LLVMAtomicOrderingMonotonic,
                                                            LLVMAtomicOrderingMonotonic, false),
                                     0, "");
    const char *name = routine(lowering, "cas", type);
    if (name)
        return ir_call(builder, name, type, IR_ARGUMENTS(address, expected, desired));
    diagnose_error(compilation->diagnostics, NO_LOCATION,
                   "atomic operations on %u bits are not supported", ir_scalar_bits(type));
    return expected;
}

static void lower_compare_exchange(Lowering *lowering, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = lowering->compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(atomic, 1));
    if (type == lowering->compilation->i32)
        return;
    LLVMValueRef expected = ir_to_bits(builder, LLVMGetOperand(atomic, 1));
    LLVMValueRef desired = ir_to_bits(builder, LLVMGetOperand(atomic, 2));
    LLVMValueRef old = build_compare_exchange(
        lowering, generic_address(lowering->compilation, atomic), expected, desired);
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(atomic)),
                                             ir_from_bits(builder, old, type), 0, "");
    ir_replace(atomic,
               LLVMBuildInsertValue(builder, pair,
                                    LLVMBuildICmp(builder, LLVMIntEQ, old, expected, ""), 1, ""));
}

static LLVMValueRef build_update_loop(Lowering *lowering, LLVMValueRef atomic, LLVMValueRef address)
{
    Compilation *compilation = lowering->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(atomic), bits = bits_type(compilation, type);
    LLVMBasicBlockRef before = ir_split_before(builder, atomic),
                      after = LLVMGetInstructionParent(atomic), loop = ir_block_before(after);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef guess = LLVMBuildPhi(builder, bits, "");
    LLVMValueRef updated =
        build_atomic_update(compilation, LLVMGetAtomicRMWBinOp(atomic),
                            ir_from_bits(builder, guess, type), LLVMGetOperand(atomic, 1));
    LLVMValueRef seen =
        build_compare_exchange(lowering, address, guess, ir_to_bits(builder, updated));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, seen, guess, ""), after, loop);
    ir_add_incoming(guess, LLVMConstNull(bits), before);
    ir_add_incoming(guess, seen, loop);
    ir_position(builder, atomic);
    return seen;
}

static void lower_update(Lowering *lowering, LLVMValueRef atomic)
{
    Compilation *compilation = lowering->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    LLVMTypeRef type = LLVMTypeOf(atomic), bits = bits_type(compilation, type);
    bool native = operations[operation].native && bits == compilation->i32;
    if (native && type == bits)
        return;
    LLVMValueRef address = generic_address(compilation, atomic), old;
    LLVMValueRef operand = ir_to_bits(builder, LLVMGetOperand(atomic, 1));
    const char *name = native ? NULL
                              : routine(lowering, operations[operation].name,
                                        operation == LLVMAtomicRMWBinOpXchg ? bits : type);
    if (native)
        old = LLVMBuildAtomicRMW(builder, operation, address, operand, LLVMAtomicOrderingMonotonic,
                                 false);
    else if (name)
        old = ir_call(builder, name, bits, IR_ARGUMENTS(address, operand));
    else
        old = build_update_loop(lowering, atomic, address);
    ir_replace(atomic, ir_from_bits(builder, old, type));
}

/* An aligned access of up to eight bytes is indivisible, so it only has to be coherent. */
static void lower_load_or_store(Lowering *lowering, LLVMValueRef atomic)
{
    Compilation *compilation = lowering->compilation;
    LLVMBuilderRef builder = compilation->builder;
    bool loads = LLVMIsALoadInst(atomic);
    LLVMTypeRef type = LLVMTypeOf(loads ? atomic : LLVMGetOperand(atomic, 0)),
                bits = bits_type(compilation, type);
    if (bits == compilation->i32)
        return;
    const char *name = routine(lowering, loads ? "load" : "store", bits);
    if (!name) {
        LLVMSetAtomicSingleThread(atomic, false);
        LLVMSetOrdering(atomic, LLVMAtomicOrderingNotAtomic);
        LLVMSetVolatile(atomic, true);
        return;
    }
    LLVMValueRef address = generic_address(compilation, atomic);
    if (loads)
        ir_replace(atomic, ir_from_bits(builder,
                                        ir_call(builder, name, bits, IR_ARGUMENTS(address)), type));
    else
        ir_replace(atomic,
                   ir_call(builder, name, compilation->void_type,
                           IR_ARGUMENTS(address, ir_to_bits(builder, LLVMGetOperand(atomic, 0)))));
}

static void lower(Lowering *lowering, LLVMValueRef instruction)
{
    Compilation *compilation = lowering->compilation;
    Intrinsic intrinsic = intrinsic_of(instruction);
    if (LLVMIsAFenceInst(instruction) ||
        (intrinsic >= INTRINSIC_FENCE_BLOCK && intrinsic <= INTRINSIC_FENCE_SYSTEM)) {
        ir_position(compilation->builder, instruction);
        if (intrinsic)
            build_fence(compilation, intrinsic == INTRINSIC_FENCE_BLOCK);
        else
            build_fence_for(compilation, instruction);
        LLVMInstructionEraseFromParent(instruction);
        return;
    }
    if (!LLVMIsAtomic(instruction))
        return;
    relax(compilation, instruction);
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        lower_compare_exchange(lowering, instruction);
    else if (LLVMIsAAtomicRMWInst(instruction))
        lower_update(lowering, instruction);
    else
        lower_load_or_store(lowering, instruction);
}

void lower_atomics(Compilation *compilation)
{
    Lowering lowering = {.compilation = compilation};
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions)
        lower(&lowering, *instruction);
    if (lowering.library)
        LLVMDisposeModule(lowering.library);
}
