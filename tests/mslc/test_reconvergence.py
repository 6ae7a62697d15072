"""simd_* functions act on the lanes that structured control flow makes active. Seeded random
programs of ifs, loops, breaks and returns are checked against a model with masks."""

import os
import random
import unittest
from collections.abc import Callable
from dataclasses import dataclass, field

import msl
import numpy as np

THREADS = 64 + 20
Mask = np.ndarray


@dataclass
class Simdgroup:
    values: np.ndarray
    broken: list[Mask] = field(default_factory=list)


# A statement's text, and its model: from the lanes that enter to the lanes that go on.
Statement = tuple[str, Callable[[Simdgroup, Mask], Mask]]


def ballot(mask: Mask) -> np.uint32:
    return np.uint32(sum(1 << int(lane) for lane in np.flatnonzero(mask)))


OPERATIONS: dict[str, Callable[[np.ndarray, Mask], np.ndarray | np.uint32]] = {
    "uint(simd_vote::vote_t(simd_active_threads_mask()))": lambda v, m: ballot(m),
    "uint(simd_vote::vote_t(simd_ballot(v & 16u)))": lambda v, m: ballot(m & (v & 16 != 0)),
    "simd_sum(v)": lambda v, m: v[m].sum(dtype=np.uint32),
    "simd_max(v)": lambda v, m: v[m].max(),
    "simd_broadcast_first(v)": lambda v, m: v[m][0],
    "simd_prefix_exclusive_sum(v)": lambda v, m: np.cumsum(v * m, dtype=np.uint32) - v,
    "uint(simd_sum(float(v & 255u)))": lambda v, m: (v[m] & 255).sum(dtype=np.uint32),
}


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def condition(self) -> tuple[str, Callable[[Simdgroup, Mask], Mask]]:
        first, second = (1 << self.random.randrange(8, 32) for _ in range(2))
        kind = self.random.randrange(4)
        if kind == 0:
            return (
                f"simd_xor(v) & {first}u",
                lambda s, m: m & bool(np.bitwise_xor.reduce(s.values[m]) & first),
            )
        if kind == 1:
            # The volatile load keeps the two tests apart, as two ways into one block.
            text = f"v & {first}u || (v + *zero) & {second}u"
            return text, lambda s, m: m & (s.values & (first | second) != 0)
        return f"v & {first}u", lambda s, m: m & (s.values & first != 0)

    def operation(self) -> Statement:
        text, model = self.random.choice(list(OPERATIONS.items()))
        factor = self.random.getrandbits(32) | 1

        def run(state: Simdgroup, mask: Mask) -> Mask:
            mixed = state.values * np.uint32(factor) + model(state.values, mask)
            state.values[mask] = mixed[mask]
            return mask

        return f"v = v * {factor}u + {text};", run

    def jump(self, in_loop: bool) -> Statement:
        word = self.random.choice(
            ["break", "break", "continue", "return"] if in_loop else ["return"]
        )
        bits = 3 << self.random.randrange(8, 31)

        def run(state: Simdgroup, mask: Mask) -> Mask:
            taken = mask & (state.values & bits == 0)
            if word != "return":
                state.broken[-1 if word == "break" else -2] |= taken
            return mask & ~taken

        action = "{ out[t] = v; return; }" if word == "return" else f"{word};"
        return f"if (!(v & {bits}u)) {action}", run

    def branch(self, depth: int, in_loop: bool) -> Statement:
        text, test = self.condition()
        first, run_first = self.block(depth, in_loop, 1)
        second, run_second = self.block(depth, in_loop, 0)

        def run(state: Simdgroup, mask: Mask) -> Mask:
            taken = test(state, mask)
            return run_first(state, taken) | run_second(state, mask & ~taken)

        return f"if ({text}) {{\n{first}}} else {{\n{second}}}", run

    def loop(self, depth: int) -> Statement:
        shift = self.random.randrange(8, 30)
        body, run_body = self.block(depth, True, 1)

        def run(state: Simdgroup, mask: Mask) -> Mask:
            counts, left = state.values >> shift & 3, np.zeros_like(mask)
            for turn in range(4):
                left |= mask & (counts == turn)
                state.broken += [np.zeros_like(mask), left]
                mask = run_body(state, mask & (counts > turn))
                left = state.broken.pop()
                mask = mask | state.broken.pop()
            return left

        start = f"for (uint n{depth} = (v >> {shift} & 3u) + *zero; n{depth}; n{depth}--)"
        return f"{start} {{\n{body}}}", run

    def block(self, depth: int, in_loop: bool, least: int) -> Statement:
        makers = [self.operation, self.operation, lambda: self.jump(in_loop)]
        if depth:
            makers += [lambda: self.branch(depth - 1, in_loop)] * 2 + [lambda: self.loop(depth - 1)]
        statements = [self.random.choice(makers)() for _ in range(self.random.randint(least, 3))]

        def run(state: Simdgroup, mask: Mask) -> Mask:
            for _, step in statements:
                mask = step(state, mask) if mask.any() else mask
            return mask

        return "".join(f"{text}\n" for text, _ in statements), run


class Reconvergence(unittest.TestCase):
    def check(self, seed: int) -> None:
        generator = Generator(seed)
        parts = [generator.block(3, False, 2), generator.operation()]
        source = f"""{msl.HEADER}
kernel void program(device uint *out, volatile device uint *zero,
                    uint t [[thread_index_in_threadgroup]]) {{
uint v = out[t];
{parts[0][0]}{parts[1][0]}
out[t] = v;
}}"""
        values = np.random.default_rng(seed).integers(0, 2**32, THREADS, dtype=np.uint32)
        expected = values.copy()
        for first in range(0, THREADS, 32):
            state = Simdgroup(expected[first : first + 32])
            mask = np.ones(len(state.values), bool)
            for _, step in parts:
                mask = step(state, mask) if mask.any() else mask
        msl.run(source, "program", [1], [THREADS], values, np.zeros(1, np.uint32))
        self.assertTrue(np.array_equal(values, expected), source)

    def test_random_programs(self) -> None:
        for seed in range(int(os.environ.get("PROGRAMS", "24"))):
            with self.subTest(seed=seed):
                self.check(seed)


if __name__ == "__main__":
    msl.main()
