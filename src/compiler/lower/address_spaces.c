/* lower_address_spaces: gives every pointer an address space of MSL's.
 *
 * A pointer with one possible space becomes a pointer of that space, and holds a GPU address. One
 * with several becomes an integer: its CUDA value, whose top bits tell the space, and on which
 * each access branches. CUDA values are also what is stored, compared and cast to integers.
 *
 * Requires: expand_constants and split_accesses have run, and every block can be reached.
 * Ensures:  address space 0 is `thread`, 1 `device`, 3 `threadgroup` and 4 `constant`, and each
 *           getelementptr has a single index.
 */
#include "compiler/analysis/cfg.h"
#include "compiler/analysis/origins.h"
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

static const struct {
    unsigned address_space;
    uint64_t tag;
} layouts[SPACE_COUNT] = {
    [SPACE_DEVICE] = {NVPTX_GLOBAL, 0},
    [SPACE_THREADGROUP] = {NVPTX_SHARED, (uint64_t)TAG_SHARED << TAG_SHIFT},
    [SPACE_THREAD] = {NVPTX_GENERIC, (uint64_t)TAG_LOCAL << TAG_SHIFT},
    [SPACE_CONSTANT] = {NVPTX_CONSTANT, (uint64_t)TAG_CONSTANT << TAG_SHIFT},
    [SPACE_POOL] = {NVPTX_GLOBAL, (uint64_t)TAG_SHARED << TAG_SHIFT | POOL_BIT},
};

typedef struct {
    Compilation *compilation;
    LLVMBuilderRef builder;
    Origins origins;
    Map lowered; /* each pointer's new form */
    LLVMValueRef pool_slot;
    ValueList replaced;
    ValueList *pooled; /* the new accesses to the pool */
} Lowering;

static LLVMTypeRef type_for(const Lowering *lowering, Space space)
{
    if (space == SPACE_COUNT)
        return lowering->compilation->i64;
    return LLVMPointerTypeInContext(lowering->compilation->context, layouts[space].address_space);
}

static LLVMValueRef with_constant(const Lowering *lowering, LLVMOpcode opcode, LLVMValueRef value,
                                  uint64_t number)
{
    return LLVMBuildBinOp(lowering->builder, opcode, value, ir_constant_like(value, number), "");
}

static LLVMValueRef low_word(const Lowering *lowering, LLVMValueRef bits)
{
    return with_constant(lowering, LLVMAnd, bits, UINT32_MAX);
}

static LLVMValueRef encode(const Lowering *lowering, LLVMValueRef pointer, Space space)
{
    LLVMBuilderRef builder = lowering->builder;
    Compilation *compilation = lowering->compilation;
    if (space == SPACE_DEVICE)
        return build_primitive(compilation, "__msl_cuda_pointer", compilation->i64,
                               IR_ARGUMENTS(pointer));
    LLVMValueRef bits = ir_to_bits(builder, pointer);
    if (space == SPACE_POOL)
        bits = LLVMBuildSub(builder, bits, ir_to_bits(builder, lowering->pool_slot), "");
    if (space == SPACE_THREADGROUP)
        bits = low_word(lowering, bits);
    return with_constant(lowering, LLVMOr, bits, layouts[space].tag);
}

static LLVMValueRef decode(const Lowering *lowering, LLVMValueRef bits, Space space)
{
    LLVMTypeRef type = type_for(lowering, space);
    switch (space) {
    case SPACE_DEVICE:
        return build_primitive(lowering->compilation, "__msl_global_pointer", type,
                               IR_ARGUMENTS(bits));
    case SPACE_POOL:
        return ir_offset(lowering->builder, lowering->pool_slot,
                         with_constant(lowering, LLVMAnd, bits, POOL_BIT - 1));
    case SPACE_THREADGROUP: return ir_from_bits(lowering->builder, low_word(lowering, bits), type);
    case SPACE_COUNT: return bits;
    default:
        return ir_from_bits(lowering->builder,
                            with_constant(lowering, LLVMAnd, bits, UINT64_MAX >> 2), type);
    }
}

/* An old pointer in the form for `wanted`, where SPACE_COUNT asks for its CUDA value. */
static LLVMValueRef convert(const Lowering *lowering, LLVMValueRef pointer, Space wanted)
{
    if (LLVMIsUndef(pointer))
        return LLVMGetPoison(type_for(lowering, wanted));
    if (LLVMIsAConstant(pointer))
        return decode(lowering, constant_i64(lowering->compilation, 0), wanted);
    Space space = origins_single_space(&lowering->origins, pointer);
    LLVMValueRef value = map_get(&lowering->lowered, pointer);
    if (space == wanted)
        return value;
    return decode(lowering, space == SPACE_COUNT ? value : encode(lowering, value, space), wanted);
}

static LLVMValueRef has_tag(const Lowering *lowering, LLVMValueRef bits, Space space)
{
    LLVMValueRef tag = with_constant(lowering, LLVMLShr, bits, TAG_SHIFT);
    return LLVMBuildICmp(lowering->builder, LLVMIntEQ, tag,
                         ir_constant_like(tag, layouts[space].tag >> TAG_SHIFT), "");
}

/* The pool is tested before threadgroup memory, whose tag it shares. */
static LLVMValueRef lies_in(const Lowering *lowering, LLVMValueRef bits, Space space)
{
    LLVMValueRef tagged = has_tag(lowering, bits, space);
    if (space != SPACE_POOL)
        return tagged;
    return LLVMBuildAnd(
        lowering->builder, tagged,
        LLVMBuildIsNotNull(lowering->builder, with_constant(lowering, LLVMAnd, bits, POOL_BIT), ""),
        "");
}

static LLVMValueRef lower_element_address(const Lowering *lowering, LLVMValueRef gep, Space space)
{
    LLVMBuilderRef builder = lowering->builder;
    Compilation *compilation = lowering->compilation;
    ElementAddress address = ir_element_address(compilation->scratch, compilation->module, gep);
    LLVMValueRef base = LLVMGetOperand(gep, 0);
    Space form = LLVMIsAConstant(base) ? SPACE_COUNT : space;
    LLVMValueRef result = convert(lowering, base, form);
    if (address.offset)
        LIST_PUSH(compilation->scratch, &address.terms,
                  (AddressTerm){constant_i64(compilation, (uint64_t)address.offset), 1});
    FOR_EACH (term, address.terms) {
        LLVMValueRef index = LLVMBuildSExt(builder, term->index, compilation->i64, "");
        if (form == SPACE_COUNT)
            result = LLVMBuildAdd(builder, result,
                                  with_constant(lowering, LLVMMul, index, term->stride), "");
        else
            result = LLVMBuildGEP2(builder, LLVMArrayType2(compilation->i8, term->stride), result,
                                   &index, 1, "");
    }
    return form == space ? result : decode(lowering, result, space);
}

/* A pointer whose type names its space has no tag as an integer. */
static LLVMValueRef lower_from_integer(const Lowering *lowering, LLVMValueRef cast, Space space)
{
    LLVMValueRef bits = LLVMBuildIntCast2(lowering->builder, LLVMGetOperand(cast, 0),
                                          lowering->compilation->i64, false, "");
    if (space == SPACE_COUNT && ir_space(cast) == NVPTX_SHARED)
        bits = with_constant(lowering, LLVMOr, low_word(lowering, bits),
                             layouts[SPACE_THREADGROUP].tag);
    return decode(lowering, bits, space);
}

static LLVMValueRef lower_to_integer(const Lowering *lowering, LLVMValueRef cast)
{
    LLVMValueRef pointer = LLVMGetOperand(cast, 0), bits = convert(lowering, pointer, SPACE_COUNT);
    if (ir_space(pointer) == NVPTX_SHARED)
        bits = low_word(lowering, bits);
    return LLVMBuildIntCast2(lowering->builder, bits, LLVMTypeOf(cast), false, "");
}

static LLVMValueRef lower_pointer(Lowering *lowering, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = lowering->builder;
    Space space = origins_single_space(&lowering->origins, pointer);
    LLVMValueRef first = LLVMGetNumOperands(pointer) ? LLVMGetOperand(pointer, 0) : NULL;
    switch (ir_opcode(pointer)) {
    case LLVMFreeze: return LLVMIsAGlobalVariable(first) ? first : convert(lowering, first, space);
    case LLVMAddrSpaceCast: return convert(lowering, first, space);
    case LLVMGetElementPtr: return lower_element_address(lowering, pointer, space);
    case LLVMIntToPtr: return lower_from_integer(lowering, pointer, space);
    case LLVMPHI: return LLVMBuildPhi(builder, type_for(lowering, space), "");
    case LLVMSelect: {
        LLVMValueRef chosen = convert(lowering, LLVMGetOperand(pointer, 1), space);
        return LLVMBuildSelect(builder, first, chosen,
                               convert(lowering, LLVMGetOperand(pointer, 2), space), "");
    }
    default:
        if (space == SPACE_POOL)
            return lowering->pool_slot = convert(lowering, first, SPACE_DEVICE);
        return pointer;
    }
}

/* No other thread can reach a thread's own memory, and MSL has no atomics for it. */
static LLVMValueRef build_private_update(const Lowering *lowering, LLVMValueRef atomic,
                                         LLVMValueRef address)
{
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef operand = LLVMGetOperand(atomic, 1),
                 old = LLVMBuildLoad2(builder, LLVMTypeOf(operand), address, ""), updated;
    if (LLVMIsAAtomicRMWInst(atomic))
        updated =
            build_atomic_update(lowering->compilation, LLVMGetAtomicRMWBinOp(atomic), old, operand);
    else
        updated = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, old, operand, ""),
                                  LLVMGetOperand(atomic, 2), old, "");
    LLVMBuildStore(builder, updated, address);
    return old;
}

static LLVMValueRef build_access(const Lowering *lowering, LLVMValueRef access, Space space)
{
    LLVMValueRef address = convert(lowering, ir_accessed_address(access), space);
    bool plain = LLVMIsALoadInst(access) || LLVMIsAStoreInst(access);
    if (space == SPACE_THREAD && !plain)
        return build_private_update(lowering, access, address);
    LLVMValueRef copy = LLVMInstructionClone(access);
    LLVMSetOperand(copy, LLVMIsAStoreInst(access) ? 1 : 0, address);
    LLVMInsertIntoBuilder(lowering->builder, copy);
    if (space == SPACE_POOL)
        LIST_PUSH(lowering->compilation->scratch, lowering->pooled, copy);
    return LLVMIsAAtomicCmpXchgInst(copy) ? LLVMBuildExtractValue(lowering->builder, copy, 0, "")
                                          : copy;
}

static LLVMValueRef build_dispatch(const Lowering *lowering, LLVMValueRef access, unsigned spaces,
                                   LLVMTypeRef type)
{
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef bits = convert(lowering, ir_accessed_address(access), SPACE_COUNT);
    LLVMBasicBlockRef test = ir_split_before(builder, access),
                      after = LLVMGetInstructionParent(access);
    ir_position(builder, access);
    LLVMValueRef result = LLVMIsAStoreInst(access) ? NULL : LLVMBuildPhi(builder, type, "");
    for (Space space = SPACE_COUNT; space--;) {
        if (!(spaces >> space & 1))
            continue;
        spaces &= ~(1U << space);
        LLVMBasicBlockRef arm = test;
        if (spaces) {
            LLVMPositionBuilderAtEnd(builder, test);
            arm = ir_block_before(after), test = ir_block_before(after);
            LLVMBuildCondBr(builder, lies_in(lowering, bits, space), arm, test);
        }
        LLVMPositionBuilderAtEnd(builder, arm);
        LLVMValueRef value = build_access(lowering, access, space);
        LLVMBuildBr(builder, after);
        if (result)
            ir_add_incoming(result, value, arm);
    }
    return result;
}

static void lower_access(Lowering *lowering, LLVMValueRef access)
{
    unsigned spaces = origins_spaces(&lowering->origins, ir_accessed_address(access));
    if (!LLVMIsALoadInst(access))
        spaces &= ~(1U << SPACE_CONSTANT);
    if (!spaces)
        return;
    /* A compare-exchange has at most one user, which takes the old value. */
    bool exchanges = LLVMIsAAtomicCmpXchgInst(access);
    LLVMValueRef result =
        exchanges && LLVMGetFirstUse(access) ? LLVMGetUser(LLVMGetFirstUse(access)) : access;
    LLVMTypeRef type = LLVMTypeOf(exchanges ? LLVMGetOperand(access, 1) : access);
    LLVMValueRef value = spaces & (spaces - 1)
                             ? build_dispatch(lowering, access, spaces, type)
                             : build_access(lowering, access, (Space)__builtin_ctz(spaces));
    if (LLVMGetFirstUse(result))
        LLVMReplaceAllUsesWith(result, value);
    if (result != access)
        LIST_PUSH(lowering->compilation->scratch, &lowering->replaced, result);
}

static LLVMValueRef lower_comparison(const Lowering *lowering, LLVMValueRef comparison)
{
    LLVMValueRef left = LLVMGetOperand(comparison, 0), right = LLVMGetOperand(comparison, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    Space space = origins_single_space(&lowering->origins, left);
    if (LLVMIsAConstant(left) || LLVMIsAConstant(right) || predicate >= LLVMIntSGT ||
        space != origins_single_space(&lowering->origins, right))
        space = SPACE_COUNT;
    left = convert(lowering, left, space);
    return LLVMBuildICmp(lowering->builder, predicate, left, convert(lowering, right, space), "");
}

/* Constant variables live in device memory, so no pointer claims to be to constant memory. */
static LLVMValueRef lower_space_test(const Lowering *lowering, LLVMValueRef call,
                                     Intrinsic intrinsic)
{
    LLVMTypeRef boolean = lowering->compilation->i1;
    Space asked = intrinsic == INTRINSIC_IS_GLOBAL            ? SPACE_DEVICE
                  : intrinsic == INTRINSIC_IS_CONSTANT_MEMORY ? SPACE_CONSTANT
                  : intrinsic == INTRINSIC_IS_SHARED || intrinsic == INTRINSIC_LIBRARY_IS_SHARED
                      ? SPACE_THREADGROUP
                      : SPACE_THREAD;
    unsigned matching = asked == SPACE_THREADGROUP ? SHARED_SPACES : 1U << asked;
    unsigned spaces = origins_spaces(&lowering->origins, LLVMGetOperand(call, 0));
    if (!(spaces & matching) || !(spaces & ~matching))
        return LLVMConstInt(boolean, (spaces & matching) != 0, false);
    return has_tag(lowering, convert(lowering, LLVMGetOperand(call, 0), SPACE_COUNT), asked);
}

/* Gives the replacement of an instruction that takes a pointer and gives none, if it needs one. */
static LLVMValueRef lower_user(const Lowering *lowering, LLVMValueRef user)
{
    if (!LLVMGetNumOperands(user) || ir_kind(LLVMGetOperand(user, 0)) != LLVMPointerTypeKind ||
        LLVMIsAFunction(LLVMGetOperand(user, 0)))
        return NULL;
    Intrinsic intrinsic = intrinsic_of(user);
    if (intrinsic >= INTRINSIC_IS_GLOBAL && intrinsic <= INTRINSIC_LIBRARY_IS_LOCAL)
        return lower_space_test(lowering, user, intrinsic);
    if (LLVMIsACallInst(user)) {
        LLVMSetOperand(user, 0, convert(lowering, LLVMGetOperand(user, 0), SPACE_DEVICE));
        return NULL;
    }
    return LLVMIsAICmpInst(user) ? lower_comparison(lowering, user)
                                 : lower_to_integer(lowering, user);
}

static void lower(Lowering *lowering, LLVMValueRef instruction)
{
    ir_position(lowering->builder, instruction);
    if (ir_kind(instruction) == LLVMPointerTypeKind) {
        LLVMValueRef lowered = lower_pointer(lowering, instruction);
        map_put(&lowering->lowered, instruction, lowered);
        if (lowered == instruction)
            return;
    } else if (ir_accessed_address(instruction)) {
        lower_access(lowering, instruction);
    } else {
        LLVMValueRef replacement = lower_user(lowering, instruction);
        if (!replacement)
            return;
        LLVMReplaceAllUsesWith(instruction, replacement);
    }
    LIST_PUSH(lowering->compilation->scratch, &lowering->replaced, instruction);
}

static void complete_phi(const Lowering *lowering, LLVMValueRef phi)
{
    LLVMValueRef lowered = map_get(&lowering->lowered, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef repeated = ir_incoming_from(lowered, source);
        ir_position(lowering->builder, LLVMGetBasicBlockTerminator(source));
        ir_add_incoming(lowered,
                        repeated ? repeated
                                 : convert(lowering, LLVMGetIncomingValue(phi, i),
                                           origins_single_space(&lowering->origins, phi)),
                        source);
    }
}

void lower_address_spaces(Compilation *compilation)
{
    ValueList functions = ir_defined_functions(compilation->scratch, compilation->module);
    FOR_EACH (function, functions) {
        Cfg cfg = cfg_build(compilation->scratch, *function);
        ValueList instructions = cfg_instructions(compilation->scratch, &cfg);
        ValueList pooled = {0};
        Lowering lowering = {.compilation = compilation,
                             .pooled = &pooled,
                             .builder = compilation->builder,
                             .origins =
                                 origins_find(compilation->scratch, instructions,
                                              compilation->translation.features & KERNEL_PAUSES),
                             .lowered = scratch_map(compilation)};
        FOR_EACH (instruction, instructions)
            lower(&lowering, *instruction);
        FOR_EACH (instruction, lowering.replaced)
            if (LLVMIsAPHINode(*instruction))
                complete_phi(&lowering, *instruction);
        ir_erase_all(lowering.replaced);
        if (LLVMGetNamedGlobal(compilation->module, POOL_WINDOW))
            FOR_EACH (access, pooled)
                divert_to_pool_window(compilation, *access, lowering.pool_slot);
    }
}
