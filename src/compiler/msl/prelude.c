/* The definitions that generated code shares. Each workaround for Apple's compiler has its one
 * spelling here. A kernel gets only those that it uses. */
#include "compiler/msl/matrix_prelude.h"
#include "compiler/msl/printer.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *text;
} Definition;

#define MAY_ALIAS(name, type) {name, "typedef " type " __attribute__((may_alias)) " name ";\n"}
#define SIGNED_OPERATION(name, sign)                                                             \
    {name, "static inline uint " name "(uint a, uint b) { return uint(int(a) " sign " int(b)); " \
           "}\n"}
#define COMPARE_EXCHANGE(space)                                                    \
    "static inline uint compare_exchange(" space                                   \
    " atomic_uint *cell, uint expected, uint desired)\n"                           \
    "{\n"                                                                          \
    "    uint seen = expected;\n"                                                  \
    "    while (!atomic_compare_exchange_weak_explicit(cell, &seen, desired, "     \
    "memory_order_relaxed,\n"                                                      \
    "                                                  memory_order_relaxed) &&\n" \
    "           seen == expected) {\n"                                             \
    "    }\n"                                                                      \
    "    return seen;\n"                                                           \
    "}\n"
#define FOR_WORDS(definition) \
    definition("uint", "int", "32u", "31u") definition("ulong", "long", "64ul", "63ul")
#define SHIFT_LEFT(type, signed_type, width, last)                                  \
    "static inline " type " shift_left(" type " a, " type " n) { return n < " width \
    " ? a << n : " type "(0); }\n"
#define SHIFT_RIGHT(type, signed_type, width, last)                                  \
    "static inline " type " shift_right(" type " a, " type " n) { return n < " width \
    " ? a >> n : " type "(0); }\n"
#define SHIFT_RIGHT_SIGNED(type, signed_type, width, last)                             \
    "static inline " type " shift_right_signed(" type " a, " type " n) { return " type \
    "(" signed_type "(a) >> min(n, " last ")); }\n"
#define REMAINDER_SIGNED(type, signed_type, width, last)                                     \
    "static inline " type " remainder_signed(" type " a, " type " b) { return a - b * " type \
    "(" signed_type "(a) / " signed_type "(b)); }\n"

/* Code that uses a definition also names each one that it needs. */
static const Definition definitions[] = {
    {"block_threads", "constant uint block_threads = cu_block_x * cu_block_y * cu_block_z;\n"},
    {"thread_x", "static inline uint thread_x(uint index) { return cu_block_y * cu_block_z == 1u ? "
                 "index : index % cu_block_x; }\n"},
    {"thread_y", "static inline uint thread_y(uint index) { return cu_block_y == 1u ? 0u : "
                 "cu_block_z == 1u ? index / cu_block_x : index / cu_block_x % cu_block_y; }\n"},
    {"thread_z", "static inline uint thread_z(uint index) { return cu_block_z == 1u ? 0u : index / "
                 "(cu_block_x * cu_block_y); }\n"},
    {"global", "// A CUDA pointer has the CPU's value; the GPU's address differs by a constant.\n"
               "static inline device uchar *global(ulong pointer) { return (device uchar "
               "*)(pointer + (ulong(cu_address_offset) << 32)); }\n"},
    {"pointer", "static inline ulong pointer(device uchar *address) { return (ulong)address - "
                "(ulong(cu_address_offset) << 32); }\n"},
    {"at", "template <long size, typename Pointer> static inline Pointer at(Pointer array, long "
           "index) { return array + index * size; }\n"},
    /* CUDA's memory has no types, and Apple's optimiser assumes that MSL's does. */
    MAY_ALIAS("u8", "uchar"),
    MAY_ALIAS("u16", "ushort"),
    MAY_ALIAS("u32", "uint"),
    MAY_ALIAS("u64", "ulong"),
    MAY_ALIAS("u32x4", "uint4"),
    MAY_ALIAS("f16", "half"),
    MAY_ALIAS("f32", "float"),
    /* Where the CUDA source leaves overflow undefined too; the optimiser gains by knowing. */
    SIGNED_OPERATION("add_signed", "+"),
    SIGNED_OPERATION("subtract_signed", "-"),
    SIGNED_OPERATION("multiply_signed", "*"),
    /* Apple's 32-bit division has been reported wrong for a constant dividend near 2^32. */
    {"quotient", "static inline uint quotient(uint a, uint b) { uint q = ((a >> 1) / b) << 1; "
                 "return q + uint(a - q * b >= b); }\n"},
    /* MSL leaves % undefined for negative operands. */
    {"remainder_signed", FOR_WORDS(REMAINDER_SIGNED)},
    /* MSL takes a count modulo the width, where NVIDIA's hardware clamps it. */
    {"shift_left", FOR_WORDS(SHIFT_LEFT)},
    {"shift_right", FOR_WORDS(SHIFT_RIGHT)},
    {"shift_right_signed", FOR_WORDS(SHIFT_RIGHT_SIGNED)},
    {"unordered", "template <typename Real> static inline bool unordered(Real a, Real b) { return "
                  "a != a || b != b; }\n"},
    {"differ", "template <typename Real> static inline bool differ(Real a, Real b) { return a < b "
               "|| a > b; }\n"},
    /* Metal's compare-exchange may fail for no reason. */
    {"compare_exchange", COMPARE_EXCHANGE("device") COMPARE_EXCHANGE("threadgroup")},
    /* mslc's CPU back end knows it by its name. */
    {"observe", "static __attribute__((noinline)) void observe(uint word, ulong a, ulong b) {}\n"},
    {"cuda_lane", CUDA_LANE},
    {"metal_lane", METAL_LANE},
    {"cuda_mask", CUDA_MASK},
    {"prefix_sum", PREFIX_SUM},
    {"matrix_f16", MATRIX_PRODUCT("matrix_f16", "half", "uint a, uint b", "as_type<half2>(a)",
                                  "as_type<half2>(b)")},
    {"matrix_f32", MATRIX_PRODUCT("matrix_f32", "float", "float a0, float a1, float b0, float b1",
                                  "float2{a0, a1}", "float2{b0, b1}")},
    {"words", WORDS},
    {"tensor_product", TENSOR_PRODUCT},
};

void print_prelude(Arena *arena, Text *out, const char *body)
{
    static const char prefix[] = "cu::";
    Map used = {.arena = arena, .string_keys = true};
    for (const char *name = body; (name = strstr(name, prefix));) {
        const char *end = name += strlen(prefix);
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        map_put_number(&used, arena_copy(arena, name, (size_t)(end - name)), 1);
    }
    text_add(out, "namespace cu {\n");
    for (size_t i = 0; i < COUNT_OF(definitions); i++)
        if (map_get_number(&used, definitions[i].name))
            text_add(out, definitions[i].text);
    text_add(out, "}\n");
}
