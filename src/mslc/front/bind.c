/* Binds what the source leaves open: built-in arguments, function constants, and the operations
 * that metal_stdlib cannot spell. Then tells the optimiser what each built-in may do. */
#include "mslc/builtins.h"
#include "mslc/front/program.h"

enum { SIMD_WIDTH = 32 };

/* LLVM's encoding of memory(inaccessiblemem: readwrite). */
enum { INACCESSIBLE_MEMORY = 3 << 2 };

typedef struct {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef word;
    const uint32_t *threads;
} Binder;

static LLVMValueRef number(const Binder *binder, uint64_t value)
{
    return LLVMConstInt(binder->word, value, false);
}

static LLVMValueRef position(const Binder *binder, MslcBuiltin builtin, uint64_t limit)
{
    if (limit == 1)
        return number(binder, 0);
    LLVMValueRef call =
        mslc_build_call(binder->builder, mslc_builtin_declare(binder->module, builtin), NULL);
    mslc_set_range(call, limit);
    return call;
}

static LLVMValueRef input_component(const Binder *binder, Input input, unsigned axis)
{
    const uint64_t group_limit = 1U << 31;
    const uint32_t *threads = binder->threads;
    uint32_t count = threads[0] * threads[1] * threads[2];
    uint32_t simdgroups = (count + SIMD_WIDTH - 1) / SIMD_WIDTH;
    LLVMValueRef size = number(binder, threads[axis]);
    switch (input) {
    case INPUT_THREAD_IN_GROUP:
        return position(binder, MSLC_BUILTIN_THREAD_X + axis, threads[axis]);
    case INPUT_GROUP: return position(binder, MSLC_BUILTIN_GROUP_X + axis, group_limit);
    case INPUT_GROUPS: return position(binder, MSLC_BUILTIN_GROUPS_X + axis, group_limit);
    case INPUT_THREADS_PER_GROUP: return size;
    case INPUT_THREADS_PER_GRID:
        return LLVMBuildMul(binder->builder, input_component(binder, INPUT_GROUPS, axis), size, "");
    case INPUT_THREAD_IN_GRID: {
        LLVMValueRef first =
            LLVMBuildMul(binder->builder, input_component(binder, INPUT_GROUP, axis), size, "");
        return LLVMBuildAdd(binder->builder, first,
                            input_component(binder, INPUT_THREAD_IN_GROUP, axis), "");
    }
    case INPUT_THREAD_INDEX:
        return position(
            binder, count == threads[0] ? MSLC_BUILTIN_THREAD_X : MSLC_BUILTIN_THREAD_INDEX, count);
    case INPUT_LANE:
        return position(binder, MSLC_BUILTIN_LANE, count < SIMD_WIDTH ? count : SIMD_WIDTH);
    case INPUT_SIMDGROUP: return position(binder, MSLC_BUILTIN_SIMDGROUP, simdgroups);
    case INPUT_SIMDGROUPS: return number(binder, simdgroups);
    default: return number(binder, SIMD_WIDTH);
    }
}

static LLVMValueRef input_value(const Binder *binder, Input input, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return LLVMBuildTrunc(binder->builder, input_component(binder, input, 0), type, "");
    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned axis = 0; axis < LLVMGetVectorSize(type); axis++) {
        LLVMValueRef component = LLVMBuildTrunc(
            binder->builder, input_component(binder, input, axis), LLVMGetElementType(type), "");
        vector =
            LLVMBuildInsertElement(binder->builder, vector, component, number(binder, axis), "");
    }
    return vector;
}

static void bind_inputs(const Binder *binder, const KernelOutline *kernel, LLVMValueRef body)
{
    LLVMPositionBuilderBefore(binder->builder, mslc_first_instruction(body));
    for (unsigned i = 0; i < kernel->parameters.count; i++) {
        Input input = kernel->parameters.items[i].input;
        LLVMValueRef parameter = LLVMGetParam(body, i);
        if (input)
            LLVMReplaceAllUsesWith(parameter, input_value(binder, input, LLVMTypeOf(parameter)));
    }
}

static MslcValues calls_to(const Program *program, const char *name)
{
    return mslc_calls(program->source.arena, LLVMGetNamedFunction(program->module, name));
}

static bool bind_constants(const Program *program, const MslcRequest *request)
{
    MslcValues calls = calls_to(program, "__mslc_constant");
    FOR_EACH (call, calls) {
        uint64_t index = LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 0));
        bool given = index < request->constant_count;
        if (!given && !program->source.tests_constants)
            return source_error(&program->source, LLVMGetDebugLocLine(*call),
                                "function constant %u was given no value", (unsigned)index);
        mslc_replace(*call,
                     LLVMConstInt(LLVMTypeOf(*call), given ? request->constants[index] : 0, false));
    }
    calls = calls_to(program, "__mslc_defined");
    FOR_EACH (call, calls) {
        bool given = LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 0)) < request->constant_count;
        mslc_replace(*call, LLVMConstInt(LLVMTypeOf(*call), given, false));
    }
    return true;
}

static void bind_target(const Program *program, const MslcRequest *request)
{
    const uint32_t *threads = request->threads;
    bool has_tiles = request->target == MSLC_TARGET_NVIDIA &&
                     threads[0] * threads[1] * threads[2] % SIMD_WIDTH == 0;
    mslc_answer(program->source.arena, program->module, "__mslc_has_tiles", has_tiles);
    mslc_answer(program->source.arena, program->module, "__mslc_other_layout",
                request->flags & MSLC_OTHER_TENSOR_LAYOUT);
}

static void bind_approximations(const Program *program, LLVMBuilderRef builder)
{
    static const char *const names[] = {"__mslc_fast_divide", "__mslc_fast_sqrt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        MslcValues calls = calls_to(program, names[i]);
        FOR_EACH (call, calls) {
            LLVMValueRef first = LLVMGetOperand(*call, 0);
            LLVMPositionBuilderBefore(builder, *call);
            LLVMValueRef result =
                LLVMGetNumArgOperands(*call) == 2
                    ? LLVMBuildFDiv(builder, first, LLVMGetOperand(*call, 1), "")
                    : mslc_build_intrinsic(builder, "llvm.sqrt", LLVMTypeOf(first), &first);
            LLVMSetFastMathFlags(result, LLVMFastMathApproxFunc);
            mslc_replace(*call, result);
        }
    }
}

static void describe_builtin(Arena *arena, LLVMValueRef function, MslcBuiltinKind kind)
{
    const unsigned whole = LLVMAttributeFunctionIndex;
    mslc_add_attribute(function, whole, "nounwind", 0);
    mslc_add_attribute(function, whole, "willreturn", 0);
    mslc_add_attribute(function, whole, "nofree", 0);
    if (kind == MSLC_KIND_ORDERING)
        return;
    mslc_add_attribute(function, whole, "nocallback", 0);
    mslc_add_attribute(function, whole, "memory", kind == MSLC_KIND_SIMD ? INACCESSIBLE_MEMORY : 0);
    if (kind == MSLC_KIND_SIMD)
        return;
    mslc_add_attribute(function, whole, "speculatable", 0);
    mslc_add_attribute(function, whole, "nosync", 0);
    mslc_remove_attribute(function, "convergent");
    MslcValues calls = mslc_calls(arena, function);
    FOR_EACH (call, calls)
        mslc_remove_attribute(*call, "convergent");
}

bool program_bind(Program *program, const MslcRequest *request)
{
    static const uint32_t any_shape[3] = {256, 2, 2};
    LLVMContextRef context = LLVMGetModuleContext(program->module);
    Binder binder = {.module = program->module,
                     .builder = LLVMCreateBuilderInContext(context),
                     .word = LLVMInt32TypeInContext(context),
                     .threads = request ? request->threads : any_shape};
    FOR_EACH (kernel, program->source.kernels)
        bind_inputs(&binder, kernel, program_kernel_body(program, kernel));
    bind_approximations(program, binder.builder);
    LLVMDisposeBuilder(binder.builder);

    for (MslcBuiltin builtin = MSLC_NOT_BUILTIN + 1; builtin < MSLC_BUILTIN_COUNT; builtin++) {
        LLVMValueRef function = mslc_builtin_find(program->module, builtin);
        if (function)
            describe_builtin(program->source.arena, function, mslc_builtin_kind(builtin));
    }
    if (!request)
        return true;
    bind_target(program, request);
    return bind_constants(program, request);
}
