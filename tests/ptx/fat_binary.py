#!/usr/bin/env python3
"""Packs PTX into a fat binary of NVIDIA's format, for sm_89."""

import argparse
import ctypes
import struct
from pathlib import Path

FLAGS = {"plain": 0, "lz4": 0x2000, "zstd": 0x8000, "machine": 0}


def compress(text, form):
    out = ctypes.create_string_buffer(2 * len(text) + 100)
    if form == "lz4":
        size = ctypes.CDLL("liblz4.so.1").LZ4_compress_default(text, out, len(text), len(out))
    else:
        room, length = ctypes.c_size_t(len(out)), ctypes.c_size_t(len(text))
        size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(out, room, text, length, 3)
    return out.raw[:size]


def pad(data):
    return data + bytes(8 - len(data) % 8)


def pack(text, form):
    text = pad(text)
    contents = compress(text, form) if FLAGS[form] else text
    header = bytearray(64)
    struct.pack_into(
        "<HHIQ", header, 0, 2 if form == "machine" else 1, 0x101, 64, len(pad(contents))
    )
    struct.pack_into("<I", header, 28, 89)
    struct.pack_into("<Q", header, 40, 0x11 | FLAGS[form])
    if FLAGS[form]:
        struct.pack_into("<I", header, 16, len(contents))
        struct.pack_into("<Q", header, 56, len(text))
    entry = header + pad(contents)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entry)) + entry


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--form", choices=FLAGS, default="plain", help="machine: marked as SASS")
    parser.add_argument("output", type=Path)
    parser.add_argument("ptx", type=Path)
    options = parser.parse_args()
    options.output.write_bytes(pack(options.ptx.read_bytes(), options.form))
