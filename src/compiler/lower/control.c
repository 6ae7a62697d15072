/* lower_exits: a trap reports its fault, and an exit becomes a return once it is in the kernel.
 * bind_intrinsics: calls the device library for each intrinsic that the compiler does not know.
 */
#include "compiler/intrinsics.h"
#include "compiler/library.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

static void lower_traps(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (call, instructions) {
        Intrinsic intrinsic = intrinsic_of(*call);
        if (intrinsic < INTRINSIC_TRAP || intrinsic > INTRINSIC_DELETED_VIRTUAL)
            continue;
        ir_split_before(compilation->builder, *call);
        build_fault(compilation, FAULT_TRAP);
        LLVMInstructionEraseFromParent(*call);
    }
}

void lower_exits(Compilation *compilation)
{
    lower_traps(compilation);
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (call, instructions) {
        if (intrinsic_of(*call) != INTRINSIC_EXIT)
            continue;
        ir_split_before(compilation->builder, *call);
        LLVMBuildRetVoid(compilation->builder);
        LLVMInstructionEraseFromParent(*call);
    }
}

/* C cannot spell every type of LLVM's, so the library may take and give their bits instead. */
static void bind(Compilation *compilation, LLVMValueRef call, LLVMValueRef definition)
{
    LLVMBuilderRef builder = compilation->builder;
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMTypeRef wanted = LLVMTypeOf(call),
                result = LLVMGetReturnType(LLVMGlobalGetValueType(definition));
    if (count != LLVMCountParams(definition)) {
        diagnose_error(compilation->diagnostics, NO_LOCATION,
                       "the device library's %s does not match its intrinsic", ir_name(definition));
        return;
    }
    ir_position(builder, call);
    LLVMValueRef *arguments = ARENA_NEW(compilation->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(definition, i));
        if (ir_kind(argument) == LLVMPointerTypeKind)
            arguments[i] = LLVMBuildPointerCast(builder, argument, type, "");
        else
            arguments[i] = LLVMBuildZExtOrBitCast(builder, argument, type, "");
    }
    LLVMValueRef value = ir_call(builder, ir_name(definition), result, arguments, count);
    if (result != wanted && LLVMGetTypeKind(wanted) == LLVMStructTypeKind) {
        LLVMValueRef pair = LLVMGetPoison(wanted);
        for (unsigned i = 0; i < ir_member_count(wanted); i++) {
            LLVMValueRef member = LLVMBuildExtractValue(builder, value, i, "");
            pair = LLVMBuildInsertValue(
                builder, pair,
                LLVMBuildTruncOrBitCast(builder, member, ir_member_type(wanted, i), ""), i, "");
        }
        value = pair;
    } else if (result != wanted) {
        value = LLVMBuildTruncOrBitCast(builder, value, wanted, "");
    }
    ir_replace(call, value);
}

void bind_intrinsics(Compilation *compilation)
{
    LLVMModuleRef library = NULL;
    FOR_EACH_FUNCTION (function, compilation->module) {
        const char *name = ir_name(function);
        if (!string_starts_with(name, "llvm.") || intrinsic_named(name) ||
            !LLVMGetFirstUse(function))
            continue;
        if (!library && !(library = library_open(compilation)))
            return;
        LLVMValueRef definition =
            library_find(library, library_name_of_intrinsic(compilation->scratch, name));
        if (!definition) {
            diagnose_error(compilation->diagnostics, NO_LOCATION,
                           "the built-in operation '%s' is not supported", name);
            continue;
        }
        ValueList calls = ir_users(compilation->scratch, function);
        FOR_EACH (call, calls)
            bind(compilation, *call, definition);
    }
    if (library)
        LLVMDisposeModule(library);
}
