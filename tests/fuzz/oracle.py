"""Interprets a kernel by CUDA's rules. It shares nothing with cupel, clang or LLVM.

Each thread is a generator that runs until it must wait at a barrier or a warp operation. A kernel
whose waits do not match raises Undefined, which keeps the reducer to valid kernels.
"""

import operator
from functools import reduce

from arithmetic import ATOMICS, OPERATIONS, fold, initial, scramble, wrap
from syntax import BLOCKS, CELL_BYTES, COUNTERS, TALLIES, WIDTHS, Function, Kernel, Node

MOST_THREADS = 96
GLOBAL_CELLS = bytes(i * i // 7 % 256 for i in range(BLOCKS * MOST_THREADS * CELL_BYTES))
COMPARISONS = {"<": operator.lt, ">": operator.gt, ">=": operator.ge}
RETURN = ("return", None)


class Undefined(Exception):
    pass


def read(memory: bytearray, kind: str, offset: int) -> int:
    held = memory[offset : offset + WIDTHS[kind] // 8]
    return int.from_bytes(held, "little", signed=kind[0] == "i")


def write(memory: bytearray, kind: str, offset: int, value: int) -> None:
    size = WIDTHS[kind] // 8
    memory[offset : offset + size] = (value % 256**size).to_bytes(size, "little")


def offset_of(how: str, kind: str, index: int) -> int:
    return index % 16 if how.endswith("unaligned") else index * WIDTHS[kind] // 8 % CELL_BYTES


def modify(memory: bytearray, kind: str, offset: int, how: str, value: int) -> int:
    old = read(memory, kind, offset)
    write(memory, kind, offset, ATOMICS[how.removeprefix("Any")](old, value))
    return old


def source_lane(how: str, lane: int, by: int, width: int) -> int:
    start = lane - lane % width
    match how:
        case "shuffle_up":
            return lane - by if lane - by >= start else lane
        case "shuffle_down":
            return lane + by if lane + by < start + width else lane
        case "shuffle_xor":
            return lane ^ by if lane ^ by < start + width else lane
    return start + by % width


def vote(how: str, kind: str, lane: int, values: dict[int, int]) -> int:
    match how:
        case "ballot":
            return sum(1 << other for other, value in values.items() if value)
        case "match_any":
            compared = 3 << WIDTHS[kind] - 3 | 1
            return sum(
                1 << i for i, value in values.items() if not (value ^ values[lane]) & compared
            )
        case "match_all":
            return len({value < 99 for value in values.values()}) == 1
        case "parity":
            return reduce(operator.xor, values.values())
    return {"any": any, "all": all, "sum": sum, "minimum": min, "maximum": max}[how](
        values.values()
    )


class Frame:
    """One call of a function, in one thread."""

    def __init__(self, kernel: Kernel, function: Function, context: dict, arguments: dict) -> None:
        self.kernel, self.function, self.context = kernel, function, context
        self.kinds = {"of_block": "u32", "of_warp": "u32", **function.variables}
        self.names = names = context | arguments
        names["of_warp"] = scramble(names["of_block"] + names["thread"] // 32)
        self.table = [names["global"], names["shared"], names["local"]]
        for number, (variable, kind) in enumerate(function.variables.items()):
            names[variable] = initial(kind, names["seed"] + number, (WIDTHS[kind] + 31) // 32)

    def value(self, node: Node):
        form, details = node.form, node.details
        if form == "name":
            return self.names[details[0]]
        operands = [self.value(operand) for operand in node.operands]
        match form:
            case "cast":
                return wrap(node.kind, operands[0])
            case "operation":
                return wrap(node.kind, OPERATIONS[details[0]](node.kind, *operands))
            case "constant":
                return wrap(node.kind, details[0])
            case "chance":
                return (operands[0] + 1) * details[0] % 2**32 >> 30 < details[1]
            case "compare":
                return COMPARISONS[details[0]](*operands)
            case "logic":
                return all(operands) if details[0] == "&&" else any(operands)
            case "choose":
                return operands[1] if operands[0] else operands[2]
            case "same":
                return operands[0] is operands[1]
            case "table":
                return self.table[operands[0] % 3]
            case "load" if details[0] == "relay":
                return wrap(node.kind, read(operands[0], "i8", operands[1] % CELL_BYTES) - 3)
            case "load":
                return read(operands[0], node.kind, offset_of(details[0], node.kind, operands[1]))
        raise ValueError(node)

    def update(self, target: str, value: int) -> None:
        self.names[target] = wrap(self.kinds[target], (self.names[target] ^ value) + 0x35)

    def act(self, node: Node, operands: list) -> None:
        """A statement that neither waits nor jumps."""
        match node.form, *node.details, *operands:
            case "assign", target, value:
                self.update(target, value)
            case "point", target, pointer:
                self.names[target] = pointer
            case "file", index, pointer:
                self.table[index % 3] = pointer
            case "move", to, source, choice:
                start, origin, size = choice % 16, choice // 16 % 16, choice // 256 % 8
                to[start : start + size] = source[origin : origin + size]
            case "store", how, pointer, index, value:
                kind = node.operands[2].kind
                write(pointer, kind, offset_of(how, kind, index), value)
            case "atomic", target, how, pointer, index, value:
                kind = node.operands[2].kind
                self.update(target, modify(pointer, kind, offset_of("", kind, index), how, value))
            case "tally", which, counters, value:
                how, kind = TALLIES[which]
                modify(counters, kind, 8 * which, how, value)
            case "locked", counters, value:
                modify(counters, "u32", 8 * (COUNTERS - 1), "Add", value)
            case _:
                raise ValueError(node)

    def cooperate(self, node: Node, operands: list):
        """A wait yields the mask (None for the block), its name, and a value. It is sent the
        values of all that came, by thread or by lane."""
        names, thread = self.names, self.names["thread"]
        match node.form, *node.details[1:], *operands:
            case ("survey",):
                yield None, id(node), 0
                return fold("u64", read(names["counters_shared"], "u64", 8 * (thread % COUNTERS)))
            case "exchange", value, source:
                names["board"][thread] = value
                yield None, id(node), 0
                value = names["board"][source % len(names["board"])]
                yield None, id(node), 0
                return value
            case "poll", how, condition:
                values = yield None, id(node), condition
                return {"count": sum, "and": all, "or": any}[how](values.values())
            case "vote", how, mask, value:
                kind = node.operands[1].kind
                return vote(how, kind, thread % 32, (yield mask, (how, kind), value)) % 2**32
            case "shuffle", how, width, guarded, mask, value, by:
                values = yield mask, (how, width, node.operands[1].kind), value
                source = source_lane(how, thread % 32, by % 32, width)
                if source not in values and not guarded:
                    raise Undefined("a shuffle reads an absent lane")
                return values.get(source, 0)
        raise ValueError(node)

    def ballot(self, mask: int, value: int):
        return vote("ballot", "u32", 0, (yield mask, ("ballot", "u32"), value))

    def repeat(self, node: Node, turns: int):
        (number,) = node.details
        for turn in reversed(range(turns)):
            self.names[f"turn{number}"] = turn
            jump = yield from self.run(node.bodies[0])
            if jump and jump != (number, "next"):
                return None if jump == (number, "done") else jump
        return None

    def weave(self, node: Node):
        (number,), part = node.details, 0
        self.names[f"fuel{number}"] = 3
        while part < len(node.bodies):
            jump = yield from self.run(node.bodies[part])
            if jump and jump[0] != number:
                return jump
            part = jump[1] if jump else part + 1
        return None

    def nest(self, node: Node, operands: list):
        names = self.names
        match node.form, *operands:
            case "if", condition:
                return (yield from self.run(node.bodies[not condition]))
            case "switch", value:
                for case in range(value % 4, len(node.bodies)):
                    jump = yield from self.run(node.bodies[case])
                    if jump or node.details[case]:
                        return jump
            case "loop", count:
                return (yield from self.repeat(node, count % 4))
            case ("web",):
                return (yield from self.weave(node))
            case "split", mask, condition:
                ayes = yield from self.ballot(mask, condition)
                names[node.details[0]] = ayes if condition else mask & ~ayes
                return (yield from self.run(node.bodies[not condition]))
            case "dwindle", mask, count:
                for turns in range(count % 4, -1, -1):
                    names[node.details[0]] = mask = yield from self.ballot(mask, turns)
                    if turns and (jump := (yield from self.run(node.bodies[0]))):
                        return jump
        return None

    def call(self, node: Node, condition: bool, seed: int, first=None, second=None):
        callee = self.kernel.functions[node.details[1 if condition else 2]]
        arguments = {"depth": self.names["depth"] - 1, "of_block": self.names["of_block"]}
        arguments |= {"seed": seed, "first": first, "second": second}
        return (yield from Frame(self.kernel, callee, self.context, arguments).finish())

    def may_jump(self, number: int, label: int | str) -> bool:
        if isinstance(label, str):
            return True
        self.names[f"fuel{number}"] -= 1
        return self.names[f"fuel{number}"] >= 0

    def run(self, body: list[Node]):
        """Gives the jump that leaves the body, or None."""
        for node in body:
            form, operands = node.form, [self.value(operand) for operand in node.operands]
            if node.bodies:
                if jump := (yield from self.nest(node, operands)):
                    return jump
            elif form == "jump":
                if operands[0] and self.may_jump(*node.details):
                    return node.details
            elif form == "return":
                if operands[0]:
                    return RETURN
            elif form == "call":
                if self.names["depth"]:
                    self.update(node.details[0], (yield from self.call(node, *operands)))
            elif form in ("survey", "exchange", "poll", "vote", "shuffle"):
                self.update(node.details[0], (yield from self.cooperate(node, operands)))
            else:
                self.act(node, operands)
        return None

    def finish(self):
        if (yield from self.run(self.function.body)) not in (None, RETURN):
            raise Undefined("a jump has no label")
        folded = (fold(kind, self.names[variable]) for variable, kind in self.kinds.items())
        return reduce(lambda digest, word: digest * 33 + word, folded) % 2**32


def next_meeting(waits: dict[int, tuple]) -> dict[int, int]:
    """Threads that can go on together, each with the number by which the others know it."""
    for thread, (mask, what, _) in waits.items():
        if mask is None:
            continue
        if not mask >> thread % 32 & 1:
            raise Undefined("a mask lacks its own lane")
        named = [other for other in waits if other // 32 == thread // 32 and mask >> other % 32 & 1]
        if all(waits[other][:2] == (mask, what) for other in named):
            return {other: other % 32 for other in named}
    if len({wait[:2] for wait in waits.values()}) > 1:
        raise Undefined("threads wait for each other at different places")
    return {thread: thread for thread in waits}


def run_block(threads: list) -> list[int]:
    results, waits = [0] * len(threads), {}
    ready, values = list(range(len(threads))), None
    while True:
        for thread in ready:
            try:
                waits[thread] = threads[thread].send(values)
            except StopIteration as end:
                results[thread] = end.value
                waits.pop(thread, None)
        if not waits:
            return results
        ready = next_meeting(waits)
        values = {number: waits[thread][2] for thread, number in ready.items()}


def filled(seed: int) -> bytearray:
    return bytearray().join(
        scramble(seed + i).to_bytes(4, "little") for i in range(CELL_BYTES // 4)
    )


def start_thread(kernel: Kernel, block: int, context: dict, has_cells: bool):
    thread = context["thread"]
    seed = kernel.seed + 1000 * (block * len(context["board"]) + thread)
    shared, local = (filled(seed + 100), filled(seed + 200)) if has_cells else (None, None)
    context |= {"shared": shared, "local": local, "threadIdx.x": thread % kernel.shape[0]}
    first = context["global"] if thread & 1 else shared
    arguments = {"depth": 2, "of_block": scramble(kernel.seed + block), "seed": seed}
    arguments |= {"first": first, "second": local if thread & 2 else first}
    digest = yield from Frame(kernel, kernel.functions[0], context, arguments).finish()
    for offset in range(0, CELL_BYTES * has_cells, 4):
        digest = digest * 33 + read(shared, "u32", offset) + 3 * read(local, "u32", offset)
    return digest % 2**32


def final_state(kernel: Kernel) -> bytes:
    """The bytes of kernels.cuh's State after the kernel."""
    size, has_cells = kernel.shape[0] * kernel.shape[1], kernel.has_cells()
    starts = range(0, len(GLOBAL_CELLS), CELL_BYTES)
    cells = [bytearray(GLOBAL_CELLS[start : start + CELL_BYTES]) for start in starts]
    counters, results = bytearray(8 * COUNTERS), []
    for block in range(BLOCKS):
        common = {"counters_global": counters, "counters_shared": bytearray(8 * COUNTERS)}
        common |= {"board": [0] * size, "all_lanes": 2**32 - 1}
        contexts = [common | {"thread": i, "global": cells[block * size + i]} for i in range(size)]
        results += run_block([start_thread(kernel, block, each, has_cells) for each in contexts])
    results += [0] * (len(cells) - len(results))
    return b"".join([*cells, counters, *(result.to_bytes(4, "little") for result in results)])
