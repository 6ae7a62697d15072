"""Writes .metallib containers, laid out as Apple's tools lay them out."""

import hashlib
import struct
from dataclasses import dataclass

END = b"ENDT"


@dataclass
class Function:
    name: str
    code: bytes
    kind: int = 2
    air: tuple = (2, 6)
    language: tuple = (3, 1)
    public: bytes = b""
    private: bytes = b""


def tag(name, value):
    return name.encode() + struct.pack("<I" if name == "RBUF" else "<H", len(value)) + value


def group(tags, counts_itself=True):
    return struct.pack("<I", len(tags) + 4 + 4 * counts_itself) + tags + END


def wrap(code):
    bitcode = b"BC\xc0\xde" + code
    module = struct.pack("<5I", 0x0B17C0DE, 0, 20, len(bitcode), 0xFFFFFFFF) + bitcode
    return module + bytes(-len(module) % 16)


def library(functions, macos=14, name=None, old=False):
    """A `name` brings the optional sections. `old` is version 1.2.2's layout, for iOS."""
    entries, sections = b"", [b"", b"", b""]
    reflection = struct.pack("<I", len(functions))
    for function in functions:
        module = wrap(function.code)
        size = tag("MDSZ", struct.pack("<Q", len(module)))
        places = tag("OFFT", struct.pack("<3Q", *map(len, sections)))
        places += tag("VERS", struct.pack("<4H", *function.air, *function.language))
        entries += group(
            tag("NAME", function.name.encode() + b"\0")
            + tag("TYPE", bytes([function.kind]))
            + tag("HASH", hashlib.sha256(module).digest())
            + (size + places if old else places + size)
            + (tag("RFLT", struct.pack("<Q", len(reflection))) if name else b"")
        )
        sections[0] += group(function.public, not old)
        sections[1] += group(function.private, not old)
        sections[2] += module
        reflection += group(tag("RBUF", b"AIRR"))

    optional = (
        {"HDYN": tag("NAME", name.encode() + b"\0") + END, "RLST": reflection} if name else {}
    )
    ending = b"" if old else tag("UUID", bytes(16)) + END
    offset = 88 + 4 + len(entries) + 22 * len(optional) + len(ending)
    spans = []
    for section in [*sections, *optional.values()]:
        spans.append(struct.pack("<2Q", offset, len(section)))
        offset += len(section)
    versions = (1, 2, 2, 0, 0, 0, 0, 0) if old else (0x8001, 2, 7, 0, 0x81, macos, 0, 0)
    header = b"MTLB" + struct.pack("<3H2BH2B3Q", *versions, offset, 88, len(entries))
    extension = b"".join(map(tag, optional, spans[3:])) + ending
    parts = [header, *spans[:3], struct.pack("<I", len(functions)), entries, extension]
    return b"".join([*parts, *sections, *optional.values()])


def fat_archive(slices):
    """Of pairs of a CPU type and contents."""
    header, offset = struct.pack(">2I", 0xCBFEBABE, len(slices)), 8 + 20 * len(slices)
    for kind, contents in slices:
        header += struct.pack(">5I", kind, 9, offset, len(contents), 0)
        offset += len(contents)
    return header + b"".join(contents for _, contents in slices)
