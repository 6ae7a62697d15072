#!/usr/bin/env python3
"""Writes a CUDA program that runs random functions on host and device, and compares them.

They have irreducible control flow, recursion, indirect calls, integers of every width, and
pointers that lie in a different address space from one lane to the next.
"""

import argparse
import random
from pathlib import Path

WIDTHS = {f"{sign}{bits}": bits for sign in "iu" for bits in (8, 16, 32, 64, 128)}
TYPES = list(WIDTHS)
OPERATIONS = """add subtract multiply quotient modulo left right least order distance high_product
    rotate checked_sum checked_difference checked_product count_bits reverse through<float>
    through<double>""".split()
POINTERS = ["first", "second", "third"]
SPACES = ["global", "shared", "local"]
PARAMETERS = "(u64 seed, u8 *global, u8 *shared, u8 *local)"


class Function:
    def __init__(self, generator: random.Random, callees: list[str], blocks: int) -> None:
        self.random = generator
        self.callees = callees
        self.blocks = blocks
        self.variables = [generator.choice(TYPES) for _ in range(5)]

    def variable(self) -> str:
        return f"v{self.random.randrange(len(self.variables))}"

    def pointer(self) -> str:
        return self.random.choice(POINTERS + SPACES)

    def constant(self, kind: str) -> str:
        bits = self.random.randrange(WIDTHS[kind] + 1)
        value = self.random.choice([self.random.getrandbits(bits), (1 << bits) - 1, 1 << bits >> 1])
        return f"{kind}(u128({value >> 64}ULL) << 64 | {value % 2**64}ULL)"

    def condition(self, depth: int = 1) -> str:
        kind = self.random.choice(TYPES)
        value = self.expression(kind, depth)
        match self.random.randrange(8):
            case 0:
                return f"({self.pointer()} == {self.pointer()} || {value} % 3)"
            case 1 | 2 | 3:
                return f"(mix(seed, {value}) & {self.random.choice([1, 3, 6])})"
        return f"({value} {self.random.choice(['<', '>=', '>'])} {self.expression(kind, 0)})"

    def expression(self, kind: str, depth: int = 2) -> str:
        if depth == 0:
            leaf = self.variable() if self.random.randrange(4) else self.constant(kind)
            return f"{kind}({leaf})"
        own = self.random.choice([kind, self.random.choice(TYPES)])
        a, b = (self.expression(own, self.random.randrange(depth)) for _ in range(2))
        match self.random.randrange(10):
            case 0:
                return f"{kind}({self.condition(depth - 1)} ? {a} : {b})"
            case 1:
                return f"{kind}({a} {self.random.choice(['&', '|', '^', '& ~'])} {b})"
            case 2:
                load = self.random.choice(["load", "load_unaligned"])
                return f"{kind}({load}<{own}>({self.pointer()}, {a}))"
        return f"{kind}({self.random.choice(OPERATIONS)}({a}, {b}))"

    def call(self) -> str:
        a, b = self.random.choice(self.callees), self.random.choice(self.callees)
        callee = self.random.choice([a, f"({self.condition(0)} ? {a} : {b})"])
        spaces = ", ".join(self.pointer() for _ in SPACES)
        # The top bits of a seed count the calls that may still nest.
        seed = f"(seed >> 62) - 1 << 62 | {self.expression('u32', 1)}"
        return f"if (seed >> 62) {self.variable()} ^= {callee}({seed}, {spaces});"

    def memory_statement(self) -> str:
        kind, pointer, index = self.random.choice(TYPES), self.pointer(), self.expression("u32", 0)
        value, target = self.expression(kind, 1), self.random.choice(POINTERS)
        operand = self.expression(self.random.choice(["u8", "i16", "u32", "i32", "i64"]), 0)
        operation = self.random.choice(["fetch_add", "exchange_if_even"])
        atomic = f"{operation}({pointer}, {index}, {operand})"
        return self.random.choice(
            [
                f"store({pointer}, {index}, {value});",
                f"store_unaligned({pointer}, {index}, {value});",
                f"{atomic};",
                f"{self.variable()} ^= {atomic};",
                f"move_bytes({pointer}, {self.pointer()}, {index});",
                f"{target} = {self.condition(0)} ? {pointer} : {self.pointer()};",
                f"table[{index} % 3] = {pointer}, {target} = table[u32({value}) % 3];",
                f"record = revise(record, {index}), record.pointer = {pointer};",
            ]
        )

    def jump(self) -> str:
        return f"{{ if (--fuel < 0) goto end; goto block{self.random.randrange(self.blocks)}; }}"

    def statement(self, depth: int, in_loop: bool = False) -> str:
        def body(looping: bool = in_loop) -> str:
            count = self.random.randint(1, 2)
            return f"{{ {' '.join(self.statement(depth - 1, looping) for _ in range(count))} }}"

        match self.random.randrange(12 if depth else 8):
            case 0 | 1:
                return self.memory_statement()
            case 2:
                ways = [self.jump()] + (["break;", "continue;"] if in_loop else [])
                return f"if {self.condition()} {self.random.choice(ways)}"
            case 3 if self.callees:
                return self.call()
            case 8 | 9:
                return f"if {self.condition()} {body()} else {body()}"
            case 10:
                return f"for (u32 i = {self.expression('u32', 0)} % 4; i--;) {body(True)}"
            case 11:
                return (
                    f"switch ({self.expression('u32', 1)} % 5) {{ case 0: {body()} "
                    f"case 1: {body()} break; case 3: {self.jump()} default: {body()} }}"
                )
        target = self.random.randrange(len(self.variables))
        return f"v{target} ^= {self.expression(self.variables[target])};"

    def lines(self) -> list[str]:
        lines = [
            f"{kind} v{i} = {kind}(u128(mix(seed, {i})) * mix(seed, {i + 9}) >> seed % 128);"
            for i, kind in enumerate(self.variables)
        ]
        lines += [f"u8 *{name} = {self.random.choice(SPACES)};" for name in POINTERS]
        lines += ["u8 *table[] = {global, shared, local};", "Record record = {local, -3, seed};"]
        lines += [f"int fuel = {2 * self.blocks};", f"if {self.condition()} {self.jump()}"]
        for block in range(self.blocks):
            lines += [f"block{block}:", self.statement(1), self.statement(0)]
            lines += [f"if {self.condition(0)} {self.jump()}"]
        lines += ["end:", "seed = mix(record.large, fuel);"]
        lines += [f"seed = mix(seed, v{i});" for i in range(len(self.variables))]
        return [*lines, "return seed;"]


def program(seed: int) -> list[str]:
    generator = random.Random(seed)
    helpers = [f"helper_{seed}_{i}" for i in range(generator.choice([0, 0, 1, 2]))]
    functions = {f"APART u64 {name}": Function(generator, helpers, 1) for name in helpers}
    functions[f"BOTH u64 program_{seed}"] = Function(generator, helpers, generator.randint(2, 5))
    lines = [f"{head}{PARAMETERS};" for head in functions]
    for head, function in functions.items():
        lines += [head + PARAMETERS, "{", *(f"    {line}" for line in function.lines()), "}"]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first function's seed")
    parser.add_argument("count", type=int)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    lines = ['#include "random_programs.cuh"', *(line for seed in seeds for line in program(seed))]
    lines += ["int main()", "{", "    bool good = true;"]
    lines += [f"    good &= agrees<program_{seed}>({seed});" for seed in seeds]
    options.output.write_text("\n".join([*lines, "    return !good;", "}", ""]))


if __name__ == "__main__":
    main()
