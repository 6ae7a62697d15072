"""metal_stdlib gives the results, and keeps the error bounds, that Apple specifies."""

import unittest
from collections.abc import Callable
from typing import Any

import msl
import numpy as np
from numpy.testing import assert_array_equal

COUNT = 2048
EDGES = [0, -0.0, 1, -1, 0.5, 2, -3, 88.9, 1e-30, 3e38, np.inf, -np.inf, np.nan]


def half_turns(function: Callable[[Any], Any], zeros_at: float) -> Callable[[Any, Any], Any]:
    return lambda x, y: np.where(x % 1 == zeros_at, 0, function(np.pi * np.fmod(x, 2)))


# Each call of x and y, with its bound in ulp and its exact value.
PRECISE: dict[str, tuple[float, Callable[[Any, Any], Any]]] = {
    "sqrt(x)": (0.5, lambda x, y: np.sqrt(x)),
    "rsqrt(x)": (0.5, lambda x, y: 1 / np.sqrt(x)),
    "exp(x)": (4, lambda x, y: np.exp(x)),
    "exp2(x)": (4, lambda x, y: np.exp2(x)),
    "exp10(x)": (4, lambda x, y: 10**x),
    "log(x)": (4, lambda x, y: np.log(x)),
    "log2(x)": (4, lambda x, y: np.log2(x)),
    "log10(x)": (4, lambda x, y: np.log10(x)),
    "pow(x, y)": (16, np.power),
    "sin(x)": (4, lambda x, y: np.sin(x)),
    "cos(x)": (4, lambda x, y: np.cos(x)),
    "tan(x)": (6, lambda x, y: np.tan(x)),
    "sinpi(x)": (4, half_turns(np.sin, 0)),
    "cospi(x)": (4, half_turns(np.cos, 0.5)),
    "asin(x)": (4, lambda x, y: np.arcsin(x)),
    "acos(x)": (4, lambda x, y: np.arccos(x)),
    "atan(x)": (5, lambda x, y: np.arctan(x)),
    "atan2(x, y)": (6, np.arctan2),
    "sinh(x)": (4, lambda x, y: np.sinh(x)),
    "cosh(x)": (4, lambda x, y: np.cosh(x)),
    "tanh(x)": (5, lambda x, y: np.tanh(x)),
    "asinh(x)": (4, lambda x, y: np.arcsinh(x)),
    "acosh(x)": (4, lambda x, y: np.arccosh(x)),
    "atanh(x)": (5, lambda x, y: np.arctanh(x)),
    "fmod(x, y)": (0, np.fmod),
}


def evaluate(expressions: list[str], kind: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Gives one row for each expression of x and y, in simdgroups of consecutive elements."""
    stores = "".join(f"out[{row * len(x)} + i] = {text};\n" for row, text in enumerate(expressions))
    source = f"""{msl.HEADER}
kernel void each(device {kind} *out, const device {kind} *xs, const device {kind} *ys,
                 uint i [[thread_position_in_grid]], uint lane [[thread_index_in_simdgroup]]) {{
{kind} x = xs[i], y = ys[i];
{stores}}}"""
    out = np.zeros((len(expressions), len(x)), x.dtype)
    msl.run(source, "each", [len(x) // 64], [64], out, x, y)
    return out


class Library(unittest.TestCase):
    def setUp(self) -> None:
        self.random = np.random.default_rng(2)

    def check_exact(self, kind: str, x: np.ndarray, y: np.ndarray, cases: dict[str, Any]) -> None:
        for text, result in zip(cases, evaluate(list(cases), kind, x, y), strict=True):
            assert_array_equal(result, np.array(cases[text]).astype(x.dtype).ravel(), text)

    def test_precise_math(self) -> None:
        exponents = np.where(np.arange(COUNT) % 4, 6, 120) * self.random.uniform(-1, 1, (2, COUNT))
        x, y = (self.random.choice([-1, 1], (2, COUNT)) * 2**exponents).astype(np.float32)
        x[: len(EDGES) ** 2], y[: len(EDGES) ** 2] = np.reshape(np.meshgrid(EDGES, EDGES), (2, -1))
        results = evaluate([f"precise::{call}" for call in PRECISE], "float", x, y)
        for (call, (bound, function)), result in zip(PRECISE.items(), results, strict=True):
            with self.subTest(call), np.errstate(all="ignore"):
                exact = function(x.astype(np.float64), y.astype(np.float64))
                rounded = exact.astype(np.float32)
                fine = abs(result - exact) <= bound * abs(np.spacing(rounded)).astype(np.float64)
                fine |= (result == rounded) | np.isnan(result) & np.isnan(exact)
                self.assertTrue(fine.all(), (x[~fine], y[~fine], result[~fine], exact[~fine]))

    def test_integers(self) -> None:
        for kind, dtype in [("uchar", np.uint8), ("int", np.int32), ("long", np.int64)]:
            limits = np.iinfo(dtype)
            x, y = self.random.integers(0, 2**64, (2, 64), dtype=np.uint64).astype(dtype)
            x[:3] = 0, limits.max, limits.min
            a, b, bits = x.astype(object), y.astype(object), limits.bits
            digits = [format(value % 2**bits, f"0{bits}b") for value in a]
            cases = {
                "mulhi(x, y)": a * b >> bits,
                "addsat(x, y)": np.clip(a + b, limits.min, limits.max),
                "subsat(x, y)": np.clip(a - b, limits.min, limits.max),
                "hadd(x, y)": a + b >> 1,
                "rhadd(x, y)": a + b + 1 >> 1,
                "absdiff(x, y) / 2": abs(a - b) // 2,
                "clz(x)": [bits - len(text.lstrip("0")) for text in digits],
                "ctz(x)": [bits - len(text.rstrip("0")) for text in digits],
                "popcount(x)": [text.count("1") for text in digits],
                "reverse_bits(x) & 127": [int(text[6::-1], 2) for text in digits],
                f"rotate(x, {kind}(3)) & 7": [int(text[:3], 2) for text in digits],
                "extract_bits(x, 2, 5) & 31": a >> 2 & 31,
                "insert_bits(x, y, 2, 3)": a & ~28 | b << 2 & 28,
            }
            self.check_exact(kind, x, y, cases)

    def test_simd_functions(self) -> None:
        for kind, dtype in [("short", np.int16), ("half", np.float16), ("float", np.float32)]:
            x, y = self.random.integers(-9, 9, (2, 64)).astype(dtype)
            rows, lane = x.reshape(2, 32), np.arange(32)
            signs = np.where(rows < 0, -1, 1)
            cases = {
                "simd_shuffle(x, lane * 5 % 32)": rows[:, lane * 5 % 32],
                "simd_shuffle_up(x, 3)": rows[:, np.where(lane < 3, lane, lane - 3)],
                "simd_shuffle_down(x, 3)": rows[:, np.where(lane > 28, lane, lane + 3)],
                "simd_shuffle_xor(x, 6)": rows[:, lane ^ 6],
                "simd_shuffle_rotate_up(x, 3)": rows[:, (lane - 3) % 32],
                f"simd_broadcast({kind}2(y, x), 7).y": rows[:, lane * 0 + 7],
                "simd_sum(x)": rows.sum(axis=1).repeat(32),
                "simd_min(x)": rows.min(axis=1).repeat(32),
                "simd_max(x)": rows.max(axis=1).repeat(32),
                "simd_prefix_inclusive_sum(x)": rows.cumsum(axis=1),
                f"simd_prefix_inclusive_product({kind}(x < 0 ? -1 : 1))": signs.cumprod(axis=1),
                "lane > 4 && simd_is_first()": np.tile(lane == 5, 2),
            }
            self.check_exact(kind, x, y, cases)

    def test_vectors_convert_by_value(self) -> None:
        x, y = self.random.integers(1, 99, (2, 64)).astype(np.float32)
        cases = {
            "float4(int4(x, int2(y), 1)).z": y,
            "((float2)(x, y)).x": y,
            "static_cast<float2>(uint2(x)).y": x,
            "dot(float3(packed_float3(x, y, 2)), float3(1))": x + y + 2,
            "select(float2(x), float2(y), float2(x) < float2(y)).x": np.maximum(x, y),
            "clamp(float2(x), 10.0, 20.0).y": np.clip(x, 10, 20),
            "bfloat(x + 256) + 0.0bf": np.rint((x + 256) / 2) * 2,
            "ldexp(x, -3) + ilogb(y)": x / 8 + np.floor(np.log2(y)),
        }
        self.check_exact("float", x, y, cases)

    def test_structs_and_atomics(self) -> None:
        source = f"""{msl.HEADER}
#define COUNT 64
struct Pair {{ int key, value; int sum() const {{ return key + value; }} }};
kernel void turn(device Pair *pairs, device atomic_int *total,
                 uint i [[thread_position_in_grid]]) {{
    threadgroup Pair staged[COUNT];
    staged[i] = pairs[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    Pair local = staged[COUNT - 1 - i];
    pairs[i] = local;
    atomic_fetch_add_explicit(total, local.sum(), memory_order_relaxed);
}}"""
        pairs, total = self.random.integers(0, 99, (64, 2), np.int32), np.zeros(1, np.int32)
        expected = pairs[::-1].copy()
        msl.run(source, "turn", [1], [64], pairs, total)
        assert_array_equal(pairs, expected)
        self.assertEqual(total[0], expected.sum())


if __name__ == "__main__":
    msl.main()
