#!/usr/bin/env python3
"""Check every selector, C function and constant of cupel and its stand-in against the two tables,
which are derived from Apple's headers."""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEVICE = HERE.parents[1] / "src" / "device" / "metal"
STANDIN = HERE.parent / "standin"

# The tables leave IOKit out. A wrong answer from it only changes the reported number of cores.
UNLISTED_LIBRARY = "LIBRARY_IOKIT"
LIBRARIES = {
    "LIBRARY_OBJC": "(libobjc)",
    "LIBRARY_METAL": "(Metal)",
    "LIBRARY_SYSTEM": "(libSystem)",
}
OUR_SPELLINGS = {"id": "Id", "Class": "Id", "SEL": "Selector"}
TYPE = re.compile(r"(const )?(?:struct )?(\w+)(?: \{.*\})? *(\*?)")


def read_table(name: str) -> list[list[str]]:
    lines = (HERE / name).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")][1:]


def read_rows(path: Path, macro: str) -> list[list[str]]:
    rows = re.findall(rf"^{macro}\((.*)\)$", path.read_text(), re.MULTILINE)
    if not rows:
        sys.exit(f"{path} has no {macro} row")
    return [[cell.strip('"') for cell in row.split(", ")] for row in rows]


def our_type(declaration: str) -> str:
    """A type of the table, as cupel spells it: without comments, members or a name."""
    found = TYPE.match(re.sub(r" ?/\*.*?\*/", "", declaration))
    assert found, declaration
    const, name, star = found.groups()
    return f"{const or ''}{OUR_SPELLINGS.get(name, name)}{' *' if star else ''}"


def signature(row: list[str]) -> list[str]:
    arguments = [] if row[4] == "-" else row[4].split(" | ")
    return [our_type(declaration) for declaration in [row[3], *arguments]]


def first_macos(row: list[str]) -> int:
    major = 0 if row[6].startswith("<=") else int(row[6].split(".")[0])
    return major if major > 11 else 0


def main() -> int:
    calls = {(row[0], row[1], row[2]): row for row in read_table("metal-selectors.tsv")}
    values = {row[1]: int(row[2]) for row in read_table("metal-enums.tsv")}
    comparisons: list[tuple[str, object, object]] = []

    for path in (DEVICE / "selectors.def", STANDIN / "methods.def"):
        for owner, _, selector, since, *types in read_rows(path, "METHOD"):
            row = calls.get((owner, selector[1:], "class" if selector[0] == "+" else "instance"))
            apple = row and (first_macos(row), signature(row))
            comparisons.append((f"{owner} {selector}", (int(since), types), apple))

    for library, name, result, *parameters in read_rows(DEVICE / "functions.def", "FUNCTION"):
        if library != UNLISTED_LIBRARY:
            row = calls.get((LIBRARIES[library], name, "function"))
            types = [result, *(kind for kind in parameters if kind != "void")]
            comparisons.append((name, types, row and signature(row)))

    for folder in (DEVICE, STANDIN):
        for name, value in read_rows(folder / "constants.def", "CONSTANT"):
            comparisons.append((name, int(value), values.get(name.removeprefix("Mach_"))))

    wrong = [comparison for comparison in comparisons if comparison[1] != comparison[2]]
    for name, ours, theirs in wrong:
        print(f"{name}: cupel has {ours}, Apple has {theirs}")
    print(f"{len(comparisons) - len(wrong)} of {len(comparisons)} agree")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
