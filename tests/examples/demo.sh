#!/usr/bin/env bash
# The demo passes and writes a sound PNG, and hashhunt agrees with another MD5.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/../driver/common.sh"

mentions '^device: quilp ' "$repository/examples/run" 'built examples'
cd 'built examples'
mentions 'variant=recovered' cat tensor_multiply.trace
prints 272 python3 -c '
import struct, zlib
data = open("path_tracer.png", "rb").read()
size = struct.unpack(">I", data[33:37])[0]
assert data[41 + size:45 + size] == struct.pack(">I", zlib.crc32(data[37:41 + size]))
print(len(zlib.decompress(data[41:41 + size])) // (3 * 640 + 1))'

for word in a zz mrow; do
    mentions "^device: $word " ./hashhunt "$(python3 -c "import hashlib; print(hashlib.md5(b'$word').hexdigest())")"
done
refuses 2 'not a digest' ./hashhunt 12345
