/* emulate_wide_arithmetic: division and float conversions, at widths that MSL lacks, are done in
 * 64 bits or by the device library in 128.
 *
 * split_wide_integers: replaces each integer of such a width by 32-bit limbs, lowest first, with
 * the unused bits of the last one zero.
 *
 * Ensures: integers have 1, 8, 16, 32 or 64 bits; a 16-byte access moves four limbs as a vector.
 */
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/pieces.h"

enum { LIMB = 32 };

static bool is_unusual(LLVMTypeRef type)
{
    unsigned bits = ir_scalar_bits(type);
    return bits > 64 || (bits > 1 && bits < 8) || (bits & (bits - 1));
}

static unsigned bits_of(LLVMValueRef value)
{
    return ir_scalar_bits(LLVMTypeOf(value));
}

static LLVMValueRef emulate(Compilation *compilation, LLVMValueRef instruction)
{
    static const struct {
        const char *name;
        bool is_signed;
    } operations[] = {
        [LLVMUDiv] = {"udiv", false},
        [LLVMSDiv] = {"sdiv", true},
        [LLVMURem] = {"urem", false},
        [LLVMSRem] = {"srem", true},
        [LLVMFPToUI] = {"unsigned_from", false},
        [LLVMFPToSI] = {"signed_from", true},
        [LLVMUIToFP] = {"unsigned_to", false},
        [LLVMSIToFP] = {"signed_to", true},
    };
    LLVMBuilderRef builder = compilation->builder;
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode >= COUNT_OF(operations) || !operations[opcode].name)
        return NULL;
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    LLVMTypeRef result = LLVMTypeOf(instruction),
                integer = ir_kind(a) == LLVMIntegerTypeKind ? LLVMTypeOf(a) : result;
    if (!is_unusual(integer) || ir_scalar_bits(integer) > 128)
        return NULL;
    bool native = ir_scalar_bits(integer) < 64, is_signed = operations[opcode].is_signed;
    LLVMTypeRef wide = LLVMIntTypeInContext(compilation->context, native ? 64 : 128);
    const char *name =
        arena_format(compilation->scratch, "__cupel_i128_%s", operations[opcode].name);
    LLVMTypeRef f64 = LLVMDoubleTypeInContext(compilation->context);

    if (opcode == LLVMFPToUI || opcode == LLVMFPToSI) {
        LLVMValueRef converted =
            native ? LLVMBuildCast(builder, opcode, a, wide, "")
                   : ir_call(builder, arena_format(compilation->scratch, "%s_f64", name), wide,
                             IR_ARGUMENTS(LLVMBuildFPCast(builder, a, f64, "")));
        return LLVMBuildTrunc(builder, converted, result, "");
    }
    a = LLVMBuildIntCast2(builder, a, wide, is_signed, "");
    if (opcode == LLVMUIToFP || opcode == LLVMSIToFP) {
        if (native)
            return LLVMBuildCast(builder, opcode, a, result, "");
        LLVMTypeRef real = result == f64 ? f64 : compilation->f32;
        return LLVMBuildFPCast(
            builder,
            ir_call(builder,
                    arena_format(compilation->scratch, "%s_f%u", name, ir_scalar_bits(real)), real,
                    IR_ARGUMENTS(a)),
            result, "");
    }
    LLVMValueRef b =
        LLVMBuildIntCast2(builder, LLVMGetOperand(instruction, 1), wide, is_signed, "");
    return LLVMBuildTrunc(builder,
                          native ? LLVMBuildBinOp(builder, opcode, a, b, "")
                                 : ir_call(builder, name, wide, IR_ARGUMENTS(a, b)),
                          result, "");
}

void emulate_wide_arithmetic(Compilation *compilation)
{
    replace_instructions(compilation, emulate);
}

static LLVMValueRef limb_constant(Splitter *splitter, uint32_t number)
{
    return constant_i32(splitter->compilation, number);
}

static LLVMValueRef with_constant(Splitter *splitter, LLVMOpcode opcode, LLVMValueRef value,
                                  uint64_t number)
{
    return LLVMBuildBinOp(splitter->builder, opcode, value, ir_constant_like(value, number), "");
}

static size_t limb_count(unsigned bits)
{
    return (bits + LIMB - 1) / LIMB;
}

/* For a constant, or a value of a usual width. */
static ValueList cut_into_limbs(Splitter *splitter, LLVMValueRef value)
{
    if (LLVMIsUndef(value))
        value = LLVMConstNull(LLVMTypeOf(value));
    ValueList limbs = {0};
    for (unsigned start = 0; start < bits_of(value); start += LIMB) {
        LLVMValueRef rest = start ? with_constant(splitter, LLVMLShr, value, start) : value;
        LIST_PUSH(
            splitter->arena, &limbs,
            LLVMBuildIntCast2(splitter->builder, rest, splitter->compilation->i32, false, ""));
    }
    return limbs;
}

/* A fresh list of `count` limbs, extended with zeros or with the sign. */
static ValueList extend(Splitter *splitter, LLVMValueRef value, size_t count, bool is_signed)
{
    ValueList own = is_unusual(LLVMTypeOf(value)) ? pieces_of(splitter, value)
                                                  : cut_into_limbs(splitter, value),
              limbs = {0};
    unsigned unused = -bits_of(value) % LIMB;
    LLVMValueRef top = own.items[own.count - 1];
    if (is_signed && unused)
        top = with_constant(splitter, LLVMAShr, with_constant(splitter, LLVMShl, top, unused),
                            unused);
    LLVMValueRef fill =
        is_signed ? with_constant(splitter, LLVMAShr, top, LIMB - 1) : limb_constant(splitter, 0);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(splitter->arena, &limbs,
                  i + 1 < own.count ? own.items[i]
                  : i < own.count   ? top
                                    : fill);
    return limbs;
}

static LLVMValueRef widen(Splitter *splitter, LLVMValueRef limb)
{
    return LLVMBuildZExt(splitter->builder, limb, splitter->compilation->i64, "");
}

static LLVMValueRef low_limb(Splitter *splitter, LLVMValueRef value)
{
    return LLVMBuildTrunc(splitter->builder, value, splitter->compilation->i32, "");
}

/* The pieces of a value of the given type, from enough limbs. */
static ValueList finish(Splitter *splitter, ValueList limbs, LLVMTypeRef type)
{
    unsigned bits = ir_scalar_bits(type);
    if (bits == 64) {
        LLVMValueRef high = with_constant(splitter, LLVMShl, widen(splitter, limbs.items[1]), LIMB);
        return single_piece(
            splitter, LLVMBuildOr(splitter->builder, high, widen(splitter, limbs.items[0]), ""));
    }
    if (!is_unusual(type))
        return single_piece(splitter, LLVMBuildTrunc(splitter->builder, limbs.items[0], type, ""));
    limbs.count = limb_count(bits);
    if (bits % LIMB)
        limbs.items[limbs.count - 1] =
            with_constant(splitter, LLVMAnd, limbs.items[limbs.count - 1], (1U << bits % LIMB) - 1);
    return limbs;
}

static void add(Splitter *splitter, ValueList sum, ValueList addend, bool subtract)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMValueRef carry = constant_i64(splitter->compilation, subtract);
    for (size_t i = 0; i < sum.count; i++) {
        LLVMValueRef limb = subtract ? LLVMBuildNot(builder, addend.items[i], "") : addend.items[i];
        LLVMValueRef total =
            LLVMBuildAdd(builder, widen(splitter, sum.items[i]), widen(splitter, limb), "");
        total = LLVMBuildAdd(builder, total, carry, "");
        sum.items[i] = low_limb(splitter, total);
        carry = with_constant(splitter, LLVMLShr, total, LIMB);
    }
}

static ValueList multiply(Splitter *splitter, ValueList a, ValueList b)
{
    LLVMBuilderRef builder = splitter->builder;
    ValueList product = extend(splitter, limb_constant(splitter, 0), a.count, false);
    for (size_t i = 0; i < a.count; i++) {
        LLVMValueRef carry = constant_i64(splitter->compilation, 0);
        for (size_t j = 0; i + j < a.count; j++) {
            LLVMValueRef left = widen(splitter, a.items[i]);
            LLVMValueRef total = LLVMBuildMul(builder, left, widen(splitter, b.items[j]), "");
            total = LLVMBuildAdd(
                builder, LLVMBuildAdd(builder, total, widen(splitter, product.items[i + j]), ""),
                carry, "");
            product.items[i + j] = low_limb(splitter, total);
            carry = with_constant(splitter, LLVMLShr, total, LIMB);
        }
    }
    return product;
}

static LLVMValueRef choose(Splitter *splitter, LLVMValueRef condition, LLVMValueRef chosen,
                           LLVMValueRef other)
{
    if (LLVMIsAConstantInt(condition))
        return ir_is_zero(condition) ? other : chosen;
    return LLVMBuildSelect(splitter->builder, condition, chosen, other, "");
}

/* A barrel shifter: whole limbs by each bit of the amount, then the bits within them. A left
 * shift is a right shift of the mirrored list. */
static void shift(Splitter *splitter, ValueList limbs, LLVMValueRef amount, LLVMOpcode opcode)
{
    LLVMBuilderRef builder = splitter->builder;
    bool left = opcode == LLVMShl;
    size_t count = limbs.count;
    LLVMValueRef *row = ARENA_NEW(splitter->arena, LLVMValueRef, 2 * count + 1);
    LLVMValueRef fill = opcode == LLVMAShr
                            ? with_constant(splitter, LLVMAShr, limbs.items[count - 1], LIMB - 1)
                            : limb_constant(splitter, 0);
    for (size_t i = 0; i <= 2 * count; i++)
        row[i] = i < count ? limbs.items[left ? count - 1 - i : i] : fill;
    for (size_t step = 1; step < count; step *= 2) {
        LLVMValueRef moves =
            LLVMBuildIsNotNull(builder, with_constant(splitter, LLVMAnd, amount, step * LIMB), "");
        for (size_t i = 0; i < count; i++)
            row[i] = choose(splitter, moves, row[i + step], row[i]);
    }
    LLVMValueRef within = with_constant(splitter, LLVMAnd, amount, LIMB - 1);
    LLVMOpcode toward = left ? LLVMShl : LLVMLShr, away = left ? LLVMLShr : LLVMShl;
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef limb = row[i];
        if (!ir_is_zero(within)) {
            LLVMValueRef entering = with_constant(splitter, away, row[i + 1], 1);
            entering = LLVMBuildBinOp(builder, away, entering,
                                      with_constant(splitter, LLVMXor, within, LIMB - 1), "");
            limb = LLVMBuildOr(builder, LLVMBuildBinOp(builder, toward, limb, within, ""), entering,
                               "");
        }
        limbs.items[left ? count - 1 - i : i] = limb;
    }
}

static ValueList compare(Splitter *splitter, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    bool is_signed = predicate >= LLVMIntSGT;
    size_t count = limb_count(bits_of(LLVMGetOperand(instruction, 0)));
    ValueList a = extend(splitter, LLVMGetOperand(instruction, 0), count, is_signed);
    ValueList b = extend(splitter, LLVMGetOperand(instruction, 1), count, is_signed);
    LLVMValueRef result = NULL;
    /* The highest limb that differs decides, and only the top one has a sign. */
    for (size_t i = 0; i < count; i++) {
        LLVMIntPredicate own =
            is_signed && i + 1 < count ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
        LLVMValueRef here = LLVMBuildICmp(builder, own, a.items[i], b.items[i], "");
        result = i ? choose(splitter, LLVMBuildICmp(builder, LLVMIntEQ, a.items[i], b.items[i], ""),
                            result, here)
                   : here;
    }
    return single_piece(splitter, result);
}

static ValueList calculate(Splitter *splitter, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    size_t count = limb_count(bits_of(instruction));
    ValueList a = extend(splitter, LLVMGetOperand(instruction, 0), count, opcode == LLVMAShr);
    ValueList b = extend(splitter, LLVMGetOperand(instruction, 1), count, false);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: add(splitter, a, b, opcode == LLVMSub); break;
    case LLVMMul: a = multiply(splitter, a, b); break;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: shift(splitter, a, b.items[0], opcode); break;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        for (size_t i = 0; i < count; i++)
            a.items[i] = LLVMBuildBinOp(splitter->builder, opcode, a.items[i], b.items[i], "");
        break;
    default: return cannot_split(splitter, instruction);
    }
    return finish(splitter, a, LLVMTypeOf(instruction));
}

static ValueList move_vector(Splitter *splitter, LLVMValueRef access)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMTypeRef type = LLVMVectorType(splitter->compilation->i32, 4);
    ValueList limbs = {0};
    LLVMValueRef moved;
    if (LLVMIsALoadInst(access)) {
        moved = LLVMBuildLoad2(builder, type, ir_accessed_address(access), "");
        for (uint32_t i = 0; i < 4; i++)
            LIST_PUSH(splitter->arena, &limbs,
                      LLVMBuildExtractElement(builder, moved, limb_constant(splitter, i), ""));
    } else {
        LLVMValueRef *words = pieces_of(splitter, LLVMGetOperand(access, 0)).items;
        moved = LLVMBuildStore(
            builder, build_primitive(splitter->compilation, "__msl_four_words", type, words, 4),
            ir_accessed_address(access));
    }
    ir_copy_access(moved, access, 0);
    return limbs;
}

static ValueList rewrite(Splitter *splitter, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    switch (opcode) {
    case LLVMLoad:
    case LLVMStore: return move_vector(splitter, instruction);
    case LLVMICmp: return compare(splitter, instruction);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        return finish(splitter,
                      extend(splitter, first, limb_count(ir_scalar_bits(type)), opcode == LLVMSExt),
                      type);
    default:
        return LLVMIsABinaryOperator(instruction) ? calculate(splitter, instruction)
                                                  : cannot_split(splitter, instruction);
    }
}

void split_wide_integers(Compilation *compilation)
{
    split_values(compilation, &(SplitRules){is_unusual, cut_into_limbs, rewrite});
}
