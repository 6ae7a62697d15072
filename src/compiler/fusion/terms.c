#include "compiler/fusion/terms.h"

#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"

/* Past either, less is known, which is safe. */
enum { MOST_DEPTH = 200, MOST_GUARDS = 16 };

static uint32_t add(Terms *terms, Term term)
{
    LIST_PUSH(terms->compilation->arena, &terms->footprint->terms, term);
    return (uint32_t)terms->footprint->terms.count - 1;
}

Terms terms_start(Compilation *compilation, Footprint *footprint)
{
    Terms terms = {compilation, footprint, cfg_build(compilation->scratch, compilation->kernel),
                   scratch_map(compilation), 0};
    add(&terms, (Term){.kind = TERM_UNKNOWN, .bits = 64});
    return terms;
}

static uint32_t add_constant(Terms *terms, uint64_t number)
{
    return add(terms, (Term){.kind = TERM_CONSTANT, .bits = 64, .number = number});
}

static uint32_t add_wide(Terms *terms, TermKind kind, uint32_t left, uint32_t right)
{
    return add(terms, (Term){kind, 64, true, {left, right}, 0});
}

/* 0 for what no term can stand for. */
static unsigned bits_of(LLVMValueRef value)
{
    if (ir_kind(value) == LLVMPointerTypeKind)
        return 64;
    unsigned bits = ir_kind(value) == LLVMIntegerTypeKind ? ir_scalar_bits(LLVMTypeOf(value)) : 0;
    return bits <= 64 ? bits : 0;
}

bool argument_offset(Compilation *compilation, LLVMValueRef pointer, uint64_t *offset)
{
    *offset = -sizeof(LaunchHeader);
    for (; pointer != ir_pointer_base(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        if (ir_opcode(pointer) != LLVMGetElementPtr)
            continue;
        ElementAddress step =
            ir_element_address(compilation->scratch, compilation->module, pointer);
        if (step.terms.count)
            return false;
        *offset += (uint64_t)step.offset;
    }
    return pointer == LLVMGetNamedGlobal(compilation->module, ARGUMENTS_GLOBAL) &&
           *offset < compilation->image_kernel->parameter_bytes;
}

static uint32_t element_term(Terms *terms, LLVMValueRef gep)
{
    Compilation *compilation = terms->compilation;
    ElementAddress address = ir_element_address(compilation->scratch, compilation->module, gep);
    uint32_t sum = term_of(terms, LLVMGetOperand(gep, 0));
    if (address.offset)
        sum = add_wide(terms, TERM_ADD, sum, add_constant(terms, (uint64_t)address.offset));
    FOR_EACH (part, address.terms) {
        uint32_t index = add_wide(terms, TERM_RESIZE, term_of(terms, part->index), 0);
        uint32_t bytes = add_wide(terms, TERM_MULTIPLY, index, add_constant(terms, part->stride));
        sum = add_wide(terms, TERM_ADD, sum, bytes);
    }
    return sum;
}

typedef struct {
    LLVMValueRef left, right;
    bool is_signed, inclusive;
} Comparison;

/* What it shows that an ordering comparison has the given outcome. */
static bool read_comparison(LLVMValueRef condition, bool outcome, Comparison *shown)
{
    if (!LLVMIsAICmpInst(condition) || !bits_of(LLVMGetOperand(condition, 0)))
        return false;
    LLVMIntPredicate is = LLVMGetICmpPredicate(condition);
    bool less = is == LLVMIntULT || is == LLVMIntULE || is == LLVMIntSLT || is == LLVMIntSLE;
    bool strict = is == LLVMIntULT || is == LLVMIntUGT || is == LLVMIntSLT || is == LLVMIntSGT;
    *shown = (Comparison){LLVMGetOperand(condition, less != outcome),
                          LLVMGetOperand(condition, less == outcome), is >= LLVMIntSGT,
                          strict != outcome};
    return is != LLVMIntEQ && is != LLVMIntNE;
}

/* NULL unless the node ends in a choice of two ways. */
static LLVMValueRef branch_condition(const Node *node)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
}

/* for (counter = start; counter < limit; counter += step) */
static bool read_counter(Terms *terms, LLVMValueRef counter, Term *term)
{
    const Node *header = cfg_node_of(&terms->cfg, counter);
    if (!header || !header->loop || header->loop->header != header ||
        LLVMCountIncoming(counter) != 2 || header->predecessors.count != 2 ||
        !branch_condition(header))
        return false;
    bool stays_if = loop_contains(header->loop, header->successors.items[0]);
    unsigned latch =
        loop_contains(header->loop, cfg_node(&terms->cfg, LLVMGetIncomingBlock(counter, 1)));
    LLVMValueRef next = LLVMGetIncomingValue(counter, latch);
    Comparison test;
    if (stays_if == loop_contains(header->loop, header->successors.items[1]) ||
        !read_comparison(branch_condition(header), stays_if, &test) || test.left != counter ||
        ir_opcode(next) != LLVMAdd ||
        (LLVMGetOperand(next, 0) != counter && LLVMGetOperand(next, 1) != counter))
        return false;
    term->is_signed = test.is_signed;
    term->number = test.inclusive;
    term->operands[0] = term_of(terms, LLVMGetIncomingValue(counter, !latch));
    term->operands[1] = term_of(terms, LLVMGetOperand(next, LLVMGetOperand(next, 0) == counter));
    term->operands[2] = term_of(terms, test.right);
    return true;
}

static TermKind operation_kind(LLVMValueRef value)
{
    switch (ir_opcode(value)) {
    case LLVMAdd: return TERM_ADD;
    case LLVMOr: return LLVMGetIsDisjoint(value) ? TERM_ADD : TERM_UNKNOWN;
    case LLVMSub: return TERM_SUBTRACT;
    case LLVMMul: return TERM_MULTIPLY;
    case LLVMShl: return TERM_SHIFT_LEFT;
    case LLVMLShr:
    case LLVMAShr: return TERM_SHIFT_RIGHT;
    case LLVMUDiv:
    case LLVMSDiv: return TERM_DIVIDE;
    case LLVMURem:
    case LLVMSRem: return TERM_REMAINDER;
    case LLVMAnd: return TERM_AND;
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast: return TERM_RESIZE;
    default: return TERM_UNKNOWN;
    }
}

static uint32_t make_term(Terms *terms, LLVMValueRef value)
{
    Compilation *compilation = terms->compilation;
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMGetElementPtr)
        return element_term(terms, value);
    const ImageVariable *variable = LLVMIsAGlobalVariable(value)
                                        ? image_find_variable(compilation->image, ir_name(value))
                                        : NULL;
    if (variable) {
        uint32_t segment =
            add(terms, (Term){.kind = TERM_SEGMENT, .bits = 64, .number = variable->segment});
        return add_wide(terms, TERM_ADD, segment, add_constant(terms, variable->offset));
    }

    Term term = {.kind = operation_kind(value), .bits = bits_of(value)};
    Intrinsic intrinsic = intrinsic_of(value);
    if (term.kind) {
        term.is_signed =
            opcode == LLVMAShr || opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMSExt;
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            term.operands[i] = term_of(terms, LLVMGetOperand(value, (unsigned)i));
    } else if (opcode == LLVMXor &&
               LLVMGetOperand(value, 1) == LLVMConstAllOnes(LLVMTypeOf(value))) {
        term.kind = TERM_SUBTRACT;
        term.operands[0] = term_of(terms, LLVMGetOperand(value, 1));
        term.operands[1] = term_of(terms, LLVMGetOperand(value, 0));
    } else if (LLVMIsAConstantInt(value)) {
        term.kind = TERM_CONSTANT;
        term.number = LLVMConstIntGetZExtValue(value);
    } else if (intrinsic >= INTRINSIC_THREAD_X && intrinsic <= INTRINSIC_GRID_SIZE_Z) {
        term.kind = TERM_REGISTER;
        term.number = intrinsic - INTRINSIC_THREAD_X;
    } else if (opcode == LLVMLoad &&
               argument_offset(compilation, LLVMGetOperand(value, 0), &term.number)) {
        term.kind = TERM_PARAMETER;
    } else if (opcode == LLVMPHI && read_counter(terms, value, &term)) {
        term.kind = TERM_LOOP;
    }
    return add(terms, term);
}

uint32_t term_of(Terms *terms, LLVMValueRef value)
{
    if (!bits_of(value))
        return 0;
    size_t known = map_get_number(&terms->numbers, value);
    if (known)
        return (uint32_t)known - 1;
    /* A value that depends on itself finds this term. */
    uint32_t number = 0;
    if (LLVMIsAPHINode(value) || terms->depth == MOST_DEPTH)
        number = add(terms, (Term){.kind = TERM_UNKNOWN, .bits = bits_of(value)});
    map_put_number(&terms->numbers, value, number + 1);
    if (terms->depth < MOST_DEPTH) {
        terms->depth++;
        number = make_term(terms, value);
        terms->depth--;
    }
    map_put_number(&terms->numbers, value, number + 1);
    return number;
}

static void add_guards_from(Terms *terms, LLVMValueRef condition, bool outcome, Touch *touch,
                            unsigned *steps)
{
    Comparison shown;
    if (++*steps > 4 * MOST_GUARDS || touch->guards.count == MOST_GUARDS)
        return;
    if (read_comparison(condition, outcome, &shown)) {
        Guard guard = {term_of(terms, shown.left), 0, shown.is_signed, shown.inclusive};
        guard.right = term_of(terms, shown.right);
        LIST_PUSH(terms->compilation->arena, &touch->guards, guard);
        return;
    }
    /* Both sides of a true `&&`, or of a false `||`. Either may be written as a select. */
    unsigned second = 1;
    if (ir_opcode(condition) == LLVMSelect) {
        LLVMValueRef shortcut = LLVMIsAConstantInt(LLVMGetOperand(condition, 1 + outcome));
        if (!shortcut || LLVMIsNull(shortcut) != outcome)
            return;
        second = 2 - outcome;
    } else if (ir_opcode(condition) != (outcome ? LLVMAnd : LLVMOr)) {
        return;
    }
    add_guards_from(terms, LLVMGetOperand(condition, 0), outcome, touch, steps);
    add_guards_from(terms, LLVMGetOperand(condition, second), outcome, touch, steps);
}

void terms_add_guards(Terms *terms, LLVMValueRef instruction, Touch *touch)
{
    unsigned steps = 0;
    for (const Node *node = cfg_node_of(&terms->cfg, instruction); node && node->dominator;
         node = node->dominator)
        if (node->predecessors.count == 1 && branch_condition(node->dominator))
            add_guards_from(terms, branch_condition(node->dominator),
                            node->dominator->successors.items[0] == node, touch, &steps);
}
