"""cupel inspect and cupel diff."""

import random
import re
import struct
import unittest
from pathlib import Path

from case import HERE, Case, attempt, run
from metallib import Function, fat_archive, library, tag

GPU_CODE, LIBRARY = 0x01000013, 0x01000017
CONSTANTS = tag("CNST", b"\2\0" + b"gain\0\3\0\0\1" + b"width\0\x21\2\0\1")
FUNCTIONS = [
    Function("add", b"one", public=CONSTANTS, private=tag("DEBI", b"\4\0\0\0k.metal\0")),
    Function("shade\x1b", bytes(30), kind=1),
]
SAMPLES = {
    "new": library(FUNCTIONS, name="named"),
    "old": library(FUNCTIONS, old=True),
    "fat": fat_archive([(GPU_CODE, bytes(24)), (LIBRARY, library(FUNCTIONS))]),
}
PTX = b""".version 8.0
.target sm_80
.address_size 64
.visible .entry from_ptx() { ret; }
\0"""


def inspect(*words):
    return run("cupel", "inspect", *words).stdout


def write(name, contents):
    Path(name).write_bytes(contents)
    return name


def fat_binary(*entries):
    """NVIDIA's, of pairs of a kind and contents."""
    body = b"".join(
        struct.pack("<2HIQ12xI32x", kind, 0x101, 64, len(code), 80) + code for kind, code in entries
    )
    return struct.pack("<I2HQ", 0xBA55ED50, 1, 16, len(body)) + body


def corrupted(contents, chance):
    damaged = bytearray(contents)
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(damaged))
        damaged[place] = chance.choice([0, 255, chance.randrange(256), damaged[place] ^ 1])
    return bytes(damaged)


class Files(Case):
    def judge(self, variants, suffix):
        """Gives each variant's errors, or None if it is valid. One of the two must be said."""
        names = [write(f"{number}{suffix}", each) for number, each in enumerate(variants)]
        result = attempt("cupel", "inspect", "--validate", *names)
        errors = dict(re.findall(r"^(\S+): error: (.*)", result.stderr, re.MULTILINE))
        valid = re.findall(r"^(\S+): valid$", result.stdout, re.MULTILINE)
        self.assertEqual(result.returncode, bool(errors), result.stderr[-500:])
        self.assertCountEqual([*errors, *valid], names)
        return [errors.get(name) for name in names]


class Libraries(Files):
    def test_listing(self):
        self.assertEqual(
            inspect("--validate", write("a", SAMPLES["new"])).splitlines(),
            [
                f"a: Metal library, {len(SAMPLES['new'])} bytes",
                "  library: container 1.2.7, executable, macOS 14.0.0",
                "    name: named",
                "    extension: HDYN RLST UUID",
                "    function add: kernel, 32 bytes, AIR 2.6, language 3.1",
                "      offsets: 0, 0, 0; reflection at 4",
                "      constant gain: float, index 0",
                "      constant width: uint, index 2",
                "      source: k.metal:4",
                "    function shade?: fragment, 64 bytes, AIR 2.6, language 3.1",
                "      offsets: 35, 26, 32; reflection at 24",
                "    hashes: 2 of 2 verify",
                "a: valid",
            ],
        )
        old = inspect("--validate", write("a", SAMPLES["old"]))
        self.assertIn("container 1.2.2, executable, macOS bit clear\n    no extension", old)
        fat = inspect("--validate", write("a", SAMPLES["fat"]))
        self.assertIn("Apple GPU code, CPU type 0x01000013, subtype 0x9, offset 48, 24 bytes", fat)
        self.assertIn("hashes: 2 of 2 verify", fat)

    def test_every_truncation_is_named(self):
        for contents in SAMPLES.values():
            for error in self.judge([contents[:n] for n in range(len(contents))], ".metallib"):
                self.assertIn("is truncated", error)

    def test_truncation_with_a_mended_size(self):
        contents = SAMPLES["new"]
        cuts = [
            contents[:16] + struct.pack("<Q", n) + contents[24:n] for n in range(88, len(contents))
        ]
        for error in self.judge(cuts, ".metallib"):
            self.assertIn("lies outside", error)

    def test_corruption(self):
        chance = random.Random(9)
        for contents in SAMPLES.values():
            variants = [corrupted(contents, chance) for _ in range(500)]
            start = contents.index(b"\xde\xc0\x17\x0b")
            modules = slice(start, start + 96)
            for variant, error in zip(variants, self.judge(variants, ".metallib"), strict=True):
                self.assertTrue(error or variant[modules] == contents[modules])

    def test_faults_that_only_validation_finds(self):
        sound = SAMPLES["new"]
        for contents, message in [
            (sound.replace(b"one", b"two"), "module of 'add' does not match its hash"),
            (library([Function("k", b"", language=(4, 0))]), "language 4.0, which macOS 14 does"),
            (sound[:5] + b"\0" + sound[6:], "lacks the macOS bit"),
            (fat_archive([(GPU_CODE, bytes(8))]), "has no library"),
        ]:
            inspect(write("a", contents))
            self.refuses(f"^a: error: .*{message}", "cupel", "inspect", "--validate", "a")
        empty = run("cupel", "inspect", "--validate", write("a", library([])))
        self.assertIn("has no function", empty.stderr)

    def test_diff(self):
        other = library([Function("add", b"two"), Function("more", b"")])
        result = attempt("cupel", "diff", write("a", SAMPLES["fat"]), write("b", other))
        self.assertEqual(
            result.stdout,
            "changed function add\n  its contents differ\nremoved function shade?\n"
            "added   function more\n0 the same, 1 changed, 1 removed, 1 added\n",
        )


class Modules(Files):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        source = HERE / "module.cu"
        run("nvcc", "-c", source, "-o", "app.o")
        run("nvcc", "app.o", "-o", "app")
        run("nvcc", "-lib", "app.o", "-o", "app.a")
        run("nvcc", "-fatbin", "-lineinfo", source, "-o", "app.fatbin")
        run("nvcc", "-fatbin", "-DEDITED", source, "-o", "edited.fatbin")

    def test_listing(self):
        for name in "app", "app.o", "app.a", "app.fatbin":
            listing = inspect(name)
            self.assertEqual(len(re.findall("^    kernel ", listing, re.MULTILINE)), 5)
            self.assertRegex(listing, r"\n  image: sm_89, \d+ bytes\n")
            self.assertIn(
                "kernel void scale<5>(int*): 8 bytes of parameters, 0 shared, 0 local, at most 64",
                listing,
            )
            self.assertIn("variable weights: __constant__, 16 bytes", listing)
        self.assertIn("app: valid", inspect("--validate", "app"))

    def test_relocatable_object(self):
        write("part.cu", b"__device__ int other();\n__global__ void k(int *x) { *x = other(); }")
        run("nvcc", "-dc", "part.cu")
        self.assertRegex(
            inspect("--validate", "part.o"), r"kernel k\(int\*\)\n    needs other\(\)\n"
        )
        self.refuses("give the linked program", "cupel", "diff", "part.o", "app", status=2)

    def test_ptx_and_nvidias_fat_binaries(self):
        write("both", b"padding" + fat_binary((2, bytes(8)), (1, PTX)))
        self.assertIn(
            f"    machine code for sm_80: 8 bytes\n    PTX for sm_80: {len(PTX)} bytes\n"
            "    kernel from_ptx\nboth: valid\n",
            inspect("--validate", "both"),
        )
        self.assertIn(
            "same    kernel from_ptx", run("cupel", "diff", "both", write("ptx", PTX)).stdout
        )
        validate = ["cupel", "inspect", "--validate"]
        self.refuses("only machine code", *validate, write("a", fat_binary((2, bytes(8)))))
        self.refuses("frobnicate", *validate, write("a", PTX.replace(b"ret", b"frobnicate")))
        self.refuses("is cut short", *validate, write("a", fat_binary((1, PTX))[:-1]))

    def test_damage(self):
        chance = random.Random(9)
        for name in "app.fatbin", "app.o", "app":
            contents = Path(name).read_bytes()
            cuts = [contents[: chance.randrange(8, len(contents) - 4096)] for _ in range(40)]
            for error in self.judge(cuts, ".cut"):
                self.assertIn("is truncated", error)
        contents = Path("app.fatbin").read_bytes()
        variants = {corrupted(contents, chance) for _ in range(300)} - {contents}
        self.assertNotIn(None, self.judge(sorted(variants), ".fatbin"))

    def test_refusals(self):
        self.refuses("No file", "cupel", "inspect")
        self.refuses("Unknown option '--all'", "cupel", "inspect", "--all", "app")
        self.refuses("^none: error: .*No such file", "cupel", "inspect", "none", "app")
        self.refuses("not a regular file", "cupel", "inspect", "/dev/zero")
        self.refuses("no device code", "cupel", "inspect", HERE / "module.cu")
        self.refuses("Two files", "cupel", "diff", "app", status=2)
        self.refuses(
            "only be compared", "cupel", "diff", "app", write("a", SAMPLES["new"]), status=2
        )

    def test_diff(self):
        self.assertIn("6 the same, 0 changed", run("cupel", "diff", "app", "app.fatbin").stdout)
        result = attempt("cupel", "diff", "--msl", "app", "edited.fatbin")
        self.assertEqual(result.returncode, 1)
        self.assertCountEqual(
            re.findall("^(?:same|changed|removed|added) .*", result.stdout, re.MULTILINE),
            [
                "removed kernel removed",
                "same    kernel void scale<2>(int*)",
                "same    kernel void scale<5>(int*)",
                "same    kernel reverse(int*)",
                "changed kernel weigh(int*)",
                "changed variable weights",
                "added   kernel added",
            ],
        )
        self.assertRegex(result.stdout, r"(?s)--- app\n\+\+\+ edited.fatbin\n.*\n-.* 1u.*\n\+.* 2u")


if __name__ == "__main__":
    unittest.main()
