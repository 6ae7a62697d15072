/* The whole text of one kernel: its prelude, tables, functions and entry point. */
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/msl/printer.h"
#include "compiler/unit/passes.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 48, TABLE_COLUMNS = 8 };

/* The last identifier before any template or function arguments: `sort` for `void a::sort<int>()`.
 */
static const char *bare_name(Printer *printer, const char *symbol)
{
    const char *readable = compiler_demangle(printer->arena, symbol);
    const char *start = readable, *end = readable;
    unsigned nesting = 0;
    for (const char *c = readable; *c; c++) {
        nesting += strchr("<({[", *c) != NULL;
        if (!nesting && (isalnum((unsigned char)*c) || *c == '_')) {
            start = c == end ? start : c;
            end = c + 1;
        }
        nesting -= nesting && strchr(">)}]", *c);
    }
    return arena_copy(printer->arena, start, (size_t)(end - start));
}

/* Users' names reach the MSL only as ASCII letters and digits, behind a prefix of ours, so that
 * none can be a keyword or a macro of Metal's. */
static const char *unique_name(Printer *printer, const char *prefix, const char *symbol)
{
    Text name = {.arena = printer->arena};
    text_add(&name, prefix);
    for (const char *c = bare_name(printer, symbol); *c && name.size < LONGEST_NAME; c++)
        if ((unsigned char)*c < 0x80 && (*c != '_' || !string_ends_with(name.data, "_")))
            text_append(&name, c, 1);
    const char *unique = name.data;
    for (size_t suffix = 2; map_get_number(&printer->taken_names, unique); suffix++)
        unique = arena_format(printer->arena, "%s%zu", name.data, suffix);
    map_put_number(&printer->taken_names, unique, 1);
    return unique;
}

/* An array of the type whose alignment the object needs. */
const char *storage_declaration(Printer *printer, LLVMValueRef object, const char *name)
{
    static const char *const elements[] = {"uchar", "ushort", "uint", "ulong", "uint4"};
    LLVMModuleRef module = printer->compilation->module;
    unsigned alignment = ir_object_alignment(module, object);
    if (!LLVMIsAAllocaInst(object) && alignment < 16)
        alignment = 16;
    unsigned element = alignment < 16 ? alignment : 16;
    uint64_t size = ir_object_size(module, object),
             count = align_up(size ? size : 1, element) / element;
    const char *attribute =
        alignment > 16 ? arena_format(printer->arena, " __attribute__((aligned(%u)))", alignment)
                       : "";
    return arena_format(printer->arena, "%s %s[%" PRIu64 "]%s", elements[__builtin_ctz(element)],
                        name, count, attribute);
}

static void print_table(Printer *printer, LLVMValueRef table, const char *name)
{
    Compilation *compilation = printer->compilation;
    uint64_t words = align_up(ir_object_size(compilation->module, table), 4) / 4;
    uint32_t *data = ARENA_NEW(printer->arena, uint32_t, words + 1);
    if (!write_constant(&(ConstantWriter){.compilation = compilation, .data = (uint8_t *)data},
                        LLVMGetInitializer(table), 0))
        unprintable(printer, table);
    text_format(&printer->tables, "\nconstant uint %s[] __attribute__((aligned(16))) = {", name);
    for (uint64_t i = 0; i < words || !i; i++)
        text_format(&printer->tables, "%s0x%08" PRIx32 "u,", i % TABLE_COLUMNS ? " " : "\n    ",
                    data[i]);
    text_add(&printer->tables, "\n};\n");
}

static void print_helper(Printer *printer, LLVMValueRef function, const char *name)
{
    Text text = {.arena = printer->arena};
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    text_format(&text, "\nstatic __attribute__((noinline)) %s(", declarator(printer, result, name));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        Expression own = SIMPLE(printer, "a%u", i);
        bind_expression(printer, parameter, own);
        text_format(&text, "%s%s", i ? ", " : "",
                    declarator(printer, LLVMTypeOf(parameter), own.text));
    }
    text_add(&text, ")\n{\n");
    /* The helpers that it calls are printed meanwhile, and so come first. */
    print_body(printer, &text, function);
    text_format(&printer->helpers, "%s}\n", text.data);
}

/* mslc knows the fp64 routines by their own names. */
static const char *define_helper(Printer *printer, LLVMValueRef function)
{
    const char *symbol = ir_name(function);
    const char *name = string_starts_with(symbol, "__cupel_f64_")
                           ? unique_name(printer, "", symbol + strlen("__cupel_"))
                           : unique_name(printer, "function_", symbol);
    print_helper(printer, function, name);
    return arena_format(printer->arena, "cu::%s", name);
}

static const char *define_shared_variable(Printer *printer, LLVMValueRef variable)
{
    const char *name = unique_name(printer, "shared_", ir_name(variable));
    const char *storage =
        storage_declaration(printer, variable, arena_format(printer->arena, "memory_%s", name));
    text_format(
        &printer->shared_variables,
        "    threadgroup %s;\n    threadgroup uchar *%s = (threadgroup uchar *)memory_%s;\n",
        storage, name, name);
    return name;
}

static const char *define_table(Printer *printer, LLVMValueRef table)
{
    const char *name = unique_name(printer, "cu_table_", ir_name(table));
    print_table(printer, table, name);
    return arena_format(printer->arena, "((constant uchar *)%s)", name);
}

const char *global_name(Printer *printer, LLVMValueRef global)
{
    const char *name = map_get(&printer->global_names, global);
    if (name)
        return name;
    if (string_equals(ir_name(global), ARGUMENTS_GLOBAL))
        name = "launch";
    else if (LLVMIsAFunction(global))
        name = define_helper(printer, global);
    else if (ir_space(global) == NVPTX_SHARED)
        name = define_shared_variable(printer, global);
    else
        name = define_table(printer, global);
    map_put(&printer->global_names, global, (char *)name);
    return name;
}

static void print_kernel(Printer *printer, Text *out, const char *name)
{
    Compilation *compilation = printer->compilation;
    Text body = {.arena = printer->arena};
    print_body(printer, &body, compilation->kernel);

    uint64_t words =
        align_up(sizeof(LaunchHeader) + compilation->image_kernel->parameter_bytes, 16) / 16;
    text_add(out, text_string(&printer->tables));
    if (printer->helpers.size)
        text_format(out, "\nnamespace cu {%s}\n", printer->helpers.data);
    text_format(out,
                "\n// %zu bytes that describe the launch, and then the kernel's parameters.\n"
                "struct cu_arguments {\n    uint4 words[%" PRIu64 "];\n};\n",
                sizeof(LaunchHeader), words);
    text_format(out, "\n[[kernel]] void %s(\n    constant cu_arguments &arguments [[buffer(0)]],\n",
                name);
    if (compilation->translation.features & KERNEL_USES_DYNAMIC_SHARED)
        text_add(out, "    threadgroup uchar *dynamic_memory [[threadgroup(0)]],\n");
    text_add(out, "    uint3 group [[threadgroup_position_in_grid]],\n");
    text_add(out, printer->renumbered ? "    uint metal_index [[thread_index_in_threadgroup]],\n"
                                        "    uint metal_lane [[thread_index_in_simdgroup]])\n{\n"
                                        "    uint lane = cu::cuda_lane(metal_lane);\n"
                                        "    uint thread_index = (metal_index & ~31u) | lane;\n"
                                      : "    uint thread_index [[thread_index_in_threadgroup]],\n"
                                        "    uint lane [[thread_index_in_simdgroup]])\n{\n");
    text_add(out, text_string(&printer->shared_variables));
    text_add(out, "    constant uchar *launch = (constant uchar *)arguments.words;\n");
    /* Apple marks the parameter noalias, and has moved loads through it across barriers. */
    if (compilation->translation.features & KERNEL_USES_DYNAMIC_SHARED)
        text_format(out,
                    "    threadgroup uchar *dynamic_shared = (threadgroup uchar "
                    "*)((ulong)dynamic_memory + ulong(*(constant cu::u32 *)(launch + %zu)));\n",
                    offsetof(LaunchHeader, zero));
    text_add(out, "    if (cu::block_threads % 32u != 0u && thread_index >= cu::block_threads) {\n"
                  "        return;\n    }\n");
    text_format(out, "%s}\n", text_string(&body));
}

void print_includes(const Printer *printer, Text *out)
{
    text_add(out, "#include <metal_stdlib>\n");
    if (printer->compilation->translation.language >= 400)
        text_add(out, "#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>\n");
    text_add(out, "using namespace metal;\n#pragma METAL fp contract(off)\n\n");
}

static void print_heading(Printer *printer, Text *out)
{
    text_add(out, "// Translated by cupel from ");
    /* Nothing in a name may end the comment or continue it. */
    for (const char *c =
             compiler_demangle(printer->arena, printer->compilation->image_kernel->name);
         *c && out->size < 400; c++)
        text_append(out, *c >= ' ' && *c <= '~' && *c != '\\' && *c != '?' ? c : "_", 1);
    text_add(out, "\n");
    print_includes(printer, out);
    text_format(out,
                "constant uint cu_block_x [[function_constant(%d)]];\n"
                "constant uint cu_block_y [[function_constant(%d)]];\n"
                "constant uint cu_block_z [[function_constant(%d)]];\n"
                "constant uint cu_address_offset [[function_constant(%d)]];\n\n",
                CONSTANT_BLOCK_X, CONSTANT_BLOCK_Y, CONSTANT_BLOCK_Z, CONSTANT_ADDRESS_OFFSET);
}

static bool uses_matrix_hardware(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (LLVMGetFirstUse(function) && is_matrix_primitive(ir_name(function)))
            return true;
    return false;
}

void print_msl(Compilation *compilation)
{
    Arena *arena = compilation->scratch;
    Printer printer = {
        .compilation = compilation,
        .arena = arena,
        .expressions.arena = arena,
        .global_names.arena = arena,
        .taken_names = {.arena = arena, .string_keys = true},
        .tables.arena = arena,
        .helpers.arena = arena,
        .shared_variables.arena = arena,
        .coherent = ir_calls_to(arena, compilation->module, "__msl_fence_device").count,
        .renumbered = uses_matrix_hardware(compilation->module),
    };
    const char *entry = unique_name(&printer, "cu_kernel_", compilation->image_kernel->name);
    Text code = {.arena = arena}, source = {.arena = arena};
    print_kernel(&printer, &code, entry);
    print_heading(&printer, &source);
    print_prelude(arena, &source, code.data);
    compilation->translation.source =
        arena_format(compilation->arena, "%s%s", source.data, code.data);
    compilation->translation.probe = print_probe(&printer);
    compilation->translation.entry = arena_string(compilation->arena, entry);
}
