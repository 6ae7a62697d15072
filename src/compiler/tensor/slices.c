#include "compiler/tensor/slices.h"

#include "compiler/lower/launch.h"

#include <string.h>

#define PRODUCT_PREFIX "__cupel_mma_"
#define LINE_ATTRIBUTE "cupel-line"

static const Element elements[] = {
    {"f16", 2, .native = true},
    {"bf16", 2, .native = true},
    {"tf32", 1, .native = true},
    {"e4m3", .per_word = 4},
    {"e5m2", .per_word = 4},
    {"s8", 4, .integer = true, .native = true},
    {"u8", 4, .integer = true, .native = true},
    {"s4", 8, .integer = true},
    {"u4", 8, .integer = true},
};

/* The name ends at an underscore, if not before. */
const Element *element_named(const char *name)
{
    size_t length = strcspn(name, "_");
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (strlen(elements[i].name) == length && string_starts_with(name, elements[i].name))
            return &elements[i];
    return NULL;
}

static Slice slice_named(const char *name)
{
    if (!string_starts_with(name, PRODUCT_PREFIX))
        return (Slice){0};
    const char *first = name + strlen(PRODUCT_PREFIX), *second = strchr(first, '_');
    return (Slice){.a = element_named(first), .b = second ? element_named(second + 1) : NULL};
}

Slice slice_of(LLVMValueRef value)
{
    Slice slice = slice_named(ir_callee_name(value));
    slice.call = slice.a && slice.b ? value : NULL;
    return slice;
}

bool is_matrix_routine(const char *name)
{
    Slice slice = slice_named(name);
    return (slice.a && slice.b) || string_equals(name, LOAD_MATRIX) ||
           string_equals(name, LOAD_TRANSPOSED) || string_equals(name, STORE_MATRIX) ||
           string_equals(name, TRANSPOSE_MATRIX);
}

LLVMTypeRef matrix_routine_type(Compilation *compilation, const char *name)
{
    if (!is_matrix_routine(name))
        return NULL;
    LLVMTypeRef word = compilation->i32;
    if (string_equals(name, TRANSPOSE_MATRIX))
        return LLVMFunctionType(word, &word, 1, false);
    const Element *element = slice_named(name).a;
    if (element) {
        LLVMTypeRef sums = LLVMVectorType(element->integer ? word : compilation->f32, 2);
        return LLVMFunctionType(sums, (LLVMTypeRef[]){word, word, sums}, 3, false);
    }
    LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(compilation->context, NVPTX_SHARED), word,
                                word};
    return string_equals(name, STORE_MATRIX)
               ? LLVMFunctionType(LLVMVoidTypeInContext(compilation->context), parameters, 3, false)
               : LLVMFunctionType(word, parameters, 2, false);
}

bool is_matrix_product(LLVMValueRef value)
{
    return string_starts_with(ir_callee_name(value), PRODUCT_PREFIX);
}

const char *product_objection(LLVMValueRef product)
{
    const char *name = ir_callee_name(product);
    if (slice_of(product).call)
        return NULL;
    if (string_starts_with(name, PRODUCT_PREFIX "f64"))
        return "matmul2d does not multiply doubles";
    if (string_starts_with(name, PRODUCT_PREFIX "b1"))
        return "matmul2d does not multiply single bits";
    return "m8n8k4 is four products of eight lanes each, and matmul2d takes the whole warp";
}

const char *product_blame(Arena *arena, LLVMValueRef product, const char *reason)
{
    LLVMAttributeRef line = LLVMGetCallSiteStringAttribute(product, LLVMAttributeFunctionIndex,
                                                           LINE_ATTRIBUTE, strlen(LINE_ATTRIBUTE));
    if (!line)
        return arena_string(arena, reason);
    unsigned length;
    const char *place = LLVMGetStringAttributeValue(line, &length);
    return arena_format(arena, "%s, %.*s", reason, (int)length, place);
}

static void record_line(Compilation *compilation, LLVMValueRef product, SourceLocation where)
{
    const char *place = arena_format(compilation->scratch, "%s:%u", where.file, where.line);
    LLVMAddCallSiteAttribute(product, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(compilation->context, LINE_ATTRIBUTE,
                                                       strlen(LINE_ATTRIBUTE), place,
                                                       (unsigned)strlen(place)));
}

static void mark_calls(Compilation *compilation, LLVMValueRef routine, Map *warned)
{
    ValueList calls = ir_users(compilation->scratch, routine);
    FOR_EACH (call, calls) {
        if (!is_matrix_product(*call))
            continue;
        SourceLocation where = ir_location(compilation->scratch, *call);
        if (where.file)
            record_line(compilation, *call, where);
        const char *objection = product_objection(*call);
        if (!objection || map_get(warned, objection))
            continue;
        map_put(warned, objection, *call);
        diagnose_warning(compilation->diagnostics, where, "tensor: exact (%s)",
                         product_blame(compilation->scratch, *call, objection));
    }
}

void mark_matrix_instructions(Compilation *compilation)
{
    Map warned = scratch_map(compilation);
    FOR_EACH_FUNCTION (function, compilation->module) {
        const char *name = ir_name(function);
        bool multiplies = string_starts_with(name, PRODUCT_PREFIX);
        if (multiplies || string_starts_with(name, "__cupel_matrix_"))
            ir_add_attribute(function, "convergent");
        if (multiplies || string_equals(name, TRANSPOSE_MATRIX))
            ir_mark_pure(function);
        if (multiplies)
            mark_calls(compilation, function, &warned);
    }
}

/* A and B are taken apart alike, so the order of k does not matter. */
static LLVMValueRef halves_of(Compilation *compilation, const Element *element, LLVMValueRef word,
                              unsigned part)
{
    return build_primitive(
        compilation, arena_format(compilation->scratch, "__cupel_halves_from_%s", element->name),
        compilation->i32, IR_ARGUMENTS(word, constant_i32(compilation, part)));
}

/* A slice of bytes sums to less than 2^24, which a float holds exactly. */
static void widen(Compilation *compilation, Slice slice)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef floats = LLVMVectorType(compilation->f32, 2);
    LLVMValueRef before = LLVMGetOperand(slice.call, SLICE_SUMS);
    LLVMValueRef sums = slice.a->integer ? LLVMConstNull(floats) : before;
    LLVMAttributeRef line = LLVMGetCallSiteStringAttribute(slice.call, LLVMAttributeFunctionIndex,
                                                           LINE_ATTRIBUTE, strlen(LINE_ATTRIBUTE));
    ir_position(builder, slice.call);
    for (unsigned part = 0; part < slice.a->per_word / 2; part++) {
        LLVMValueRef a = halves_of(compilation, slice.a, LLVMGetOperand(slice.call, SLICE_A), part);
        LLVMValueRef b = halves_of(compilation, slice.b, LLVMGetOperand(slice.call, SLICE_B), part);
        sums = build_convergent(compilation, PRODUCT_PREFIX "f16_f16", floats,
                                IR_ARGUMENTS(a, b, sums));
        ir_mark_pure(ir_callee(sums));
        if (line)
            LLVMAddCallSiteAttribute(sums, LLVMAttributeFunctionIndex, line);
    }
    if (slice.a->integer)
        sums = LLVMBuildAdd(builder, before, LLVMBuildFPToSI(builder, sums, LLVMTypeOf(before), ""),
                            "");
    ir_replace(slice.call, sums);
}

void widen_slices(Compilation *compilation, bool keeps_bytes)
{
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        Slice slice = slice_of(*instruction);
        if (slice.call && slice.a->per_word > 2 &&
            !(keeps_bytes && slice.a->native && slice.a == slice.b))
            widen(compilation, slice);
    }
}
