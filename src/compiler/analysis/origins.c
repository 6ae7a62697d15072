#include "compiler/analysis/origins.h"

/* Beside the spaces, an origin may be one of these. A number that becomes a pointer is taken to
 * be a device address, for no other kind can come from outside the kernel. */
enum {
    ALL_SPACES = (1 << SPACE_COUNT) - 1,
    ORIGIN_NULL = 1 << SPACE_COUNT,
    ORIGIN_NUMBER = ORIGIN_NULL << 1,
};

static unsigned origin_of(const Origins *origins, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        return (unsigned)map_get_number(&origins->of_value, value);
    if (LLVMIsAGlobalVariable(value))
        return 1U << (ir_space(value) == NVPTX_SHARED ? SPACE_THREADGROUP : SPACE_CONSTANT);
    if (LLVMIsUndef(value))
        return 0;
    return ir_kind(value) == LLVMPointerTypeKind ? ORIGIN_NULL : ORIGIN_NUMBER;
}

static unsigned origin_of_operand(const Origins *origins, LLVMValueRef value, unsigned index)
{
    return origin_of(origins, LLVMGetOperand(value, index));
}

static unsigned origin_of_operands(const Origins *origins, LLVMValueRef value, unsigned first)
{
    unsigned count =
        LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value) : (unsigned)LLVMGetNumOperands(value);
    unsigned origin = 0;
    for (unsigned i = first; i < count; i++)
        origin |= origin_of_operand(origins, value, i);
    return origin;
}

/* A pointer's type may say more than its origin does. */
static unsigned as_pointer(const Origins *origins, LLVMValueRef pointer, unsigned origin)
{
    if (ir_space(pointer) == NVPTX_LOCAL && !origins->locals_moved)
        return 1 << SPACE_THREAD;
    switch (ir_space(pointer)) {
    case NVPTX_GLOBAL: return 1 << SPACE_DEVICE;
    case NVPTX_SHARED:
        return origin & SHARED_SPACES ? origin & SHARED_SPACES : origin ? origins->shared : 0;
    default: return origin & ORIGIN_NUMBER ? (origin & ~ORIGIN_NUMBER) | 1 << SPACE_DEVICE : origin;
    }
}

/* An address plus a number is still that address. */
static unsigned displaced(unsigned left, unsigned right)
{
    return ((left | right) & ALL_SPACES) | (left & right & ORIGIN_NUMBER);
}

static bool rounds_down(LLVMValueRef instruction)
{
    LLVMValueRef mask = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    return mask && LLVMConstIntGetZExtValue(mask) >> 20 & 1;
}

static unsigned loaded(const Origins *origins, LLVMValueRef address)
{
    unsigned origin = ORIGIN_NUMBER;
    for (Space space = 0; space < SPACE_COUNT; space++)
        if (origin_of(origins, address) >> space & 1)
            origin |= origins->stored[space];
    return origin;
}

static unsigned transfer(const Origins *origins, LLVMValueRef value)
{
    if (ir_accessed_address(value))
        return loaded(origins, ir_accessed_address(value));
    unsigned all = origin_of_operands(origins, value, 0);
    switch (ir_opcode(value)) {
    case LLVMAlloca: return 1 << SPACE_THREAD;
    case LLVMICmp:
    case LLVMFCmp: return ORIGIN_NUMBER;
    case LLVMPHI:
    case LLVMFreeze:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc: return all;
    case LLVMSelect: return origin_of_operands(origins, value, 1);
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast: return as_pointer(origins, value, all);
    case LLVMPtrToInt:
    case LLVMPtrToAddr: return (all & ALL_SPACES) | (all & ORIGIN_NULL ? ORIGIN_NUMBER : 0);
    case LLVMGetElementPtr:
        if (ir_is_zero(LLVMGetOperand(value, 0)))
            return as_pointer(origins, value, origin_of_operands(origins, value, 1));
        return origin_of_operand(origins, value, 0);
    case LLVMAdd:
    case LLVMOr:
    case LLVMXor:
        return displaced(origin_of_operand(origins, value, 0),
                         origin_of_operand(origins, value, 1));
    case LLVMSub:
        return origin_of_operand(origins, value, 1) & ALL_SPACES
                   ? all | ORIGIN_NUMBER
                   : origin_of_operand(origins, value, 0);
    case LLVMAnd:
        return rounds_down(value) ? origin_of_operand(origins, value, 0) : all | ORIGIN_NUMBER;
    case LLVMCall:
        if (string_equals(ir_callee_name(value), POOL_MARKER))
            return 1 << SPACE_POOL;
        if (ir_kind(value) == LLVMPointerTypeKind)
            return 1 << SPACE_THREADGROUP; /* the dynamic shared memory */
        return (all & ALL_SPACES) | ORIGIN_NUMBER;
    default: return (all & ALL_SPACES) | ORIGIN_NUMBER;
    }
}

static bool record_store(Origins *origins, LLVMValueRef access)
{
    unsigned written = LLVMIsAStoreInst(access) ? origin_of_operand(origins, access, 0)
                                                : origin_of_operands(origins, access, 1);
    written &= ALL_SPACES;
    bool changed = false;
    for (Space space = 0; space < SPACE_COUNT; space++) {
        if (origin_of(origins, ir_accessed_address(access)) >> space & 1) {
            changed |= (written & ~origins->stored[space]) != 0;
            origins->stored[space] |= written;
        }
    }
    return changed;
}

static unsigned shared_spaces(ValueList instructions)
{
    Origins blank = {0};
    unsigned spaces = 0;
    FOR_EACH (instruction, instructions)
        if (LLVMIsACallInst(*instruction) || LLVMIsAFreezeInst(*instruction))
            spaces |= transfer(&blank, *instruction) & SHARED_SPACES;
    return spaces ? spaces : 1 << SPACE_THREADGROUP;
}

Origins origins_find(Arena *arena, ValueList instructions, bool locals_moved)
{
    Origins origins = {.locals_moved = locals_moved,
                       .of_value.arena = arena,
                       .shared = shared_spaces(instructions)};
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (instruction, instructions) {
            if (ir_accessed_address(*instruction))
                changed |= record_store(&origins, *instruction);
            if (ir_kind(*instruction) == LLVMVoidTypeKind)
                continue;
            unsigned old = origin_of(&origins, *instruction),
                     origin = old | transfer(&origins, *instruction);
            changed |= origin != old;
            map_put_number(&origins.of_value, *instruction, origin);
        }
    }
    return origins;
}

unsigned origins_spaces(const Origins *origins, LLVMValueRef pointer)
{
    unsigned spaces = origin_of(origins, pointer) & ALL_SPACES;
    return spaces ? spaces : 1 << SPACE_DEVICE;
}

Space origins_single_space(const Origins *origins, LLVMValueRef pointer)
{
    /* Only device memory has a null pointer that MSL can be trusted with. */
    unsigned spaces = origins_spaces(origins, pointer);
    if (origin_of(origins, pointer) & ORIGIN_NULL)
        spaces |= 1 << SPACE_DEVICE;
    return spaces & (spaces - 1) ? SPACE_COUNT : (Space)__builtin_ctz(spaces);
}
