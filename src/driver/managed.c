#include "driver/managed.h"

#include "compiler/compiler.h"
#include "driver/bitcode.h"
#include "support/map.h"

#include <string.h>

/* As host_defines.h spells it. */
#define MANAGED_SECTION "cupel,managed"

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef locate;
    Map shadows;
} Redirection;

static bool holds_shadow(const Redirection *redirection, LLVMValueRef value)
{
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
        return map_get(&redirection->shadows, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (holds_shadow(redirection, LLVMGetOperand(value, (unsigned)i)))
            return true;
    return false;
}

/* Computes a constant with instructions, asking the runtime wherever it names a shadow. */
static LLVMValueRef rebuild(Redirection *redirection, LLVMValueRef value)
{
    LLVMBuilderRef builder = redirection->builder;
    if (map_get(&redirection->shadows, value))
        return LLVMBuildCall2(builder, LLVMGlobalGetValueType(redirection->locate),
                              redirection->locate, &value, 1, "");
    if (!holds_shadow(redirection, value))
        return value;

    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef *operands = ARENA_NEW(redirection->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = rebuild(redirection, LLVMGetOperand(value, i));
    if (!LLVMIsAConstantExpr(value)) {
        LLVMValueRef aggregate = LLVMGetPoison(LLVMTypeOf(value));
        for (unsigned i = 0; i < count; i++)
            aggregate = LLVMBuildInsertValue(builder, aggregate, operands[i], i, "");
        return aggregate;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), operands[0], operands + 1,
                             count - 1, "");
    return count == 1 ? LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(value), "")
                      : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static void redirect_operands(Redirection *redirection, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!holds_shadow(redirection, operand))
            continue;
        LLVMValueRef place = LLVMIsAPHINode(instruction)
                                 ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i))
                                 : instruction;
        LLVMPositionBuilderBefore(redirection->builder, place);
        LLVMSetOperand(instruction, i, rebuild(redirection, operand));
    }
}

static void redirect_function(Redirection *redirection, LLVMValueRef function)
{
    if (string_equals(bitcode_name(function), "__cuda_register_globals"))
        return;
    LLVMSetCurrentDebugLocation2(redirection->builder, NULL);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction))
            redirect_operands(redirection, instruction);
}

/* clang folds an address into initial data where it can, even that of a local array. Such data
 * is stored right after registration instead. */
static bool initialise_late(Redirection *redirection, LLVMValueRef global, Diagnostics *diagnostics)
{
    const char *name = bitcode_name(global);
    LLVMValueRef initial = LLVMGetInitializer(global);
    if (!initial || string_starts_with(name, "llvm.") || string_starts_with(name, "__clang_gpu") ||
        !holds_shadow(redirection, initial))
        return true;
    LLVMValueRef registration = LLVMGetNamedFunction(redirection->module, "__cuda_module_ctor");
    if (!registration || LLVMIsThreadLocal(global))
        return diagnose_error(diagnostics, NO_LOCATION,
                              "'%s' starts with the address of a __managed__ variable, which is no "
                              "constant; assign it in a function",
                              compiler_demangle(redirection->arena, name));
    LLVMPositionBuilderBefore(redirection->builder,
                              LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(registration)));
    LLVMSetCurrentDebugLocation2(redirection->builder, NULL);
    LLVMBuildStore(redirection->builder, rebuild(redirection, initial), global);
    LLVMSetInitializer(global, LLVMConstNull(LLVMTypeOf(initial)));
    LLVMSetGlobalConstant(global, false);
    return true;
}

/* The answer depends on the shadow alone, so the optimiser may hoist and merge the calls. */
static LLVMValueRef declare_locate(LLVMModuleRef module)
{
    static const char *const attributes[] = {"memory", "nounwind", "willreturn"};
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    LLVMValueRef locate = LLVMAddFunction(module, "__cupel_managed_address",
                                          LLVMFunctionType(pointer, &pointer, 1, false));
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(attributes[i], strlen(attributes[i]));
        LLVMAddAttributeAtIndex(locate, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(context, kind, 0));
    }
    return locate;
}

bool managed_redirect(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics)
{
    Redirection redirection = {.arena = arena, .module = module, .shadows.arena = arena};
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        if (LLVMGetSection(global) && string_equals(LLVMGetSection(global), MANAGED_SECTION)) {
            LLVMSetSection(global, "");
            map_put(&redirection.shadows, global, global);
        }
    }
    if (!redirection.shadows.count)
        return true;

    redirection.locate = declare_locate(module);
    redirection.builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        redirect_function(&redirection, function);
    bool redirected = true;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        redirected &= initialise_late(&redirection, global, diagnostics);
    LLVMDisposeBuilder(redirection.builder);
    return redirected;
}
