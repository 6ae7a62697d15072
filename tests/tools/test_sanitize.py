"""cupel sanitize and compute-sanitizer: planted faults, correct programs and bad requests."""

import itertools
import random
import re
import unittest
from pathlib import Path

from case import HERE, Case, attempt, run

SOURCE = HERE / "faults.cu"
LINES = {
    found[1]: number
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"; +// (\w+)$", line))
}
CLEAN = "========= ERROR SUMMARY: 0 errors\n"
GLOBAL_READ, GLOBAL_WRITE = (
    "Invalid __global__ read of size 4",
    "Invalid __global__ write of size 4",
)
SHARED_WRITE, DIVERGENT = "Invalid __shared__ write of size 4", "Barrier error detected. Divergent"
RACE, UNWRITTEN = "Race on __shared__ memory: ", "Uninitialized __global__ memory read of size 4"

# By tool and fault: the heading, the kernel, the lines that the report begins with, the thread and
# block as their first coordinates, and some more of its words.
# ruff: noqa: E501
# fmt: off
FAULTS = {
    "memcheck": {
        "global_write": (GLOBAL_WRITE, "global_write", "global_write allocation", 0, 2, "0 bytes after an allocation of 512"),
        "global_read": (GLOBAL_READ, "global_read", "global_read allocation", 0, 0, "4 bytes before an allocation"),
        "global_atomic": ("Invalid __global__ atomic", "global_atomic", "global_atomic", 7, 0, "256 bytes after"),
        "wide_read": ("Invalid __global__ read", "wide_read", "wide_read", 2, 0, "allocation of 40 bytes"),
        "in_function": (GLOBAL_READ, "in_function", "fetch in_function", 32, 0, "called from"),
        "null": (GLOBAL_WRITE, "store", "store", 0, 0, "Address 0x0 is near no allocation"),
        "host": (GLOBAL_WRITE, "store", "store", 0, 0, "near no allocation"),
        "global_misaligned": (GLOBAL_WRITE, "store", "store", 0, 0, "misaligned: it needs a multiple of 4"),
        "device_variable": (GLOBAL_WRITE, "device_variable", "device_variable", 10, 0, "after the variable 'counts' of 40"),
        "constant_variable": ("Invalid __constant__ read", "constant_variable", "constant_variable", 4, 0, "'weights'"),
        "shared_write": (SHARED_WRITE, "shared_write", "shared_write", 63, 0, "0 bytes after the variable 'first'"),
        "shared_dynamic": (SHARED_WRITE, "shared_dynamic", "shared_dynamic", 16, 0, "dynamic shared memory of 64 bytes"),
        "shared_generic": (SHARED_WRITE, "shared_generic", "shared_generic", 63, 0, "'tile' of 252"),
        "shared_large": (SHARED_WRITE, "shared_large", "shared_large", 10, 0, "'tile' of 40000"),
        "shared_misaligned": (SHARED_WRITE, "shared_misaligned", "shared_misaligned", 0, 0, "misaligned"),
        "local_write": ("Invalid __local__ write", "local_write", "local_write", 0, 0, "0 bytes after a variable of 32"),
        "local_generic": ("Invalid __local__ read", "local_generic", "local_generic", 4, 0, "variable of 16"),
        "local_misaligned": ("Invalid __local__ read of size 8", "local_misaligned", "local_misaligned", 0, 0, "multiple of 8"),
        "heap_overrun": (GLOBAL_WRITE, "heap", "heap_write heap_malloc", 0, 0, "after an allocation of 12"),
        "heap_freed": (GLOBAL_WRITE, "heap", "heap_write heap_malloc heap_free", 0, 0, "inside a freed allocation"),
        "heap_freed_twice": ("Malloc/Free error", "heap", "heap_free_again heap_malloc heap_free_again", 0, 0, "freed"),
        "freed": (GLOBAL_WRITE, "store", "store allocation", 0, 0, f"freed at main in {SOURCE}:{LINES['free']}"),
        "freed_in_stream": (GLOBAL_READ, "twice", "twice pool_allocation", 0, 0, f"freed at main in {SOURCE}:{LINES['pool_free']}"),
    },
    "racecheck": {
        "read_after_write": (RACE + "write after read", "read_after_write", "unordered_write read_after_write", 32, 0, "by thread (31,0,0)\n"),
        "write_after_read": (RACE + "write after read", "write_after_read", "write_after_read unordered_read", 1, 0, "4 bytes inside 'tile'"),
        "write_after_write": (RACE + "write after write", "write_after_write", "write_after_write write_after_write", 1, 0, "'winner'"),
        "within_warp": (RACE + "read after write", "within_warp", "within_warp warp_write", 0, 0, "by thread (1,0,0)\n"),
        "atomic_and_plain": (RACE + "write after write", "atomic_and_plain", "atomic_and_plain plain_write", 1, 0, "'total'"),
    },
    "synccheck": {
        "skipped_by_lanes": (DIVERGENT, "skipped_barrier", "skipped_barrier after_barrier", 20, 0, "misses it"),
        "skipped_by_warp": (DIVERGENT, "skipped_barrier", "skipped_barrier after_barrier", 32, 0, "misses it"),
        "two_barriers": (DIVERGENT, "two_barriers", "two_barriers other_barrier", 32, 0, "goes on to the barrier"),
        "uneven_loop": (DIVERGENT, "uneven_loop", "uneven_loop after_loop", 32, 0, "misses it"),
        "outside_mask": ("Barrier error detected. Invalid", "outside_mask", "outside_mask", 31, 0, "mask 0x7fffffff"),
    },
    "initcheck": {
        "shared_unwritten": ("Uninitialized __shared__", "shared_unwritten", "shared_unwritten", 5, 0, "20 bytes inside"),
        "short_fill": (UNWRITTEN, "twice", "twice allocation", 16, 0, "64 bytes inside"),
        "copied_unwritten": (UNWRITTEN, "twice", "twice allocation", 20, 0, "80 bytes inside"),
        "reused_unwritten": (UNWRITTEN, "twice", "twice pool_allocation", 0, 0, "0 bytes inside"),
    },
}
# fmt: on


def lines_in(report):
    return [int(line) for line in re.findall(rf"{re.escape(str(SOURCE))}:(\d+)", report)]


class Faults(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("nvcc", "-lineinfo", SOURCE, "-o", "faults")

    def check(self, report, heading, kernel, lines, thread, block, words):
        self.assertEqual(report.count("=========\n"), 1, report)
        self.assertIn(f"========= {heading}", report)
        self.assertIn(f"     at {kernel}(", report)
        self.assertIn(f"by thread ({thread},0,0) in block ({block},0,0)", report)
        self.assertIn(words, report)
        wanted = [LINES[name] for name in lines.split()]
        self.assertEqual(lines_in(report)[: len(wanted)], wanted, report)

    def test_each_tool_finds_its_faults(self):
        for tool, faults in FAULTS.items():
            for fault, expected in faults.items():
                with self.subTest(fault):
                    options = ["--initcheck-address-space=all"] * (tool == "initcheck")
                    result = attempt(
                        "compute-sanitizer", "--tool", tool, *options, "./faults", fault
                    )
                    self.assertEqual(result.returncode, 1)
                    self.check(result.stdout, *expected)
                    self.assertRegex(result.stdout, r"SUMMARY: 1 (error|hazard .*)\n$")

    def test_all_tools_run_by_default(self):
        for faults in FAULTS.values():
            fault, expected = list(faults.items())[-1]
            result = attempt("cupel", "sanitize", "./faults", fault, CUPEL_DEVICE="metal")
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.check(result.stderr, *expected)

    def test_a_tool_keeps_to_its_own_faults(self):
        for fault in "within_warp", "two_barriers", "short_fill", "leak":
            self.assertEqual(run("compute-sanitizer", "./faults", fault).stdout, CLEAN)

    def test_correct_code_has_no_findings(self):
        result = run(
            "cupel", "sanitize", "--leak-check", "./faults", "none", CUPEL_COMPILE_NOTICE=0
        )
        self.assertEqual(result.stderr, CLEAN)

    def test_unwritten_shared_memory_is_checked_on_request(self):
        run("cupel", "sanitize", "./faults", "shared_unwritten")

    def test_leaks(self):
        for fault, size, line in ("leak", 100, "allocation"), ("heap_leak", 12, "heap_malloc"):
            for option in ["--leak-check"], ["--leak-check", "full"], ["--leak-check=full"]:
                pattern = rf"^========= Leaked {size} bytes(?s:.*)SUMMARY: 1 error"
                result = self.refuses(pattern, "cupel", "sanitize", *option, "./faults", fault)
                self.assertEqual(lines_in(result.stderr)[0], LINES[line])

    def test_a_stopped_kernel_brings_no_leaks(self):
        self.refuses("SUMMARY: 1 error", "cupel", "sanitize", "--leak-check", "./faults", "null")

    def test_log_status_and_child_processes(self):
        script = "cd /; $0 null; $0 within_warp"
        options = "--log-file", "a log", "--error-exitcode=7"
        result = attempt(
            "cupel", "sanitize", *options, "sh", "-c", script, Path("faults").resolve()
        )
        self.assertEqual(result.returncode, 7)
        self.assertRegex(Path("a log").read_text(), r"(?s)Invalid.*Race.*SUMMARY: 2 errors\n$")
        self.refuses("0 errors", "cupel", "sanitize", "sh", "-c", "./faults leak; exit 3", status=3)

    def test_bad_requests(self):
        for pattern, *words in (
            ("No program to check", "--tool", "memcheck"),
            ("'mem' is not defined for --tool", "--tool", "mem", "./faults"),
            ("'' is not defined for --tool", "--tool"),
            ("Unknown option '--xml'", "--xml", "./faults"),
            ("from 0 to 255, not '256'", "--error-exitcode", "256", "./faults"),
            ("Could not write 'absent/log'", "--log-file", "absent/log", "./faults"),
            ("would overwrite", "--log-file", "faults", "./faults"),
            ("'true' made no use of cupel's runtime", "true"),
        ):
            self.refuses(pattern, "cupel", "sanitize", *words)
        self.refuses("Could not run './absent'", "cupel", "sanitize", "./absent", status=127)
        run("compute-sanitizer", "--require-cuda-init", "no", "--print-limit", "5", "true")
        self.assertIn("must list", attempt("./faults", "leak", CUPEL_SANITIZE="all").stderr)
        result = attempt("./faults", "leak", CUPEL_SANITIZE="memcheck", CUPEL_DEVICE="metal")
        self.assertIn("use CUPEL_DEVICE=cpu", result.stderr)


class DeviceDebug(Case):
    def test_faults_keep_their_lines(self):
        run("nvcc", "-G", SOURCE, "-o", "faults")
        for tool, fault in (
            ("memcheck", "in_function"),
            ("memcheck", "local_write"),
            ("memcheck", "shared_write"),
            ("racecheck", "within_warp"),
            ("synccheck", "uneven_loop"),
            ("initcheck", "short_fill"),
        ):
            result = attempt("cupel", "sanitize", "./faults", fault)
            Faults.check(self, result.stderr, *FAULTS[tool][fault])
        run("cupel", "sanitize", "./faults", "none")


def has_race(steps):
    for (i, first), (j, second) in itertools.combinations(enumerate(steps), 2):
        letters, between = {first[0], second[0]}, {step[0] for step in steps[i:j]}
        conflict = (
            letters in ({"w"}, {"r", "w"}) and first[1] != second[1] and first[2] == second[2]
        )
        ordered = "s" in between or ("y" in between and first[1] // 32 == second[1] // 32)
        if conflict and not ordered:
            return True
    return False


class Scripts(Case):
    """Random programs, against a model of each check."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("nvcc", HERE / "scripted.cu", "-o", "scripted")

    def headings(self, steps):
        words = [str(word) for step in steps for word in step]
        report = attempt("cupel", "sanitize", "./scripted", *words).stderr
        self.assertEqual("Build with -lineinfo" in report, not report.endswith(CLEAN), report)
        return set(re.findall(r"^=+ (Race|Invalid|Uninitialized|Barrier)", report, re.MULTILINE))

    def test_races(self):
        chance, outcomes = random.Random(1), []
        for _ in range(60):
            steps = [
                (
                    chance.choice("rrrwwsyy"),
                    chance.choice([0, 1, 31, 32, 40]),
                    chance.randrange(2),
                    0,
                )
                for _ in range(8)
            ]
            outcomes.append(has_race(steps))
            self.assertEqual(self.headings(steps), {"Race"} if outcomes[-1] else set(), steps)
        self.assertGreater(min(outcomes.count(True), outcomes.count(False)), 10)

    def test_bounds_and_initialisation(self):
        chance, outcomes = random.Random(2), set()
        for _ in range(40):
            written, steps = [False] * 300, []
            for letter in "ffcfc":
                size = chance.randrange(1, 130)
                to, source = chance.randrange(301 - size), chance.randrange(301 - size)
                written[to : to + size] = [letter == "f" or was for was in written[source:][:size]]
                steps.append((letter, to, source, size))
            edges = [i for i in range(1, 300) if written[i] != written[i - 1]]
            at = chance.choice([0, 300, *edges]) - chance.randrange(2)
            wanted = "Invalid" if not 0 <= at < 300 else "" if written[at] else "Uninitialized"
            outcomes.add(wanted)
            self.assertEqual("".join(self.headings([*steps, ("g", at, 0, 0)])), wanted, (steps, at))
        self.assertEqual(len(outcomes), 3)


if __name__ == "__main__":
    unittest.main()
