/* Checks a rewrite by evaluating old and new code symbolically, for each of the 32 lanes.
 *
 * A term is a number, and equal terms are equal values. A value that cannot be looked into is a
 * term of its own in each lane. A sum is its first addend and its set of products, which are read
 * off NVIDIA's layout for a slice and off Apple's for matmul2d. */
#include "compiler/tensor/rewrite.h"
#include "compiler/tensor/slices.h"

#include <stdlib.h>
#include <string.h>

typedef uint32_t Term;

typedef struct {
    Facts *facts;
    Map numbers; /* of terms, by their text */
    Map of_value, phi_claims, operations;
    const char *objection;
} Proof;

typedef struct {
    Term addend;
    unsigned count;
    uint64_t products[TENSOR_DEPTH];
} Sum;

static Term intern(Proof *proof, const char *text)
{
    if (!map_get_number(&proof->numbers, text))
        map_put_number(&proof->numbers, text, proof->numbers.count + 1);
    return (Term)map_get_number(&proof->numbers, text);
}

#define TERM(proof, ...) intern(proof, arena_format((proof)->facts->arena, __VA_ARGS__))

static Term term_of(Proof *proof, LLVMValueRef value, unsigned lane);

/* Every lane asks. */
static const char *known_operation(Proof *proof, LLVMValueRef instruction)
{
    const char *operation = map_get(&proof->operations, instruction);
    if (!operation && (operation = operation_of(proof->facts, instruction)))
        map_put(&proof->operations, instruction, (void *)operation);
    return operation;
}

static bool has_constant_index(LLVMValueRef instruction)
{
    return LLVMIsAConstantInt(LLVMGetOperand(instruction, operand_count(instruction) - 1));
}

static unsigned last_operand(LLVMValueRef instruction)
{
    return (unsigned)LLVMConstIntGetZExtValue(
        LLVMGetOperand(instruction, operand_count(instruction) - 1));
}

/* An element that is known by itself, without the casts that leave its bits alone; or NULL. */
static LLVMValueRef known_element(LLVMValueRef vector, unsigned index)
{
    while (LLVMIsAInsertElementInst(vector) && has_constant_index(vector) &&
           last_operand(vector) != index)
        vector = LLVMGetOperand(vector, 0);
    if (LLVMIsAConstant(vector))
        return LLVMGetAggregateElement(vector, index);
    return LLVMIsAInsertElementInst(vector) && has_constant_index(vector)
               ? LLVMGetOperand(vector, 1)
               : NULL;
}

/* Floats and integers with the same bits are the same addend. */
static LLVMValueRef without_cast(LLVMValueRef value)
{
    if (LLVMIsAConstantFP(value))
        return LLVMConstBitCast(value, LLVMInt32TypeInContext(LLVMGetValueContext(value)));
    return LLVMIsABitCastInst(value) ? without_cast(LLVMGetOperand(value, 0)) : value;
}

static Term element_term(Proof *proof, LLVMValueRef vector, unsigned index, unsigned lane)
{
    return TERM(proof, "element %u of %p in %u", index, (void *)vector, lane);
}

static Term addend_term(Proof *proof, LLVMValueRef addend, unsigned lane)
{
    addend = without_cast(addend);
    return LLVMIsAExtractElementInst(addend) && has_constant_index(addend)
               ? element_term(proof, LLVMGetOperand(addend, 0), last_operand(addend), lane)
               : term_of(proof, addend, lane);
}

static Term evaluate(Proof *proof, LLVMValueRef value, unsigned lane)
{
    Facts *facts = proof->facts;
    if (is_gather(value)) {
        if (gather_shuffles(value) && !is_in_full_warp(facts, value))
            proof->objection = "a shuffle lies where lanes may be missing";
        follow_gather(&value, &lane);
        return term_of(proof, value, lane);
    }
    const Sources *claim = map_get(&proof->phi_claims, value);
    if (claim)
        return term_of(proof, claim->value[lane], claim->lane[lane]);
    const char *operation = known_operation(proof, value);
    if (!operation)
        return TERM(proof, "%p in %u", (void *)value, lane);
    Text text = {.arena = facts->arena};
    text_format(&text, "%p of", (const void *)operation);
    for (unsigned i = 0; i < operand_count(value); i++)
        text_format(&text, " %u", term_of(proof, LLVMGetOperand(value, i), lane));
    return intern(proof, text.data);
}

static Term term_of(Proof *proof, LLVMValueRef value, unsigned lane)
{
    lane = is_uniform(proof->facts, value) ? 0 : lane;
    Term *terms = map_get(&proof->of_value, value);
    if (!terms) {
        terms = ARENA_NEW(proof->facts->arena, Term, WARP_SIZE);
        map_put(&proof->of_value, value, terms);
    }
    if (!terms[lane])
        terms[lane] = evaluate(proof, value, lane);
    return terms[lane];
}

/* A factor is one element of a word. Padding, where both words are zero, adds nothing. */
static void add_product(Proof *proof, Sum *sum, Term a, unsigned a_element, Term b,
                        unsigned b_element, LLVMValueRef zero)
{
    if (a == b && a == term_of(proof, zero, 0))
        return;
    if (sum->count < TENSOR_DEPTH)
        sum->products[sum->count] =
            ((uint64_t)a << 2 | a_element) << 32 | (uint64_t)b << 2 | b_element;
    sum->count++;
}

typedef struct {
    unsigned lane, slot;
} Place;

/* Metal's lane has bits b0 to b4, and a slot s0 to s2. In a 16 x 16 tile, the row is b1 + 2 b2 +
 * 4 b4 + 8 s2 and the column s0 + 2 s1 + 4 b0 + 8 b3. CUDA's lane is b0 + 2 b3 + 4 b1 + 8 b2 +
 * 16 b4. Tiles follow each other. */
static Place tile_place(unsigned row, unsigned column)
{
    unsigned b0 = column >> 2 & 1, b1 = row & 1, b2 = row >> 1 & 1, b3 = column >> 3 & 1,
             b4 = row >> 2 & 1;
    return (Place){.lane = b0 + 2 * b3 + 4 * b1 + 8 * b2 + 16 * b4,
                   .slot = column % 4 + 4 * (row >> 3 & 1) + 8 * (row / 16 + column / 16)};
}

static Sum sum_of_tensor(Proof *proof, LLVMValueRef product, const Element *element, Place place)
{
    unsigned row = place.lane / 4 + place.slot / 4 % 2 * 8,
             column = place.slot / 8 * 16 + place.lane % 4 * 4 + place.slot % 4;
    unsigned each = element->per_word, right = 8 / each, sums = 24 / each;
    LLVMValueRef addend = LLVMGetOperand(product, sums + place.slot),
                 zero = LLVMConstNull(LLVMTypeOf(addend));
    Sum sum = {.addend = addend_term(proof, addend, place.lane)};
    for (unsigned k = 0; k < TENSOR_DEPTH; k++) {
        Place a = tile_place(row, k), b = tile_place(column, k);
        add_product(proof, &sum, term_of(proof, LLVMGetOperand(product, a.slot / each), a.lane),
                    a.slot % each,
                    term_of(proof, LLVMGetOperand(product, right + b.slot / each), b.lane),
                    b.slot % each, zero);
    }
    return sum;
}

/* Follows the chain of slices back until it has the addend that `wanted` has. */
static Sum sum_of_slices(Proof *proof, LLVMValueRef sums, const Element *element, Place place,
                         const Sum *wanted)
{
    Sum sum = {0};
    unsigned row = place.lane / 4, column = place.lane % 4 * 2 + place.slot;
    for (Slice slice = slice_of(sums);
         slice.call && slice.a == element && slice.b == element && sum.addend != wanted->addend;
         slice = slice_of(sums)) {
        LLVMValueRef a = LLVMGetOperand(sums, SLICE_A), b = LLVMGetOperand(sums, SLICE_B);
        for (unsigned k = 0; k < 4 * element->per_word; k++) {
            unsigned quarter = k / element->per_word, within = k % element->per_word;
            add_product(proof, &sum, term_of(proof, a, 4 * row + quarter), within,
                        term_of(proof, b, 4 * column + quarter), within,
                        LLVMConstNull(LLVMTypeOf(a)));
        }
        sums = LLVMGetOperand(sums, SLICE_SUMS);
        sum.addend = LLVMIsAConstant(sums)
                         ? addend_term(proof, known_element(sums, place.slot), place.lane)
                         : element_term(proof, sums, place.slot, place.lane);
    }
    return sum;
}

static int compare_products(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool same_sums(Sum *left, Sum *right)
{
    qsort(left->products, TENSOR_DEPTH, sizeof *left->products, compare_products);
    qsort(right->products, TENSOR_DEPTH, sizeof *right->products, compare_products);
    return left->addend == right->addend && left->count == right->count &&
           memcmp(left->products, right->products, sizeof left->products) == 0;
}

static const char *refute_sum(Proof *proof, const Replacement *claim, unsigned index)
{
    LLVMValueRef read = known_element(claim->replacement, index);
    read = read ? without_cast(read) : claim->replacement;
    if (!string_equals(ir_callee_name(read), TENSOR_SUM) || last_operand(read) >= TENSOR_SUMS)
        return "a sum does not come from matmul2d";
    LLVMValueRef product = LLVMGetOperand(read, 0);
    const Element *element = slice_of(claim->old).a;
    if (element_named(ir_callee_name(product) + strlen(TENSOR_PREFIX)) != element)
        return "matmul2d multiplies another type";
    if (LLVMGetInstructionParent(product) != LLVMGetInstructionParent(claim->old))
        return "matmul2d lies where lanes may be missing";
    FOR_EACH_LANE (lane) {
        Sum found = sum_of_tensor(proof, product, element, (Place){lane, last_operand(read)});
        Sum expected = sum_of_slices(proof, claim->old, element, (Place){lane, index}, &found);
        if (!same_sums(&found, &expected))
            return "matmul2d does not sum the same products";
    }
    return NULL;
}

static const char *refute_replacement(Proof *proof, const Replacement *claim)
{
    if (slice_of(claim->old).call) {
        const char *objection = refute_sum(proof, claim, 0);
        return objection ? objection : refute_sum(proof, claim, 1);
    }
    FOR_EACH_LANE (lane)
        if (term_of(proof, claim->old, lane) != term_of(proof, claim->replacement, lane))
            return "a lane does not load or compute the same operand";
    return NULL;
}

/* By induction: the claim holds on every edge, given that all claims held before. */
static const char *refute_phi(Proof *proof, const PhiClaim *claim)
{
    LLVMValueRef phi = claim->phi;
    if (!is_reached_together(proof->facts, phi))
        return "lanes may come to a value by different ways";
    FOR_EACH_LANE (lane) {
        LLVMValueRef old = claim->sources.value[lane];
        if (!LLVMIsAPHINode(old) || LLVMGetInstructionParent(old) != LLVMGetInstructionParent(phi))
            return "a carried value lies in another block";
        for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++)
            if (term_of(proof, LLVMGetIncomingValue(phi, edge), lane) !=
                term_of(proof, ir_incoming_from(old, LLVMGetIncomingBlock(phi, edge)),
                        claim->sources.lane[lane]))
                return "a loop does not carry the same operand";
    }
    return NULL;
}

const char *refute(Facts *facts, const Claims *claims)
{
    Proof proof = {.facts = facts,
                   .numbers = {.arena = facts->arena, .string_keys = true},
                   .of_value.arena = facts->arena,
                   .phi_claims.arena = facts->arena,
                   .operations.arena = facts->arena};
    facts->epochs = (Map){.arena = facts->arena}; /* those of the code as it now stands */
    const char *objection = NULL;
    FOR_EACH (claim, claims->phis)
        map_put(&proof.phi_claims, claim->phi, &claim->sources);
    FOR_EACH (claim, claims->phis)
        objection = objection ? objection : refute_phi(&proof, claim);
    FOR_EACH (claim, claims->replacements)
        objection = objection ? objection : refute_replacement(&proof, claim);
    return objection ? objection : proof.objection;
}
