#include "compiler/analysis/per_thread.h"

enum { MOST_STEPS = 256, MOST_DEPTH = 6, DYNAMIC_ALIGNMENT = 16 };

static unsigned bits_of(LLVMValueRef value)
{
    return ir_kind(value) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
}

static int64_t as_signed(uint64_t number, unsigned bits)
{
    return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

static bool compare(LLVMIntPredicate predicate, uint64_t a, uint64_t b, unsigned bits)
{
    switch (predicate) {
    case LLVMIntEQ: return a == b;
    case LLVMIntNE: return a != b;
    case LLVMIntULT: return a < b;
    case LLVMIntULE: return a <= b;
    case LLVMIntUGT: return a > b;
    case LLVMIntUGE: return a >= b;
    case LLVMIntSLT: return as_signed(a, bits) < as_signed(b, bits);
    case LLVMIntSLE: return as_signed(a, bits) <= as_signed(b, bits);
    case LLVMIntSGT: return as_signed(a, bits) > as_signed(b, bits);
    default: return as_signed(a, bits) >= as_signed(b, bits);
    }
}

static bool compute(LLVMValueRef instruction, const uint64_t operands[3], uint64_t *result)
{
    uint64_t a = operands[0], b = operands[1];
    unsigned bits = bits_of(LLVMGetOperand(instruction, 0));
    switch (ir_opcode(instruction)) {
    case LLVMAdd: return *result = a + b, true;
    case LLVMSub: return *result = a - b, true;
    case LLVMMul: return *result = a * b, true;
    case LLVMAnd: return *result = a & b, true;
    case LLVMOr: return *result = a | b, true;
    case LLVMXor: return *result = a ^ b, true;
    case LLVMShl: return *result = b < bits ? a << b : 0, true;
    case LLVMLShr: return *result = b < bits ? a >> b : 0, true;
    case LLVMAShr: return *result = b < bits ? (uint64_t)(as_signed(a, bits) >> b) : 0, true;
    case LLVMUDiv: return *result = b ? a / b : 0, true;
    case LLVMURem: return *result = b ? a % b : 0, true;
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMFreeze: return *result = a, true;
    case LLVMSExt: return *result = (uint64_t)as_signed(a, bits), true;
    case LLVMICmp: return *result = compare(LLVMGetICmpPredicate(instruction), a, b, bits), true;
    case LLVMSelect: return *result = a ? b : operands[2], true;
    default: return false;
    }
}

static bool tabulate(PerThread *threads, LLVMValueRef value, uint64_t *table)
{
    const uint64_t *inputs[3] = {0};
    bool computes = LLVMIsAInstruction(value) && !LLVMIsACallInst(value) && !LLVMIsAPHINode(value);
    unsigned count = computes ? (unsigned)LLVMGetNumOperands(value) : 0;
    for (unsigned i = 0; i < count; i++)
        if (i == COUNT_OF(inputs) ||
            !(inputs[i] = per_thread_values(threads, LLVMGetOperand(value, i))))
            return false;
    for (uint32_t thread = 0; thread < threads->count; thread++) {
        uint64_t operands[3] = {0};
        for (unsigned i = 0; i < count; i++)
            operands[i] = inputs[i][thread];
        if (LLVMIsAConstantInt(value))
            table[thread] = LLVMConstIntGetZExtValue(value);
        else if (!(count ? compute(value, operands, &table[thread])
                         : LLVMIsACallInst(value) &&
                               threads->place(threads, value, thread, &table[thread])))
            return false;
        table[thread] &= UINT64_MAX >> (64 - bits_of(value));
    }
    return true;
}

const uint64_t *per_thread_values(PerThread *threads, LLVMValueRef value)
{
    static uint64_t unknown;
    if (!bits_of(value) || bits_of(value) > 64)
        return NULL;
    uint64_t *table = map_get(&threads->tables, value);
    if (!table) {
        table = ARENA_NEW(threads->arena, uint64_t, threads->count);
        table = tabulate(threads, value, table) ? table : &unknown;
        map_put(&threads->tables, value, table);
    }
    return table == &unknown ? NULL : table;
}

/* Loops are cut off at a depth. */
static unsigned trailing_zeros(LLVMValueRef value, LLVMValueRef phi, unsigned depth)
{
    if (LLVMIsAConstantInt(value))
        return (unsigned)__builtin_ctzll(LLVMConstIntGetZExtValue(value) | 1ULL << 32);
    if (value == phi)
        return 32;
    LLVMOpcode opcode = ir_opcode(value);
    bool adds = opcode == LLVMMul || opcode == LLVMShl;
    bool takes_least = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr ||
                       opcode == LLVMXor || opcode == LLVMSelect || opcode == LLVMPHI ||
                       opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc;
    if (depth == MOST_DEPTH || !(adds || takes_least || opcode == LLVMAnd))
        return 0;
    unsigned zeros = takes_least ? 32 : 0;
    for (unsigned i = opcode == LLVMSelect; i < (unsigned)LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        unsigned own = trailing_zeros(operand, opcode == LLVMPHI ? value : phi, depth + 1);
        if (opcode == LLVMShl && i)
            own = LLVMIsAConstantInt(operand) ? LLVMConstIntGetZExtValue(operand) % 64 : 0;
        zeros = adds ? zeros + own : takes_least == (own < zeros) ? own : zeros;
    }
    return zeros < 32 ? zeros : 32;
}

static bool is_multiple(AddressTerm term, uint32_t alignment)
{
    return (term.stride << trailing_zeros(term.index, NULL, 0)) % alignment == 0;
}

bool thread_address_is_aligned(const PerThread *threads, const ThreadAddress *address,
                               uint32_t alignment)
{
    FOR_EACH (term, address->unknown)
        if (!is_multiple(*term, alignment))
            return false;
    if (!address->base)
        return true;
    return alignment <= (LLVMIsAGlobalVariable(address->base)
                             ? ir_object_alignment(threads->module, address->base)
                             : DYNAMIC_ALIGNMENT);
}

typedef struct {
    PerThread *threads;
    unsigned steps;
} Splitter;

static bool split(Splitter *splitter, LLVMValueRef value, uint32_t stride, ThreadAddress *address);

static bool split_element(Splitter *splitter, LLVMValueRef pointer, uint32_t stride,
                          ThreadAddress *address)
{
    ElementAddress element =
        ir_element_address(splitter->threads->arena, splitter->threads->module, pointer);
    address->constant += stride * (uint32_t)element.offset;
    FOR_EACH (term, element.terms)
        if (bits_of(term->index) < 32 ||
            !split(splitter, term->index, stride * (uint32_t)term->stride, address))
            return false;
    return split(splitter, LLVMGetOperand(pointer, 0), stride, address);
}

/* The optimiser adds low bits to a mask where it knows them to be zero. */
static bool keeps_all(Splitter *splitter, LLVMValueRef value, uint32_t mask)
{
    ThreadAddress part = {0};
    uint32_t alignment = -mask;
    if (!mask || (alignment & (alignment - 1)) || !split(splitter, value, 1, &part))
        return false;
    FOR_EACH (term, part.known)
        if (!is_multiple(*term, alignment))
            return false;
    return part.constant % alignment == 0 &&
           thread_address_is_aligned(splitter->threads, &part, alignment);
}

static bool split(Splitter *splitter, LLVMValueRef value, uint32_t stride, ThreadAddress *address)
{
    if (++splitter->steps > MOST_STEPS)
        return false;
    if (LLVMIsAConstantInt(value)) {
        address->constant += stride * (uint32_t)LLVMConstIntGetZExtValue(value);
        return true;
    }
    LLVMOpcode opcode = ir_opcode(value);
    int count = opcode ? LLVMGetNumOperands(value) : 0;
    LLVMValueRef first = count ? LLVMGetOperand(value, 0) : NULL,
                 second = count > 1 ? LLVMGetOperand(value, 1) : NULL;
    bool by_constant = second && LLVMIsAConstantInt(second) && bits_of(second) <= 64;
    uint32_t constant = by_constant ? (uint32_t)LLVMConstIntGetZExtValue(second) : 0;
    if (opcode == LLVMGetElementPtr)
        return split_element(splitter, value, stride, address);
    if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value)))
        return split(splitter, first, stride, address) &&
               split(splitter, second, opcode == LLVMSub ? -stride : stride, address);
    if (by_constant && (opcode == LLVMMul || (opcode == LLVMShl && constant < 32)))
        return split(splitter, first, opcode == LLVMMul ? stride * constant : stride << constant,
                     address);
    bool casts = opcode == LLVMAddrSpaceCast || opcode == LLVMPtrToInt ||
                 ((opcode == LLVMIntToPtr || opcode == LLVMZExt || opcode == LLVMSExt ||
                   opcode == LLVMTrunc) &&
                  bits_of(first) >= 32);
    if (casts || (by_constant && opcode == LLVMAnd && keeps_all(splitter, first, constant)))
        return split(splitter, first, stride, address);

    Arena *arena = splitter->threads->arena;
    if (!bits_of(value)) {
        bool is_first = !address->base;
        address->base = value;
        return is_first && stride == 1 && (LLVMIsAGlobalVariable(value) || LLVMIsAArgument(value));
    }
    if (per_thread_values(splitter->threads, value))
        LIST_PUSH(arena, &address->known, (AddressTerm){value, stride});
    else
        LIST_PUSH(arena, &address->unknown, (AddressTerm){value, stride});
    return true;
}

bool per_thread_address(PerThread *threads, LLVMValueRef pointer, ThreadAddress *address)
{
    *address = (ThreadAddress){0};
    if (!split(&(Splitter){threads, 0}, pointer, 1, address) || !address->base)
        return false;
    address->offsets = ARENA_NEW(threads->arena, uint32_t, threads->count);
    for (uint32_t thread = 0; thread < threads->count; thread++) {
        address->offsets[thread] = address->constant;
        FOR_EACH (term, address->known)
            address->offsets[thread] +=
                (uint32_t)(term->stride * per_thread_values(threads, term->index)[thread]);
    }
    return true;
}

LLVMValueRef build_term_sum(LLVMBuilderRef builder, LLVMValueRef sum, AddressTerm term)
{
    LLVMValueRef index = LLVMBuildIntCast2(builder, term.index, LLVMTypeOf(sum), false, "");
    return LLVMBuildAdd(builder, sum,
                        LLVMBuildMul(builder, index, ir_constant_like(sum, term.stride), ""), "");
}
