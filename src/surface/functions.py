"""Usage: functions.py LLVM-NM FOLDER RUNTIME NVRTC LIBRARY...

Lists the functions that each shared library implements, as Markdown files in FOLDER. A function
that exists only for programs to link against is a weak symbol, and is left out.
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

# The same function with another ABI version, or with the per-thread default stream.
VARIANT = re.compile(r"(_v\d+)?(_pt[ds][sz])?$")


def implemented(nm: str, library: str, pattern: str) -> list[str]:
    is_mach_o = library.endswith(".dylib")
    # Only the long form tells that a Mach-O symbol is weak.
    form = "--format=darwin" if is_mach_o else "--dynamic"
    command = [nm, "--extern-only", "--defined-only", form, library]
    symbols = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    strong = r"\(__TEXT,__text\) external _(\w+)" if is_mach_o else r" T (\w+)"
    names = {VARIANT.sub("", name) for name in re.findall(strong, symbols)}
    return sorted(name for name in names if re.match(pattern, name))


def section(heading: str, names: list[str]) -> str:
    listing = textwrap.fill(" ".join(f"`{name}`" for name in names), 100, break_long_words=False)
    return f"{heading}\n\n{len(names)} functions:\n\n{listing}\n"


def main(nm: str, folder: str, runtime: str, nvrtc: str, *libraries: str) -> None:
    sections = [
        section("## " + Path(library).name.split(".")[0], implemented(nm, library, "[a-z]+[A-Z]"))
        for library in libraries
    ]
    pages = {
        "runtime": section("# Runtime API", implemented(nm, runtime, "cuda[A-Z]")),
        "driver": section("# Driver API", implemented(nm, runtime, "cu[A-Z]")),
        "nvrtc": section("# NVRTC", implemented(nm, nvrtc, "nvrtc")),
        "libraries": "\n".join(["# Libraries\n", *sections]),
    }
    for topic, text in pages.items():
        Path(folder, f"{topic}.md").write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
