/* Binds the device library's binary64 routines (devlib/operations.h) to the processor's doubles.
 * Results have the same bits, except that a result that is NaN may be another NaN. */
#include "mslc/cpu/backend.h"

#include <string.h>

typedef enum { INSTRUCTION, INTRINSIC, CAST, TO_HALF, TO_INTEGER } Method;

/* A signature gives the result and then the parameters: d a double's bits, f a float's, h a half's,
 * i a 32-bit and l a 64-bit integer. */
typedef struct {
    const char *name, *signature;
    Method method;
    LLVMOpcode opcode;
    const char *intrinsic;
} Routine;

static const Routine routines[] = {
    {"add", "ddd", INSTRUCTION, LLVMFAdd, NULL},
    {"mul", "ddd", INSTRUCTION, LLVMFMul, NULL},
    {"div", "ddd", INSTRUCTION, LLVMFDiv, NULL},
    {"fma", "dddd", INTRINSIC, 0, "llvm.fma"},
    {"sqrt", "dd", INTRINSIC, 0, "llvm.sqrt"},
    {"floor", "dd", INTRINSIC, 0, "llvm.floor"},
    {"ceil", "dd", INTRINSIC, 0, "llvm.ceil"},
    {"trunc", "dd", INTRINSIC, 0, "llvm.trunc"},
    {"rint", "dd", INTRINSIC, 0, "llvm.rint"},
    {"round", "dd", INTRINSIC, 0, "llvm.round"},
    {"from_f32", "df", CAST, LLVMFPExt, NULL},
    {"from_i32", "di", CAST, LLVMSIToFP, NULL},
    {"from_u32", "di", CAST, LLVMUIToFP, NULL},
    {"from_i64", "dl", CAST, LLVMSIToFP, NULL},
    {"from_u64", "dl", CAST, LLVMUIToFP, NULL},
    {"to_f32", "fd", CAST, LLVMFPTrunc, NULL},
    {"to_f16", "hd", TO_HALF, 0, NULL},
    {"to_i32", "id", TO_INTEGER, LLVMFPToSI, NULL},
    {"to_u32", "id", TO_INTEGER, LLVMFPToUI, NULL},
    {"to_i64", "ld", TO_INTEGER, LLVMFPToSI, NULL},
    {"to_u64", "ld", TO_INTEGER, LLVMFPToUI, NULL},
};

static LLVMTypeRef type_of(const Backend *backend, char letter)
{
    switch (letter) {
    case 'd': return backend->f64;
    case 'f': return backend->f32;
    case 'h': return LLVMHalfTypeInContext(backend->context);
    case 'i': return backend->i32;
    default: return backend->i64;
    }
}

static bool is_routine(const Backend *backend, LLVMValueRef function, const Routine *routine)
{
    const char *mangled = arena_format(backend->arena, "_ZN2cuL%zuf64_%sE",
                                       strlen("f64_") + strlen(routine->name), routine->name);
    unsigned count = (unsigned)strlen(routine->signature) - 1;
    if (!string_starts_with(ir_name(function), mangled) || LLVMCountParams(function) != count)
        return false;
    for (unsigned i = 0; i <= count; i++) {
        LLVMTypeRef type = i ? LLVMTypeOf(LLVMGetParam(function, i - 1))
                             : LLVMGetReturnType(LLVMGlobalGetValueType(function));
        if (ir_scalar_bits(type) != ir_scalar_bits(type_of(backend, routine->signature[i])))
            return false;
    }
    return true;
}

/* Saturates, and gives the top bit alone for NaN, as PTX's cvt does. */
static LLVMValueRef to_integer(const Backend *backend, LLVMOpcode opcode, LLVMValueRef x,
                               LLVMTypeRef type)
{
    LLVMBuilderRef builder = backend->builder;
    bool is_signed = opcode == LLVMFPToSI;
    uint64_t top = UINT64_C(1) << (ir_scalar_bits(type) - 1);
    LLVMValueRef result = LLVMBuildCast(builder, opcode, x, type, "");
    const struct {
        LLVMRealPredicate predicate;
        double limit;
        uint64_t result;
    } exceptions[] = {
        {LLVMRealOLT, is_signed ? -(double)top : 0, is_signed ? top : 0},
        {LLVMRealOGE, (is_signed ? 1 : 2) * (double)top, is_signed ? top - 1 : UINT64_MAX},
        {LLVMRealUNO, 0, top},
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        LLVMValueRef applies = LLVMBuildFCmp(builder, exceptions[i].predicate, x,
                                             LLVMConstReal(backend->f64, exceptions[i].limit), "");
        result = LLVMBuildSelect(builder, applies, ir_constant_like(result, exceptions[i].result),
                                 result, "");
    }
    return result;
}

static LLVMValueRef compute(Backend *backend, const Routine *routine, LLVMValueRef call)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = type_of(backend, routine->signature[0]);
    LLVMValueRef operands[3] = {0};
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        operands[i] = ir_from_bits(builder, LLVMGetOperand(call, i),
                                   type_of(backend, routine->signature[i + 1]));
    switch (routine->method) {
    case INSTRUCTION: return LLVMBuildBinOp(builder, routine->opcode, operands[0], operands[1], "");
    case INTRINSIC: return ir_call_intrinsic(builder, routine->intrinsic, type, operands, count);
    case CAST: return LLVMBuildCast(builder, routine->opcode, operands[0], type, "");
    case TO_HALF:
        return LLVMBuildFPTrunc(builder, cpu_round_to_odd(backend, operands[0]), type, "");
    default: return to_integer(backend, routine->opcode, operands[0], type);
    }
}

static void bind(Backend *backend, LLVMValueRef function, const Routine *routine)
{
    ValueList users = ir_users(backend->arena, function);
    FOR_EACH (call, users) {
        if (ir_callee(*call) != function)
            continue;
        LLVMPositionBuilderBefore(backend->builder, *call);
        ir_replace(*call, LLVMBuildBitCast(backend->builder, compute(backend, routine, *call),
                                           LLVMTypeOf(*call), ""));
    }
}

void cpu_bind_doubles(Backend *backend)
{
    ValueList functions = ir_defined_functions(backend->arena, backend->module);
    FOR_EACH (function, functions)
        for (size_t i = 0; i < COUNT_OF(routines); i++)
            if (is_routine(backend, *function, &routines[i]))
                bind(backend, *function, &routines[i]);
}
