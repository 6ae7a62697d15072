"""PyCUDA, as build_pycuda.sh leaves it, runs a SourceModule and gpuarray."""

import unittest
import warnings

import numpy as np
import pycuda.autoinit  # noqa: F401
from client import ClientTest
from pycuda import cumath, driver, gpuarray
from pycuda.compiler import SourceModule

SOURCE = """
__constant__ float scale;

__global__ void reverse_blocks(float *out, const float *in)
{
    extern __shared__ float tile[];
    int start = blockIdx.x * blockDim.x;
    tile[threadIdx.x] = in[start + threadIdx.x];
    __syncthreads();
    out[start + threadIdx.x] = scale * tile[blockDim.x - 1 - threadIdx.x];
}
"""


class PyCuda(ClientTest):
    def setUp(self):
        # Whatever nvcc prints reaches the user as this warning.
        warnings.filterwarnings("error", "The CUDA compiler succeeded")
        self.x, self.y = np.random.default_rng(1).normal(size=(2, 80, 64)).astype(np.float32)

    def test_source_module(self):
        module = SourceModule(SOURCE)
        driver.memcpy_htod(module.get_global("scale")[0], np.float32(3))
        kernel = module.get_function("reverse_blocks")
        result = np.empty_like(self.x)
        with self.launches() as kernels:
            kernel(
                driver.Out(result), driver.In(self.x), grid=(80, 1), block=(64, 1, 1), shared=256
            )
        np.testing.assert_array_equal(result, 3 * self.x[:, ::-1])
        self.assertEqual(kernels, ["reverse_blocks"])

    def test_gpuarray(self):
        with self.launches() as kernels:
            x, y = gpuarray.to_gpu(self.x), gpuarray.to_gpu(self.y)
            product, exponential = (x * y + 2).get(), cumath.exp(x).get()
            largest, total = gpuarray.max(x).get(), gpuarray.sum(x, dtype=np.float64).get()
        np.testing.assert_array_equal(product, self.x * self.y + 2)
        np.testing.assert_allclose(exponential, np.exp(self.x), rtol=1e-6)
        self.assertEqual(largest, self.x.max())
        np.testing.assert_allclose(total, self.x.sum(dtype=np.float64), rtol=1e-12)
        self.assertLessEqual({"multiply", "axpb", "reduce_kernel_stage1"}, set(kernels))

    def test_an_error_has_a_log(self):
        with self.assertRaises(driver.CompileError) as caught:
            SourceModule("__global__ void broken() { missing(); }")
        self.assertRegex(caught.exception.stderr, "error.*missing")


if __name__ == "__main__":
    unittest.main()
