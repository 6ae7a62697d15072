"""The fuzzer finds a planted fault, and the reducer shrinks a kernel to it."""

import subprocess
import unittest
from pathlib import Path
from tempfile import NamedTemporaryFile
from unittest import mock

import arithmetic
import cuda
import oracle
import reducer
from generate import count_statements, generate
from syntax import Kernel, Node, constant, name

FUZZ = Path(__file__).with_name("fuzz.py")


def shows_fault(kernel: Kernel) -> bool:
    """Whether a compiler that mistook atomicXor for atomicOr would be caught."""
    try:
        right = oracle.final_state(kernel)
    except (oracle.Undefined, KeyError):
        return False
    with mock.patch.dict(arithmetic.ATOMICS, Xor=arithmetic.ATOMICS["Or"]):
        return oracle.final_state(kernel) != right


class Fuzzer(unittest.TestCase):
    seed = next(seed for seed in range(1000) if shows_fault(generate(seed, 8)))

    def test_a_seed_names_one_program(self) -> None:
        printed = subprocess.check_output([FUZZ, "7", "--print"], text=True)
        self.assertEqual(printed, cuda.program([generate(7, 8)]))

    def test_finds_a_planted_fault(self) -> None:
        with NamedTemporaryFile("w", suffix=".h") as header:
            print("#define atomicXor atomicOr", file=header, flush=True)
            command = [FUZZ, str(self.seed), "--nvcc", f"nvcc -include {header.name}"]
            result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"seed {self.seed}: wrong result", result.stdout)

    def test_blames_each_kernel_for_a_failed_compiler(self) -> None:
        result = subprocess.run([FUZZ, "0", "3", "--nvcc", "false"], capture_output=True, text=True)
        self.assertEqual(result.stdout.count("does not compile"), 3)

    def test_reduces_to_the_fault(self) -> None:
        kernel = generate(self.seed, 8)
        reducer.reduce(kernel, lambda: shows_fault(kernel))
        self.assertTrue(shows_fault(kernel))
        self.assertLessEqual(count_statements(kernel.functions[0].body), 2)
        self.assertIn("atomicXor", cuda.program([kernel]))

    def test_oracle_refuses_barriers_that_do_not_match(self) -> None:
        kernel, one = generate(0, 1), constant("u32", 1)
        sides = [[Node("exchange", "", ("v0",), [one, one])] for _ in range(2)]
        kernel.functions[0].body = [Node("if", "", (), [name("u32", "thread")], sides)]
        self.assertRaises(oracle.Undefined, oracle.final_state, kernel)


if __name__ == "__main__":
    unittest.main()
