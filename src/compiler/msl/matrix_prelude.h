/* The prelude's definitions for matrix hardware. docs/tensor-cores.md explains the layouts. */
#ifndef CUPEL_COMPILER_MSL_MATRIX_PRELUDE_H
#define CUPEL_COMPILER_MSL_MATRIX_PRELUDE_H

/* With b0 to b4 the bits of Metal's lane, CUDA's is b0 + 2 b3 + 4 b1 + 8 b2 + 16 b4. */
#define CUDA_LANE                                                                               \
    "static inline uint cuda_lane(uint l) { return (l & 17u) | ((l & 6u) << 1) | ((l & 8u) >> " \
    "2); }\n"
#define METAL_LANE                                                                                \
    "static inline ushort metal_lane(uint l) { return ushort((l & 17u) | ((l & 12u) >> 1) | ((l " \
    "& 2u) << 2)); }\n"
#define CUDA_MASK                                              \
    "static inline uint cuda_mask(simd_vote vote)\n"           \
    "{\n"                                                      \
    "    uint mask = uint(simd_vote::vote_t(vote));\n"         \
    "    uint swapped = (mask ^ (mask >> 4)) & 0x00f000f0u;\n" \
    "    mask ^= swapped | (swapped << 4);\n"                  \
    "    swapped = (mask ^ (mask >> 2)) & 0x0c0c0c0cu;\n"      \
    "    return mask ^ (swapped | (swapped << 2));\n"          \
    "}\n"
#define PREFIX_SUM                                                  \
    "static inline uint prefix_sum(uint value, uint lane)\n"        \
    "{\n"                                                           \
    "    uint sum = 0u;\n"                                          \
    "    for (uint other = 0u; other < 31u; other++) {\n"           \
    "        uint theirs = simd_sum(lane == other ? value : 0u);\n" \
    "        sum += other < lane ? theirs : 0u;\n"                  \
    "    }\n"                                                       \
    "    return sum;\n"                                             \
    "}\n"

#define MATRIX_PRODUCT(name, type, parameters, a, b)                                           \
    "static inline ulong " name "(" parameters ", float c0, float c1)\n"                       \
    "{\n"                                                                                      \
    "    " type "2 a_pair = " a ", b_pair = " b ";\n"                                          \
    "    simdgroup_" type "8x8 left, right;\n"                                                 \
    "    simdgroup_float8x8 sum;\n"                                                            \
    "    left.thread_elements()[0] = a_pair.x, left.thread_elements()[1] = a_pair.y;\n"        \
    "    right.thread_elements()[0] = b_pair.x, right.thread_elements()[1] = b_pair.y;\n"      \
    "    sum.thread_elements()[0] = c0, sum.thread_elements()[1] = c1;\n"                      \
    "    simdgroup_multiply_accumulate(sum, left, right, sum);\n"                              \
    "    return as_type<ulong>(float2{sum.thread_elements()[0], sum.thread_elements()[1]});\n" \
    "}\n"

#define WORDS "template <int count> struct words {\n    uint at[count];\n};\n"

/* Elements are packed in words, lowest first, in the order of the cooperative tensors' slots. */
#define TENSOR_PRODUCT                                                                           \
    "template <typename Element, typename Bits, typename Sum, int a_count, int b_count>\n"       \
    "static inline words<16> tensor_product(words<a_count> a, words<b_count> b, words<16> c)\n"  \
    "{\n"                                                                                        \
    "    namespace ops = mpp::tensor_ops;\n"                                                     \
    "    constexpr auto shape = ops::matmul2d_descriptor(\n"                                     \
    "        16, 32, 16, false, true, true, "                                                    \
    "ops::matmul2d_descriptor::mode::multiply_accumulate);\n"                                    \
    "    ops::matmul2d<shape, execution_simdgroup> product;\n"                                   \
    "    auto left = product.template get_left_input_cooperative_tensor<Element, Element, "      \
    "Sum>();\n"                                                                                  \
    "    auto right = product.template get_right_input_cooperative_tensor<Element, Element, "    \
    "Sum>();\n"                                                                                  \
    "    auto sums = product.template get_destination_cooperative_tensor<\n"                     \
    "        remove_addrspace_t<decltype(left)>, remove_addrspace_t<decltype(right)>, Sum>();\n" \
    "    constexpr uint each = 4u / uint(sizeof(Bits)), width = 32u / each;\n"                   \
    "#pragma clang loop unroll(full)\n"                                                          \
    "    for (uint i = 0u; i < 8u; i++) {\n"                                                     \
    "        left[i] = as_type<Element>(Bits(a.at[i / each] >> (i % each * width)));\n"          \
    "    }\n"                                                                                    \
    "#pragma clang loop unroll(full)\n"                                                          \
    "    for (uint i = 0u; i < 16u; i++) {\n"                                                    \
    "        right[i] = as_type<Element>(Bits(b.at[i / each] >> (i % each * width)));\n"         \
    "        sums[i] = as_type<Sum>(c.at[i]);\n"                                                 \
    "    }\n"                                                                                    \
    "    product.run(left, right, sums);\n"                                                      \
    "#pragma clang loop unroll(full)\n"                                                          \
    "    for (uint i = 0u; i < 16u; i++) {\n"                                                    \
    "        c.at[i] = as_type<uint>(Sum(sums[i]));\n"                                           \
    "    }\n"                                                                                    \
    "    return c;\n"                                                                            \
    "}\n"

#endif
