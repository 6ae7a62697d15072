#!/usr/bin/env python3
"""CUDA programs and `cupel doctor` on the stand-in, judged by what they ask of Metal."""

import itertools
import os
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
DISPATCH = "MTLComputeCommandEncoder.dispatchThreadgroups:threadsPerThreadgroup:"


class OnStandin(unittest.TestCase):
    def setUp(self) -> None:
        folder = TemporaryDirectory(prefix="cupel-metal-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def build(self, name: str) -> Path:
        program = self.folder / name
        subprocess.run(["nvcc", "-O2", HERE / f"{name}.cu", "-o", program], check=True)
        return program

    def execute(
        self, *command: str | Path, status: int = 0, **settings: str
    ) -> subprocess.CompletedProcess[str]:
        settings["STANDIN_COUNTS"] = str(self.folder / "counts")
        result = subprocess.run(
            [HERE.parent / "with-metal-standin", *command],
            env=os.environ | {f"CUPEL_{name}": value for name, value in settings.items()},
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        self.assertEqual(result.returncode, status, f"{settings}\n{result.stdout}{result.stderr}")
        return result

    def count(self, prefix: str) -> int:
        """The calls of the last command whose names start so."""
        rows = (line.split("\t") for line in (self.folder / "counts").read_text().splitlines())
        return sum(int(count) for call, count in rows if call.startswith(prefix))


class Launches(OnStandin):
    def test_they_share_command_buffers_and_allocate_nothing(self) -> None:
        program = self.build("launches")
        for profile in ("m5", "m1-14"):
            self.execute(program, STANDIN_PROFILE=profile)
            self.assertGreaterEqual(self.count(DISPATCH), 10_000)
            self.assertLessEqual(self.count("MTLCommandBuffer.commit"), 100)
            self.assertLessEqual(self.count("MTLDevice.newBuffer"), 10)


class Failures(OnStandin):
    def test_each_gives_an_error_or_the_right_answer(self) -> None:
        program = self.build("failures")
        for profile in ("m5", "m1-14"):
            self.assertEqual(self.execute(program, STANDIN_PROFILE=profile).stdout, "right\n")
            errors = 0
            for call in itertools.count(1):
                result = self.execute(program, STANDIN_PROFILE=profile, STANDIN_FAIL=str(call))
                if "on request" not in result.stderr:
                    break
                self.assertRegex(result.stdout, r"^(right|cudaError\w+)\n$", result.stderr)
                errors += result.stdout != "right\n"
            print(f"{profile}: {call - 1} calls failed in turn, {errors} gave a CUDA error")
            self.assertGreater(errors, 20)

    def test_metals_reason_reaches_the_user(self) -> None:
        program = self.build("failures")
        for reason, error in (("Timeout", "LaunchTimeout"), ("PageFault", "IllegalAddress")):
            result = self.execute(program, STANDIN_FAIL="execution@2", STANDIN_ERROR=reason)
            self.assertEqual(result.stdout, f"cudaError{error}\n")
            self.assertIn(f"kIOGPUCommandBufferCallbackError{reason}", result.stderr)


class Scan(OnStandin):
    def test_it_takes_few_dispatches_or_else_is_still_right(self) -> None:
        program = self.build("scan")
        self.execute(program)
        self.assertLess(self.count(DISPATCH), 20)
        self.execute(program, STANDIN_PROGRESS="0")
        self.assertGreater(self.count(DISPATCH), 100)


class Doctor(OnStandin):
    def test_it_finds_no_fault_and_writes_its_report(self) -> None:
        result = self.execute("cupel", "doctor", "--report", "my report.txt")
        self.assertRegex(result.stdout, r"\n  no +float subnormals are kept\n")
        self.assertIn("Faults: 0.", (self.folder / "my report.txt").read_text())

    def test_it_says_what_an_older_mac_lacks(self) -> None:
        result = self.execute(
            "cupel",
            "doctor",
            STANDIN_PROFILE="m1-14",
            STANDIN_PROGRESS="0",
            METAL_MAPPING="separate",
        )
        self.assertRegex(result.stdout, r"skipped +coherent writes.*needs a newer macOS")
        self.assertRegex(result.stdout, r"no +threadgroups that have started keep running")
        self.assertRegex(result.stdout, r"no +host and kernels use the same pointers")

    def test_it_names_the_fix_for_each_fault(self) -> None:
        result = self.execute(
            "cupel", "doctor", status=1, CLANG="/absent/clang", STANDIN_PROFILE="paravirtual-14"
        )
        self.assertRegex(result.stdout, r"FAULT +/absent/clang is clang 22\n.*\n +fix: apt install")
        self.assertRegex(result.stdout, r"FAULT +the metal device opens")
        self.execute("cupel", "doctor", "--unknown", status=2)


if __name__ == "__main__":
    unittest.main()
