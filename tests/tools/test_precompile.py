"""cupel precompile and --emit=metallib, through the stand-ins for xcrun and for Metal."""

import re
import shutil
import unittest
from pathlib import Path

from case import HERE, STANDIN, XCODE, Case, needs_standin, run

OUTPUTS = {"./app": "20 40 30 20\n", "./edited": "40 50 40 30\n"}


@needs_standin
class Precompile(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("nvcc", HERE / "module.cu", "-o", "app")
        run("nvcc", HERE / "module.cu", "-DEDITED", "-o", "edited")
        cls.made = run("cupel", "precompile", "app", "-o", "my libraries", **XCODE).stdout

    def setUp(self):
        shutil.rmtree("copy", ignore_errors=True)
        shutil.copytree("my libraries", "copy")

    def launch(self, program="./app", profile="m5", **settings):
        """Gives whether each launch was precompiled, and what else the user was told."""
        settings = {"MVCC_METALLIB_DIR": "copy", "CUPEL_TRACE": 1, **settings}
        result = run(STANDIN, "--profile", profile, program, **settings)
        self.assertEqual(result.stdout, OUTPUTS[program])
        notes = [line for line in result.stderr.splitlines() if "compiled from source" in line]
        return [word == "precompiled" for word in re.findall(r"source=(\w+)", result.stderr)], notes

    def test_loads_on_every_macos(self):
        self.assertEqual(self.made, "my libraries: 6 compiled, 0 up to date\n")
        for profile in "m5", "m1-14":
            settings = {"CUPEL_METALLIB_DIR": "my libraries", "CUPEL_STANDIN_COUNTS": "counts"}
            self.assertEqual(self.launch(profile=profile, **settings), ([True] * 4, []))
            counts = Path("counts").read_text()
            self.assertRegex(counts, r"newLibraryWithURL:error:\s+4\b")
            self.assertNotIn("fast math", counts)
        run("cupel", "inspect", "--validate", *Path("copy").glob("*.metallib"))

    def test_stale_library(self):
        origins, (note,) = self.launch("./edited")
        self.assertEqual(origins, [False, True, True, True])
        self.assertRegex(note, "cu_kernel_weigh .*no library there was made from this version")
        again = run("cupel", "precompile", "edited", CUPEL_METALLIB_DIR="copy", **XCODE).stdout
        self.assertEqual(again, "copy: 2 compiled, 4 up to date\n")
        self.assertEqual(self.launch("./edited"), ([True] * 4, []))

    def test_other_math_mode(self):
        origins, notes = self.launch(CUPEL_MATH_MODE="fast")
        self.assertEqual((origins, len(notes)), ([False] * 4, 1))
        run(
            "cupel",
            "precompile",
            "app",
            "--entry=weigh",
            "-o",
            "copy",
            CUPEL_MATH_MODE="fast",
            **XCODE,
        )
        origins, notes = self.launch(CUPEL_MATH_MODE="fast", CUPEL_VERBOSE=1)
        self.assertEqual((origins, len(notes)), ([True, False, False, False], 3))

    def test_damaged_library(self):
        first, second = Path("copy").glob("cu_kernel_scale*")
        shutil.copy(first, second)
        origins, (note,) = self.launch()
        self.assertEqual(origins.count(False), 1)
        self.assertIn("has been replaced or damaged", note)
        self.assertIn("1 compiled", run("cupel", "precompile", "app", "-o", "copy", **XCODE).stdout)

    def test_damaged_index(self):
        entries = {path: path.read_bytes() for path in Path("copy/cupel-index").iterdir()}
        some = next(iter(entries.values()))
        for reason, change in [
            ("index is damaged", lambda entry: entry[:40]),
            ("index is damaged", lambda entry: some if entry != some else b""),
            ("version 9", lambda entry: entry[:4] + b"\x09" + entry[5:]),
        ]:
            for path, entry in entries.items():
                path.write_bytes(change(entry))
            origins, (note,) = self.launch()
            self.assertEqual(origins, [False] * 4)
            self.assertIn(reason, note)

    def test_library_that_metal_refuses(self):
        origins, (_,) = self.launch(CUPEL_STANDIN_FAIL="MTLDevice.newLibraryWithURL:error:@2")
        self.assertEqual(origins, [True, False, True, True])

    def test_one_library_of_a_source(self):
        Path("one").mkdir()
        emit = ["cupel", "compile", "--emit=metallib", HERE / "module.cu"]
        run(*emit, "-o", "one/all.metallib", **XCODE)
        self.assertIn("6 of 6 verify", run("cupel", "inspect", "one/all.metallib").stdout)
        self.assertEqual(self.launch(CUPEL_METALLIB_DIR="one"), ([True] * 4, []))
        run(*emit, "--entry", "weigh", **XCODE)
        self.assertEqual(self.launch(CUPEL_METALLIB_DIR=".")[0], [True, False, False, False])

    def test_matrix_kernel(self):
        run("nvcc", HERE.parent / "tensor/product.cu", "-o", "product")
        command = ["cupel", "precompile", "product", "-o", "matrices"]
        self.refuses("--msl=3.2", *command, XCRUN_FAULT="old", **XCODE)
        self.assertIn(
            "0 compiled, 1 up", run(*command, "--msl=3.2", XCRUN_FAULT="old", **XCODE).stdout
        )
        self.assertIn("2 compiled", run(*command, **XCODE).stdout)
        for profile, variant in ("m5", "recovered"), ("m1-14", "exact"):
            program = [STANDIN, "--profile", profile, "./product", "64"]
            trace = run(*program, CUPEL_METALLIB_DIR="matrices", CUPEL_TRACE=1).stderr
            self.assertIn(f"variant={variant} source=precompiled", trace)

    def test_refusals(self):
        command = ["cupel", "precompile", "app", "-o", "none"]
        for fault, message in [
            ("absent", "(?s)unable to find utility.*Metal toolchain"),
            ("empty", "no valid library"),
            ("truncated", "is truncated"),
        ]:
            self.refuses(message, *command, XCRUN_FAULT=fault, **XCODE)
        self.refuses("Mac that has Xcode", shutil.which("cupel"), *command[1:], PATH="/nowhere")
        self.refuses("no kernel named 'x'", *command, "--entry", "x")
        self.refuses("not defined for --msl", *command, "--msl=2")
        self.refuses("use safe, relaxed or fast", *command, CUPEL_MATH_MODE="quick")
        self.refuses("give -o, or set CUPEL_METALLIB_DIR", "cupel", "precompile", "app")
        self.refuses("no device code", "cupel", "precompile", HERE / "module.cu", "-o", "none")
        self.assertEqual(list(Path("none").iterdir()), [])


if __name__ == "__main__":
    unittest.main()
