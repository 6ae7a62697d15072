"""tinygrad's Metal renderer writes MSL that runs on Macs. On mslc it must agree with numpy."""

import importlib
import sys
import types
import unittest
from typing import Any

import msl
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from tinygrad import Tensor, dtypes
from tinygrad.device import Compiled, Compiler, Program
from tinygrad.renderer.cstyle import MetalRenderer

sources: list[str] = []


class MslcProgram(Program[Any]):
    def __init__(self, device: Any, binary: Any) -> None:
        self.entry, self.source = binary.name, binary.lib.decode()
        sources.append(self.source)

    def __call__(self, *buffers: Any, **launch: Any) -> None:
        msl.run(self.source, self.entry, launch["global_size"], launch["local_size"], *buffers)


class MetalDevice(Compiled):
    def __init__(self, device: str) -> None:
        allocator = importlib.import_module("tinygrad.runtime.ops_python").PythonAllocator(self)
        super().__init__(device, allocator, [MetalRenderer], MslcProgram, arch="Apple9")


def setUpModule() -> None:
    """Puts mslc in the place of tinygrad's Metal runtime, and leaves its renderer as it is."""
    runtime = types.ModuleType("tinygrad.runtime.ops_metal")
    vars(runtime).update(MetalDevice=MetalDevice, MetalCompiler=Compiler)
    sys.modules[runtime.__name__] = runtime


def tensor(array: np.ndarray) -> Tensor:
    return Tensor(array, device="METAL")


class Tinygrad(unittest.TestCase):
    def setUp(self) -> None:
        self.random = np.random.default_rng(1)
        sources.clear()

    def floats(self, *shape: int) -> np.ndarray:
        return self.random.standard_normal(shape, dtype=np.float32)

    def assert_used(self, text: str) -> None:
        self.assertTrue(any(text in source for source in sources), f"no kernel has {text}")

    def test_elementwise(self) -> None:
        a, b = self.floats(33, 17), self.floats(33, 17)
        x, y = tensor(a), tensor(b)
        result = (x.exp() + y.abs().log() * x.sin() - y.abs().sqrt()).maximum(y).numpy()
        expected = np.maximum(np.exp(a) + np.log(abs(b)) * np.sin(a) - np.sqrt(abs(b)), b)
        assert_allclose(result, expected, rtol=1e-5, atol=1e-5)

    def test_integers(self) -> None:
        a = self.random.integers(-(2**40), 2**40, 1000)
        x = tensor(a)
        result = ((x // 7 + x % 13) ^ (x >> 3)).cast(dtypes.int16).numpy()
        assert_array_equal(result, ((a // 7 + a % 13) ^ (a >> 3)).astype(np.int16))

    def test_reduction_in_threadgroup_memory(self) -> None:
        a = self.floats(4, 4096)
        assert_allclose(tensor(a).sum(axis=1).numpy(), a.sum(axis=1), atol=1e-3)
        self.assert_used("threadgroup_barrier")

    def test_softmax_and_argmax(self) -> None:
        a = self.floats(16, 100)
        expected = np.exp(a) / np.exp(a).sum(axis=1, keepdims=True)
        assert_allclose(tensor(a).softmax().numpy(), expected, rtol=1e-5)
        assert_array_equal(tensor(a).argmax(axis=1).numpy(), a.argmax(axis=1))

    def test_convolution(self) -> None:
        image, weights = self.floats(1, 3, 12, 12), self.floats(4, 3, 3, 3)
        padded = np.pad(image, [(0, 0), (0, 0), (1, 1), (1, 1)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(2, 3))
        expected = np.einsum("nchwij,ocij->nohw", windows, weights)
        assert_allclose(
            tensor(image).conv2d(tensor(weights), padding=1).numpy(), expected, atol=1e-4
        )

    def test_matrix_products(self) -> None:
        # Small integers are exact in every type, and so are their sums.
        a = self.random.integers(-3, 4, (64, 24)).astype(np.float32)
        b = self.random.integers(-3, 4, (24, 32)).astype(np.float32)
        kinds = [("float", dtypes.float), ("half", dtypes.half), ("bfloat", dtypes.bfloat16)]
        for name, kind in kinds:
            with self.subTest(name):
                x, y = (tensor(array).cast(kind).realize() for array in (a, b))
                assert_array_equal(x.matmul(y, dtype=dtypes.float).numpy(), a @ b)
                self.assert_used(f"simdgroup_{name}8x8 mat_a")


if __name__ == "__main__":
    msl.main()
