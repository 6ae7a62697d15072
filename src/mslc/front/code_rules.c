/* The rules that need types. They read clang's unoptimised IR, which follows the source one
 * operation at a time. */
#include "mslc/front/program.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct {
    const Source *source;
    bool building;
    bool in_prelude; /* namespace cu, whose few signed operations are checked by hand */
    unsigned tbaa;
    Map visits; /* of functions, in the search for recursion */
} Checker;

enum { UNSEEN, OPEN, DONE };

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static bool is_float(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(is_vector(value) ? LLVMGetElementType(type) : type);
    return kind == LLVMFloatTypeKind || kind == LLVMHalfTypeKind;
}

/* How many bits the magnitude of a promoted operand can take. */
static unsigned magnitude_bits(LLVMValueRef value)
{
    LLVMOpcode opcode = mslc_opcode(value);
    if (LLVMIsAConstantInt(value)) {
        int64_t number = LLVMConstIntGetSExtValue(value);
        return 64 - (unsigned)__builtin_clzll((uint64_t)(number < 0 ? ~number : number) | 1);
    }
    if (is_vector(value) || (opcode != LLVMZExt && opcode != LLVMSExt))
        return 64;
    return LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) - (opcode == LLVMSExt);
}

static bool may_overflow(LLVMValueRef operation)
{
    if (!LLVMGetNSW(operation))
        return false;
    unsigned left = magnitude_bits(LLVMGetOperand(operation, 0));
    unsigned right = magnitude_bits(LLVMGetOperand(operation, 1));
    unsigned bits =
        mslc_opcode(operation) == LLVMMul ? left + right : (left > right ? left : right) + 1;
    return is_vector(operation) || bits >= LLVMGetIntTypeWidth(LLVMTypeOf(operation));
}

static bool may_be_negative(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) ? LLVMConstIntGetSExtValue(value) < 0
                                     : mslc_opcode(value) != LLVMZExt;
}

static bool has_type_tag(const Checker *checker, LLVMValueRef access)
{
    LLVMValueRef tag = LLVMGetMetadata(access, checker->tbaa);
    if (!tag)
        return false;
    unsigned length;
    const char *type = LLVMGetMDString(LLVMGetOperand(LLVMGetOperand(tag, 1), 0), &length);
    return !type || strncmp(type, "omnipotent char", length) != 0;
}

/* Whether a pointer may have been cast, rather than naming a variable or one of its members. */
static bool is_raw_memory(LLVMValueRef pointer)
{
    unsigned space = mslc_space(pointer);
    if (space == MSLC_DEVICE || space == MSLC_COHERENT || space == MSLC_THREADGROUP)
        return true;
    for (; mslc_opcode(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
            type = LLVMGetElementType(type);
        if (LLVMIsAInstruction(pointer) && type == LLVMInt8TypeInContext(LLVMGetTypeContext(type)))
            return true;
    }
    return mslc_opcode(pointer) == LLVMIntToPtr;
}

static const char *policy_breach(const Checker *checker, LLVMValueRef instruction)
{
    LLVMOpcode opcode = mslc_opcode(instruction);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
        if (!checker->in_prelude && may_overflow(instruction))
            return "signed arithmetic may overflow; compute in an unsigned type";
        return NULL;
    case LLVMSRem:
        if (!checker->in_prelude && (may_be_negative(LLVMGetOperand(instruction, 0)) ||
                                     may_be_negative(LLVMGetOperand(instruction, 1))))
            return "'%' is undefined for a negative operand";
        return NULL;
    case LLVMICmp:
    case LLVMFCmp: return is_vector(instruction) ? "vectors are compared" : NULL;
    case LLVMLoad:
    case LLVMStore:
        if (is_raw_memory(mslc_accessed_pointer(instruction)) && has_type_tag(checker, instruction))
            return "memory is accessed through a type that is not may_alias";
        return NULL;
    case LLVMCall:
        if (mslc_callee(instruction) &&
            string_starts_with(mslc_name(mslc_callee(instruction)), "llvm.fmuladd"))
            return "a multiplication may be fused; use '#pragma METAL fp contract(off)'";
        return NULL;
    case LLVMFMul:
        if (is_float(instruction) && !checker->source->contraction_off)
            return "a multiplication may be fused; use '#pragma METAL fp contract(off)'";
        return NULL;
    default: return NULL;
    }
}

/* What both cupel's policy and mslc's back ends rule out. */
static const char *unbuildable(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction) && !mslc_callee(instruction))
        return "a call through a function pointer";
    if (is_vector(instruction) && LLVMGetVectorSize(LLVMTypeOf(instruction)) > 4)
        return "a vector of more than four components";
    return NULL;
}

/* To Metal, `this` and a bare reference are `thread`; to clang they are generic. */
static bool passes_foreign_object(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (mslc_opcode(argument) == LLVMAddrSpaceCast && mslc_space(argument) == MSLC_GENERIC &&
            mslc_space(LLVMGetOperand(argument, 0)) != MSLC_THREAD)
            return true;
    }
    return false;
}

static const char *language_breach(LLVMValueRef instruction)
{
    if (LLVMIsABitCastInst(instruction) && is_vector(instruction) &&
        is_vector(LLVMGetOperand(instruction, 0)))
        return "mslc converts between vector types only by their own names, as in 'float4(v)'";
    LLVMValueRef callee = mslc_callee(instruction);
    if (!callee || LLVMGetIntrinsicID(callee) || string_starts_with(mslc_name(callee), "__mslc_"))
        return NULL;
    if (LLVMIsDeclaration(callee))
        return "a function is called, but never defined";
    if (LLVMGetSubprogram(callee) && passes_foreign_object(instruction))
        return "a function that expects a 'thread' object is given one in another address space";
    return NULL;
}

static bool check_instruction(const Checker *checker, LLVMValueRef instruction)
{
    const Source *source = checker->source;
    bool policy = source->input->policy;
    const char *prefix = "", *message = language_breach(instruction);
    if (!message && (policy || checker->building)) {
        prefix = policy ? "policy: " : "mslc does not implement ";
        message = unbuildable(instruction);
    }
    if (!message && policy)
        message = policy_breach(checker, instruction);
    return !message ||
           source_error(source, LLVMGetDebugLocLine(instruction), "%s%s", prefix, message);
}

static bool check_recursion(Checker *checker, LLVMValueRef function)
{
    map_put_number(&checker->visits, function, OPEN);
    MSLC_EACH_INSTRUCTION (call, function) {
        LLVMValueRef callee = mslc_callee(call);
        size_t visit = callee ? map_get_number(&checker->visits, callee) : DONE;
        if (visit == OPEN)
            return source_error(checker->source, LLVMGetDebugLocLine(call), "%srecursion",
                                checker->source->input->policy ? "policy: "
                                                               : "mslc does not implement ");
        if (visit == UNSEEN && !check_recursion(checker, callee))
            return false;
    }
    map_put_number(&checker->visits, function, DONE);
    return true;
}

bool program_check_code(Program *program, bool building)
{
    const Source *source = &program->source;
    Checker checker = {
        .source = source,
        .building = building,
        .tbaa = LLVMGetMDKindIDInContext(LLVMGetModuleContext(program->module), "tbaa", 4),
        .visits.arena = source->arena};
    MSLC_EACH_GLOBAL (global, program->module)
        if (LLVMIsDeclaration(global))
            return source_error(source, 0, "the program scope variable '%s' is never initialised",
                                mslc_name(global));

    MSLC_EACH_FUNCTION (function, program->module) {
        if (!LLVMGetSubprogram(function))
            continue;
        checker.in_prelude = string_starts_with(mslc_name(function), "_ZN2cu");
        MSLC_EACH_INSTRUCTION (instruction, function)
            if (!check_instruction(&checker, instruction))
                return false;
        if ((building || source->input->policy) && !map_get_number(&checker.visits, function) &&
            !check_recursion(&checker, function))
            return false;
    }
    return true;
}
