"""tinygrad trains a network through NVRTC (DEV=CUDA), or through its own PTX (DEV=CUDA:PTX)."""

import os
import unittest

import numpy as np
from client import ClientTest, loaded_cuda_libraries, skip_on_macos
from tinygrad import Context, Device, Tensor, TinyJit
from tinygrad.nn.optim import SGD

WRITES_PTX = os.environ["DEV"] == "CUDA:PTX"
SAMPLES, FEATURES, HIDDEN, CLASSES = 64, 16, 32, 4
STEPS, RATE = 20, 0.5


def train_with_numpy(inputs, targets, first, second):
    losses = []
    for _ in range(STEPS):
        hidden = np.maximum(inputs @ first, 0)
        chances = np.exp(hidden @ second)
        chances /= chances.sum(axis=1, keepdims=True)
        losses.append(-(targets * np.log(chances)).sum() / SAMPLES)
        slope = (chances - targets) / SAMPLES
        first = first - RATE * inputs.T @ (slope @ second.T * (hidden > 0))
        second = second - RATE * hidden.T @ slope
    return losses, first, second


def train_with_tinygrad(*arrays):
    inputs, targets, first, second = (Tensor(a.astype(np.float32)).realize() for a in arrays)
    optimiser = SGD([first, second], lr=RATE)

    # From the third step on, this replays a CUDA graph.
    @TinyJit
    def step():
        optimiser.zero_grad()
        loss = -(targets * ((inputs @ first).relu() @ second).log_softmax()).sum() / SAMPLES
        loss.backward()
        return loss.realize(*optimiser.schedule_step())

    with Context(TRAINING=1):
        losses = [step().item() for _ in range(STEPS)]
    return losses, first.numpy(), second.numpy()


class Tinygrad(ClientTest):
    def test_training(self):
        random = np.random.default_rng(1)
        inputs = random.normal(size=(SAMPLES, FEATURES))
        targets = np.eye(CLASSES)[inputs[:, :CLASSES].argmax(axis=1)]
        first = random.normal(scale=0.3, size=(FEATURES, HIDDEN))
        second = random.normal(scale=0.3, size=(HIDDEN, CLASSES))

        with self.launches() as kernels:
            results = train_with_tinygrad(inputs, targets, first, second)

        expected = train_with_numpy(inputs, targets, first, second)
        for result, reference in zip(results, expected, strict=True):
            np.testing.assert_allclose(result, reference, rtol=1e-4, atol=1e-5)
        losses = results[0]
        self.assertLess(losses[-1], losses[0] / 4)
        self.assertGreater(len(kernels), 3 * STEPS)

        compiler = type(Device["CUDA"].compiler).__name__
        self.assertEqual(compiler, "PTXCompiler" if WRITES_PTX else "NVRTCCompiler")
        if not WRITES_PTX:
            self.assertIn("libnvrtc.so.13", [library.name for library in loaded_cuda_libraries()])

    def test_product_on_tensor_cores(self):
        # Small integers, whose products and sums are exact in half precision.
        a, b = np.random.default_rng(1).integers(-4, 5, size=(2, 64, 64)).astype(np.float16)
        with self.launches():
            result = (Tensor(a) @ Tensor(b)).numpy()
        np.testing.assert_array_equal(result, a @ b)


if __name__ == "__main__":
    if not WRITES_PTX:
        skip_on_macos("there tinygrad sends NVRTC's work to a container")
    unittest.main()
