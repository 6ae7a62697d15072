/* What a kernel's slices add up to, in words. Nothing depends on it but `cupel explain`. */
#include "compiler/tensor/facts.h"
#include "compiler/tensor/slices.h"
#include "compiler/tensor/tensor.h"

#include <string.h>

/* Slices of one block that share operands or pass sums on. */
typedef struct {
    ValueList slices, heads;
} Product;

typedef struct {
    Arena *arena;
    Map seen;
    StringList words;
} Walk;

static void say(Walk *walk, const char *word)
{
    FOR_EACH (said, walk->words)
        if (string_equals(*said, word))
            return;
    LIST_PUSH(walk->arena, &walk->words, word);
}

static bool first_visit(Walk *walk, LLVMValueRef value)
{
    bool first = LLVMIsAInstruction(value) && !map_get(&walk->seen, value);
    map_put(&walk->seen, value, value);
    return first;
}

/* Moves bits about, and computes nothing. */
static bool is_plumbing(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    return opcode == LLVMPHI || opcode == LLVMBitCast || opcode == LLVMExtractElement ||
           opcode == LLVMInsertElement || opcode == LLVMShuffleVector || opcode == LLVMFreeze ||
           opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMShl || opcode == LLVMOr ||
           string_equals(ir_callee_name(value), TRANSPOSE_MATRIX);
}

static const char *memory_name(unsigned spaces)
{
    return spaces == 1 << NVPTX_SHARED   ? "shared memory"
           : spaces == 1 << NVPTX_GLOBAL ? "global memory"
                                         : "memory";
}

static void trace_operand(Walk *walk, LLVMValueRef value)
{
    if (!first_visit(walk, value))
        return;
    const char *name = ir_callee_name(value);
    if (string_starts_with(name, LOAD_MATRIX)) {
        say(walk, string_equals(name, LOAD_MATRIX) ? "ldmatrix" : "transposed ldmatrix");
    } else if (LLVMIsALoadInst(value) && ir_space(ir_accessed_address(value)) != NVPTX_CONSTANT) {
        say(walk, memory_name(spaces_read(value)));
    } else if (is_matrix_product(value)) {
        say(walk, "an earlier product");
    } else if (!LLVMIsALoadInst(value)) {
        if (!is_plumbing(value))
            say(walk, "arithmetic");
        for (unsigned i = 0; i < operand_count(value); i++)
            trace_operand(walk, LLVMGetOperand(value, i));
    }
}

static const char *use_of(Arena *arena, LLVMValueRef user)
{
    switch (ir_opcode(user)) {
    case LLVMStore: return arena_format(arena, "store to %s", memory_name(spaces_written(user)));
    case LLVMAdd:
    case LLVMSub:
    case LLVMFAdd:
    case LLVMFSub: return "add";
    case LLVMMul:
    case LLVMAShr:
    case LLVMFMul:
    case LLVMFDiv: return "scale";
    case LLVMSelect: return "select";
    case LLVMFPTrunc:
    case LLVMFPExt:
    case LLVMSIToFP: return "convert";
    case LLVMAtomicRMW: return "atomic update";
    case LLVMCall: break;
    default: return NULL;
    }
    const char *name = ir_callee_name(user);
    if (strstr(name, "fma") || strstr(name, "fmuladd"))
        return "multiply-add";
    if (strstr(name, "max") || strstr(name, "min"))
        return "clamp";
    return string_starts_with(name, "llvm.nvvm.shfl.") ? "shuffle" : "function";
}

static void trace_sums(Walk *walk, LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_matrix_product(user)) {
            if (LLVMGetOperand(user, SLICE_SUMS) != value)
                say(walk, "another product");
        } else if (first_visit(walk, user)) {
            const char *word = is_plumbing(user) ? NULL : use_of(walk->arena, user);
            if (word)
                say(walk, word);
            trace_sums(walk, user);
        }
    }
}

static void add_words(Text *report, const char *label, const Walk *walk)
{
    text_format(report, "  %s: %s", label, walk->words.count ? "" : "none");
    FOR_EACH (word, walk->words)
        text_format(report, "%s%s", word == walk->words.items ? "" : ", ", *word);
    text_add(report, "\n");
}

/* The slice of the same block whose sums these are, however they were rounded meanwhile. */
static LLVMValueRef earlier_slice(LLVMValueRef slice)
{
    LLVMValueRef sums = LLVMGetOperand(slice, SLICE_SUMS);
    while (LLVMIsACastInst(sums) || LLVMIsAExtractElementInst(sums) ||
           LLVMIsAInsertElementInst(sums))
        sums = LLVMGetOperand(sums, LLVMIsAInsertElementInst(sums) != NULL);
    return slice_of(sums).call && LLVMGetInstructionParent(sums) == LLVMGetInstructionParent(slice)
               ? sums
               : NULL;
}

static void join(Arena *arena, Product *product, Map *taken, LLVMValueRef slice)
{
    if (slice && slice_of(slice).call && !map_get(taken, slice) &&
        (!product->slices.count ||
         LLVMGetInstructionParent(slice) == LLVMGetInstructionParent(product->slices.items[0]))) {
        map_put(taken, slice, slice);
        LIST_PUSH(arena, &product->slices, slice);
    }
}

static Product collect(Arena *arena, LLVMValueRef first, Map *taken, const Map *later)
{
    Product product = {0};
    join(arena, &product, taken, first);
    for (size_t i = 0; i < product.slices.count; i++) {
        LLVMValueRef slice = product.slices.items[i];
        if (!earlier_slice(slice))
            LIST_PUSH(arena, &product.heads, slice);
        join(arena, &product, taken, earlier_slice(slice));
        join(arena, &product, taken, map_get(later, slice));
        for (unsigned operand = SLICE_A; operand <= SLICE_B; operand++)
            if (LLVMIsAInstruction(LLVMGetOperand(slice, operand)))
                FOR_EACH_USE (use, LLVMGetOperand(slice, operand))
                    join(arena, &product, taken, LLVMGetUser(use));
    }
    return product;
}

static size_t extent(Arena *arena, const Product *product, unsigned operand)
{
    Map words = {.arena = arena};
    FOR_EACH (head, product->heads)
        map_put(&words, LLVMGetOperand(*head, operand), *head);
    return 8 * words.count;
}

static const char *describe(Arena *arena, const Product *product, bool in_loop)
{
    Slice slice = slice_of(product->slices.items[0]);
    Text text = {.arena = arena};
    text_format(&text, "product: %s x %s -> %s, %zu x %zu x %zu for each warp%s\n", slice.a->name,
                slice.b->name, slice.a->integer ? "s32" : "f32", extent(arena, product, SLICE_A),
                extent(arena, product, SLICE_B),
                4 * slice.a->per_word * product->slices.count / product->heads.count,
                in_loop ? " in each turn of a loop" : "");
    static const char *const labels[] = {"A from", "B from", "epilogue"};
    for (unsigned part = SLICE_A; part <= SLICE_SUMS; part++) {
        Walk walk = {.arena = arena, .seen.arena = arena};
        FOR_EACH (member, product->slices) {
            if (part == SLICE_SUMS)
                trace_sums(&walk, *member);
            else
                trace_operand(&walk, LLVMGetOperand(*member, part));
        }
        add_words(&text, labels[part], &walk);
    }
    return text.data;
}

void describe_products(Compilation *compilation, Text *report)
{
    Arena *arena = compilation->scratch;
    Cfg cfg = cfg_build(arena, compilation->kernel);
    ValueList instructions = cfg_instructions(arena, &cfg);
    Map taken = scratch_map(compilation), later = scratch_map(compilation);
    FOR_EACH (instruction, instructions)
        if (slice_of(*instruction).call && earlier_slice(*instruction))
            map_put(&later, earlier_slice(*instruction), *instruction);
    FOR_EACH (instruction, instructions) {
        if (!slice_of(*instruction).call || map_get(&taken, *instruction))
            continue;
        Product product = collect(arena, *instruction, &taken, &later);
        const char *lines = product.heads.count
                                ? describe(arena, &product, cfg_node_of(&cfg, *instruction)->loop)
                                : "";
        if (!strstr(text_string(report), lines))
            text_add(report, lines);
    }
}
