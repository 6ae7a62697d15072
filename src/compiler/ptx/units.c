#include "compiler/ptx/units.h"

#include "compiler/intrinsics.h"
#include "compiler/library.h"
#include "compiler/lower/passes.h"
#include "compiler/observe/observe.h"
#include "compiler/ptx/ptx.h"
#include "compiler/ptx/unpack.h"
#include "compiler/stored.h"
#include "compiler/tensor/slices.h"
#include "image/fat_binary.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The same bytes as another type. A narrow integer is the low part of a wider one. */
static LLVMValueRef reinterpret(Compilation *compilation, LLVMValueRef function, LLVMValueRef value,
                                LLVMTypeRef type, bool is_signed)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef given = LLVMTypeOf(value);
    if (LLVMGetTypeKind(given) == LLVMIntegerTypeKind &&
        LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        return LLVMBuildIntCast2(builder, value, type, is_signed, "");
    bool grows = ir_size_of(compilation->module, type) > ir_size_of(compilation->module, given);
    LLVMValueRef memory = ir_entry_alloca(function, grows ? type : given);
    LLVMSetAlignment(memory, 16);
    LLVMBuildStore(builder, value, memory);
    return LLVMBuildLoad2(builder, type, memory, "");
}

static bool returns_nothing(LLVMTypeRef function_type)
{
    return LLVMGetTypeKind(LLVMGetReturnType(function_type)) == LLVMVoidTypeKind;
}

/* Turns the declaration into a function that calls the routine of that name, as a `type`. */
static void define_adapter(Compilation *compilation, LLVMValueRef adapter, LLVMTypeRef type,
                           bool is_signed)
{
    LLVMTypeRef declared = LLVMGlobalGetValueType(adapter);
    const char *name = arena_string(compilation->scratch, ir_name(adapter));
    unsigned count = LLVMCountParamTypes(type);
    if (LLVMCountParams(adapter) != count ||
        (returns_nothing(type) && !returns_nothing(declared))) {
        diagnose_error(compilation->diagnostics, NO_LOCATION,
                       "PTX: the declaration of '%s' does not match the device library's", name);
        return;
    }
    ir_set_name(adapter, "adapter");
    LLVMSetLinkage(adapter, LLVMInternalLinkage);
    ir_add_attribute(adapter, "alwaysinline");
    LLVMPositionBuilderAtEnd(compilation->builder,
                             LLVMAppendBasicBlockInContext(compilation->context, adapter, ""));
    LLVMValueRef *arguments = ARENA_NEW(compilation->scratch, LLVMValueRef, count);
    LLVMTypeRef *types = ARENA_NEW(compilation->scratch, LLVMTypeRef, count);
    LLVMGetParamTypes(type, types);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = reinterpret(compilation, adapter, LLVMGetParam(adapter, i), types[i], false);
    LLVMValueRef result =
        ir_call(compilation->builder, name, LLVMGetReturnType(type), arguments, count);
    if (returns_nothing(declared)) {
        LLVMBuildRetVoid(compilation->builder);
        return;
    }
    LLVMBuildRet(compilation->builder,
                 reinterpret(compilation, adapter, result, LLVMGetReturnType(declared), is_signed));
}

static bool returns_signed(LLVMValueRef routine)
{
    static const char extension[] = "signext";
    return LLVMGetEnumAttributeAtIndex(
        routine, LLVMAttributeReturnIndex,
        LLVMGetEnumAttributeKindForName(extension, sizeof extension - 1));
}

/* The type of a routine that the compiler implements itself, where bare bits will not do. */
static LLVMTypeRef built_in_type(Compilation *compilation, const char *name)
{
    Intrinsic intrinsic = intrinsic_named(name);
    if (intrinsic < INTRINSIC_COPY_4 || intrinsic > INTRINSIC_COPY_16)
        return matrix_routine_type(compilation, name);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(compilation->context, NVPTX_GENERIC);
    return LLVMFunctionType(LLVMVoidTypeInContext(compilation->context),
                            (LLVMTypeRef[]){pointer, pointer, compilation->i32}, 3, false);
}

/* PTX declares vprintf, __nv_sinf and the like with bare bits for parameters. */
static void adapt_library_calls(Compilation *compilation)
{
    LLVMModuleRef library = library_open(compilation);
    if (!library)
        return;
    FOR_EACH_FUNCTION (function, compilation->module) {
        const char *name = ir_name(function);
        if (!LLVMIsDeclaration(function) || string_starts_with(name, "llvm."))
            continue;
        LLVMValueRef routine = library_find(library, name);
        LLVMTypeRef type =
            routine ? LLVMGlobalGetValueType(routine) : built_in_type(compilation, name);
        if (type && type != LLVMGlobalGetValueType(function))
            define_adapter(compilation, function, type, routine && returns_signed(routine));
    }
    LLVMDisposeModule(library);
}

bool compiler_compile_ptx(Arena *arena, const char *name, Bytes text, const UnitOptions *options,
                          Bytes *unit, Diagnostics *diagnostics)
{
    if (fat_binary_is(text) &&
        !ptx_unpack(arena, name, text, options->architecture, &text, diagnostics))
        return false;
    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    /* The text has settled every question of precision already. */
    UnitOptions own = {.fp64 = options->fp64,
                       .relocatable = options->relocatable,
                       .keep_lines = options->keep_lines};
    compilation.module = ptx_parse_module(compilation.scratch, compilation.context, name, text,
                                          &own.architecture, diagnostics);
    Bytes bitcode = {0};
    if (compilation_run(&compilation, &(Pass)OWN_PASS(adapt_library_calls), 1))
        bitcode = compilation_bitcode(&compilation);
    return compilation_finish(&compilation) &&
           compiler_compile_unit(arena, bitcode, &own, unit, diagnostics);
}

/* LLVM's back end has no instruction for llvm.sin and its like, so they stay calls. */
static LLVMValueRef call_library(Compilation *compilation, LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    if (!string_starts_with(name, "llvm.") || string_starts_with(name, "llvm.nvvm.") ||
        intrinsic_named(name))
        return NULL;
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = ARENA_NEW(compilation->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    return ir_call(compilation->builder, library_name_of_intrinsic(compilation->scratch, name),
                   LLVMTypeOf(call), arguments, count);
}

static void prepare_for_printing(Compilation *compilation)
{
    remove_debug_markers(compilation);
    LLVMStripModuleDebugInfo(compilation->module);
    replace_instructions(compilation, call_library);
    emulate_wide_arithmetic(compilation);
    FOR_EACH_GLOBAL (variable, compilation->module) {
        const char *section = LLVMGetSection(variable);
        if (!section || !string_equals(section, MANAGED_SECTION))
            continue;
        static const char managed[] = "managed";
        LLVMSetSection(variable, "");
        LLVMAddNamedMetadataOperand(
            compilation->module, "nvvm.annotations",
            LLVMMDNodeInContext(compilation->context,
                                IR_ARGUMENTS(variable,
                                             LLVMMDStringInContext(compilation->context, managed,
                                                                   sizeof managed - 1),
                                             constant_i32(compilation, 1))));
    }
}

static unsigned architecture_of(LLVMModuleRef module)
{
    LLVMValueRef unit;
    if (LLVMGetNamedMetadataNumOperands(module, UNIT_METADATA) != 1)
        return 0;
    LLVMGetNamedMetadataOperands(module, UNIT_METADATA, &unit);
    return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(unit, 1));
}

/* Code is generated for the newest architecture, since every instruction runs on every device, but
 * the text names the one that the source was compiled for: programs ask for it. */
static const char *print_assembly(Compilation *compilation, unsigned architecture)
{
    LLVMInitializeNVPTXAsmPrinter();
    char *message = NULL;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(compilation->machine, compilation->module,
                                            LLVMAssemblyFile, &message, &buffer)) {
        diagnose_error(compilation->diagnostics, NO_LOCATION, "cannot write PTX: %s", message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    const char *text =
        arena_copy(compilation->scratch, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    const char *target = strstr(text, "\n.target ");
    return arena_format(compilation->arena, "%.*s\n.target sm_%u%s", (int)(target - text), text,
                        architecture, strchr(target + 1, '\n'));
}

bool compiler_print_ptx(Arena *arena, Bytes unit, const char **text, Diagnostics *diagnostics)
{
    static const Pass passes[] = {LLVM_PASSES("thinlto-pre-link<O2>"),
                                  OWN_PASS(prepare_for_printing)};
    Compilation compilation;
    compilation_start(&compilation, arena, diagnostics);
    compilation.module = compilation_parse(&compilation, unit);
    if (compilation_run(&compilation, passes, COUNT_OF(passes)))
        *text = print_assembly(&compilation, architecture_of(compilation.module));
    return compilation_finish(&compilation);
}
