"""A kill, a full disk and a read-only cache leave nothing that breaks the next run."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from case import HERE, STANDIN, XCODE, Case, attempt, run

SOURCE = HERE / "compiled_late.cu"
# The stand-in for Metal has a cache of its own, and so a warning of its own.
AT_MOST_A_WARNING = r"\A(cupel: cannot write the kernel cache .*\n){0,2}\Z"
# Runs a tool, halves its output, and kills nvcc: what a kill in the middle of its writing leaves.
DYING_TOOL = """#!/bin/sh
{tool} "$@" || exit
for word; do
    case $previous in -o | -qcs) truncate -s 100 "$word" && kill -KILL $PPID ;; esac
    previous=$word
done
"""
# In a mount namespace: runs a command with little room in `disk`, and again with enough.
ON_SMALL_DISK = """
mount -t tmpfs -o size=$0 tmpfs disk || exit 77
"$@" 2>errors; echo $? $(ls -A disk)
mount -o remount,size=200m disk && "$@"
"""


@unittest.skipUnless(sys.platform == "linux", "it needs LD_PRELOAD and mount namespaces")
class Interruption(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        os.environ.update(CUPEL_CACHE_DIR=os.path.abspath("cache"), TMPDIR=os.getcwd())
        run("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", HERE / "killer.c", "-o", "killer.so", "-ldl")
        run("nvcc", "-c", SOURCE, "-o", "app.o")
        run("nvcc", "app.o", "-lnvrtc", "-o", "app")

    def setUp(self):
        for folder in "cache", "disk", "out":
            shutil.rmtree(folder, ignore_errors=True)
            Path(folder).mkdir()

    def kills(self, *command, prefix=(), **settings):
        """Kills the command at each change that it makes to a file in turn, and yields after."""
        for step in itertools.count(1):
            self.setUp()
            killer = ["env", "LD_PRELOAD=./killer.so", f"KILL_AT={step}"]
            result = attempt(*prefix, *killer, *command, **settings)
            if result.returncode != -signal.SIGKILL:
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertGreater(step, 4)
                return
            yield

    def test_program_killed_at_each_write(self):
        for prefix in [], [STANDIN]:
            for _ in self.kills("./app", prefix=prefix):
                self.assertEqual(run(*prefix, "./app").stderr, "")
            self.assertIn("source=cache", run(*prefix, "./app", CUPEL_TRACE=1).stderr)

    def test_precompile_killed_at_each_write(self):
        command = ["cupel", "precompile", "app", "-o", "out"]
        run(STANDIN, "./app")
        shutil.copytree("cache", "full")
        settings = {"CUPEL_CACHE_DIR": "full", **XCODE}
        for _ in self.kills(*command, **settings):
            run(*command, **settings)
            trace = run(STANDIN, "./app", CUPEL_METALLIB_DIR="out", CUPEL_TRACE=1, **settings)
            self.assertIn("source=precompiled", trace.stderr)

    def test_nvcc_killed_at_each_write(self):
        Path("empty.cu").write_text("__global__ void k() {}")
        for _ in self.kills("nvcc", "-c", "-MD", "empty.cu", "-o", "out/k.o"):
            self.assertFalse(
                Path("out/k.o").exists(), "make would trust an object without its rule"
            )
        self.assertEqual(sorted(os.listdir("out")), ["k.d", "k.o"])

    def test_nvcc_killed_while_a_tool_writes(self):
        Path("host.cpp").write_text("int f() { return 1; }")
        for tool in "c++", "ar":
            Path(f"dying-{tool}").write_text(DYING_TOOL.format(tool=tool))
            Path(f"dying-{tool}").chmod(0o755)
        dying = ["-ccbin", "./dying-c++", "--archiver-binary", "./dying-ar"]
        for words in ["-c", "host.cpp"], ["-lib", "app.o"], ["app.o", "-lnvrtc"]:
            Path("out/made").write_text("old")
            result = attempt("nvcc", *dying, *words, "-o", "out/made")
            self.assertEqual(result.returncode, -signal.SIGKILL, result.stderr)
            self.assertEqual(Path("out/made").read_bytes(), b"old")
            run("nvcc", *words, "-o", "out/made")
        run("out/made")

    def test_side_files_keep_the_outputs_name(self):
        Path("host.c").write_text("int main(void) { return 0; }")
        run("nvcc", "-c", "host.c", "-Xcompiler", "--coverage", "-o", "out/a.b.o")
        run("nvcc", "host.c", "-Xlinker", "--dependency-file=out/rule", "-o", "out/app")
        self.assertEqual(sorted(os.listdir("out")), ["a.b.gcno", "a.b.o", "app", "rule"])
        self.assertRegex(Path("out/rule").read_text(), "^out/app:")

    def test_whole_group_killed_at_random_times(self):
        chance = random.Random(7)
        build = ["nvcc", SOURCE, "-lnvrtc", "-o", "out/app"]
        for command in build, ["./app"], ["./app", "nvrtc"]:
            start = time.monotonic()
            run(*command)
            whole = time.monotonic() - start
            for _ in range(4):
                self.setUp()
                with subprocess.Popen(command, start_new_session=True) as process:
                    time.sleep(whole * chance.random())
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                if command is not build:
                    self.assertEqual(run(*command).stderr, "")
                elif Path("out/app").exists():
                    run("out/app")

    def on_small_disk(self, size, *command, **settings):
        """Gives the first run's status, what it left, and what it said. The second must succeed."""
        if attempt("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", "disk").returncode:
            self.skipTest("no file system can be mounted here")
        result = run("unshare", "-rm", "sh", "-c", ON_SMALL_DISK, size, *command, **settings)
        self.assertEqual(result.stderr, "")
        status, *left = result.stdout.split()
        return int(status), left, Path("errors").read_text()

    def test_cache_on_a_full_disk(self):
        for command in ["./app"], [STANDIN, "./app"], ["./app", "nvrtc"]:
            status, _, errors = self.on_small_disk("4k", *command, CUPEL_CACHE_DIR="disk")
            self.assertEqual(status, 0, errors)
            self.assertRegex(errors, AT_MOST_A_WARNING)

    def test_output_on_a_full_disk(self):
        for words in ["-c", SOURCE], ["-lib", "app.o"], ["app.o", "-lnvrtc"]:
            status, left, errors = self.on_small_disk("4k", "nvcc", *words, "-o", "disk/made")
            self.assertEqual((status, left), (1, []))
            self.assertIn("No space left", errors)

    def test_temporary_files_on_a_full_disk(self):
        for command in ["nvcc", "-c", SOURCE, "-o", "out/app.o"], ["./app", "nvrtc"]:
            status, left, errors = self.on_small_disk(
                "4k", *command, TMPDIR=os.path.abspath("disk")
            )
            self.assertEqual(status, 1, errors)
            self.assertEqual([name for name in left if name.startswith("cupel")], [])
            self.assertRegex(errors, r"\A.*(No space left on device|may be full)\n\Z")

    def test_read_only_cache(self):
        unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        commands = ["./app"], [STANDIN, "./app"], ["./app", "nvrtc"]
        self.addCleanup(run, "chmod", "-R", "u+w", "cache")
        for state in "empty", "damaged":
            run("chmod", "-R", "a-w", "cache")
            for command in commands:
                self.assertRegex(run(*unprivileged, *command).stderr, AT_MOST_A_WARNING, state)
            run("chmod", "-R", "u+w", "cache")
            for command in commands:
                self.assertEqual(run(*command).stderr, "", state)
            for path in Path("cache").rglob("*"):
                if path.is_file():
                    os.truncate(path, path.stat().st_size // 2)


if __name__ == "__main__":
    unittest.main()
