/* The video instructions: arithmetic on bytes and half-words that are picked out of registers.
 * Each part is extended as its own type says, and then all arithmetic is signed and exact. */
#include "compiler/ptx/build.h"

#include <string.h>

enum { MAX_PARTS = 4 };

/* A run of bits in a register. */
typedef struct {
    unsigned index, bits;
} Part;

/* vset has no type for its destination. */
static PtxType source_type(const Operation *op, unsigned source)
{
    return op->types[source + !string_equals(op->detail, "set")];
}

static bool has_word_types(Operation *op)
{
    for (unsigned source = 0; source < 2; source++)
        if (source_type(op, source) != PTX_U32 && source_type(op, source) != PTX_S32)
            ptx_fail(op->lowering, "each operand needs a type, .u32 or .s32");
    return !op->lowering->failed;
}

static PtxOperand whole_register(const PtxOperand *operand)
{
    PtxOperand whole = *operand;
    whole.selector = NULL;
    whole.negated = false;
    return whole;
}

static LLVMValueRef read_whole(Operation *op, unsigned source, bool may_negate)
{
    PtxOperand whole = whole_register(&op->sources[source]);
    whole.negated = op->sources[source].negated && !may_negate;
    return ptx_read(op->lowering, &whole, PTX_B32);
}

static void write_whole(Operation *op, LLVMValueRef value)
{
    PtxOperand whole = whole_register(op->destination);
    ptx_write(op->lowering, &whole, PTX_B32, value);
}

/* The digits of a selector such as .b3210, lowest part first. Returns how many there are. */
static unsigned selector_digits(Operation *op, const char *selector, char letter, unsigned limit,
                                unsigned digits[MAX_PARTS])
{
    size_t count = strlen(selector) - 1;
    bool valid = *selector == letter && count >= 1 && count <= MAX_PARTS;
    for (size_t i = 0; valid && i < count; i++) {
        digits[i] = (unsigned)(selector[count - i] - '0');
        valid = digits[i] < limit;
    }
    if (!valid)
        ptx_fail(op->lowering, "'.%s' is not a selector here", selector);
    return valid ? (unsigned)count : 0;
}

static Part scalar_part(Operation *op, const char *selector)
{
    if (!selector)
        return (Part){0, 32};
    unsigned bits = *selector == 'h' ? 16 : 8, digits[MAX_PARTS];
    if (selector_digits(op, selector, bits == 16 ? 'h' : 'b', 32 / bits, digits) == 1)
        return (Part){digits[0], bits};
    ptx_fail(op->lowering, "'.%s' selects more than one part", selector);
    return (Part){0, 32};
}

static LLVMValueRef scalar_source(Operation *op, unsigned source, bool may_negate)
{
    Part part = scalar_part(op, op->sources[source].selector);
    return resize(op, piece(op, read_whole(op, source, may_negate), part.index, part.bits), 64,
                  ptx_is_signed(source_type(op, source)));
}

static LLVMValueRef merge(Operation *op, LLVMValueRef into, LLVMValueRef value, Part part)
{
    uint32_t mask = UINT32_MAX >> (32 - part.bits) << part.index * part.bits;
    value = shift_left(op, resize(op, value, 32, false), word(op, part.index * part.bits));
    return bit_or(op, bit_and(op, into, word(op, ~mask)), bit_and(op, value, word(op, mask)));
}

static LLVMValueRef shift_count(Operation *op, LLVMValueRef count)
{
    return ptx_require(op, "clamp wrap") ? bit_and(op, count, number(count, 31))
                                         : minimum(op, count, number(count, 32), false);
}

static LLVMValueRef average(Operation *op, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef sum = add(op, a, b);
    LLVMValueRef away =
        resize(op, compare(op, sum, LLVMIntSGE, number(sum, 0)), width_of(sum), false);
    return shift_right(op, add(op, sum, away), number(sum, 1), true);
}

static LLVMValueRef apply(Operation *op, LLVMValueRef a, LLVMValueRef b)
{
    const char *name = op->detail;
    if (string_equals(name, "add"))
        return add(op, a, b);
    if (string_equals(name, "sub"))
        return subtract(op, a, b);
    if (string_equals(name, "absdiff"))
        return subtract(op, maximum(op, a, b, true), minimum(op, a, b, true));
    if (string_equals(name, "min"))
        return minimum(op, a, b, true);
    if (string_equals(name, "max"))
        return maximum(op, a, b, true);
    if (string_equals(name, "avrg"))
        return average(op, a, b);
    if (string_equals(name, "shl"))
        return shift_left(op, a, shift_count(op, b));
    if (string_equals(name, "shr"))
        return shift_right(op, a, shift_count(op, b), true);
    return resize(op, ptx_compare_integers(op, a, b, true), width_of(a), false);
}

static LLVMValueRef saturate_if_asked(Operation *op, LLVMValueRef value, unsigned bits)
{
    return ptx_take(op, "sat") ? ptx_saturate(op, value, true, bits, ptx_is_signed(op->type))
                               : value;
}

LLVMValueRef ptx_video(Operation *op)
{
    if (!has_word_types(op))
        return NULL;
    Part part = scalar_part(op, op->destination->selector);
    LLVMValueRef a = scalar_source(op, 0, false), c = op->in[2];
    LLVMValueRef result =
        saturate_if_asked(op, apply(op, a, scalar_source(op, 1, false)), part.bits);
    if (c && part.bits < 32) {
        result = merge(op, c, result, part);
    } else if (c) {
        c = resize(op, c, 64, ptx_is_signed(op->type) && !string_equals(op->detail, "set"));
        int secondary = ptx_require(op, "add min max");
        result = secondary == 0 ? add(op, result, c)
                                : (secondary == 1 ? minimum : maximum)(op, result, c, true);
    } else if (part.bits < 32) {
        ptx_fail(op->lowering, "needs a third source to merge into");
    }
    write_whole(op, resize(op, result, 32, false));
    return NULL;
}

LLVMValueRef ptx_video_mad(Operation *op)
{
    if (!has_word_types(op))
        return NULL;
    bool negates_product = op->sources[0].negated != op->sources[1].negated;
    bool is_signed = ptx_is_signed(op->types[1]) || ptx_is_signed(op->types[2]) ||
                     negates_product || op->sources[2].negated;
    LLVMValueRef a = resize(op, scalar_source(op, 0, true), 128, true);
    LLVMValueRef product = multiply(op, a, resize(op, scalar_source(op, 1, true), 128, true));
    LLVMValueRef c = resize(op, read_whole(op, 2, true), 128, is_signed);
    LLVMValueRef sum = negates_product          ? subtract(op, c, product)
                       : op->sources[2].negated ? subtract(op, product, c)
                                                : add(op, product, c);
    if (ptx_take(op, "po"))
        sum = add(op, sum, number(sum, 1));
    int scale = ptx_choose(op, "shr7 shr15");
    if (scale >= 0)
        sum = shift_right(op, sum, number(sum, scale ? 15 : 7), true);
    return resize(op, ptx_take(op, "sat") ? ptx_saturate(op, sum, true, 32, is_signed) : sum, 32,
                  false);
}

/* Each lane of a source is any part of the first two registers. */
static void read_lanes(Operation *op, unsigned source, unsigned count, LLVMValueRef *lanes)
{
    const char *selector = op->sources[source].selector;
    unsigned digits[MAX_PARTS];
    bool selects = selector && selector_digits(op, selector, count == 2 ? 'h' : 'b', 2 * count,
                                               digits) == count;
    if (selector && !selects)
        ptx_fail(op->lowering, "'.%s' must select %u parts", selector, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned index = selects ? digits[i] : source * count + i;
        lanes[i] =
            resize(op, piece(op, read_whole(op, index / count, false), index % count, 32 / count),
                   32, ptx_is_signed(source_type(op, source)));
    }
}

static LLVMValueRef video_lanes(Operation *op, unsigned count)
{
    if (!has_word_types(op))
        return NULL;
    LLVMValueRef a[MAX_PARTS], b[MAX_PARTS], result = op->in[2];
    read_lanes(op, 0, count, a);
    read_lanes(op, 1, count, b);
    unsigned written[MAX_PARTS] = {0, 1, 2, 3}, written_count = count;
    if (op->destination->selector)
        written_count =
            selector_digits(op, op->destination->selector, count == 2 ? 'h' : 'b', count, written);
    bool accumulates = ptx_take(op, "add");
    for (unsigned i = 0; i < written_count; i++) {
        Part part = {written[i], 32 / count};
        LLVMValueRef lane =
            saturate_if_asked(op, apply(op, a[part.index], b[part.index]), part.bits);
        result = accumulates ? add(op, result, lane) : merge(op, result, lane, part);
    }
    write_whole(op, result);
    return NULL;
}

LLVMValueRef ptx_video_halves(Operation *op)
{
    return video_lanes(op, 2);
}

LLVMValueRef ptx_video_bytes(Operation *op)
{
    return video_lanes(op, 4);
}
