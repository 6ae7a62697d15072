"""cupel profile: its tables, its advice, its timeline and its GPU trace."""

import json
import re
import unittest
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from case import HERE, STANDIN, Case, needs_standin, run

ROW = re.compile(r"^ *([\d.]+)% +[\d.]+ [um]?s +(\d+) +[\d.]+ [um]?s  (\S+) +(.+)$", re.MULTILINE)
TIMELINE_ROWS = {
    "void scale<float>(float*)": (3, "plain"),
    "wave(float*)": (20, "plain"),
    "fill": (1, "512"),
    "copy host to device": (1, "256"),
    "copy device to device": (1, "64"),
    "copy device to host": (1, "16"),
}


def rows(report):
    return {name: (int(calls), column) for _, calls, column, name in ROW.findall(report)}


def advice(report):
    sections = re.findall(r"^  (\S.*), [\d.]+%\n((?:    .*\n)+)", report, re.MULTILINE)
    return {name: re.findall(r"^    ([^:]+):", lines, re.MULTILINE) for name, lines in sections}


def end(event):
    return event["ts"] + event["dur"]


class Profile(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("nvcc", HERE / "profiled.cu", "-o", "app")

    def read_trace(self, path="app.trace.json"):
        """Holds it to the trace-event format, and gives its events by name."""
        events = json.loads(Path(path).read_text("utf-8"), parse_float=Decimal)["traceEvents"]
        needs = {"X": {"ts", "dur"}, "i": {"ts", "s"}, "M": {"args"}}
        needs["b"] = needs["e"] = {"ts", "cat", "id2"}
        slices, ranges, named, tracks = defaultdict(list), defaultdict(list), defaultdict(list), {}
        for event in events:
            self.assertLessEqual(needs[event["ph"]] | {"name", "pid", "tid"}, set(event))
            self.assertGreaterEqual(min(event.get("ts", 0), event.get("dur", 0)), 0)
            named[event["name"]].append(event)
            if event["ph"] == "X":
                slices[event["pid"], event["tid"]].append(event)
            elif event["ph"] in "be":
                ranges[event["pid"], event["id2"]["local"], event["name"]].append(event)
            elif event["name"] == "thread_name":
                tracks[event["pid"], event["tid"]] = event["args"]["name"]
        for first, last in ranges.values():
            self.assertEqual(first["ph"] + last["ph"], "be")
            self.assertLessEqual(first["ts"], last["ts"])
        for key, track in slices.items():
            ends = []
            for event in sorted(track, key=lambda event: (event["ts"], -event["dur"])):
                ends = [time for time in ends if time > event["ts"]]
                self.assertTrue(all(end(event) <= time for time in ends), f"{event} overlaps")
                ends.append(end(event))
                event["track"] = tracks[key]
        return named

    def check_timeline(self, *prefix):
        result = run(*prefix, "cupel", "profile", "./app", "timeline")
        self.assertEqual(result.stdout, "0 1 1 0 -1\n")
        self.assertEqual(rows(result.stderr), TIMELINE_ROWS)
        self.assertAlmostEqual(sum(float(r[0]) for r in ROW.findall(result.stderr)), 100, delta=0.4)
        self.assertEqual(advice(result.stderr), {})

        events = self.read_trace()
        for step, kernel in zip(events["step"], events["void scale<float>(float*)"], strict=True):
            self.assertTrue(step["ts"] <= kernel["ts"] <= end(kernel) <= end(step))
            self.assertRegex(step["track"], r"^thread \d+: solver$")
            self.assertEqual(kernel["track"], "worker")
            self.assertEqual(
                kernel["args"],
                {"variant": "plain", "grid": "2,1,1", "block": "32,1,1", "shared bytes": 0},
            )
        self.assertEqual(len(events["step"]), 3)
        self.assertEqual(
            events["upload"][0]["args"],
            {
                "domain": "solver",
                "category": "set\xfcp \U0001f600",
                "payload": "-3",
                "color": "#ff010203",
            },
        )
        self.assertLess(events["crossing"][1]["ts"], end(events["steps"][0]))
        for name in "inner", "left open", "never ended", "load wave(float*)":
            self.assertIn(name, events)
        self.assertEqual(events['"quoted\\\n' + 4 * "\ufffd"][0]["ph"], "i")

    def test_timeline(self):
        self.check_timeline()

    @needs_standin
    def test_timeline_on_metal(self):
        self.check_timeline(STANDIN)

    def test_nvtx_without_the_tool(self):
        result = run("./app", "timeline")
        self.assertEqual(result.stdout + result.stderr, "-2 -2 -2 -2 -2\n")

    def test_nvtx_without_cuda(self):
        Path("plain.c").write_text(
            "#include <nvToolsExt.h>\n"
            'int main(void) { nvtxRangePushA("only"); return nvtxRangePop(); }\n'
        )
        strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-I", HERE.parents[1] / "include"]
        run("cc", "-std=c99", *strict, "plain.c", "-o", "plain", "-ldl")
        run(
            "c++",
            "-std=c++11",
            *strict,
            "-fsyntax-only",
            "-include",
            "nvtx3/nvtx3.hpp",
            "-xc++",
            "plain.c",
        )
        report = run("cupel", "profile", "-o", "two.json", "sh", "-c", "./plain && ./plain").stderr
        self.assertIn("no kernel or transfer was recorded", report)
        self.assertEqual(len({event["pid"] for event in self.read_trace("two.json")["only"]}), 2)

    def test_costs(self):
        report = run("cupel", "profile", "./app", "costs").stderr
        self.assertEqual(
            advice(report),
            {
                "void scale<double>(double*)": ["fp64"],
                "sum(float*)": ["float atomics"],
                "count(unsigned long long*)": ["64-bit atomics"],
                "tile(float*)": ["shared memory"],
            },
        )
        self.assertIn("shared memory: 40000 bytes", report)
        self.assertEqual(rows(report)["tile(float*)"], (1, "pooled"))

    def test_missed_recovery(self):
        run("nvcc", HERE.parent / "tensor/product.cu", "-o", "product")
        report = run("cupel", "profile", "./product", "64").stderr
        self.assertEqual((rows(report), advice(report)), ({"product": (1, "recovered")}, {}))
        report = run("cupel", "profile", "./product", "40").stderr
        self.assertEqual(rows(report), {"product": (1, "exact")})
        self.assertRegex(report, "missed recovery: .*whole warps")

    def test_range(self):
        self.assertEqual(len(rows(run("cupel", "profile", "./app", "range").stderr)), 2)
        report = run("cupel", "profile", "--range", "./app", "range").stderr
        self.assertEqual(list(rows(report)), ["void scale<float>(float*)"])

    def test_launches_stay_asynchronous(self):
        report = run("cupel", "profile", "./app", "waiting").stderr
        self.assertEqual(rows(report)["wave(float*)"], (30, "plain"))
        events = self.read_trace()
        self.assertLessEqual(end(events["spin(int volatile*)"][0]), events["wave(float*)"][0]["ts"])

    def test_killed_program(self):
        result = self.refuses("died of signal 9", "cupel", "profile", "./app", "crash", status=137)
        self.assertEqual(rows(result.stderr), {"wave(float*)": (1, "plain")})

    def test_damaged_log(self):
        script = './app range && echo rubbish >>"$CUPEL_PROFILE"'
        report = run("cupel", "profile", "sh", "-c", script).stderr
        self.assertIn("The profile is cut short", report)
        self.assertEqual(len(rows(report)), 2)

    @needs_standin
    def test_capture(self):
        profile = [STANDIN, "cupel", "profile"]
        self.assertIn("app.gputrace", run(*profile, "--capture", "./app", "range").stderr)
        self.assertEqual(
            Path("app.gputrace/dispatches").read_text().split(),
            ["cu_kernel_wave", "cu_kernel_scale", "cu_kernel_wave"],
        )
        run(*profile, "--range", "--capture=a b.gputrace", "./app", "range")
        self.assertEqual(Path("a b.gputrace/dispatches").read_text(), "cu_kernel_scale\n")
        self.refuses("'app.gputrace' exists", *profile, "--capture", "./app", "range")
        self.refuses("end in .gputrace", *profile, "--capture=x", "./app", "range")
        self.refuses(
            "(?s)cannot capture this process.*wrote no GPU trace",
            *[*profile, "--capture", "env", "-u", "MTL_CAPTURE_ENABLED", "./app", "range"],
        )

    def test_refusals(self):
        self.refuses("No program", "cupel", "profile", "-o")
        self.refuses("Unknown option '--fast'", "cupel", "profile", "--fast", "./app")
        self.refuses("needs the metal device", "cupel", "profile", "--capture", "./app")
        self.refuses("would overwrite", "cupel", "profile", "-o", "app", "./app")
        self.refuses("Could not write 'no/x'", "cupel", "profile", "-o", "no/x", "./app")
        self.refuses("Could not run './none'", "cupel", "profile", "./none", status=127)
        self.assertFalse(Path("none.trace.json").exists())


if __name__ == "__main__":
    unittest.main()
