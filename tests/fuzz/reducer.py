"""Shrinks a kernel for as long as it fails in the same way."""

from collections.abc import Callable, Iterator

from syntax import WIDTHS, Kernel, Node, cast, constant, walk


def simpler(node: Node) -> Iterator[list[Node]]:
    """What might stand in the node's place."""
    if not node.kind:
        yield []
        yield from filter(None, node.bodies)
    elif node.operands:
        if node.kind in WIDTHS:
            yield [constant(node.kind, 1)]
        for operand in node.operands:
            if operand.kind == node.kind:
                yield [operand]
            elif node.form != "cast" and {node.kind, operand.kind} <= WIDTHS.keys():
                yield [cast(node.kind, operand)]


def shrink(nodes: list[Node], still_fails: Callable[[], bool], expressions: bool) -> bool:
    changed = False
    for place in reversed(range(len(nodes))):
        node = nodes[place]
        for replacement in simpler(node) if bool(node.kind) == expressions else []:
            nodes[place : place + 1] = replacement
            if still_fails():
                changed = True
                break
            nodes[place : place + len(replacement)] = [node]
        else:
            for children in [*node.bodies, node.operands] if expressions else node.bodies:
                changed |= shrink(children, still_fails, expressions)
    return changed


def reduce(kernel: Kernel, still_fails: Callable[[], bool]) -> None:
    """Edits the kernel in place: statements first, since each takes many expressions with it."""
    for expressions in False, True:
        while any([shrink(each.body, still_fails, expressions) for each in kernel.functions]):
            continue
    if not any(node.form == "call" for node in walk(kernel.functions[0].body)):
        del kernel.functions[1:]
