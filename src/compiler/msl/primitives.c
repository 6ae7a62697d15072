/* Calls: of Metal's built-ins, and of the functions that stay functions. */
#include "compiler/intrinsics.h"
#include "compiler/msl/printer.h"

#include <string.h>

#define FENCE(scope)                                                           \
    "atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, " \
    "memory_order_seq_cst, thread_scope_" scope ")"

/* $0 to $3 are the arguments. The device library has the first; passes add the rest. */
static const struct {
    const char *name, *spelling;
    uint32_t language;
} primitives[] = {
#define METAL(name, result, parameters, kind, spelling) {#name, spelling, 0},
#include "devlib/metal.def"
#undef METAL
    {"thread_x", "cu::thread_x(thread_index)", 0},
    {"thread_y", "cu::thread_y(thread_index)", 0},
    {"thread_z", "cu::thread_z(thread_index)", 0},
    {"block_size_x", "cu_block_x", 0},
    {"block_size_y", "cu_block_y", 0},
    {"block_size_z", "cu_block_z", 0},
    {"block_threads", "cu::block_threads", 0},
    {"padded_threads", "((cu::block_threads + 31u) & ~31u)", 0},
    {"group_x", "group.x", 0},
    {"group_y", "group.y", 0},
    {"group_z", "group.z", 0},
    {"dynamic_shared", "dynamic_shared", 0},
    {"global_pointer", "cu::global($0)", 0},
    {"cuda_pointer", "cu::pointer($0)", 0},
    {"four_words", "uint4{$0, $1, $2, $3}", 0},
    {"fence_block", FENCE("threadgroup"), 320},
    {"fence_device", FENCE("device"), 320},
};

static const char *const intrinsic_spellings[] = {
    [INTRINSIC_UMIN] = "min($0, $1)",
    [INTRINSIC_UMAX] = "max($0, $1)",
    [INTRINSIC_BIT_REVERSE] = "reverse_bits($0)",
    [INTRINSIC_POPULATION] = "popcount($0)",
    [INTRINSIC_LEADING_ZEROS] = "clz($0)",
    [INTRINSIC_TRAILING_ZEROS] = "ctz($0)",
    [INTRINSIC_FMA] = "fma($0, $1, $2)",
    [INTRINSIC_FMULADD] = "fma($0, $1, $2)",
    [INTRINSIC_SQRT] = "precise::sqrt($0)",
    [INTRINSIC_FABS] = "fabs($0)",
    [INTRINSIC_COPYSIGN] = "copysign($0, $1)",
    [INTRINSIC_MINNUM] = "precise::fmin($0, $1)",
    [INTRINSIC_MAXNUM] = "precise::fmax($0, $1)",
    [INTRINSIC_MINIMUMNUM] = "precise::fmin($0, $1)",
    [INTRINSIC_MAXIMUMNUM] = "precise::fmax($0, $1)",
    [INTRINSIC_FLOOR] = "floor($0)",
    [INTRINSIC_CEIL] = "ceil($0)",
    [INTRINSIC_TRUNC] = "trunc($0)",
    [INTRINSIC_RINT] = "rint($0)",
    [INTRINSIC_NEARBYINT] = "rint($0)",
    [INTRINSIC_ROUND_EVEN] = "rint($0)",
    [INTRINSIC_ROUND] = "round($0)",
};

static const char *spelling_of(Printer *printer, LLVMValueRef call)
{
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic == INTRINSIC_SQRT && LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc)
        return "fast::sqrt($0)";
    if (intrinsic == INTRINSIC_SMIN || intrinsic == INTRINSIC_SMAX) {
        const char *type = LLVMTypeOf(call) == printer->compilation->i32 ? "int" : "long";
        return arena_format(printer->arena, "u%s(%s(%s($0), %s($1)))", type,
                            intrinsic == INTRINSIC_SMIN ? "min" : "max", type, type);
    }
    if (intrinsic)
        return intrinsic < COUNT_OF(intrinsic_spellings) ? intrinsic_spellings[intrinsic] : NULL;

    const char *name = ir_callee_name(call);
    for (size_t i = 0; string_starts_with(name, "__msl_") && i < COUNT_OF(primitives); i++) {
        if (!string_equals(name + strlen("__msl_"), primitives[i].name))
            continue;
        uint32_t *language = &printer->compilation->translation.language;
        if (primitives[i].language > *language)
            *language = primitives[i].language;
        return primitives[i].spelling;
    }
    return NULL;
}

static Expression spell(Printer *printer, LLVMValueRef call, const char *spelling)
{
    Text text = {.arena = printer->arena};
    for (const char *c = spelling; *c; c++) {
        if (*c != '$') {
            text_append(&text, c, 1);
            continue;
        }
        bool delimited = c > spelling && strchr("({ ", c[-1]) && c[2] && strchr(",)}", c[2]);
        LLVMValueRef argument = LLVMGetOperand(call, (unsigned)(*++c - '0'));
        text_add(&text, delimited ? expression_of(printer, argument).text
                                  : operand_text(printer, argument));
    }
    return (Expression){.text = text_string(&text)};
}

Expression call_expression(Printer *printer, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (!callee || LLVMIsDeclaration(callee)) {
        const char *spelling = spelling_of(printer, call);
        return spelling ? spell(printer, call, spelling) : unprintable(printer, call);
    }
    Text text = {.arena = printer->arena};
    text_format(&text, "%s(", global_name(printer, callee));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        text_format(&text, "%s%s", i ? ", " : "",
                    expression_of(printer, LLVMGetOperand(call, i)).text);
    text_add(&text, ")");
    return (Expression){.text = text_string(&text)};
}
