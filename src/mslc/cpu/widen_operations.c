/* Operations without effects. One piece of code writes each of them for a leader or for a vector.
 * No flag that promises anything is carried over, since inactive lanes would break the promise. */
#include "mslc/cpu/wide.h"

#include <string.h>

enum { MAX_DEFERRED_OPERATIONS = 8 };

/* What is being written: a part of an operation's result, for one lane or EVERY_LANE. */
typedef struct {
    Widener *widener;
    LLVMValueRef value;
    unsigned part, lane;
} Piece;

static LLVMTypeRef operand_type(Piece piece, unsigned index)
{
    return LLVMTypeOf(LLVMGetOperand(piece.value, index));
}

static LLVMValueRef operand_part(Piece piece, unsigned index, unsigned part)
{
    return wide_part(piece.widener, LLVMGetOperand(piece.value, index), part, piece.lane);
}

/* The matching part. An operand that has only one serves them all. */
static LLVMValueRef operand(Piece piece, unsigned index)
{
    return operand_part(piece, index,
                        wide_part_count(operand_type(piece, index)) > 1 ? piece.part : 0);
}

static LLVMTypeRef result_type(Piece piece)
{
    return wide_part_type(piece.widener->backend, LLVMTypeOf(piece.value), piece.part, piece.lane);
}

static LLVMValueRef number_like(LLVMValueRef model, uint64_t number)
{
    return wide_number(LLVMTypeOf(model), number);
}

static LLVMValueRef equals_number(LLVMBuilderRef builder, LLVMValueRef value, uint64_t number)
{
    return LLVMBuildICmp(builder, LLVMIntEQ, value, number_like(value, number), "");
}

/* A GPU does not trap on a division, so those that a CPU would trap on get another divisor. */
static LLVMValueRef divide_safely(Widener *widener, const LLVMValueRef *operands,
                                  const void *detail)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = *(const LLVMOpcode *)detail;
    LLVMValueRef dividend = LLVMBuildFreeze(builder, operands[0], "");
    LLVMValueRef divisor = LLVMBuildFreeze(builder, operands[1], "");
    LLVMValueRef one = number_like(divisor, 1), traps = LLVMBuildIsNull(builder, divisor, "");
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(divisor));
        LLVMValueRef lowest = LLVMBuildShl(builder, one, number_like(one, width - 1), "");
        LLVMValueRef overflows = LLVMBuildAnd(
            builder, LLVMBuildICmp(builder, LLVMIntEQ, dividend, lowest, ""),
            LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMBuildNeg(builder, one, ""), ""), "");
        traps = LLVMBuildOr(builder, traps, overflows, "");
    }
    return LLVMBuildBinOp(builder, opcode, dividend,
                          LLVMBuildSelect(builder, traps, one, divisor, ""), "");
}

/* A quotient of doubles truncates to the right integer for operands of up to 32 bits. */
static LLVMValueRef divide_as_doubles(Widener *widener, LLVMOpcode opcode, LLVMValueRef dividend,
                                      LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMTypeRef reals = wide_like(widener->backend->f64, dividend);
    LLVMValueRef ratio =
        LLVMBuildFDiv(builder, LLVMBuildCast(builder, to_real, dividend, reals, ""),
                      LLVMBuildCast(builder, to_real, divisor, reals, ""), "");
    LLVMValueRef quotient = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio,
                                          LLVMTypeOf(dividend), "");
    quotient = LLVMBuildFreeze(builder, quotient, "");
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, quotient, divisor, ""), "");
}

static LLVMValueRef divide(Piece piece, LLVMOpcode opcode)
{
    Widener *widener = piece.widener;
    LLVMValueRef operands[] = {operand(piece, 0), operand(piece, 1)};
    LLVMTypeRef element = wide_element_type(operands[0]);
    bool narrow = LLVMGetIntTypeWidth(element) <= 32;

    const Shape *divisor = analysis_shape(widener->analysis, LLVMGetOperand(piece.value, 1));
    int64_t number = shape_is_known(divisor) && shape_is_uniform(divisor) ? divisor->offsets[0] : 0;
    if (number > 0 && (narrow || piece.lane != EVERY_LANE || (number & (number - 1)) == 0))
        return LLVMBuildBinOp(widener->builder, opcode, operands[0], operands[1], "");
    if (piece.lane != EVERY_LANE)
        return divide_safely(widener, operands, &opcode);
    if (narrow)
        return divide_as_doubles(widener, opcode, operands[0], operands[1]);
    return lanes_call(widener, arena_format(widener->arena, "divide%d", opcode), true,
                      divide_safely, &opcode, element, operands, 2);
}

static LLVMValueRef element_address(Piece piece)
{
    Widener *widener = piece.widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef address = operand(piece, 0);
    ElementAddress sum = ir_element_address(widener->arena, widener->backend->module, piece.value);
    FOR_EACH (term, sum.terms) {
        LLVMValueRef index = wide_resize(widener, wide_part(widener, term->index, 0, piece.lane),
                                         wide_element_type(address), true);
        if (term->stride != 1)
            index = LLVMBuildMul(builder, index, number_like(index, term->stride), "");
        address = LLVMBuildAdd(builder, address, index, "");
    }
    return sum.offset ? LLVMBuildAdd(builder, address, number_like(address, sum.offset), "")
                      : address;
}

/* Takes the result's bits from each part of the operand that overlaps it. */
static LLVMValueRef reinterpret(Piece piece)
{
    Widener *widener = piece.widener;
    const Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    unsigned from = ir_scalar_bits(wide_part_type(backend, operand_type(piece, 0), 0, 0));
    unsigned to = ir_scalar_bits(wide_part_type(backend, LLVMTypeOf(piece.value), 0, 0));
    LLVMTypeRef source_bits = LLVMIntTypeInContext(backend->context, from);
    LLVMValueRef result = NULL;
    for (unsigned start = piece.part * to, i = start / from; i * from < start + to; i++) {
        LLVMValueRef bits = operand_part(piece, 0, i);
        bits = LLVMBuildBitCast(builder, bits, wide_like(source_bits, bits), "");
        if (i * from < start)
            bits = LLVMBuildLShr(builder, bits, number_like(bits, start - i * from), "");
        bits = wide_resize(widener, bits, LLVMIntTypeInContext(backend->context, to), false);
        if (i * from > start)
            bits = LLVMBuildShl(builder, bits, number_like(bits, i * from - start), "");
        result = result ? LLVMBuildOr(builder, result, bits, "") : bits;
    }
    return LLVMBuildBitCast(builder, result, result_type(piece), "");
}

static LLVMValueRef extract_element(Piece piece)
{
    LLVMBuilderRef builder = piece.widener->builder;
    LLVMValueRef index = LLVMGetOperand(piece.value, 1);
    unsigned count = wide_part_count(operand_type(piece, 0));
    if (LLVMIsAConstantInt(index))
        return operand_part(piece, 0, (unsigned)(LLVMConstIntGetZExtValue(index) % count));
    LLVMValueRef result = operand_part(piece, 0, 0);
    for (unsigned i = 1; i < count; i++)
        result = LLVMBuildSelect(builder, equals_number(builder, operand(piece, 1), i),
                                 operand_part(piece, 0, i), result, "");
    return result;
}

static LLVMValueRef insert_element(Piece piece)
{
    LLVMBuilderRef builder = piece.widener->builder;
    LLVMValueRef index = LLVMGetOperand(piece.value, 2);
    if (LLVMIsAConstantInt(index))
        return operand(piece, LLVMConstIntGetZExtValue(index) == piece.part);
    return LLVMBuildSelect(builder, equals_number(builder, operand(piece, 2), piece.part),
                           operand(piece, 1), operand(piece, 0), "");
}

static LLVMValueRef shuffle_elements(Piece piece)
{
    int source = LLVMGetMaskValue(piece.value, piece.part);
    unsigned count = wide_part_count(operand_type(piece, 0));
    if (source < 0)
        return LLVMConstNull(result_type(piece));
    return operand_part(piece, (unsigned)source / count, (unsigned)source % count);
}

/* The first part of the member that an extractvalue or insertvalue names. */
static unsigned first_member_part(Piece piece)
{
    LLVMTypeRef type = operand_type(piece, 0);
    unsigned first = 0;
    for (unsigned depth = 0; depth < LLVMGetNumIndices(piece.value); depth++) {
        unsigned index = LLVMGetIndices(piece.value)[depth];
        for (unsigned i = 0; i < index; i++)
            first += wide_part_count(ir_member_type(type, i));
        type = ir_member_type(type, index);
    }
    return first;
}

static LLVMValueRef insert_member(Piece piece)
{
    unsigned within = piece.part - first_member_part(piece);
    return within < wide_part_count(operand_type(piece, 1)) ? operand_part(piece, 1, within)
                                                            : operand_part(piece, 0, piece.part);
}

/* The intrinsics that work on each element by itself. Their overloaded types are 'r' for the
 * result's and a digit for an argument's. From `constants` on, arguments stay as they are. */
static const struct {
    const char *names, *overloads;
    unsigned constants;
} intrinsics[] = {
    {" fabs sqrt fma fmuladd copysign floor ceil trunc rint nearbyint round roundeven canonicalize "
     "minnum maxnum minimum maximum minimumnum maximumnum smin smax umin umax ctpop bswap "
     "bitreverse fshl fshr sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat ",
     "r", 3},
    {" abs ctlz cttz ", "r", 1},
    {" is.fpclass ", "0", 1},
    {" sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow "
     "smul.with.overflow umul.with.overflow ",
     "0", 2},
    {" fptosi.sat fptoui.sat scmp ucmp ", "r0", 2},
    {" ldexp ", "r1", 2},
};

static LLVMValueRef call_elementwise(Piece piece, unsigned id, const char *overloads,
                                     unsigned constants)
{
    const Backend *backend = piece.widener->backend;
    LLVMValueRef arguments[3];
    unsigned count = LLVMGetNumArgOperands(piece.value);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = i < constants ? operand(piece, i) : LLVMGetOperand(piece.value, i);
        if (i >= constants && LLVMTypeOf(arguments[i]) == backend->i1)
            arguments[i] = LLVMConstNull(backend->i1);
    }
    LLVMTypeRef types[2];
    for (unsigned i = 0; overloads[i]; i++)
        types[i] =
            overloads[i] == 'r' ? result_type(piece) : LLVMTypeOf(arguments[overloads[i] - '0']);
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(backend->module, id, types, strlen(overloads));
    LLVMValueRef result = LLVMBuildCall2(backend->builder, LLVMGlobalGetValueType(callee), callee,
                                         arguments, count, "");
    return ir_kind(result) == LLVMStructTypeKind
               ? LLVMBuildExtractValue(backend->builder, result, piece.part, "")
               : result;
}

/* Combines the elements of a vector, in order. NULL if the operation is unknown. */
static LLVMValueRef reduce_elements(Piece piece, const char *name)
{
    static const struct {
        const char *name;
        LLVMOpcode opcode;
        const char *intrinsic;
    } operations[] = {
        {"add", LLVMAdd, NULL},     {"mul", LLVMMul, NULL},   {"and", LLVMAnd, NULL},
        {"or", LLVMOr, NULL},       {"xor", LLVMXor, NULL},   {"fadd", LLVMFAdd, NULL},
        {"fmul", LLVMFMul, NULL},   {"smin", 0, "llvm.smin"}, {"smax", 0, "llvm.smax"},
        {"umin", 0, "llvm.umin"},   {"umax", 0, "llvm.umax"}, {"fmin", 0, "llvm.minnum"},
        {"fmax", 0, "llvm.maxnum"},
    };
    size_t row = 0;
    while (row < COUNT_OF(operations) && !string_equals(operations[row].name, name))
        row++;
    if (row == COUNT_OF(operations))
        return NULL;

    LLVMBuilderRef builder = piece.widener->builder;
    LLVMValueRef result = NULL;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(piece.value); i++) {
        for (unsigned part = 0; part < wide_part_count(operand_type(piece, i)); part++) {
            LLVMValueRef next = operand_part(piece, i, part);
            if (!result)
                result = next;
            else if (operations[row].opcode)
                result = LLVMBuildBinOp(builder, operations[row].opcode, result, next, "");
            else
                result = ir_call_intrinsic(builder, operations[row].intrinsic, LLVMTypeOf(next),
                                           IR_ARGUMENTS(result, next));
        }
    }
    return result;
}

static LLVMValueRef call_declared(Piece piece)
{
    if (string_equals(ir_callee_name(piece.value), LANE_MEMORY_NAME))
        return piece.widener->thread_memory;
    if (string_equals(ir_callee_name(piece.value), MEMBER_NAME))
        return wide_load_member(piece.widener, result_type(piece),
                                LLVMConstIntGetZExtValue(LLVMGetOperand(piece.value, 0)));
    LLVMValueRef callee = ir_callee(piece.value);
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    if (!id)
        return NULL;
    size_t length;
    const char *name = LLVMIntrinsicGetName(id, &length) + strlen("llvm.");
    if (string_starts_with(name, "vector.reduce."))
        return reduce_elements(piece, name + strlen("vector.reduce."));
    if (string_equals(name, "ptrmask")) {
        LLVMValueRef address = operand(piece, 0);
        return LLVMBuildAnd(
            piece.widener->builder, address,
            wide_resize(piece.widener, operand(piece, 1), wide_element_type(address), false), "");
    }
    const char *word = arena_format(piece.widener->arena, " %s ", name);
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (strstr(intrinsics[i].names, word))
            return call_elementwise(piece, id, intrinsics[i].overloads, intrinsics[i].constants);
    return NULL;
}

LLVMValueRef widen_operation_part(Widener *widener, LLVMValueRef value, unsigned part,
                                  unsigned lane)
{
    LLVMBuilderRef builder = widener->builder;
    Piece piece = {widener, value, part, lane};
    LLVMOpcode opcode = analysis_opcode(value);
    switch (opcode) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return divide(piece, opcode);
    case LLVMFNeg: return LLVMBuildFNeg(builder, operand(piece, 0), "");
    case LLVMFreeze: return LLVMBuildFreeze(builder, operand(piece, 0), "");
    case LLVMICmp: {
        LLVMValueRef left = operand(piece, 0);
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), left, operand(piece, 1), "");
    }
    case LLVMFCmp: {
        LLVMValueRef left = operand(piece, 0);
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(value), left, operand(piece, 1), "");
    }
    case LLVMSelect: {
        LLVMValueRef condition = operand(piece, 0), chosen = operand(piece, 1);
        return LLVMBuildSelect(builder, condition, chosen, operand(piece, 2), "");
    }
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return LLVMBuildIntCast2(builder, operand(piece, 0), result_type(piece), false, "");
    case LLVMBitCast: return reinterpret(piece);
    case LLVMGetElementPtr: return element_address(piece);
    case LLVMExtractElement: return extract_element(piece);
    case LLVMInsertElement: return insert_element(piece);
    case LLVMShuffleVector: return shuffle_elements(piece);
    case LLVMExtractValue: return operand_part(piece, 0, first_member_part(piece) + part);
    case LLVMInsertValue: return insert_member(piece);
    case LLVMCall: return call_declared(piece);
    default: break;
    }
    if (opcode >= LLVMAdd && opcode <= LLVMXor) {
        LLVMValueRef left = operand(piece, 0);
        return LLVMBuildBinOp(builder, opcode, left, operand(piece, 1), "");
    }
    if (opcode >= LLVMTrunc && opcode <= LLVMFPExt)
        return LLVMBuildCast(builder, opcode, operand(piece, 0), result_type(piece), "");
    return NULL;
}

/* Whether an integer that is being widened stays clear of its wrapping point in every row. */
static LLVMValueRef does_not_wrap(Widener *widener, LLVMValueRef narrow, bool is_signed)
{
    LLVMBuilderRef builder = widener->builder;
    const Shape *shape = analysis_shape(widener->analysis, narrow);
    unsigned width = shape_width(LLVMTypeOf(narrow));
    uint64_t range = UINT64_C(1) << width;
    LLVMValueRef holds = LLVMConstAllOnes(widener->backend->i1);
    for (unsigned leader = 0; leader < CPU_LANES; leader += shape->row) {
        int64_t low = 0, high = 0;
        for (unsigned lane = leader; lane < leader + shape->row; lane++) {
            int64_t distance = shape_distance(shape, lane, shape->row, width);
            low = distance < low ? distance : low;
            high = distance > high ? distance : high;
        }
        /* Counted from the type's smallest value, the leader lies in [-low, range - high). */
        LLVMValueRef value = wide_part(widener, narrow, 0, leader);
        LLVMValueRef shifted = LLVMBuildAdd(
            builder, value, number_like(value, (uint64_t)low + (is_signed ? range / 2 : 0)), "");
        LLVMValueRef last = number_like(value, range - 1 - (uint64_t)(high - low));
        holds = wide_both(widener, holds, LLVMBuildICmp(builder, LLVMIntULE, shifted, last, ""));
    }
    return LLVMBuildFreeze(builder, holds, "");
}

static LLVMValueRef guess_holds(Widener *widener, LLVMValueRef instruction)
{
    LLVMValueRef holds = LLVMConstAllOnes(widener->backend->i1);
    for (unsigned i = 0; i < analysis_input_count(instruction); i++)
        holds =
            wide_both(widener, holds, wide_guess_holds(widener, LLVMGetOperand(instruction, i)));
    if (!LLVMIsACastInst(instruction))
        return holds;
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    if (shape_width(LLVMTypeOf(source)) >= shape_width(LLVMTypeOf(instruction)))
        return holds;
    return does_not_wrap(widener, source, ir_opcode(instruction) == LLVMSExt);
}

static void defer_vector(Widener *widener, LLVMValueRef instruction, Wide *guess)
{
    guess->deferred = 1;
    for (unsigned i = 0; i < analysis_input_count(instruction); i++) {
        const Wide *input = map_get(&widener->values, LLVMGetOperand(instruction, i));
        guess->deferred += input ? input->deferred : 0;
    }
    if (guess->deferred > MAX_DEFERRED_OPERATIONS) {
        guess->deferred = 0;
        guess->slots[guess->count++] = widen_operation_part(widener, instruction, 0, EVERY_LANE);
    }
}

bool widen_operation(Widener *widener, LLVMValueRef instruction)
{
    if (ir_kind(instruction) == LLVMVoidTypeKind)
        return false;
    const Shape *shape = analysis_shape(widener->analysis, instruction);
    LLVMValueRef holds = shape_is_guess(shape) ? guess_holds(widener, instruction) : NULL;
    Wide wide = wide_make(widener, instruction, shape, widen_operation_part, holds);
    if (holds)
        defer_vector(widener, instruction, &wide);
    wide_define(widener, instruction, wide);
    return wide.count == 0 || wide.slots[0] != NULL;
}
