/* The kernel that tries, on the device, what a recovered kernel assumes of matmul2d: with the same
 * code and element types, a product laid out as on M5 has to come out right. */
#include "compiler/msl/printer.h"

static const char probe_function[] =
    "namespace cu {\n"
    "static inline uint sample(uint row, uint k) { return (row * 16u + k) * 2654435761u >> 28; }\n"
    "template <typename Element, typename Bits, typename Sum, int a_count, int b_count>\n"
    "static inline bool probe(uint lane)\n"
    "{\n"
    "    constexpr uint each = 4u / uint(sizeof(Bits)), width = 32u / each;\n"
    "    cu::words<a_count> a = {};\n"
    "    cu::words<b_count> b = {};\n"
    "    cu::words<16> c = {};\n"
    "    for (uint slot = 0u; slot < 16u; slot++) {\n"
    "        uint row = lane / 4u + slot / 4u * 8u, k = lane % 4u * 4u + slot % 4u;\n"
    "        uint shift = slot % each * width;\n"
    "        if (slot < 8u) {\n"
    "            a.at[slot / each] |= uint(as_type<Bits>(Element(float(sample(row, k))))) << "
    "shift;\n"
    "        }\n"
    "        b.at[slot / each] |= uint(as_type<Bits>(Element(float(sample(row + 16u, k))))) << "
    "shift;\n"
    "        c.at[slot] = as_type<uint>(Sum(lane * 16u + slot));\n"
    "    }\n"
    "    c = cu::tensor_product<Element, Bits, Sum>(a, b, c);\n"
    "    bool right = true;\n"
    "    for (uint slot = 0u; slot < 16u; slot++) {\n"
    "        uint row = lane / 4u + slot / 4u % 2u * 8u;\n"
    "        uint column = slot / 8u * 16u + lane % 4u * 4u + slot % 4u, sum = lane * 16u + slot;\n"
    "        for (uint k = 0u; k < 16u; k++) {\n"
    "            sum += sample(row, k) * sample(column + 16u, k);\n"
    "        }\n"
    "        right = right && as_type<Sum>(c.at[slot]) == Sum(sum);\n"
    "    }\n"
    "    return right;\n"
    "}\n"
    "}\n\n"
    "[[kernel]] void " PROBE_ENTRY "(device uint *verdicts [[buffer(0)]],\n"
    "    uint metal_lane [[thread_index_in_simdgroup]])\n"
    "{\n"
    "    uint lane = cu::cuda_lane(metal_lane), right = 1u;\n";

const char *print_probe(Printer *printer)
{
    Text code = {.arena = printer->arena}, source = {.arena = printer->compilation->arena};
    StringList types = tensor_types_in_use(printer);
    if (!types.count)
        return "";
    text_add(&code, probe_function);
    FOR_EACH (type, types)
        text_format(&code, "    right &= uint(cu::probe<%s>(lane));\n", *type);
    text_add(&code, "    verdicts[lane] = right;\n}\n");
    print_includes(printer, &source);
    print_prelude(printer->arena, &source, code.data);
    text_add(&source, code.data);
    return source.data;
}
