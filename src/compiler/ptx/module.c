/* Whole PTX programs: their variables and functions. */
#include "compiler/ptx/ptx.h"

#include "compiler/ptx/operation.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MAX_PASSED_SIZE = 1 << 16 };

static const char target_triple[] = "nvptx64-nvidia-cuda";
static const char data_layout[] = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

LLVMTypeRef ptx_passed_type(const PtxLowering *lowering, const PtxVariable *variable)
{
    return variable->space == PTX_REG
               ? LLVMIntTypeInContext(lowering->context, ptx_types[variable->type].bits)
               : ptx_storage_type(lowering, variable);
}

LLVMTypeRef ptx_result_type(const PtxLowering *lowering, LLVMTypeRef *types, size_t count)
{
    if (count == 0)
        return LLVMVoidTypeInContext(lowering->context);
    return count == 1 ? *types
                      : LLVMStructTypeInContext(lowering->context, types, (unsigned)count, false);
}

/* A kernel takes an array by address, as clang's kernels take a structure. */
static bool is_by_address(const PtxFunction *function, const PtxVariable *parameter)
{
    return function->is_kernel && (parameter->dimensions.count || parameter->lanes > 1 ||
                                   parameter->alignment != parameter->size);
}

static LLVMTypeRef *passed_types(PtxLowering *lowering, const PtxFunction *function,
                                 PtxVariableList variables)
{
    LLVMTypeRef *types = ARENA_NEW(lowering->arena, LLVMTypeRef, variables.count);
    for (size_t i = 0; i < variables.count; i++) {
        const PtxVariable *variable = &variables.items[i];
        if (variable->size > MAX_PASSED_SIZE)
            ptx_fail(lowering, "parameter '%s' is larger than %d bytes", variable->name,
                     MAX_PASSED_SIZE);
        if (function->is_kernel && variable->space != PTX_PARAM)
            ptx_fail(lowering, "a kernel's parameters are .param variables");
        types[i] = is_by_address(function, variable)
                       ? LLVMPointerTypeInContext(lowering->context, NVPTX_GENERIC)
                       : ptx_passed_type(lowering, variable);
    }
    return types;
}

static LLVMTypeRef function_type(PtxLowering *lowering, const PtxFunction *function)
{
    PtxVariableList results = function->signature.results,
                    parameters = function->signature.parameters;
    LLVMTypeRef result =
        ptx_result_type(lowering, passed_types(lowering, function, results), results.count);
    return LLVMFunctionType(result, passed_types(lowering, function, parameters),
                            (unsigned)parameters.count, false);
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static void describe_kernel(PtxLowering *lowering, const PtxFunction *function, LLVMValueRef kernel)
{
    LLVMSetFunctionCallConv(kernel, LLVMPTXKernelCallConv);
    LLVMSetLinkage(kernel, LLVMExternalLinkage);
    if (function->maximum_threads)
        LLVMAddTargetDependentFunctionAttr(kernel, "nvvm.maxntid", function->maximum_threads);
    if (function->required_threads)
        LLVMAddTargetDependentFunctionAttr(kernel, "nvvm.reqntid", function->required_threads);
    for (unsigned i = 0; i < function->signature.parameters.count; i++) {
        const PtxVariable *parameter = &function->signature.parameters.items[i];
        if (!is_by_address(function, parameter))
            continue;
        LLVMAddAttributeAtIndex(kernel, i + 1,
                                LLVMCreateTypeAttribute(lowering->context, attribute_kind("byval"),
                                                        ptx_storage_type(lowering, parameter)));
        LLVMAddAttributeAtIndex(kernel, i + 1,
                                LLVMCreateEnumAttribute(lowering->context, attribute_kind("align"),
                                                        parameter->alignment));
    }
}

static void declare_function(PtxLowering *lowering, const PtxFunction *function)
{
    LLVMTypeRef type = function_type(lowering, function);
    LLVMValueRef value = LLVMGetNamedFunction(lowering->module, function->name);
    if (LLVMGetNamedGlobal(lowering->module, function->name) ||
        (value &&
         (LLVMGlobalGetValueType(value) != type || ir_is_kernel(value) != function->is_kernel))) {
        ptx_fail(lowering, "'%s' is declared twice, differently", function->name);
        return;
    }
    if (!value)
        value = LLVMAddFunction(lowering->module, function->name, type);
    ir_add_attribute(value, "convergent");
    ir_add_attribute(value, "nounwind");
    if (function->is_defined)
        LLVMSetLinkage(value, ptx_llvm_linkage(function->linkage, true));
    if (function->is_kernel)
        describe_kernel(lowering, function, value);
}

static LLVMValueRef storage_of(PtxLowering *lowering, const PtxVariable *variable)
{
    return ptx_lookup(lowering, variable->name)->storage[0];
}

static void receive_parameters(PtxLowering *lowering, const PtxFunction *function)
{
    for (unsigned i = 0; i < function->signature.parameters.count && !lowering->failed; i++) {
        const PtxVariable *parameter = &function->signature.parameters.items[i];
        LLVMValueRef value = LLVMGetParam(lowering->function, i);
        ir_set_name(value, parameter->name);
        if (is_by_address(function, parameter)) {
            ptx_bind(lowering, lowering->scope, parameter->name,
                     (PtxSymbol){.kind = SYMBOL_VARIABLE,
                                 .variable = parameter,
                                 .space = PTX_PARAM,
                                 .storage = {value}});
        } else {
            ptx_declare(lowering, lowering->scope, parameter);
            LLVMSetAlignment(
                LLVMBuildStore(lowering->builder, value, storage_of(lowering, parameter)),
                parameter->alignment);
        }
    }
}

static void return_results(PtxLowering *lowering, PtxVariableList results)
{
    LLVMValueRef *values = ARENA_NEW(lowering->arena, LLVMValueRef, results.count);
    for (size_t i = 0; i < results.count; i++) {
        const PtxVariable *result = &results.items[i];
        values[i] = LLVMBuildLoad2(lowering->builder, ptx_passed_type(lowering, result),
                                   storage_of(lowering, result), "");
        LLVMSetAlignment(values[i], result->alignment);
    }
    if (results.count == 0)
        LLVMBuildRetVoid(lowering->builder);
    else if (results.count == 1)
        LLVMBuildRet(lowering->builder, *values);
    else
        LLVMBuildAggregateRet(lowering->builder, values, (unsigned)results.count);
}

/* `lowering` is a copy, so that nothing of one function's state reaches the next. */
static bool define_function(PtxLowering lowering, const PtxFunction *function)
{
    lowering.function = LLVMGetNamedFunction(lowering.module, function->name);
    if (LLVMGetFirstBasicBlock(lowering.function)) {
        ptx_fail(&lowering, "'%s' is defined twice", function->name);
        return false;
    }
    LLVMBasicBlockRef entry =
        LLVMAppendBasicBlockInContext(lowering.context, lowering.function, "");
    lowering.exit = lowering.following =
        LLVMAppendBasicBlockInContext(lowering.context, lowering.function, "exit");
    lowering.subprogram = LLVMGetSubprogram(lowering.function);
    lowering.scope = ptx_new_scope(lowering.arena, lowering.scope);
    LLVMPositionBuilderAtEnd(lowering.builder, entry);
    LLVMSetCurrentDebugLocation2(lowering.builder, NULL);

    FOR_EACH (result, function->signature.results)
        ptx_declare(&lowering, lowering.scope, result);
    receive_parameters(&lowering, function);
    ptx_lower_statements(&lowering, function->body);
    if (lowering.failed)
        return false;
    LLVMBuildBr(lowering.builder, lowering.exit);
    LLVMPositionBuilderAtEnd(lowering.builder, lowering.exit);
    return_results(&lowering, function->signature.results);
    return true;
}

/* A declaration of a variable that the program also defines adds nothing, so these come last. */
static void declare_variables(PtxLowering *lowering, PtxVariableList variables, bool externals)
{
    FOR_EACH (variable, variables) {
        lowering->where = variable->where;
        if ((variable->linkage == LINKAGE_EXTERN) != externals)
            continue;
        const PtxSymbol *known = ptx_lookup(lowering, variable->name);
        if (known && !externals)
            ptx_fail(lowering, "'%s' is defined twice", variable->name);
        else if (!known)
            ptx_bind(lowering, lowering->scope, variable->name,
                     (PtxSymbol){.kind = SYMBOL_VARIABLE,
                                 .variable = variable,
                                 .space = variable->space,
                                 .storage = {ptx_declare_global(lowering, variable)}});
    }
}

static void bind_alias(PtxLowering *lowering, const PtxFunction *alias)
{
    const PtxSymbol *target = ptx_lookup(lowering, alias->alias_of);
    if (target && LLVMIsAFunction(target->storage[0]))
        ptx_bind(lowering, lowering->scope, alias->name, *target);
    else
        ptx_fail(lowering, "'%s' is not a function", alias->alias_of);
}

static void declare_program(PtxLowering *lowering, const PtxProgram *program)
{
    lowering->scope = ptx_new_scope(lowering->arena, NULL);
    declare_variables(lowering, program->variables, false);
    declare_variables(lowering, program->variables, true);
    FOR_EACH (function, program->functions) {
        lowering->where = function->where;
        if (function->alias_of)
            bind_alias(lowering, function);
        else
            declare_function(lowering, function);
    }
}

static void define_program(PtxLowering *lowering, const PtxProgram *program)
{
    FOR_EACH (variable, program->variables) {
        lowering->where = variable->where;
        if (!lowering->failed)
            ptx_define_global(lowering, variable, storage_of(lowering, variable));
    }
    FOR_EACH (function, program->functions) {
        lowering->where = function->where;
        if (function->is_defined && !lowering->failed)
            lowering->failed = !define_function(*lowering, function);
    }
}

void ptx_lower_program(PtxLowering *lowering, const PtxProgram *program)
{
    declare_program(lowering, program);
    define_program(lowering, program);
}

/* Line tables, by which the compiler's later messages point into the text. */
static void add_line_tables(PtxLowering *lowering, const PtxProgram *program, const char *name)
{
    static const char version[] = "Debug Info Version";
    LLVMAddModuleFlag(lowering->module, LLVMModuleFlagBehaviorWarning, version, sizeof version - 1,
                      LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(lowering->context),
                                                       LLVMDebugMetadataVersion(), false)));
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(lowering->module);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, name, strlen(name), "", 0);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC, file, "", 0, true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0,
                                   "", 0);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    FOR_EACH (function, program->functions) {
        unsigned line = function->where.line;
        if (function->is_defined)
            LLVMSetSubprogram(LLVMGetNamedFunction(lowering->module, function->name),
                              LLVMDIBuilderCreateFunction(
                                  builder, file, function->name, strlen(function->name), "", 0,
                                  file, line, type, false, true, line, LLVMDIFlagZero, true));
    }
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
}

static bool parse_text(Arena *arena, const char *name, Bytes text, PtxProgram *program,
                       Diagnostics *diagnostics)
{
    if (text.size > PTX_MAX_TEXT_SIZE)
        return diagnose_error(diagnostics, (SourceLocation){name, 0},
                              "PTX: the text is longer than %d bytes", PTX_MAX_TEXT_SIZE);
    PtxLexer lexer = {.arena = arena,
                      .diagnostics = diagnostics,
                      .next = arena_copy(arena, text.data, text.size),
                      .where = {name, 1},
                      .counts_lines = true};
    ptx_advance(&lexer);
    if (!ptx_at(&lexer, ".version"))
        ptx_unexpected(&lexer, "'.version'");
    *program = ptx_parse_program(&lexer);
    if (!program->architecture)
        ptx_unexpected(&lexer, "'.target'");
    return !lexer.failed;
}

LLVMModuleRef ptx_parse_module(Arena *arena, LLVMContextRef context, const char *name, Bytes text,
                               uint32_t *architecture, Diagnostics *diagnostics)
{
    PtxProgram program;
    if (!parse_text(arena, name, text, &program, diagnostics))
        return NULL;
    *architecture = program.architecture;
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
    LLVMSetTarget(module, target_triple);
    LLVMSetDataLayout(module, data_layout);
    PtxLowering lowering = {.arena = arena,
                            .diagnostics = diagnostics,
                            .module = module,
                            .context = context,
                            .builder = LLVMCreateBuilderInContext(context)};
    declare_program(&lowering, &program);
    if (!lowering.failed)
        add_line_tables(&lowering, &program, name);
    define_program(&lowering, &program);
    LLVMDisposeBuilder(lowering.builder);
    if (!lowering.failed)
        return module;
    LLVMDisposeModule(module);
    return NULL;
}
