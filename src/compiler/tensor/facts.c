#include "compiler/tensor/facts.h"

#include "compiler/intrinsics.h"
#include "compiler/tensor/gather.h"
#include "compiler/tensor/slices.h"

#include <string.h>

enum { COMMON_SPACES = 1 << NVPTX_GLOBAL | 1 << NVPTX_SHARED };

/* CUDA requires all 32 lanes to run these together. */
static bool is_aligned(LLVMValueRef instruction)
{
    return is_gather(instruction) || is_matrix_product(instruction) ||
           is_matrix_primitive(ir_callee_name(instruction));
}

/* Whether a lane that runs `node` once is bound to run `other`, before it or after it. */
static bool implies(const Node *node, const Node *other)
{
    return loop_contains(node->loop, other) &&
           ((node_dominates(node, other) && node_post_dominates(other, node)) ||
            (node_dominates(other, node) && node_post_dominates(node, other)));
}

static bool *find_aligned_nodes(const Facts *facts)
{
    bool *aligned = ARENA_NEW(facts->arena, bool, facts->cfg.nodes.count);
    FOR_EACH (holder, facts->cfg.nodes) {
        bool holds = false;
        FOR_EACH_INSTRUCTION (instruction, (*holder)->block)
            holds |= is_aligned(instruction);
        FOR_EACH (node, facts->cfg.nodes)
            aligned[(*node)->order] |= holds && implies(*node, *holder);
    }
    return aligned;
}

/* If any lane takes a way that needs them all, they all take it. */
static bool branch_agrees(const Facts *facts, const bool *aligned, const Node *node)
{
    FOR_EACH (successor, node->successors)
        if (aligned[(*successor)->order] && *successor != node->post_dominator)
            return true;
    return !facts->divergence.splits[node->order];
}

static bool arrives_together(const Facts *facts, const Node *node)
{
    FOR_EACH (predecessor, node->predecessors)
        if (!facts->full[(*predecessor)->order] || !facts->agrees[(*predecessor)->order])
            return false;
    return true;
}

static bool rejoins_full_warp(const Facts *facts, const Node *node)
{
    for (const Node *before = node->dominator; before; before = before->dominator)
        if (facts->full[before->order] && before->loop == node->loop &&
            node_post_dominates(node, before))
            return true;
    return false;
}

/* Only a launch of the recovered variant is sure to start with whole warps. */
static void find_full_nodes(Facts *facts, bool starts_full)
{
    const bool *aligned = find_aligned_nodes(facts);
    FOR_EACH (node, facts->cfg.nodes) {
        facts->full[(*node)->order] = true;
        facts->agrees[(*node)->order] = branch_agrees(facts, aligned, *node);
    }
    facts->full[0] = starts_full || aligned[0];
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 1; i < facts->cfg.nodes.count; i++) {
            const Node *node = facts->cfg.nodes.items[i];
            bool full =
                aligned[i] || arrives_together(facts, node) || rejoins_full_warp(facts, node);
            changed |= facts->full[i] != full;
            facts->full[i] = full;
        }
    }
}

Facts facts_find(Compilation *compilation)
{
    Arena *arena = compilation->scratch;
    Facts facts = {.arena = arena,
                   .cfg = cfg_build(arena, compilation->kernel),
                   .positions.arena = arena,
                   .epochs.arena = arena,
                   .operations = {.arena = arena, .string_keys = true}};
    facts.instructions = cfg_instructions(arena, &facts.cfg);
    for (size_t i = 0; i < facts.instructions.count; i++) {
        map_put_number(&facts.positions, facts.instructions.items[i], i + 1);
        facts.has_private_memory |= LLVMIsAAllocaInst(facts.instructions.items[i]) != NULL;
    }
    facts.divergence = divergence_find(arena, &facts.cfg, compilation->variant);
    facts.full = ARENA_NEW(arena, bool, facts.cfg.nodes.count);
    facts.agrees = ARENA_NEW(arena, bool, facts.cfg.nodes.count);
    find_full_nodes(&facts, compilation->variant.flags & VARIANT_RECOVERED);
    return facts;
}

bool is_original(const Facts *facts, LLVMValueRef value)
{
    return map_get_number(&facts->positions, value);
}

bool is_uniform(const Facts *facts, LLVMValueRef value)
{
    return LLVMIsAConstant(value) ||
           (is_original(facts, value) && !map_get(&facts->divergence.varying, value));
}

bool is_in_full_warp(const Facts *facts, LLVMValueRef instruction)
{
    return facts->full[cfg_node_of(&facts->cfg, instruction)->order];
}

bool is_reached_together(const Facts *facts, LLVMValueRef phi)
{
    return arrives_together(facts, cfg_node_of(&facts->cfg, phi));
}

/* LLVM's `memory` attribute has a bit for reading and one for writing each kind of memory. */
enum { MEMORY_INACCESSIBLE = 3 << 2 };
static const uint64_t memory_writes = 0xaaaaaaaaaaaaaaaa;

static uint64_t memory_of(LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    LLVMAttributeRef memory = callee
                                  ? LLVMGetEnumAttributeAtIndex(
                                        callee, LLVMAttributeFunctionIndex,
                                        LLVMGetEnumAttributeKindForName("memory", strlen("memory")))
                                  : NULL;
    return memory ? LLVMGetEnumAttributeValue(memory) : UINT64_MAX;
}

bool has_effects(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return memory_of(instruction) != 0;
    return ir_accessed_address(instruction) || LLVMIsAFenceInst(instruction) ||
           LLVMIsATerminatorInst(instruction);
}

bool is_barrier(LLVMValueRef instruction)
{
    return is_block_barrier(instruction) ||
           string_equals(ir_callee_name(instruction), "llvm.nvvm.bar.warp.sync");
}

/* The bit of NVPTX_GENERIC says that the pointer may be to anything. */
static unsigned spaces_of(LLVMValueRef pointer)
{
    while (is_gather(ir_pointer_base(pointer)) && ir_space(pointer) == NVPTX_GENERIC &&
           LLVMGetNumArgOperands(ir_pointer_base(pointer)) == 2)
        pointer = LLVMGetOperand(ir_pointer_base(pointer), 0);
    LLVMValueRef base = ir_pointer_base(pointer);
    unsigned space = ir_space(pointer) ? ir_space(pointer) : ir_space(base);
    if (LLVMIsAAllocaInst(base))
        return 1 << NVPTX_LOCAL;
    return space == NVPTX_GENERIC ? 1 << NVPTX_GENERIC | COMMON_SPACES : 1U << space;
}

unsigned spaces_read(LLVMValueRef load)
{
    return spaces_of(ir_accessed_address(load)) & COMMON_SPACES;
}

/* What an asynchronous copy writes may be read only after the wait, so that stands for it. */
unsigned spaces_written(LLVMValueRef instruction)
{
    Intrinsic intrinsic = intrinsic_of(instruction);
    if (intrinsic == INTRINSIC_COPY_WAIT)
        return 1 << NVPTX_SHARED;
    if (async_copy_size(instruction) || intrinsic == INTRINSIC_LIFETIME)
        return 0;
    if (LLVMIsACallInst(instruction))
        return memory_of(instruction) & memory_writes & ~(uint64_t)MEMORY_INACCESSIBLE
                   ? COMMON_SPACES
                   : 0;
    LLVMValueRef address = LLVMIsALoadInst(instruction) ? NULL : ir_accessed_address(instruction);
    return address ? spaces_of(address) & COMMON_SPACES : 0;
}

static void find_epochs(Facts *facts, LLVMBasicBlockRef block)
{
    void *epochs[COMMON_SPACES + 1]; /* for each set of spaces that a load may read */
    for (unsigned spaces = 0; spaces < COUNT_OF(epochs); spaces++)
        epochs[spaces] = block;
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (LLVMIsALoadInst(instruction))
            map_put(&facts->epochs, instruction, epochs[spaces_read(instruction)]);
        bool orders =
            is_barrier(instruction) || LLVMIsAFenceInst(instruction) || LLVMIsAtomic(instruction);
        unsigned written = spaces_written(instruction);
        for (unsigned spaces = 0; spaces < COUNT_OF(epochs); spaces++)
            if (orders || written & spaces)
                epochs[spaces] = instruction;
    }
}

/* The last thing before the load that may have changed what it reads, or else its block. */
static const void *epoch_of(Facts *facts, LLVMValueRef load)
{
    if (!map_get(&facts->epochs, load))
        find_epochs(facts, LLVMGetInstructionParent(load));
    return map_get(&facts->epochs, load);
}

static bool describe_load(Facts *facts, LLVMValueRef load, Text *text)
{
    unsigned spaces = spaces_of(ir_accessed_address(load));
    if (LLVMGetVolatile(load) || LLVMIsAtomic(load) || !is_in_full_warp(facts, load) ||
        spaces & 1 << NVPTX_LOCAL || (spaces & 1 << NVPTX_GENERIC && facts->has_private_memory))
        return false;
    text_format(text, " after %p", epoch_of(facts, load));
    return true;
}

/* Such operands have to be constants, so they belong to the operation. */
static void describe_constants(LLVMValueRef instruction, unsigned first, Text *text)
{
    for (unsigned i = first; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        if (LLVMIsAConstant(LLVMGetOperand(instruction, i)))
            text_format(text, " %u=%p", i, (void *)LLVMGetOperand(instruction, i));
}

static bool describe(Facts *facts, LLVMValueRef instruction, Text *text)
{
    switch (ir_opcode(instruction)) {
    case LLVMLoad: return describe_load(facts, instruction, text);
    case LLVMCall:
        describe_constants(instruction, 0, text);
        return !has_effects(instruction) && LLVMGetNumArgOperands(instruction) &&
               !ir_has_attribute(ir_callee(instruction), "convergent");
    case LLVMGetElementPtr:
        text_format(text, " %p %u", (void *)LLVMGetGEPSourceElementType(instruction),
                    LLVMGEPGetNoWrapFlags(instruction));
        describe_constants(instruction, 2, text);
        return true;
    case LLVMExtractElement:
    case LLVMInsertElement:
        describe_constants(instruction, operand_count(instruction) - 1, text);
        return true;
    case LLVMICmp:
        text_format(text, " %d %d", LLVMGetICmpPredicate(instruction),
                    LLVMGetICmpSameSign(instruction));
        return true;
    case LLVMFCmp: text_format(text, " %d", LLVMGetFCmpPredicate(instruction)); return true;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        text_format(text, " %d %d", LLVMGetNSW(instruction), LLVMGetNUW(instruction));
        return true;
    case LLVMOr: text_format(text, " %d", LLVMGetIsDisjoint(instruction)); return true;
    case LLVMZExt:
    case LLVMUIToFP: text_format(text, " %d", LLVMGetNNeg(instruction)); return true;
    case LLVMLShr:
    case LLVMAShr:
    case LLVMUDiv:
    case LLVMSDiv: text_format(text, " %d", LLVMGetExact(instruction)); return true;
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMFNeg: return true;
    default: return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

unsigned operand_count(LLVMValueRef instruction)
{
    return (unsigned)LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) != NULL);
}

/* A lane that does not get here may hold a divisor of zero. */
static bool divides_by_variable(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
           !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
}

const char *operation_of(Facts *facts, LLVMValueRef instruction)
{
    Text text = {.arena = facts->arena};
    if (!LLVMIsAInstruction(instruction) || !describe(facts, instruction, &text) ||
        (divides_by_variable(instruction) && !is_in_full_warp(facts, instruction)))
        return NULL;
    text_format(&text, " %d %p %u", ir_opcode(instruction), (void *)LLVMTypeOf(instruction),
                LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0);
    for (unsigned i = 0; i < operand_count(instruction); i++)
        text_format(&text, " %p", (void *)LLVMTypeOf(LLVMGetOperand(instruction, i)));
    if (!map_get(&facts->operations, text.data))
        map_put(&facts->operations, text.data, text.data);
    return map_get(&facts->operations, text.data);
}
