"""Runs MSL kernels on the device that CUPEL_DEVICE names, through the program in RUN_MSL."""

import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

HEADER = "#include <metal_stdlib>\nusing namespace metal;\n"


def run(
    source: str, entry: str, groups: Sequence[int], threads: Sequence[int], *buffers: Any
) -> None:
    """The buffers are arrays or memory views, and are changed in place."""
    views = [memoryview(buffer).cast("B") for buffer in buffers]
    shape = [str(size) for sizes in (groups, threads) for size in (*sizes, 1, 1)[:3]]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "source").write_text(source)
        files = [Path(folder, str(index)) for index in range(len(views))]
        for file, view in zip(files, views, strict=True):
            file.write_bytes(view)
        command = [os.environ["RUN_MSL"], f"{folder}/source", entry, *shape, *map(str, files)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        if result.returncode:
            raise RuntimeError(f"exit {result.returncode}: {result.stderr}\n{source}")
        for file, view in zip(files, views, strict=True):
            view[:] = file.read_bytes()


def main() -> None:
    status = subprocess.run([os.environ["RUN_MSL"]]).returncode
    if status:
        sys.exit(status)
    unittest.main()
