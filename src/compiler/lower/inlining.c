/* choose_inlining: marks every function for inlining, except those that can stay functions in
 * the MSL.
 *
 * A function of MSL has no generic pointers and cannot see the kernel's arguments. So one stays
 * only if it asks to, takes and gives plain numbers, and touches nothing but its own variables and
 * the device library's tables.
 */
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

#include <string.h>

typedef enum { UNDECIDED, ENTANGLED, SELF_CONTAINED } Verdict;

typedef struct {
    Compilation *compilation;
    Map verdicts;
} Survey;

static bool is_self_contained(Survey *survey, LLVMValueRef function);

static bool is_plain_number(LLVMTypeRef type)
{
    unsigned bits = ir_scalar_bits(type);
    return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool has_plain_signature(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (!is_plain_number(LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    return is_plain_number(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

static bool needs_kernel(LLVMValueRef declaration)
{
    const char *name = ir_name(declaration);
    Intrinsic intrinsic = intrinsic_named(name);
    if (intrinsic)
        return intrinsic >= INTRINSIC_THREAD_X && intrinsic < INTRINSIC_POINTER_MASK;
    bool takes_nothing = LLVMCountParams(declaration) == 0;
    return takes_nothing || ir_has_attribute(declaration, "convergent") ||
           !has_plain_signature(declaration);
}

static bool is_library_constant(const Survey *survey, LLVMValueRef constant)
{
    if (LLVMIsAGlobalVariable(constant))
        return LLVMIsGlobalConstant(constant) && !LLVMIsDeclaration(constant) &&
               !image_find_variable(survey->compilation->image, ir_name(constant));
    if (LLVMIsAGlobalValue(constant))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (!is_library_constant(survey, LLVMGetOperand(constant, (unsigned)i)))
            return false;
    return true;
}

static bool stays_inside(Survey *survey, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMIntToPtr || LLVMIsAtomic(instruction) ||
        (opcode == LLVMLoad && ir_kind(instruction) == LLVMPointerTypeKind))
        return false;
    if (opcode == LLVMAlloca && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
        return false;
    if (opcode == LLVMCall &&
        !(ir_callee(instruction) && is_self_contained(survey, ir_callee(instruction))))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(instruction) - (opcode == LLVMCall); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (LLVMIsAConstant(operand) && !is_library_constant(survey, operand))
            return false;
    }
    return true;
}

static bool is_self_contained(Survey *survey, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return !needs_kernel(function);
    if (map_get_number(&survey->verdicts, function))
        return map_get_number(&survey->verdicts, function) == SELF_CONTAINED;
    /* A recursive call finds this verdict. */
    map_put_number(&survey->verdicts, function, ENTANGLED);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (!stays_inside(survey, instruction))
                return false;
    map_put_number(&survey->verdicts, function, SELF_CONTAINED);
    return true;
}

void choose_inlining(Compilation *compilation)
{
    Survey survey = {compilation, scratch_map(compilation)};
    FOR_EACH_FUNCTION (function, compilation->module) {
        /* Functions built for different processors could not be inlined into one another. */
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, "target-cpu",
                                         strlen("target-cpu"));
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, "target-features",
                                         strlen("target-features"));
        if (LLVMIsDeclaration(function) || function == compilation->kernel)
            continue;
        if (ir_has_attribute(function, "noinline") && has_plain_signature(function) &&
            is_self_contained(&survey, function)) {
            ir_remove_attribute(function, "convergent");
            continue;
        }
        ir_remove_attribute(function, "noinline");
        ir_add_attribute(function, "alwaysinline");
        ValueList calls = ir_users(compilation->scratch, function);
        FOR_EACH (call, calls)
            if (LLVMIsACallInst(*call))
                ir_remove_attribute(*call, "noinline");
    }
}
