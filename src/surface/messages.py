"""Usage: messages.py SOURCE-FOLDER OUTPUT

Lists the messages in cupel's sources, as Markdown. A message is the text in a call of one of
REPORTERS, or any sentence in the form "problem; remedy". One that names no remedy of its own is
listed under the remedy of its area.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each function that reports, and the place of its message among the arguments.
REPORTERS = {
    "device_fail": 2,
    "diagnose_error": 2,
    "diagnose_warning": 2,
    "library_unsupported": 1,
    "ptx_fail": 1,
    "ptx_syntax_error": 1,
    "refuse": 3,
    "report_fatal": 0,
    "report_warning": 0,
    "runtime_report": 1,
    "runtime_say": 0,
    "source_error": 2,
}

# The first area that has a file's folder takes its messages.
AREAS = [
    ("nvcc and cupel", ["driver", "nvrtc"], "Correct the command, or the file that it names."),
    (
        "PTX",
        ["compiler/ptx"],
        "Correct the PTX at that line; `cupel surface ptx` lists the opcodes.",
    ),
    ("Device code", ["compiler", "image"], "Rewrite the construct that the message names."),
    ("Runtime", ["runtime", "service", "support"], "Correct the call or setting that is named."),
    ("Devices", ["device"], "Run `cupel doctor`, and try `CUPEL_DEVICE=cpu`."),
    ("MSL", ["mslc"], "Correct your MSL, or report the kernel if cupel wrote it."),
    ("Libraries", ["libs"], "Use another call or type; `cupel surface libraries` lists the calls."),
]

STRING = r'"(?:\\.|[^"\\\n])*"'
TOKEN = re.compile(rf"/\*.*?\*/|//[^\n]*|'(?:\\.|[^'\\])+'|(?:{STRING}\s*)+|\w+|\S", re.DOTALL)
CONVERSION = re.compile(r"%[-+#0-9.*]*(?:hh?|ll?|z)?[a-zA-Z]")
SENTENCE_WITH_REMEDY = re.compile(r"[^{}=;\n]+ [^{}=;\n]+ [^{}=;\n]+; [a-z]+ [^{};\n]+\n?")


def literal(token: str) -> str:
    text = "".join(part[1:-1] for part in re.findall(STRING, token))
    return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], text)


def messages(source: str) -> Iterator[str]:
    calls: list[tuple[str, int]] = []  # each open bracket's function, and its argument so far
    previous = ""
    for token in TOKEN.findall(source):
        if token == "(":
            calls.append((previous, 0))
        elif token == ")" and calls:
            calls.pop()
        elif token == "," and calls:
            calls[-1] = (calls[-1][0], calls[-1][1] + 1)
        elif token.startswith('"'):
            text = literal(token)
            function, place = calls[-1] if calls else ("", 0)
            if function == "library_unsupported" and place == REPORTERS[function]:
                yield f"%s: {text} is not supported"
            elif function == "fprintf" and text.startswith("cupel: ") and "=%" not in text:
                yield text
            elif REPORTERS.get(function) == place or SENTENCE_WITH_REMEDY.fullmatch(text):
                yield text
        previous = token


def as_markdown(message: str) -> str:
    words = CONVERSION.sub("…", message.removeprefix("cupel: ")).replace("%%", "%").split()
    text = " ".join(words)
    return re.sub(r"[|<*`\\]|__", lambda mark: "".join("\\" + c for c in mark[0]), text)


def section(title: str, remedy: str, found: set[str]) -> str:
    parts = [text.partition("; ") for text in sorted(found) if re.search("[a-z]{2}", text)]
    rows = "".join(f"| {problem} | {own} |\n" for problem, _, own in parts if own)
    others = "".join(f"- {problem}\n" for problem, _, own in parts if not own)
    table = f"| Message | Remedy |\n|---|---|\n{rows}\n" if rows else ""
    return f"## {title}\n\n{table}For a message that gives no remedy: {remedy}\n\n{others}"


def main(root: str, output: str) -> None:
    found: dict[str, set[str]] = {title: set() for title, _, _ in AREAS}
    for path in Path(root).rglob("*.[ch]"):
        name = path.relative_to(root)
        if name.is_relative_to("driver/mend"):  # it quotes clang's messages
            continue
        for title, folders, _ in AREAS:
            if any(name.is_relative_to(folder) for folder in folders):
                found[title].update(map(as_markdown, messages(path.read_text("utf-8"))))
                break
    sections = [section(title, remedy, found[title]) for title, _, remedy in AREAS]
    Path(output).write_text("\n".join(["# Diagnostics\n", *sections]), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
