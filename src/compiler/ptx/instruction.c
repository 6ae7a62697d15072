/* One instruction: finds its row in instructions.def, reads its sources, runs its handler and
 * writes its destination. */
#include "compiler/ptx/build.h"

#include <string.h>

#define ONLY(type) (UINT64_C(1) << PTX_##type)
#define NO_TYPE ONLY(UNTYPED)
#define ANY_TYPE (~NO_TYPE)
#define BITS (ONLY(B16) | ONLY(B32) | ONLY(B64))
#define LOGICAL (BITS | ONLY(PRED))
#define WORDS (ONLY(U32) | ONLY(S32))
#define SIGNED (ONLY(S16) | ONLY(S32) | ONLY(S64))
#define NARROW_INTEGERS (WORDS | ONLY(U16) | ONLY(S16))
#define INTEGERS (NARROW_INTEGERS | ONLY(U64) | ONLY(S64))
#define INTEGER_PAIRS (ONLY(U16X2) | ONLY(S16X2))
#define ADDRESSES (ONLY(U32) | ONLY(U64))
#define FLOATS (ONLY(F32) | ONLY(F64))
#define HALVES (ONLY(F16) | ONLY(BF16) | ONLY(F16X2) | ONLY(BF16X2))
#define SCALARS (BITS | INTEGERS | FLOATS)
#define BYTES (ONLY(U8) | ONLY(S8))
#define STORABLE (SCALARS | BYTES | ONLY(B8) | ONLY(B128))
#define CONVERTIBLE (INTEGERS | BYTES | FLOATS | HALVES | ONLY(TF32) | ONLY(E4M3X2) | ONLY(E5M2X2))

enum { MAX_MODIFIERS = 32 };

typedef struct {
    const char *name;
    uint64_t types;
    const char *shape;
    PtxHandler *handler;
    const char *detail, *ignored;
} Row;

static const Row rows[] = {
#define INSTRUCTION(name, types, shape, handler, detail, ignored) \
    {name, types, shape, ptx_##handler, detail, ignored},
#include "compiler/ptx/instructions.def"
};

static bool take_word(Operation *op, const char *word, size_t length)
{
    bool is_family = length > 2 && word[length - 1] == ':', found = false;
    for (size_t i = 0; i < op->modifiers.count; i++) {
        const char *modifier = op->modifiers.items[i];
        if (strncmp(modifier, word, length) == 0 && (is_family || !modifier[length])) {
            op->taken |= UINT64_C(1) << i;
            found = true;
        }
    }
    return found;
}

bool ptx_take(Operation *op, const char *modifier)
{
    return take_word(op, modifier, strlen(modifier));
}

int ptx_choose(Operation *op, const char *modifiers)
{
    for (int index = 0; *modifiers; index++) {
        size_t length = strcspn(modifiers, " ");
        if (take_word(op, modifiers, length))
            return index;
        modifiers += length + (modifiers[length] == ' ');
    }
    return -1;
}

int ptx_require(Operation *op, const char *modifiers)
{
    int index = ptx_choose(op, modifiers);
    if (index < 0)
        ptx_fail(op->lowering, "needs one of these modifiers: %s", modifiers);
    return index < 0 ? 0 : index;
}

static void take_all(Operation *op, const char *modifiers)
{
    while (*modifiers) {
        size_t length = strcspn(modifiers, " ");
        take_word(op, modifiers, length);
        modifiers += length + (modifiers[length] == ' ');
    }
}

/* Sorts the words after the opcode into types and modifiers. */
static void classify_modifiers(Operation *op, StringList words)
{
    size_t type_count = 0;
    FOR_EACH (word, words) {
        PtxType type = ptx_type_named(*word);
        if (type != PTX_UNTYPED && type_count < PTX_MAX_TYPES)
            op->types[type_count++] = type;
        else
            op->modifiers.items[op->modifiers.count++] = *word;
    }
    op->type = op->types[0];
}

PtxSpace ptx_take_space(Operation *op)
{
    for (size_t i = 0; i < op->modifiers.count && op->space == PTX_GENERIC; i++) {
        PtxSpace space = ptx_space_named(op->modifiers.items[i]);
        if (space != PTX_GENERIC && space != PTX_REG && !(op->taken >> i & 1)) {
            op->space = space;
            op->taken |= UINT64_C(1) << i;
        }
    }
    return op->space;
}

/* Takes the modifiers in ".a.b", if the instruction has them all. */
static bool take_selectors(Operation *op, const char *selectors)
{
    op->taken = 0;
    while (*selectors++ == '.') {
        size_t length = strcspn(selectors, ".");
        if (!take_word(op, selectors, length))
            return false;
        selectors += length;
    }
    return true;
}

static const Row *find_row(Operation *op, const char *opcode)
{
    size_t length = strlen(opcode);
    bool known = false, wrong_type = false;
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (*row->name != *opcode || strncmp(row->name, opcode, length) != 0 ||
            (row->name[length] && row->name[length] != '.'))
            continue;
        known = true;
        if (!take_selectors(op, row->name + length))
            continue;
        if (row->types >> op->type & 1)
            return row;
        wrong_type = true;
    }
    if (wrong_type && op->type == PTX_UNTYPED)
        ptx_fail(op->lowering, "needs a type");
    else if (wrong_type)
        ptx_fail(op->lowering, "type .%s is not supported here", ptx_types[op->type].name);
    else if (known)
        ptx_fail(op->lowering, "this form is not supported");
    else
        ptx_fail(op->lowering, "unknown, or not available up to sm_90 with one block to a cluster");
    return NULL;
}

static PtxType type_of_letter(Operation *op, char letter)
{
    switch (letter) {
    case 'p': return PTX_PRED;
    case 'w': return PTX_B32;
    case 'q': return PTX_B64;
    case 'D': return ptx_types[op->type].bits == 16 ? PTX_B32 : PTX_B64;
    case 'S':
        if (op->types[1] == PTX_UNTYPED)
            ptx_fail(op->lowering, "needs a second type");
        return op->types[1];
    default: return op->types[0];
    }
}

static bool bind_operands(Operation *op, PtxOperandList operands, const char *shape)
{
    size_t destinations = *shape != '=';
    size_t least = strcspn(shape, "?") - 1, most = strlen(shape) - 1 - (strchr(shape, '?') != NULL);
    if (operands.count < least || operands.count > most) {
        if (least == most)
            ptx_fail(op->lowering, "takes %zu operands, not %zu", least, operands.count);
        else
            ptx_fail(op->lowering, "takes %zu to %zu operands, not %zu", least, most,
                     operands.count);
        return false;
    }
    op->destination = destinations ? operands.items : NULL;
    op->source_count = operands.count - destinations;
    op->sources = op->source_count ? operands.items + destinations : NULL;
    if (!destinations)
        op->result_type = void_type(op);
    else if (*shape != '*')
        op->result_type = ptx_llvm_type(op->lowering, type_of_letter(op, *shape));
    return true;
}

static void read_sources(Operation *op, const char *letters)
{
    for (size_t i = 0; i < op->source_count; i++, letters++) {
        letters += *letters == '?';
        if (op->sources[i].second)
            ptx_fail(op->lowering, "only a destination can have a '|'");
        if (*letters == 'm') {
            op->in[i] = ptx_address(op->lowering, &op->sources[i], ptx_take_space(op));
        } else if (*letters != '*') {
            op->in[i] = ptx_read(op->lowering, &op->sources[i], type_of_letter(op, *letters));
        }
    }
}

static LLVMValueRef run_on_halves(Operation *op, PtxHandler *handler)
{
    LLVMValueRef halves[2];
    for (unsigned half = 0; half < 2; half++) {
        Operation part = *op;
        part.type = ptx_types[op->type].element;
        part.result_type = ptx_llvm_type(op->lowering, part.type);
        for (size_t i = 0; i < op->source_count; i++)
            part.in[i] =
                ir_from_bits(op->builder, piece(op, op->in[i], half, 16), part.result_type);
        halves[half] = handler(&part);
        op->taken = part.taken;
    }
    return join(op, halves, 2);
}

static void check_modifiers(Operation *op)
{
    for (size_t i = 0; i < op->modifiers.count; i++)
        if (!(op->taken >> i & 1))
            ptx_fail(op->lowering, "modifier .%s is not supported here", op->modifiers.items[i]);
}

void ptx_lower_instruction(PtxLowering *lowering, const PtxInstruction *instruction)
{
    if (instruction->modifiers.count > MAX_MODIFIERS) {
        ptx_fail(lowering, "too many modifiers");
        return;
    }
    const char *modifiers[MAX_MODIFIERS];
    Operation op = {
        .lowering = lowering, .builder = lowering->builder, .modifiers.items = modifiers};
    classify_modifiers(&op, instruction->modifiers);
    const Row *row = find_row(&op, instruction->opcode);
    if (!row || !bind_operands(&op, instruction->operands, row->shape))
        return;
    op.detail = row->detail;
    read_sources(&op, strchr(row->shape, '=') + 1);
    take_all(&op, row->ignored);
    if (lowering->failed)
        return;

    bool in_halves = *row->shape == 'E' && ptx_is_packed(op.type);
    LLVMValueRef result = in_halves ? run_on_halves(&op, row->handler) : row->handler(&op);
    check_modifiers(&op);
    if (lowering->failed || !op.destination)
        return;
    if (*row->shape != '*')
        ptx_write(lowering, op.destination, type_of_letter(&op, *row->shape), result);
    if (op.destination->second && !op.second)
        ptx_fail(lowering, "has only one result");
    else if (op.destination->second)
        ptx_write(lowering, op.destination->second, PTX_PRED, op.second);
}

LLVMValueRef ptx_function(Operation *op)
{
    for (size_t i = 0; i < op->source_count; i++)
        if (ir_kind(op->in[i]) == LLVMPointerTypeKind)
            op->in[i] = to_generic(op, op->in[i]);
    return ir_call(op->builder, op->detail, op->result_type, op->in, (unsigned)op->source_count);
}

LLVMValueRef ptx_identity(Operation *op)
{
    return op->in[0];
}

LLVMValueRef ptx_zero(Operation *op)
{
    return LLVMConstNull(op->result_type);
}

LLVMValueRef ptx_nothing(Operation *op)
{
    (void)op;
    return NULL;
}
