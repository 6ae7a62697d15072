#!/usr/bin/env python3
"""Write unicode_tables.inc from Python's copy of the Unicode Character Database."""

import textwrap
import unicodedata
from collections.abc import Callable
from pathlib import Path

CHARACTERS = [chr(code) for code in range(0x110000)]


def category(character: str) -> int:
    """The number of a Category in unicode.h."""
    group = "Z" if character in "\t\n\v\f\r\x85" else unicodedata.category(character)[0]
    return "LMNZ".index(group) if group in "LMNZ" else 4


def runs(value_of: Callable[[str], int]) -> list[str]:
    values = [value_of(character) for character in CHARACTERS]
    return [f"{at:#x},{value}" for at, value in enumerate(values) if values[at - 1 : at] != [value]]


def decompositions(composed_again: bool) -> list[str]:
    rows = []
    for character in CHARACTERS:
        parts = unicodedata.decomposition(character).split()
        canonical = parts and not parts[0].startswith("<")
        if canonical and unicodedata.is_normalized("NFC", character) == composed_again:
            codes = [ord(character), *(int(part, 16) for part in parts), 0]
            rows.append(",".join(f"{code:#x}" for code in codes[:3]))
    return rows


def table(kind: str, name: str, rows: list[str]) -> str:
    body = " ".join(f"{{{row}}}," for row in rows)
    lines = textwrap.fill(body, 100, initial_indent="    ", subsequent_indent="    ")
    return f"\nconstexpr {kind} {name}[] = {{\n{lines}\n}};\n"


Path(__file__).with_name("unicode_tables.inc").write_text(
    f"// Unicode {unicodedata.unidata_version}, as write_unicode_tables.py writes it.\n"
    + table("Run", "categories", runs(category))
    + table("Run", "combining_classes", runs(unicodedata.combining))
    + table("Decomposition", "compositions", decompositions(True))
    + table("Decomposition", "exclusions", decompositions(False))
)
