#!/usr/bin/env python3
"""Writes the constants and polynomials of the math library. Needs mpmath.

Usage: constants.py float|double > constants_<type>.inc
       constants.py turns > constants_turns.inc

A polynomial has the lowest degree that meets its tolerance in a weighted least-squares fit at
Chebyshev nodes, which is within a few percent of the minimax one.
"""

import sys
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mpmath import mp

mp.prec = 400
NODE_COUNT = 64

Real = Any
Function = Callable[[Real], Real]


class Piece(NamedTuple):
    """An interval, and the zero of the function in or beside it, roughly."""

    low: float
    high: float
    zero: float | None = None


class Fit:
    """Minimises weight(x) * (p(x) - function(x)). The weight is relative error by default."""

    def __init__(self, function: Function, low: Real, high: Real, weight: Function | None = None):
        angles = (mp.pi * (i + 0.5) / NODE_COUNT for i in range(NODE_COUNT))
        self.nodes = [low + (high - low) * (1 + mp.cos(angle)) / 2 for angle in angles]
        self.values = [function(x) for x in self.nodes]
        self.weights = [
            weight(x) if weight else 1 / y for x, y in zip(self.nodes, self.values, strict=True)
        ]
        terms = [w * w for w in self.weights]
        self.moments, self.projections = [], []
        for _ in range(NODE_COUNT):
            self.moments.append(mp.fsum(terms))
            self.projections.append(mp.fdot(terms, self.values))
            terms = [term * x for term, x in zip(terms, self.nodes, strict=True)]

    def solve(self, count: int, rounded: Function) -> list[Real]:
        """Rounds the lowest coefficient first, so that the higher ones make up for it."""
        rows = [[*self.moments[i : i + count], self.projections[i]] for i in range(count)]
        for pivot in reversed(range(count)):
            for i in range(pivot):
                factor = rows[i][pivot] / rows[pivot][pivot]
                rows[i] = [a - factor * b for a, b in zip(rows[i], rows[pivot], strict=True)]
        found: list[Real] = []
        for i, row in enumerate(rows):
            found.append(rounded((row[-1] - mp.fdot(row[:i], found)) / row[i]))
        return found

    def count_for(self, tolerance: Real) -> int:
        for count in range(2, NODE_COUNT // 2):
            highest_first = self.solve(count, mp.mpf)[::-1]
            samples = zip(self.nodes, self.values, self.weights, strict=True)
            if all(abs(w * (mp.polyval(highest_first, x) - y)) < tolerance for x, y, w in samples):
                return count
        raise ValueError("no polynomial of a sensible degree fits")


class Writer:
    """Prints C declarations for one precision. Tolerances are in units of 2^-bits."""

    def __init__(self, single: bool):
        self.single = single
        self.bits = 24 if single else 53

    def rounded(self, value: Real, spare_bits: int = 0) -> Real:
        with mp.workprec(self.bits - spare_bits):
            return +mp.mpf(value)

    def listed(self, values: Sequence[Real]) -> str:
        def literal(value: Real) -> str:
            digits, exponent = float(self.rounded(value)).hex().split("p")
            return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'F' * self.single}"

        return ", ".join(literal(value) for value in values)

    def wrapped(self, text: str) -> str:
        return textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="    ")

    def scalar(self, name: str, value: Real) -> None:
        print(f"static const real {name} = {self.listed([value])};")

    def pair(self, name: str, value: Real, spare_bits: int = 0) -> None:
        high = self.rounded(value, spare_bits)
        print(f"static const Pair {name} = {{{self.listed([high, value - high])}}};")

    def polynomial(self, name: str, fit: Fit, tolerance: float = 0.15, count: int = 0) -> int:
        count = count or fit.count_for(mp.ldexp(tolerance, -self.bits))
        print(f"static const real {name}[] = {{")
        print(self.wrapped(self.listed(fit.solve(count, self.rounded))) + "\n};")
        return count

    def piecewise(self, name: str, parts: Sequence[tuple[Function, Piece]]) -> None:
        """Rows as `piecewise` in real.h reads them."""
        fitted = [self.fit_piece(function, piece) for function, piece in parts]
        tolerance = mp.ldexp(0.25, -self.bits)
        count = max(fit.count_for(tolerance) + len(head) - 4 for head, fit in fitted)
        print(f"static const real {name}[][{count + 4}] = {{")
        for head, fit in fitted:
            row = head + fit.solve(count + 4 - len(head), self.rounded)
            print(self.wrapped(f"{{{self.listed(row)}}},"))
        print("};")

    def fit_piece(self, function: Function, piece: Piece) -> tuple[list[Real], Fit]:
        if piece.zero is None:
            centre = self.rounded((piece.low + piece.high) / 2)
            value = self.rounded(function(centre))
            return [piece.low, centre, 0, value], Fit(
                lambda t: function(centre + t) - value,
                piece.low - centre,
                piece.high - centre,
                lambda t: 1 / function(centre + t),
            )
        zero = mp.mpf(piece.zero)
        if function(zero) != 0:
            zero = mp.findroot(function, zero)
        return [piece.low, zero, zero - self.rounded(zero), 0, 0], Fit(
            lambda t: function(zero + t) / t, piece.low - zero, piece.high - zero
        )


def of_square(function: Function, limit: Real, weight: Function | None = None) -> Fit:
    """A fit in x * x, for x from 0 to the limit."""
    return Fit(
        lambda z: function(mp.sqrt(z)),
        0,
        mp.mpf(limit) ** 2,
        (lambda z: weight(mp.sqrt(z))) if weight else None,
    )


def odd_tail(function: Function, limit: Real) -> Fit:
    """P in function(x) = x + x^3 P(x^2)."""
    return of_square(lambda x: (function(x) - x) / x**3, limit, lambda x: x**3 / function(x))


def exponentials(out: Writer) -> None:
    out.pair("LN2", mp.ln2)
    out.pair("LOG2_E", 1 / mp.ln2)
    out.pair("LOG10_2", mp.log10(2))
    out.scalar("LOG2_10", mp.log(10, 2))
    half = 0.5001 * mp.ln2
    tail = Fit(lambda r: (mp.expm1(r) - r) / r**2, -half, half, lambda r: r * r / mp.expm1(r))
    out.polynomial("EXP", tail, 0.25)
    for base in (2, 10):
        rate = mp.log(base)
        fit = Fit(lambda r, k=rate: mp.expm1(k * r) / r, -half / rate, half / rate, lambda r: r)  # type: ignore[misc]
        out.polynomial(f"EXP{base}", fit)
    limit = 0.625 if out.single else 0.8125
    out.scalar("TANH_LIMIT", limit)
    out.polynomial("TANH", odd_tail(mp.tanh, limit))


def logarithms(out: Writer) -> None:
    out.pair("SHORT_LN2", mp.ln2, 8 if out.single else 11)
    out.pair("LOG10_E", 1 / mp.ln10)
    out.pair("TWO_THIRDS", mp.mpf(2) / 3)
    out.pair("SQRT_HALF", mp.sqrt(0.5))
    fit = of_square(lambda s: 2 * (mp.atanh(s) - s - s**3 / 3) / s**5, 0.1716, lambda s: s**4 / 2)
    out.polynomial("LOG", fit, 2e-3 if out.single else 2e-4)
    if out.single:
        low, high = mp.sqrt(0.5) - 1, mp.sqrt(2) - 1
        fit = Fit(lambda f: (mp.log1p(f) - f) / f**2, low, high, lambda f: f * f / mp.log1p(f))
        out.polynomial("LOG_DIRECT", fit, 0.3)


def trigonometry(out: Writer) -> None:
    out.pair("HALF_PI", mp.pi / 2)
    rest = mp.pi / 2 - out.rounded(mp.pi / 2)
    out.scalar("HALF_PI_REST", rest - out.rounded(rest))
    out.scalar("TWO_OVER_PI", 2 / mp.pi)
    limit = 1.005 * mp.pi / 4
    cosine = of_square(lambda x: (mp.cos(x) - 1) / x**2, limit, lambda x: x * x / mp.cos(x))
    out.polynomial("SIN", odd_tail(mp.sin, limit), count=out.polynomial("COS", cosine))
    out.polynomial("ASIN", odd_tail(mp.asin, 0.5))
    out.polynomial("ATAN", odd_tail(mp.atan, 1), 0.4)
    if out.single:
        out.polynomial("SIN_OF_TURNS", of_square(lambda u: mp.sinpi(2 * u) / u, 0.25), 0.5)


def erfcx(x: Real) -> Real:
    return mp.exp(x * x) * mp.erfc(x)


def erfinv_ratio(w: Real) -> Real:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    target = -w - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - target, mp.sqrt(w)) / x


def error_functions(out: Writer) -> None:
    out.polynomial("ERF", of_square(lambda x: mp.erf(x) / x - 1, 1, lambda x: x / mp.erf(x)), 0.5)
    limit = 4 if out.single else 6
    out.scalar("ERF_LIMIT", limit)
    fit = Fit(lambda t: mp.log(mp.erfc(1 + t)), 0, limit - 1, lambda t: mp.erfc(1 + t) ** 0.9)
    out.polynomial("LOG_ERFC", fit, 0.5)

    pivot = 2 if out.single else 4
    out.scalar("ERFCX_PIVOT", pivot)

    def excess(q: Real) -> Real:
        x = pivot * (1 + q) / (1 - q)
        return (1 + 2 * x) * erfcx(x) - 1

    out.polynomial("ERFCX", Fit(excess, -1, 1, lambda _: 1), 0.5)
    octaves = [Piece(2, 4), Piece(4, 8), Piece(8, 12)]
    if not out.single:
        octaves[-1:] = [Piece(8, 16), Piece(16, 28)]
    out.piecewise("ERFINV_CENTRE", [(erfinv_ratio, Piece(0, 1)), (erfinv_ratio, Piece(1, 4))])
    out.piecewise("ERFINV_TAIL", [(lambda v: erfinv_ratio(v * v), piece) for piece in octaves])


def gamma(out: Writer) -> None:
    out.pair("LOG_PI", mp.log(mp.pi))
    out.pair("STIRLING_CONSTANT", (mp.log(2 * mp.pi) - 1) / 2)

    def correction(u: Real) -> Real:
        x = 1 / u
        return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x

    out.polynomial("STIRLING", of_square(correction, 0.125, lambda u: u))
    pieces = [Piece(0.75, 1.25, 1), Piece(1.25, 1.75), Piece(1.75, 2.75, 2)]
    out.piecewise("LOG_GAMMA", [(mp.loggamma, piece) for piece in pieces])


J_PIECES = [
    [(0, 1.5), (1.5, 3.5, 2.4), (3.5, 4.5), (4.5, 6.5, 5.5), (6.5, 8)],
    [(0, 1.5, 0), (1.5, 3), (3, 4.75, 3.8), (4.75, 6.25), (6.25, 8, 7)],
]
Y_PIECES = [
    [(0.5, 0.75), (0.75, 1.25, 0.9), (1.25, 2), (2, 3), (3, 5, 4), (5, 6.25), (6.25, 8, 7.1)],
    [
        (0.5, 0.75),
        (0.75, 1.125),
        (1.125, 1.75),
        (1.75, 3, 2.2),
        (3, 4.5),
        (4.5, 6.5, 5.4),
        (6.5, 8),
    ],
]


def bessel(out: Writer, order: int) -> None:
    def j(x: Real) -> Real:
        return mp.besselj(order, x)

    def y(x: Real) -> Real:
        return mp.bessely(order, x)

    def regular_part(x: Real) -> Real:
        return (y(x) - 2 / mp.pi * (mp.log(x) * j(x) - order / x)) / x**order

    def hankel(u: Real) -> Real:
        """P + iQ, at 1 / u."""
        return mp.besselk(order, -1j / u) * mp.sqrt(-2j / u / mp.pi) * mp.expj(-1 / u)

    def scaled_i(u: Real) -> Real:
        return mp.besseli(order, 1 / u) * mp.exp(-1 / u) / mp.sqrt(u)

    out.piecewise(f"J{order}", [(j, Piece(*piece)) for piece in J_PIECES[order]])
    out.piecewise(f"Y{order}", [(y, Piece(*piece)) for piece in Y_PIECES[order]])
    out.polynomial(f"Y{order}_REGULAR", of_square(regular_part, 0.5, lambda _: 1))
    root_pi = mp.sqrt(mp.pi)
    out.polynomial(f"P{order}", of_square(lambda u: hankel(u).real / root_pi, 0.125), 1)
    out.polynomial(f"Q{order}", of_square(lambda u: hankel(u).imag / u / root_pi, 0.125), 16)
    out.polynomial(f"I{order}", of_square(lambda x: mp.besseli(order, x) / x**order, 4), 0.5)
    pieces = [Piece(0, 1 / 16), Piece(1 / 16, 1 / 8), Piece(1 / 8, 1 / 4)]
    out.piecewise(f"I{order}_SCALED", [(scaled_i, piece) for piece in pieces])


def turns() -> None:
    word_count = 20
    with mp.workprec(64 * word_count + 64):
        bits = int(mp.ldexp(1 / (2 * mp.pi), 64 * (word_count - 1)))
    words = (f"0x{bits >> 64 * i & (2**64 - 1):016x}," for i in reversed(range(word_count)))
    print(textwrap.fill(" ".join(words), 100))


def main() -> None:
    if sys.argv[1:] not in (["float"], ["double"], ["turns"]):
        sys.exit(__doc__)
    print(f"/* Written by `constants.py {sys.argv[1]}`. */")
    if sys.argv[1] == "turns":
        turns()
        return
    out = Writer(sys.argv[1] == "float")
    for section in (exponentials, logarithms, trigonometry, error_functions, gamma):
        print()
        section(out)
    for order in (0, 1):
        print()
        bessel(out, order)


if __name__ == "__main__":
    main()
