"""cuda-python's NVRTC and driver bindings compile and launch."""

import unittest

import numpy as np
from client import ClientTest, skip_on_macos

skip_on_macos("cuda-bindings has no package for macOS")

from cuda.bindings import driver, nvrtc  # noqa: E402

SOURCE = b"""
template <class T> __global__ void axpy(T a, const T *x, T *y, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] += a * x[i];
}
"""
COUNT, BLOCK = 1000, 128


def call(function, *arguments):
    status, *results = function(*arguments)
    if status != 0:
        raise RuntimeError(f"{function.__name__}: {status!r}")
    return results[0] if results else None


def output(program, kind):
    data = b" " * call(getattr(nvrtc, f"nvrtcGet{kind}Size"), program)
    call(getattr(nvrtc, f"nvrtcGet{kind}"), program, data)
    return data


def compile_kernel(expression, kind):
    program = call(nvrtc.nvrtcCreateProgram, SOURCE, b"axpy.cu", 0, [], [])
    call(nvrtc.nvrtcAddNameExpression, program, expression)
    call(nvrtc.nvrtcCompileProgram, program, 1, [b"--gpu-architecture=sm_89"])
    name = call(nvrtc.nvrtcGetLoweredName, program, expression)
    code = output(program, kind)
    call(nvrtc.nvrtcDestroyProgram, program)
    return name, code


def run_axpy(kernel, a, x, y):
    stream = call(driver.cuStreamCreate, 0)
    buffers = [call(driver.cuMemAlloc, array.nbytes) for array in (x, y)]
    for buffer, array in zip(buffers, (x, y), strict=True):
        call(driver.cuMemcpyHtoDAsync, buffer, array, array.nbytes, stream)
    values = [np.array(a), *(np.array(int(b), np.uint64) for b in buffers), np.array(COUNT, "i4")]
    addresses = np.array([value.ctypes.data for value in values], np.uint64)
    shape = (-(-COUNT // BLOCK), 1, 1, BLOCK, 1, 1)
    call(driver.cuLaunchKernel, kernel, *shape, 0, stream, addresses.ctypes.data, 0)
    result = np.empty_like(y)
    call(driver.cuMemcpyDtoHAsync, result, buffers[1], result.nbytes, stream)
    call(driver.cuStreamSynchronize, stream)
    for buffer in buffers:
        call(driver.cuMemFree, buffer)
    call(driver.cuStreamDestroy, stream)
    return result


class CudaPython(ClientTest):
    def setUp(self):
        call(driver.cuInit, 0)
        context = call(driver.cuCtxCreate, None, 0, call(driver.cuDeviceGet, 0))
        self.addCleanup(call, driver.cuCtxDestroy, context)

    def check_axpy(self, kernel, name, dtype):
        x, y = np.random.default_rng(1).normal(size=(2, COUNT)).astype(dtype)
        # The product is exact, so a fused multiply-add changes no bit.
        a = dtype(4)
        with self.launches() as kernels:
            result = run_axpy(kernel, a, x, y)
        np.testing.assert_array_equal(result, a * x + y)
        self.assertEqual(kernels, [name.decode()])

    def test_ptx_as_a_module(self):
        name, code = compile_kernel(b"axpy<float>", "PTX")
        module = call(driver.cuModuleLoadData, code)
        self.check_axpy(call(driver.cuModuleGetFunction, module, name), name, np.float32)
        call(driver.cuModuleUnload, module)

    def test_cubin_as_a_library(self):
        name, code = compile_kernel(b"axpy<double>", "CUBIN")
        library = call(driver.cuLibraryLoadData, code, [], [], 0, [], [], 0)
        self.check_axpy(call(driver.cuLibraryGetKernel, library, name), name, np.float64)
        call(driver.cuLibraryUnload, library)

    def test_an_error_has_a_log(self):
        source = b"\n__global__ void broken() { missing(); }"
        program = call(nvrtc.nvrtcCreateProgram, source, b"broken.cu", 0, [], [])
        (status,) = nvrtc.nvrtcCompileProgram(program, 0, [])
        self.assertEqual(status, nvrtc.nvrtcResult.NVRTC_ERROR_COMPILATION)
        self.assertRegex(output(program, "ProgramLog"), rb"broken\.cu.2\b.*missing")
        call(nvrtc.nvrtcDestroyProgram, program)


if __name__ == "__main__":
    unittest.main()
