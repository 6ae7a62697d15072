"""What the tests of cupel's tools share: a scratch folder for each class, and assertions."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
STANDIN = HERE.parent / "with-metal-standin"
XCODE = {"PATH": f"{HERE}/xcode:{os.environ['PATH']}"}
needs_standin = unittest.skipIf(sys.platform == "darwin", "the stand-in is for Linux")


def attempt(*command, preexec_fn=None, **settings):
    return subprocess.run(
        command,
        env={**os.environ, "CUPEL_DEVICE": "cpu", **{k: str(v) for k, v in settings.items()}},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=300,
        preexec_fn=preexec_fn,
        check=False,
    )


def run(*command, **settings):
    result = attempt(*command, **settings)
    assert result.returncode == 0, f"{command} exits with {result.returncode}: {result.stderr}"
    return result


class Case(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.addClassCleanup(os.chdir, HERE)
        os.chdir(scratch.name)

    def refuses(self, pattern, *command, status=1, **settings):
        result = attempt(*command, **settings)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertRegex(result.stderr, pattern)
        return result
