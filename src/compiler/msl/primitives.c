/* Calls: of Metal's built-ins, and of the functions that stay functions. */
#include "compiler/intrinsics.h"
#include "compiler/msl/printer.h"

#include <string.h>

#define FENCE(scope)                                                           \
    "atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, " \
    "memory_order_seq_cst, thread_scope_" scope ")"

/* Element, the type of its bits, the sums' type, and the words of A and of B. */
#define TENSOR_KINDS(X)                          \
    X("f16", "half, ushort, float", "4", "8")    \
    X("bf16", "bfloat, ushort, float", "4", "8") \
    X("tf32", "float, uint, float", "8", "16")   \
    X("s8", "char, uchar, int", "2", "4")        \
    X("u8", "uchar, uchar, int", "2", "4")
#define AS_PRIMITIVE(name, types, a, b)                                   \
    {"tensor_" name,                                                      \
     "cu::tensor_product<" types ">(cu::words<" a ">{{$a}}, cu::words<" b \
     ">{{$b}}, cu::words<16>{{$c}})",                                     \
     400},
#define AS_PROBE(name, types, a, b) {"__msl_tensor_" name, types ", " a ", " b},
#define INDEX_OF_LANE "((thread_index & ~31u) | $0)"

typedef struct {
    const char *name;
    /* $0 is the first argument, and $* all of them. $a, $b and $c are a tensor product's operands.
     */
    const char *spelling;
    uint32_t language;
} Primitive;

/* The device library has the first; passes add the rest. */
static const Primitive primitives[] = {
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
    {"observe", "cu::observe($*)", 0},
    {"fence_block", FENCE("threadgroup"), 320},
    {"fence_device", FENCE("device"), 320},
    {"thread_x_of_lane", "cu::thread_x" INDEX_OF_LANE, 0},
    {"thread_y_of_lane", "cu::thread_y" INDEX_OF_LANE, 0},
    {"thread_z_of_lane", "cu::thread_z" INDEX_OF_LANE, 0},
    {"matrix_f16", "cu::matrix_f16($*)", 0},
    {"matrix_f32", "cu::matrix_f32($*)", 0},
    {"tensor_sum", "$0.at[$1]", 0},
    TENSOR_KINDS(AS_PRIMITIVE)};

/* What changes where CUDA's lanes are numbered differently from Metal's. */
static const Primitive renumbered_primitives[] = {
    {"active_mask", "cu::cuda_mask(simd_active_threads_mask())", 0},
    {"ballot", "cu::cuda_mask(simd_ballot($0))", 0},
    {"shuffle", "simd_shuffle($0, cu::metal_lane($1))", 0},
    {"shuffle_xor", "simd_shuffle_xor($0, cu::metal_lane($1))", 0},
    {"shuffle_up", "simd_shuffle($0, cu::metal_lane(lane >= $1 ? lane - $1 : lane))", 0},
    {"shuffle_down", "simd_shuffle($0, cu::metal_lane(lane + $1 < 32u ? lane + $1 : lane))", 0},
    {"broadcast_first", "simd_shuffle($0, cu::metal_lane(simd_min(lane)))", 0},
    {"prefix_sum", "cu::prefix_sum($0, lane)", 0},
};

static const Primitive *find_primitive(const Primitive *table, size_t count, const char *name)
{
    for (size_t i = 0; string_starts_with(name, "__msl_") && i < count; i++)
        if (string_equals(name + strlen("__msl_"), table[i].name))
            return &table[i];
    return NULL;
}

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
    const Primitive *primitive =
        printer->renumbered
            ? find_primitive(renumbered_primitives, COUNT_OF(renumbered_primitives), name)
            : NULL;
    if (!primitive && !(primitive = find_primitive(primitives, COUNT_OF(primitives), name)))
        return NULL;
    require_language(printer, primitive->language);
    return primitive->spelling;
}

static void add_arguments(Printer *printer, Text *text, LLVMValueRef call, unsigned first,
                          unsigned end)
{
    for (unsigned i = first; i < end; i++)
        text_format(text, "%s%s", i > first ? ", " : "",
                    expression_of(printer, LLVMGetOperand(call, i)).text);
}

static Expression spell(Printer *printer, LLVMValueRef call, const char *spelling)
{
    Text text = {.arena = printer->arena};
    unsigned count = LLVMGetNumArgOperands(call);
    for (const char *c = spelling; *c; c++) {
        if (*c != '$') {
            text_append(&text, c, 1);
        } else if (*++c == '*') {
            add_arguments(printer, &text, call, 0, count);
        } else if (*c >= 'a') {
            /* B has twice the words of A, and the sums are the last sixteen. */
            const unsigned starts[] = {0, (count - 16) / 3, count - 16, count};
            add_arguments(printer, &text, call, starts[*c - 'a'], starts[*c - 'a' + 1]);
        } else {
            bool delimited = c - spelling > 2 && (strchr("({[", c[-2]) || c[-3] == ',') && c[1] &&
                             strchr(",)}]", c[1]);
            LLVMValueRef argument = LLVMGetOperand(call, (unsigned)(*c - '0'));
            text_add(&text, delimited ? expression_of(printer, argument).text
                                      : operand_text(printer, argument));
        }
    }
    return (Expression){.text = text_string(&text)};
}

Expression call_expression(Printer *printer, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    const char *spelling =
        callee && !LLVMIsDeclaration(callee)
            ? arena_format(printer->arena, "%s($*)", global_name(printer, callee))
            : spelling_of(printer, call);
    return spelling ? spell(printer, call, spelling) : unprintable(printer, call);
}

StringList tensor_types_in_use(Printer *printer)
{
    static const struct {
        const char *primitive, *types;
    } kinds[] = {TENSOR_KINDS(AS_PROBE)};
    StringList used = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (ir_calls_to(printer->arena, printer->compilation->module, kinds[i].primitive).count)
            LIST_PUSH(printer->arena, &used, kinds[i].types);
    return used;
}
