#!/usr/bin/env python3
"""Builds or runs one CUDA test program, with the `nvcc` on PATH.

A case is NAME.cu, or a folder NAME/ whose run.sh builds and runs in a scratch copy. It must exit
with 0 and print what NAME.expected holds. Comments near its top may say:

    nvcc: FLAGS       how to build a .cu case (by default -O2 -std=c++17 -arch=sm_89)
    tolerance: T      numbers with a point or exponent may differ by T * max(1, |expected|)
"""

import argparse
import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

DEFAULT_FLAGS = "-O2 -std=c++17 -arch=sm_89"
SKIPPED = 77
REAL_NUMBER = re.compile(r"(?<![\w.])([-+]?(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]\d+))(?![\w.])")


def directive(case: Path, key: str) -> str | None:
    source = case / "run.sh" if case.is_dir() else case
    head = source.read_text(errors="replace")[:2000]
    found = re.search(rf"^(?://|#) {key}: (.+)$", head, re.MULTILINE)
    return found[1] if found else None


def lines_agree(expected: str, actual: str, tolerance: float) -> bool:
    if expected == actual:
        return True
    # Splitting leaves text at even places and numbers at odd ones.
    wanted, found = REAL_NUMBER.split(expected), REAL_NUMBER.split(actual)
    if not tolerance or len(wanted) != len(found):
        return False
    return all(
        abs(float(a) - float(b)) <= tolerance * max(1.0, abs(float(a)))
        if place % 2
        else a.split() == b.split()
        for place, (a, b) in enumerate(zip(wanted, found, strict=True))
    )


def differences(expected: list[str], actual: list[str], tolerance: float) -> list[str]:
    forgiven = [
        expected[number]
        if number < len(expected) and lines_agree(expected[number], line, tolerance)
        else line
        for number, line in enumerate(actual)
    ]
    return list(difflib.unified_diff(expected, forgiven, "expected", "actual", lineterm=""))


def build(case: Path, program: Path) -> int:
    program.parent.mkdir(parents=True, exist_ok=True)
    flags = shlex.split(directive(case, "nvcc") or DEFAULT_FLAGS)
    return subprocess.call(["nvcc", str(case), "-o", str(program), *flags])


def run(case: Path, program: Path) -> int:
    has_nvidia_gpu = Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists()
    if os.environ.get("CUPEL_DEVICE") == "nvidia" and not has_nvidia_gpu:
        print("skipped: this machine has no NVIDIA GPU")
        return SKIPPED

    with TemporaryDirectory(prefix="cupel-test-") as scratch:
        if case.is_dir():
            shutil.copytree(case, scratch, dirs_exist_ok=True)
        result = subprocess.run(
            ["bash", "run.sh"] if case.is_dir() else [str(program.resolve())],
            cwd=scratch,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            check=False,
        )
    report = differences(
        case.with_suffix(".expected").read_text(errors="replace").splitlines(),
        result.stdout.decode(errors="replace").splitlines(),
        float(directive(case, "tolerance") or 0),
    )
    if result.returncode:
        report.append(f"the exit status is {result.returncode}")
    print("\n".join(report))
    return 1 if report else 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["build", "run"])
    parser.add_argument("case", type=Path)
    parser.add_argument("program", type=Path, help="where the built program lies")
    options = parser.parse_args()
    return (build if options.step == "build" else run)(options.case, options.program)


if __name__ == "__main__":
    sys.exit(main())
