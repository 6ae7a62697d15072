/* Refuses, while the program is built and source lines are at hand, what could not be translated
 * when it runs. */
#include "compiler/intrinsics.h"
#include "compiler/library.h"
#include "compiler/tensor/slices.h"
#include "compiler/unit/passes.h"

static bool is_extended_float(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMFP128TypeKind || kind == LLVMX86_FP80TypeKind ||
           kind == LLVMPPC_FP128TypeKind;
}

static bool uses_extended_float(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_extended_float(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i))))
            return true;
    return is_extended_float(LLVMTypeOf(instruction));
}

/* Names the feature and a remedy, or gives NULL. */
static const char *objection(Compilation *compilation, LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMIndirectBr:
    case LLVMCallBr: return "computed goto is not supported in device code; use a switch";
    case LLVMInvoke:
    case LLVMLandingPad: return "exceptions are not supported in device code; return an error code";
    default: break;
    }
    const char *callee = ir_callee_name(instruction);

    if (uses_extended_float(instruction))
        return "floating-point types wider than double are not supported in device code; use "
               "double";
    if (string_starts_with(callee, "llvm.") && !intrinsic_named(callee) &&
        !library_offers(compilation, library_name_of_intrinsic(compilation->scratch, callee)))
        return arena_format(
            compilation->scratch,
            "the built-in operation '%s' is not supported; use a function of CUDA's device API",
            callee);
    return NULL;
}

void check_translatable(Compilation *compilation)
{
    Map reported = {.arena = compilation->scratch, .string_keys = true};
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions) {
        const char *message = objection(compilation, *instruction);
        if (!message || map_get(&reported, message))
            continue;
        map_put(&reported, message, *instruction);
        diagnose_error(compilation->diagnostics, ir_location(compilation->scratch, *instruction),
                       "%s", message);
    }
    if (LLVMGetNamedGlobal(compilation->module, "llvm.global_ctors"))
        diagnose_error(compilation->diagnostics, NO_LOCATION,
                       "dynamic initialisation of device variables is not supported; use a "
                       "constant initialiser");
}

static SourceLocation first_use(Arena *arena, LLVMValueRef value)
{
    SourceLocation where = NO_LOCATION;
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        SourceLocation here = LLVMIsAInstruction(user)    ? ir_location(arena, user)
                              : LLVMIsAConstantExpr(user) ? first_use(arena, user)
                                                          : NO_LOCATION;
        if (here.file && (!where.file || here.line < where.line))
            where = here;
    }
    return where;
}

static void report_undefined(Compilation *compilation, LLVMValueRef value, const char *kind)
{
    diagnose_error(compilation->diagnostics, first_use(compilation->scratch, value),
                   "undefined reference to the device %s '%s'; define it in this file, or compile "
                   "with -rdc=true and link the file that does",
                   kind, compiler_demangle(compilation->scratch, ir_name(value)));
}

void check_defined(Compilation *compilation)
{
    FOR_EACH_FUNCTION (function, compilation->module) {
        const char *name = ir_name(function);
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            !string_starts_with(name, "llvm.") && !intrinsic_named(name) &&
            !is_matrix_routine(name) && !library_offers(compilation, name))
            report_undefined(compilation, function, "function");
    }
    FOR_EACH_GLOBAL (variable, compilation->module)
        if (LLVMIsDeclaration(variable) && LLVMGetFirstUse(variable) &&
            ir_space(variable) != NVPTX_SHARED)
            report_undefined(compilation, variable, "variable");
}
