"""gdb in a kernel that was built with -G."""

import re
import sys
import unittest

from case import HERE, STANDIN, Case, needs_standin, run

SOURCE = HERE / "debugged.cu"
LINES = {
    found[1]: number
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"; +// (\w+)$", line))
}
RESULTS = "results 1449 1468\n"
needs_gdb = unittest.skipIf(sys.platform == "darwin", "gdb does not run on Apple silicon")


def debug(*commands):
    """Gives what gdb printed, and each value among that."""
    options = [word for command in ("start", *commands) for word in ("-ex", command)]
    output = run("gdb", "-nx", "-batch", *options, "./app", DEBUGINFOD_URLS="").stdout
    return output, re.findall(r"^\$\d+ = (.*)$", output, re.MULTILINE)


class Debugger(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("nvcc", "-g", "-G", SOURCE, "-o", "app")

    @needs_gdb
    def test_variables_of_one_thread(self):
        wanted = {
            "i": "69",
            "n": "128",
            "threadIdx": "{x = 5, y = 0, z = 0}",
            "blockIdx.x": "1",
            "blockDim.x * gridDim.x": "128",
            "pair": "{low = 138, high = 140}",
            "in[3]": "6",
            "tile[2]": "132",
            "*next": "140",
            "marks[3]": "-67",
            "weights": "{1, 2, 3, 4}",
            "sum": "1390",
        }
        output, values = debug(
            f"break debugged.cu:{LINES['store']} if i == 69",
            "continue",
            *(f"print {expression}" for expression in wanted),
            "set variable sum = 1",
            "continue",
        )
        self.assertRegex(output, rf"Breakpoint 2, smooth \(.*debugged.cu:{LINES['store']}\n")
        self.assertEqual(values, list(wanted.values()))
        self.assertIn("results 60 1468\n", output)

    @needs_gdb
    def test_steps_follow_one_thread(self):
        output, values = debug(
            f"tbreak debugged.cu:{LINES['first']} if threadIdx.x == 37",
            "continue",
            *["next"] * 8,
            "step",
            "next",
            "backtrace 2",
            "print pair",
            "print span",
            *["next"] * 2,
            "print k",
            "print i",
        )
        self.assertRegex(
            output, rf"#0  blend .*:{LINES['blended']}\n#1  smooth .*:{LINES['call']}\n"
        )
        self.assertEqual(values, ["{low = 74, high = 76}", "2", "1", "37"])

    def test_results_do_not_depend_on_a_debugger(self):
        for watched in 0, 1:
            self.assertEqual(run("./app", CUPEL_DEBUG=watched).stdout, RESULTS)

    @needs_standin
    def test_metal_says_that_it_shows_nothing(self):
        result = run(STANDIN, "./app", CUPEL_DEBUG=1)
        self.assertEqual(result.stdout, RESULTS)
        self.assertIn("use CUPEL_DEVICE=cpu", result.stderr)


if __name__ == "__main__":
    unittest.main()
