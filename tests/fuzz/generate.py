"""Makes a kernel from a seed. Every kernel has one defined result, whatever the order of threads.

Each kernel draws a few features, so that it stays small and rare pairs of them meet often.
"""

import copy
import random
from dataclasses import dataclass, replace

from syntax import TALLIES, WIDTHS, Function, Kernel, Node, cast, constant, name

# The threads that are known to be together, or to agree on a value. GROUP is a part of a warp.
THREAD, GROUP, WARP, BLOCK = range(4)
SHAPES = [(32, 1), (64, 1), (64, 1), (45, 1), (16, 4), (7, 9), (33, 2), (96, 1)]
FEATURES = {
    "gotos": 0.5,
    "exits": 0.3,
    "barriers": 0.45,
    "warps": 0.45,
    "meetings": 0.2,
    "pointers": 0.35,
    "atomics": 0.3,
    "locks": 0.08,
    "calls": 0.15,
    "int128": 0.15,
    "dear": 0.15,
}
CHEAP = "add subtract multiply both either differ left right least order distance rotate".split()
DEAR = """quotient modulo high_product checked_sum checked_difference checked_product count_bits
    reverse through_float through_double""".split()
SHUFFLES = ["shuffle_index", "shuffle_up", "shuffle_down", "shuffle_xor", "swap_in_memory"]
VOTES = "ballot any all match_any match_all sum minimum maximum parity".split()
ATOMICS = "Add Exch Min Max And Or Xor CAS".split()
POINTERS = ["first", "second"]
SPACES = ["global", "shared", "local"]


@dataclass(frozen=True)
class Scope:
    level: int
    mask: str = "all_lanes"
    jumps: tuple = ()  # the details of each jump that keeps these threads together
    counters: tuple = ()  # the name and level of each enclosing loop's counter

    def narrowed(self, level: int) -> "Scope":
        return self if level == self.level else replace(self, level=level, jumps=())


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.choice = self.random.choice
        self.features = {key for key, odds in FEATURES.items() if self.random.random() < odds}
        self.shape = self.choice(SHAPES)
        self.kinds = [k for k, bits in WIDTHS.items() if bits < 128 or "int128" in self.features]
        self.operations = CHEAP + DEAR * ("dear" in self.features)
        # The level at which each function is called. Only those of THREAD may recurse.
        self.levels = [BLOCK]
        if "calls" in self.features:
            self.levels += [self.choice([THREAD, THREAD, BLOCK]), THREAD][: self.choice([1, 2])]
        self.numbers = 0

    def number(self) -> int:
        self.numbers += 1
        return self.numbers

    def variable(self) -> str:
        return self.choice(list(self.variables))

    def leaf(self, scope: Scope, level: int) -> Node:
        if level == THREAD and self.random.randrange(5):
            variable = self.variable()
            return name(self.variables[variable], variable)
        known = [("of_block", BLOCK), ("of_warp", WARP), ("of_warp", WARP), (scope.mask, GROUP)]
        known = [pair for pair in known if pair[0] != "all_lanes"]
        known += [("thread", THREAD), ("threadIdx.x", THREAD), *scope.counters]
        return name("u32", self.choice([text for text, own in known if own >= level]))

    def literal(self, kind: str) -> Node:
        bits = self.random.randrange(WIDTHS[kind] + 1)
        value = self.choice([self.random.getrandbits(bits), (1 << bits) - 1, 1 << bits >> 1])
        return constant(kind, value)

    def pointer(self, scope: Scope, depth: int = 1) -> Node:
        match self.random.randrange(6) if depth else None:
            case 0:
                sides = [self.pointer(scope, 0), self.pointer(scope, 0)]
                return Node("choose", "pointer", (), [self.condition(scope), *sides])
            case 1:
                return Node("table", "pointer", (), [self.value(scope, "u32", 0)])
        return name("pointer", self.choice(POINTERS * 2 + SPACES))

    def condition(self, scope: Scope, level: int = THREAD, depth: int = 1) -> Node:
        kind = self.choice(self.kinds)
        value = cast(kind, self.leaf(scope, level))
        match self.random.randrange(10):
            case 0 if depth:
                sides = [self.condition(scope, level, 0) for _ in range(2)]
                return Node("logic", "bool", (self.choice(["&&", "||"]),), sides)
            case 1 if level == THREAD and "pointers" in self.features:
                return Node("same", "bool", (), [self.pointer(scope, 0), self.pointer(scope, 0)])
            case 2 if level == THREAD:
                lane = name("u32", self.choice(["thread", "threadIdx.x"]))
                bound = constant("u32", self.choice([1, 5, 16, 32, 40]))
                return Node("compare", "bool", (self.choice(["<", ">="]),), [lane, bound])
            case 3 | 4:
                other = self.value(scope, kind, depth, level)
                return Node("compare", "bool", (self.choice(["<", ">=", ">"]),), [value, other])
        details = (self.random.getrandbits(32) | 1, self.choice([1, 2, 2, 3]))
        return Node("chance", "bool", details, [cast("u32", value)])

    def value(self, scope: Scope, kind: str, depth: int = 2, level: int = THREAD) -> Node:
        if depth == 0:
            return cast(kind, self.leaf(scope, level))
        own = self.choice([kind, self.choice(self.kinds)])
        a, b = (self.value(scope, own, self.random.randrange(depth), level) for _ in range(2))
        b = self.choice([b, b, self.literal(own)])
        match self.random.randrange(8):
            case 0:
                node = Node("choose", own, (), [self.condition(scope, level, 0), a, b])
            case 1 | 2 if level == THREAD and "pointers" in self.features:
                how = self.choice(["load", "load", "load_unaligned", "relay"])
                node = Node("load", own, (how,), [self.pointer(scope), cast("u32", a)])
            case _:
                node = Node("operation", own, (self.choice(self.operations),), [a, b])
        return cast(kind, node)

    def assign(self, scope: Scope, _depth: int) -> Node:
        target = self.variable()
        if scope.level >= WARP and not self.random.randrange(4):
            target, level = self.choice([("of_warp", WARP), ("of_block", BLOCK)][: scope.level - 1])
            return Node("assign", "", (target,), [self.value(scope, "u32", 1, level)])
        return Node("assign", "", (target,), [self.value(scope, self.variables[target])])

    def access(self, scope: Scope, _depth: int) -> Node:
        pointer, index = self.pointer(scope), self.value(scope, "u32", 0)
        match self.random.randrange(8):
            case 0 | 1:
                return Node("point", "", (self.choice(POINTERS),), [pointer])
            case 2:
                return Node("file", "", (), [index, pointer])
            case 3:
                return Node("move", "", (), [pointer, self.pointer(scope), index])
        value = self.value(scope, self.choice(self.kinds), 1)
        how = self.choice(["store", "store", "store_unaligned"])
        return Node("store", "", (how,), [pointer, index, value])

    def space(self, scope: Scope, prefix: str = "") -> Node:
        sides = [name("pointer", prefix + space) for space in SPACES[:2]]
        # A thread that returns orders nothing, so others cannot tell when to read its tallies.
        if prefix and "exits" in self.features:
            return sides[0]
        return self.choice([*sides, Node("choose", "pointer", (), [self.condition(scope), *sides])])

    def atomic(self, scope: Scope, _depth: int) -> Node:
        if "pointers" not in self.features or self.random.randrange(2):
            which = self.random.randrange(len(TALLIES))
            value = self.value(scope, TALLIES[which][1], 1)
            return Node("tally", "", (which,), [self.space(scope, "counters_"), value])
        how, pointer = self.choice(ATOMICS), self.space(scope)
        kind = self.choice(["u32", "i32", "u64"] + ["i64"] * (how in ("Min", "Max")))
        if not self.random.randrange(3):
            how, pointer = self.choice(["AnyAdd", "AnyCAS"]), self.pointer(scope)
            kind = self.choice(["u8", "i16", "u32", "i64"])
        operands = [pointer, self.value(scope, "u32", 0), self.value(scope, kind, 0)]
        return Node("atomic", "", (self.variable(), how), operands)

    def locked(self, scope: Scope, _depth: int) -> Node:
        return Node("locked", "", (), [self.space(scope, "counters_"), self.value(scope, "u32", 1)])

    def barrier(self, scope: Scope, _depth: int) -> Node:
        if self.random.randrange(3):
            operands = [self.value(scope, "u32", 1), self.value(scope, "u32", 0)]
            return Node("exchange", "", (self.variable(),), operands)
        details = (self.choice(["of_block", self.variable()]), self.choice(["count", "and", "or"]))
        return Node("poll", "", details, [self.condition(scope)])

    def warp(self, scope: Scope, _depth: int) -> Node:
        how = self.choice(self.choice([SHUFFLES, VOTES]))
        target, kinds = self.variable(), ["u32", "i32"]
        if how.startswith(("shuffle", "match")):
            kinds += ["u64"]
        if how in VOTES and how != "match_any" and scope.level >= WARP:
            target = self.choice([target, "of_warp"])
        value = self.value(scope, self.choice(kinds), 1)
        if how in ("ballot", "any", "all"):
            value = cast("u32", self.condition(scope))
        operands = [name("u32", scope.mask), value]
        if how in VOTES:
            return Node("vote", "", (target, how), operands)
        lane = self.choice(
            [constant("u32", self.random.randrange(32)), self.value(scope, "u32", 0)]
        )
        whole = scope.level >= WARP and self.shape[0] * self.shape[1] % 32 == 0
        guarded = not whole or "exits" in self.features
        details = (target, how, self.choice([32, 32, 16, 4]), guarded)
        return Node("shuffle", "", details, [*operands, lane])

    def meeting(self, scope: Scope, _depth: int) -> Node:
        """The two sides of a branch take part in one warp operation."""
        one = self.warp(scope, 0)
        other = copy.deepcopy(one)
        other.operands[1] = self.value(scope, one.operands[1].kind, 1)
        apart = scope.narrowed(THREAD)
        sides = [[self.assign(apart, 0), one], [other, self.assign(apart, 0)]]
        return Node("if", "", (), [self.condition(scope)], sides)

    def group(self, scope: Scope, depth: int) -> Node:
        """A branch or a loop whose lanes learn by a vote who is with them."""
        inner = replace(scope, level=GROUP, mask=f"mask{self.number()}", jumps=())
        outer = name("u32", scope.mask)
        if self.random.randrange(2):
            sides = [self.body(inner, depth), self.body(inner, depth)]
            return Node("split", "", (inner.mask,), [outer, self.condition(scope)], sides)
        operands = [outer, self.value(scope, "u32", 0)]
        return Node("dwindle", "", (inner.mask,), operands, [self.body(inner, depth)])

    def narrower(self, scope: Scope) -> Scope:
        levels = [THREAD, scope.level]
        if self.features & {"warps", "barriers"}:
            levels += [scope.level] + [WARP] * (scope.level == BLOCK)
        return scope.narrowed(self.choice(levels))

    def branch(self, scope: Scope, depth: int) -> Node:
        inner = self.narrower(scope)
        if self.random.randrange(4):
            sides = [self.body(inner, depth), self.choice([[], self.body(inner, depth)])]
            return Node("if", "", (), [self.condition(scope, inner.level)], sides)
        breaks = tuple(self.random.random() < 0.6 for _ in range(3))
        cases = [self.body(inner, depth - 1) for _ in breaks]
        return Node("switch", "", breaks, [self.value(scope, "u32", 1, inner.level)], cases)

    def loop(self, scope: Scope, depth: int) -> Node:
        inner, number = self.narrower(scope), self.number()
        count = self.choice([constant("u32", 3), *[self.value(scope, "u32", 0, inner.level)] * 3])
        inner = replace(
            inner,
            jumps=(*inner.jumps, (number, "next"), (number, "done")),
            counters=(*inner.counters, (f"turn{number}", inner.level)),
        )
        return Node("loop", "", (number,), [count], [self.body(inner, depth)])

    def web(self, scope: Scope, depth: int) -> Node:
        """Labelled parts that jump to each other, which is seldom reducible."""
        inner, number, parts = self.narrower(scope), self.number(), self.random.randint(2, 3)
        inner = replace(inner, jumps=(*inner.jumps, *((number, i) for i in range(parts + 1))))
        bodies = [[*self.body(inner, depth - 1), self.jump(inner, 0)] for _ in range(parts)]
        bodies[0].insert(0, self.jump(inner, 0))
        return Node("web", "", (number,), [], bodies)

    def jump(self, scope: Scope, _depth: int) -> Node:
        return Node("jump", "", self.choice(scope.jumps), [self.condition(scope, scope.level)])

    def leave(self, scope: Scope, _depth: int) -> Node:
        rare = Node("chance", "bool", (self.random.getrandbits(32) | 1, 1))
        rare.operands = [self.value(scope, "u32", 0, self.choice([THREAD, THREAD, WARP]))]
        return Node("return", "", (), [rare])

    def call(self, scope: Scope, _depth: int) -> Node:
        callees = [i for i, level in enumerate(self.levels) if level == THREAD]
        if self.index == 0 and scope.level == BLOCK and self.levels[1] == BLOCK:
            callees = [1]
        if not callees:
            return self.assign(scope, 0)
        details = (self.variable(), self.choice(callees), self.choice(callees))
        operands = [self.condition(scope), self.value(scope, "u32", 1)]
        if "pointers" in self.features:
            operands += [self.pointer(scope, 0) for _ in POINTERS]
        return Node("call", "", details, operands)

    def statement(self, scope: Scope, depth: int) -> Node:
        has, nests, together = self.features.__contains__, depth > 0, scope.level > THREAD
        weights = {
            self.assign: 3,
            self.branch: 3 * nests,
            self.loop: 2 * nests,
            self.web: 3 * (nests and has("gotos")),
            self.jump: 2 * bool(scope.jumps),
            self.leave: 1.5 * (has("exits") and (self.index == 0 or not self.levels[self.index])),
            self.access: 4 * has("pointers"),
            self.atomic: 3 * has("atomics"),
            self.locked: 1.5 * has("locks"),
            self.call: 2 * has("calls"),
            self.barrier: 5 * (has("barriers") and scope.level == BLOCK),
            self.warp: 5 * (has("warps") and together),
            self.group: 2 * (has("warps") and together and nests),
            self.meeting: 2 * (has("meetings") and together),
        }
        return self.random.choices(list(weights), list(weights.values()))[0](scope, depth - 1)

    def body(self, scope: Scope, depth: int) -> list[Node]:
        return [self.statement(scope, depth) for _ in range(self.random.randint(1, 2))]

    def function(self, index: int, size: int) -> Function:
        self.index = index
        self.variables = {f"v{i}": self.choice(self.kinds) for i in range(3)}
        scope, body = Scope(self.levels[index]), []
        while count_statements(body) < size:
            body.append(self.statement(scope, 2 if index == 0 else 1))
        if index == 0 and self.features & {"atomics", "locks"} and "exits" not in self.features:
            body.append(Node("survey", "", (self.variable(),)))
        return Function(self.variables, body)


def count_statements(body: list[Node]) -> int:
    return sum(1 + sum(map(count_statements, node.bodies)) for node in body)


def generate(seed: int, size: int) -> Kernel:
    """The kernel has at least `size` statements."""
    generator = Generator(seed)
    functions = [generator.function(i, 2 if i else size) for i in range(len(generator.levels))]
    return Kernel(seed, generator.shape, functions)
