"""The tree of a random kernel. cuda.py prints it, and oracle.py gives its meaning."""

from dataclasses import dataclass, field

WIDTHS = {f"{sign}{bits}": bits for sign in "iu" for bits in (8, 16, 32, 64, 128)}
BLOCKS = 2
CELL_BYTES = 32  # what a thread owns in each of global, shared and local memory
CELLS = {"global", "shared", "local", "first", "second"}
# Atomics that commute. Each has a counter of its own, which all threads contend for.
TALLIES = [
    ("Add", "u32"),
    ("Add", "u64"),
    ("Xor", "u32"),
    ("Or", "u64"),
    ("Max", "i32"),
    ("Min", "i64"),
]
COUNTERS = len(TALLIES) + 2  # and then a lock, and the sum that it guards


@dataclass(slots=True)
class Node:
    """An expression, which has a kind: an integer type, "bool" or "pointer". Or a statement."""

    form: str
    kind: str = ""
    details: tuple = ()
    operands: list["Node"] = field(default_factory=list)
    bodies: list[list["Node"]] = field(default_factory=list)


@dataclass
class Function:
    variables: dict[str, str]
    body: list[Node]


@dataclass
class Kernel:
    seed: int
    shape: tuple[int, int]
    functions: list[Function]  # the kernel's own comes first

    def nodes(self) -> list[Node]:
        return [node for function in self.functions for node in walk(function.body)]

    def has_cells(self) -> bool:
        """Whether it uses its threads' own memory, which is otherwise not filled or summed."""
        return any(
            node.form == "table" or (node.form == "name" and node.details[0] in CELLS)
            for node in self.nodes()
        )


def name(kind: str, text: str) -> Node:
    return Node("name", kind, (text,))


def constant(kind: str, value: int) -> Node:
    return Node("constant", kind, (value,))


def cast(kind: str, value: Node) -> Node:
    return value if value.kind == kind else Node("cast", kind, (), [value])


def walk(nodes: list[Node]):
    for node in nodes:
        yield node
        for children in node.operands, *node.bodies:
            yield from walk(children)
