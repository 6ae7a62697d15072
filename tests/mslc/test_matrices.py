"""simdgroup_matrix and matmul2d give the right products, in Apple's layouts."""

import unittest

import msl
import numpy as np
from numpy.testing import assert_array_equal

TENSORS = f"""{msl.HEADER}
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
using namespace mpp::tensor_ops;
using Sizes = dextents<int, 2>;
"""


class Matrices(unittest.TestCase):
    def setUp(self) -> None:
        self.random = np.random.default_rng(3)

    def test_matrices_have_apples_layout(self) -> None:
        source = f"""{msl.HEADER}
kernel void multiply(device float *out, device half *in, uint lane [[thread_index_in_simdgroup]]) {{
    simdgroup_half8x8 a, b;
    simdgroup_float8x8 c(2.0f);
    simdgroup_load(a, in, 16);
    simdgroup_load(b, in, 16, ulong2(8, 1), true);
    simdgroup_multiply_accumulate(c, a, b, c);
    simdgroup_store(c, out);
    out[64 + 2 * lane] = c.thread_elements()[0];
    out[65 + 2 * lane] = c.thread_elements()[1];
}}"""
        data = self.random.integers(-9, 9, (9, 16)).astype(np.float16)
        out = np.zeros((2, 64), np.float32)
        msl.run(source, "multiply", [1], [32], out, data)
        expected = data[:8, :8] @ data[1:, 8:].T + 2 * np.eye(8)
        assert_array_equal(out[0], expected.ravel())
        lane, element = np.divmod(np.arange(64), 2)
        row = (lane >> 1 & 3) + 4 * (lane >> 4)
        assert_array_equal(out[1], expected[row, 4 * (lane >> 3 & 1) + 2 * (lane & 1) + element])

    def test_lanes_keep_their_numbers_beside_a_product(self) -> None:
        source = f"""{msl.HEADER}
kernel void lanes(device uint *out, uint2 t [[thread_position_in_threadgroup]],
                  uint lane [[thread_index_in_simdgroup]]) {{
    auto a = make_filled_simdgroup_matrix<bfloat, 8, 8>(2);
    simdgroup_float8x8 c;
    simdgroup_multiply(c, a, a);
    out += (t.y * 4 + t.x) * 7;
    out[0] = lane + uint(c.thread_elements()[0]);
    out[1] = simd_shuffle_down(lane, 3);
    out[2] = simd_shuffle_up(lane, 3);
    out[3] = simd_shuffle_xor(lane, 2);
    out[4] = simd_prefix_exclusive_sum(lane);
    out[5] = uint(simd_vote::vote_t(simd_ballot(0x9e3779b9u >> lane & 1)));
    if (lane > 3)
        out[6] = simd_broadcast_first(lane);
}}"""
        out = np.zeros((2, 32, 7), np.uint32)
        msl.run(source, "lanes", [1], [4, 16], out)
        i = np.arange(32)
        moved = [i + 3 * (i < 29), i - 3 * (i > 2), i ^ 2]
        expected = np.transpose([i + 32, *moved, i.cumsum() - i, i * 0 + 0x9E3779B9, 4 * (i > 3)])
        assert_array_equal(out, [expected, expected])

    def check_in_registers(
        self, kind: str, total: str, shape: tuple[int, int, int], turned: tuple[int, int]
    ) -> None:
        m, n, k = shape
        source = f"""{TENSORS}
kernel void multiply(device int *left, device int *right, device int *sums,
                     uint lane [[thread_index_in_simdgroup]]) {{
    constexpr auto d = matmul2d_descriptor({m}, {n}, {k}, {turned[0]}, {turned[1]}, false,
                                           matmul2d_descriptor::mode::multiply_accumulate);
    matmul2d<d, execution_simdgroup> op;
    auto a = op.get_left_input_cooperative_tensor<{kind}, {kind}, {total}>();
    auto b = op.get_right_input_cooperative_tensor<{kind}, {kind}, {total}>();
    auto c = op.get_destination_cooperative_tensor<remove_addrspace_t<decltype(a)>,
                                                   remove_addrspace_t<decltype(b)>, {total}>();
    for (int i = 0; i < a.get_capacity(); i++) a[i] = left[i * 32 + lane];
    for (int i = 0; i < b.get_capacity(); i++) b[i] = right[i * 32 + lane];
    for (int i = 0; i < c.get_capacity(); i++) c[i] = sums[i * 32 + lane];
    op.run(a, b, c);
    for (int i = 0; i < c.get_capacity(); i++) sums[i * 32 + lane] = c[i];
}}"""

        def spread(matrix: np.ndarray) -> np.ndarray:
            slot, lane = np.divmod(np.arange(matrix.size), 32)
            down, across = np.divmod(slot // 8, matrix.shape[1] // 16)
            row = (lane >> 1 & 3) + 4 * (lane >> 4) + 8 * (slot >> 2 & 1)
            column = 8 * (lane >> 3 & 1) + 4 * (lane & 1) + (slot & 3)
            return np.array(matrix[16 * down + row, 16 * across + column])

        a, b, c = (self.random.integers(-5, 6, s, np.int32) for s in [(m, k), (k, n), (m, n)])
        sums = spread(c)
        left, right = spread(a.T if turned[0] else a), spread(b.T if turned[1] else b)
        msl.run(source, "multiply", [1], [32], left, right, sums)
        assert_array_equal(sums, spread(a @ b + c))

    def test_cooperative_tensors_have_apples_layout(self) -> None:
        self.check_in_registers("half", "float", (16, 32, 16), (0, 1))
        self.check_in_registers("bfloat", "float", (32, 16, 16), (0, 0))
        self.check_in_registers("char", "int", (16, 16, 32), (0, 1))
        self.check_in_registers("float", "float", (16, 32, 16), (1, 1))

    def test_tensors_in_memory_keep_to_their_extents(self) -> None:
        for scope, threads in [("execution_simdgroups<4>", 128), ("execution_thread", 1)]:
            source = f"""{TENSORS}
kernel void multiply(device half *left, device half *right, device float *out,
                     uint2 group [[threadgroup_position_in_grid]]) {{
    tensor<device half, Sizes, tensor_inline> a(left, Sizes(21, 50)), b(right, Sizes(30, 21));
    tensor<device float, Sizes, tensor_inline> c(out, Sizes(30, 50), array<int, 2>({{1, 33}}));
    matmul2d<matmul2d_descriptor(48, 24), {scope}> op;
    auto rows = a.slice(0, group.y * 48), columns = b.slice(group.x * 24, 0);
    auto part = c.slice(group.x * 24, group.y * 48);
    op.run(rows, columns, part);
}}"""
            a, b = (self.random.integers(-5, 6, s).astype(np.float16) for s in [(50, 21), (21, 30)])
            out = np.ones((52, 33), np.float32)
            expected = out.copy()
            expected[:50, :30] = a @ b
            msl.run(source, "multiply", [2, 2], [threads], a, b, out)
            assert_array_equal(out, expected)


if __name__ == "__main__":
    msl.main()
