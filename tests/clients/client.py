"""What the tests of Python clients share: proof that the work was cupel's."""

import os
import re
import sys
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

TOOLKIT = Path(os.environ["CUPEL_ROOT"]).resolve()
LAUNCH = re.compile(r"^cupel: launch kernel=(\S+) device=(\S+) .*\n", re.MULTILINE)


def skip_on_macos(reason):
    if sys.platform == "darwin":
        print(f"skipped: {reason}")
        sys.exit(77)


def loaded_cuda_libraries():
    maps = Path("/proc/self/maps")
    text = maps.read_text() if maps.exists() else ""
    return {Path(path) for path in re.findall(r"/.*/lib(?:cuda|cupel|curand|nvrtc)[^/\n]*", text)}


class ClientTest(unittest.TestCase):
    @contextmanager
    def launches(self):
        """Gives a list, which afterwards names each kernel that CUPEL_TRACE reported."""
        kernels = []
        standard_error = os.dup(2)
        with tempfile.TemporaryFile("w+") as log:
            os.dup2(log.fileno(), 2)
            try:
                yield kernels
            finally:
                os.dup2(standard_error, 2)
                os.close(standard_error)
                log.seek(0)
                text = log.read()
                sys.stderr.write(LAUNCH.sub("", text))
        launches = LAUNCH.findall(text)
        kernels.extend(kernel for kernel, _ in launches)
        self.assertEqual({device for _, device in launches}, {os.environ["CUPEL_DEVICE"]})
        for library in loaded_cuda_libraries():
            self.assertEqual(library.parent, TOOLKIT / "lib")
