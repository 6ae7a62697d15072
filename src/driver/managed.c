#include "driver/managed.h"

#include "compiler/compiler.h"
#include "support/map.h"

#include <llvm-c/Comdat.h>
#include <string.h>

/* As host_defines.h spells it. */
#define MANAGED_SECTION "cupel,managed"

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    Map slots; /* from each shadow */
} Redirection;

static const char *name_of(LLVMValueRef value)
{
    size_t size;
    return LLVMGetValueName2(value, &size);
}

static bool holds_shadow(const Redirection *redirection, LLVMValueRef value)
{
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
        return map_get(&redirection->slots, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (holds_shadow(redirection, LLVMGetOperand(value, (unsigned)i)))
            return true;
    return false;
}

/* Computes a constant with instructions, reading the slot wherever it names a shadow. */
static LLVMValueRef rebuild(Redirection *redirection, LLVMValueRef value)
{
    LLVMBuilderRef builder = redirection->builder;
    LLVMValueRef slot = map_get(&redirection->slots, value);
    if (slot)
        return LLVMBuildLoad2(builder, LLVMTypeOf(slot), slot, "");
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

/* __cudaRegisterManagedVar takes the same arguments, with the slot for the shadow. */
static bool redirect_registration(Redirection *redirection, LLVMValueRef call)
{
    if (!LLVMIsACallInst(call) ||
        !string_equals(name_of(LLVMGetCalledValue(call)), "__cudaRegisterVar"))
        return false;
    LLVMValueRef slot = map_get(&redirection->slots, LLVMGetOperand(call, 1));
    if (!slot)
        return false;
    const char *name = "__cudaRegisterManagedVar";
    LLVMValueRef hook = LLVMGetNamedFunction(redirection->module, name);
    if (!hook)
        hook = LLVMAddFunction(redirection->module, name, LLVMGetCalledFunctionType(call));
    LLVMSetOperand(call, 1, slot);
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, hook);
    return true;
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
    LLVMSetCurrentDebugLocation2(redirection->builder, NULL);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction))
            if (!redirect_registration(redirection, instruction))
                redirect_operands(redirection, instruction);
}

/* clang folds an address into initial data where it can, even that of a local array. Such data
 * is stored right after registration instead. */
static bool initialise_late(Redirection *redirection, LLVMValueRef global, Diagnostics *diagnostics)
{
    const char *name = name_of(global);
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

static LLVMValueRef add_slot(LLVMModuleRef module, LLVMValueRef shadow)
{
    LLVMValueRef slot = LLVMAddGlobal(module, LLVMTypeOf(shadow), "");
    if (!LLVMIsDeclaration(shadow))
        LLVMSetInitializer(slot, LLVMConstNull(LLVMTypeOf(shadow)));
    LLVMSetLinkage(slot, LLVMGetLinkage(shadow));
    LLVMSetVisibility(slot, LLVMGetVisibility(shadow));
    LLVMSetComdat(slot, LLVMGetComdat(shadow));
    return slot;
}

/* The slot takes over the symbol, so that relocatable units share it. */
static void retire_shadow(Redirection *redirection, LLVMValueRef shadow)
{
    LLVMValueRef slot = map_get(&redirection->slots, shadow);
    const char *name = arena_string(redirection->arena, name_of(shadow));
    LLVMReplaceAllUsesWith(shadow, slot);
    LLVMDeleteGlobal(shadow);
    LLVMSetValueName2(slot, name, strlen(name));
}

bool managed_redirect(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics)
{
    Redirection redirection = {.arena = arena, .module = module, .slots.arena = arena};
    LIST(LLVMValueRef) shadows = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetSection(global) && string_equals(LLVMGetSection(global), MANAGED_SECTION))
            LIST_PUSH(arena, &shadows, global);
    if (!shadows.count)
        return true;

    FOR_EACH (shadow, shadows)
        map_put(&redirection.slots, *shadow, add_slot(module, *shadow));
    redirection.builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        redirect_function(&redirection, function);
    bool redirected = true;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        redirected &= initialise_late(&redirection, global, diagnostics);
    LLVMDisposeBuilder(redirection.builder);
    FOR_EACH (shadow, shadows)
        retire_shadow(&redirection, *shadow);
    return redirected;
}
