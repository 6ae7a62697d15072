#!/usr/bin/env python3
"""Runs seeded random kernels, and compares the memory that each leaves with the oracle's.

It uses the nvcc on PATH, and so the device that CUPEL_DEVICE names. Each failure is printed as it
is found. docs/fuzzing.md has more.
"""

import argparse
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cuda
import oracle
import reducer
from generate import generate
from syntax import Kernel

HERE = Path(__file__).resolve().parent


def execute(command: list[str], folder: str, seconds: float) -> tuple[str, str]:
    """Gives the output, and what went wrong or ""."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"CUPEL_CACHE_DIR": f"{folder}/cache"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return process.communicate()[0], "out of time"
    reason = errors.strip().partition("\n")[0][:200] or f"exit status {process.returncode}"
    return output, reason if process.returncode else ""


def outcomes(kernels: list[Kernel], options: argparse.Namespace) -> Iterator[tuple[Kernel, str]]:
    """Each kernel, with how it fails or ""."""
    with TemporaryDirectory(prefix="cupel-fuzz-") as folder:
        Path(folder, "kernels.cu").write_text(cuda.program(kernels))
        flags = ["-std=c++17", "-w", "-I", str(HERE), "kernels.cu", "-o", "kernels"]
        _, failure = execute(shlex.split(options.nvcc) + flags, folder, 10 * options.timeout)
        if failure and len(kernels) == 1:
            yield kernels[0], f"does not compile: {failure}"
        elif failure:
            yield from outcomes(kernels[::2], options)
            yield from outcomes(kernels[1::2], options)
        done = len(kernels) if failure else 0
        while done < len(kernels):
            output, failure = execute(["./kernels", str(done)], folder, options.timeout)
            lines = output.split("\n")[:-1]
            for kernel, line in zip(kernels[done:], lines, strict=False):
                yield kernel, "" if line == oracle.final_state(kernel).hex() else "wrong result"
            done += len(lines)
            # A kernel is blamed for the time only if it had all of it.
            if done < len(kernels) and not (lines and failure == "out of time"):
                yield kernels[done], failure or "no result"
                done += 1


def run_batch(options: argparse.Namespace, deadline: float, seeds: range) -> tuple[int, int]:
    """Gives how many kernels ran, and how many of them failed."""
    if time.time() > deadline:
        return 0, 0
    failed = 0
    for kernel, failure in outcomes([generate(seed, options.size) for seed in seeds], options):
        if failure:
            print(f"seed {kernel.seed}: {failure}", flush=True)
            failed += 1
    return len(seeds), failed


def fuzz(options: argparse.Namespace) -> int:
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[i : i + options.batch] for i in range(0, len(seeds), options.batch)]
    with ProcessPoolExecutor(options.jobs) as pool:
        counts = list(pool.map(partial(run_batch, options, time.time() + options.seconds), batches))
    ran, failed = (sum(count[column] for count in counts) for column in range(2))
    print(f"{ran - failed} kernels agree, {failed} fail, {len(seeds) - ran} were not run")
    return 1 if failed or not ran else 0


def reduce(options: argparse.Namespace) -> int:
    kernel = generate(options.first, options.size)

    def symptom() -> str:
        try:
            oracle.final_state(kernel)
        except (oracle.Undefined, KeyError):
            return ""
        return re.sub(r"\d+", "N", next(outcomes([kernel], options))[1])

    deadline, original = time.time() + options.seconds, symptom()
    if not original:
        sys.exit(f"seed {kernel.seed} does not fail")
    reducer.reduce(kernel, lambda: time.time() < deadline and symptom() == original)
    print(f"// {original}\n{cuda.program([kernel])}", end="")
    return 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("first", type=int, help="the first seed")
    add("count", type=positive, nargs="?", default=1)
    add("--size", type=positive, default=8, help="the fewest statements in a kernel")
    add("--nvcc", default="nvcc", help="the compiler, and any options for it")
    add("--jobs", type=positive, default=1)
    add("--batch", type=positive, default=25, help="kernels in one program")
    add("--seconds", type=float, default=float("inf"), help="start nothing after this time")
    add("--timeout", type=float, default=60, help="seconds for one kernel")
    add("--print", action="store_true", help="print the first seed's program")
    add("--reduce", action="store_true", help="shrink the first seed's program, and print it")
    options = parser.parse_args()
    if not 0 <= options.first <= 2**32 - options.count:
        parser.error("seeds have 32 bits")
    if not shutil.which(next(iter(shlex.split(options.nvcc)), "")):
        parser.error(f"there is no compiler '{options.nvcc}'")
    if options.print:
        print(cuda.program([generate(options.first, options.size)]), end="")
        return 0
    return reduce(options) if options.reduce else fuzz(options)


if __name__ == "__main__":
    sys.exit(main())
