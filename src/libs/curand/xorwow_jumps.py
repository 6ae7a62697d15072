#!/usr/bin/env python3
"""Writes include/cupel/curand/xorwow_jumps.def to standard output.

XORWOW's shift register is linear over GF(2). Stepping it n times is therefore the same as adding up
the states, among its next 160, that the polynomial x^n picks modulo the characteristic polynomial.
"""

DEGREE = 160
WORD = 0xFFFFFFFF
SEQUENCE_LENGTH = 2**67


def output_bits(count: int) -> list[int]:
    words, bits = [1, 0, 0, 0, 0], []
    for _ in range(count):
        t = words[0] ^ words[0] >> 2
        words = [*words[1:], (words[4] ^ words[4] << 4 ^ t ^ t << 1) & WORD]
        bits.append(words[4] & 1)
    return bits


def characteristic_polynomial() -> int:
    """By Berlekamp and Massey's method, which finds it with its coefficients reversed."""
    current, previous, length, recent = 1, 1, 0, 0
    for index, bit in enumerate(output_bits(2 * DEGREE)):
        recent, previous = recent << 1 | bit, previous << 1
        if (current & recent).bit_count() & 1:
            corrected = current ^ previous
            if 2 * length <= index:
                length, previous = index + 1 - length, current
            current = corrected
    assert length == DEGREE
    return int(f"{current:0{DEGREE + 1}b}"[::-1], 2)


def multiply(a: int, b: int, modulus: int) -> int:
    product = 0
    for bit in reversed(range(DEGREE)):
        product <<= 1
        product ^= (modulus if product >> DEGREE else 0) ^ (a if b >> bit & 1 else 0)
    return product


def power_of_x(exponent: int, modulus: int) -> int:
    result = 1
    for bit in f"{exponent:b}":
        result = multiply(result, result, modulus)
        result = multiply(result, 2, modulus) if bit == "1" else result
    return result


def main() -> None:
    modulus = characteristic_polynomial()
    print("/* Written by src/libs/curand/xorwow_jumps.py. */")
    for unit in (1, SEQUENCE_LENGTH):
        for place in range(16):
            jumps = (power_of_x(unit * digit * 16**place, modulus) for digit in range(1, 16))
            rows = [
                ", ".join(f"0x{jump >> i & WORD:08x}" for i in range(0, DEGREE, 32))
                for jump in jumps
            ]
            print("{{" + "},\n {".join(rows) + "}},")


if __name__ == "__main__":
    main()
