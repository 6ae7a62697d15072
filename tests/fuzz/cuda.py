"""Prints kernels as a CUDA program, on top of kernels.cuh."""

from syntax import TALLIES, WIDTHS, Function, Kernel, Node


def expression(node: Node) -> str:
    operands = [expression(operand) for operand in node.operands]
    listed = ", ".join(operands)
    match node.form, node.details:
        case "name", (text,):
            return text
        case "constant", (value,) if value >> 64:
            return f"{node.kind}(u128({value >> 64}ULL) << 64 | {value % 2**64}ULL)"
        case "constant", (value,):
            return f"{node.kind}({value}ULL)"
        case "cast", ():
            return f"{node.kind}({listed})"
        case "choose", ():
            return "({} ? {} : {})".format(*operands)
        case "table", ():
            return f"table[{listed} % 3]"
        case "same", ():
            return f"({' == '.join(operands)})"
        case "logic" | "compare", (operator,):
            return f"({operands[0]} {operator} {operands[1]})"
        case "chance", (factor, quarters):
            return f"(({listed} + 1) * {factor}u >> 30 < {quarters})"
        case "load" | "operation", (function,):
            return f"{function}<{node.kind}>({listed})"
    raise ValueError(node)


class Printer:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        nodes = kernel.nodes()
        names = {node.details[0] for node in nodes if node.form == "name"}
        self.has_table = any(node.form in ("table", "file") for node in nodes)
        self.has_cells = kernel.has_cells()
        self.has_counters = "counters_shared" in names or any(n.form == "survey" for n in nodes)
        self.has_board = any(node.form == "exchange" for node in nodes)

    def block(self, head: str, body: list[Node], tail: str = "") -> list[str]:
        lines = [line for node in body for line in self.statement(node)] + [tail] * bool(tail)
        return [f"{head} {{", *(f"    {line}" for line in lines), "}"]

    def compound(self, node: Node, operands: list[str]) -> list[str]:
        first = node.bodies[0]
        match node.form, node.details:
            case "if", ():
                return self.block(f"if ({operands[0]})", first) + self.block("else", node.bodies[1])
            case "switch", breaks:
                lines = [f"switch ({operands[0]} % 4) {{"]
                for case, body in enumerate(node.bodies):
                    lines += self.block(f"case {case}:", body, "break;" * breaks[case])
                return [*lines, "}"]
            case "loop", (n,):
                head = f"for (u32 turn{n} = {operands[0]} % 4; turn{n}--;)"
                return [*self.block(head, first, f"label{n}_next:;"), f"label{n}_done:;"]
            case "web", (n,):
                lines = [f"{{ int fuel{n} = 3;"]
                for part, body in enumerate(node.bodies):
                    lines += self.block(f"label{n}_{part}:", body)
                return [*lines, f"label{n}_{len(node.bodies)}:; }}"]
            case "split", (mask,):
                outer, condition = operands
                lines = [f"{{ bool taken = {condition}; u32 ayes = __ballot_sync({outer}, taken);"]
                lines += self.block(
                    f"if (u32 {mask} = taken ? ayes : {outer} & ~ayes; taken)", first
                )
                return [*lines, *self.block("else", node.bodies[1]), "}"]
            case "dwindle", (mask,):
                start = f"u32 {mask} = {operands[0]}, turns = {operands[1]} % 4"
                test = f"{mask} = __ballot_sync({mask}, turns), turns"
                return self.block(f"for ({start}; {test}; turns--)", first)
        raise ValueError(node)

    def simple(self, node: Node, operands: list[str]) -> str:
        listed = ", ".join(operands)
        match node.form, node.details:
            case "assign", (target,):
                return f"update({target}, {listed});"
            case "point", (target,):
                return f"{target} = {listed};"
            case "file", ():
                return "table[{} % 3] = {};".format(*operands)
            case "move", ():
                return f"move_bytes({listed});"
            case "store", (function,):
                return f"{function}({listed});"
            case "atomic", (target, how):
                address = f"cell<{node.operands[2].kind}>({operands[0]}, {operands[1]})"
                function = "swap_if_even" if how == "CAS" else f"atomic{how}"
                return f"update({target}, {function}({address}, {operands[2]}));"
            case "tally", (which,):
                how, kind = TALLIES[which]
                return f"atomic{how}(({kind} *)({operands[0]} + {which}), {operands[1]});"
            case "locked", ():
                return f"add_under_lock({listed});"
            case "survey", (target,):
                return f"update({target}, survey(counters_shared));"
            case "exchange", (target,):
                return f"update({target}, exchange({listed}));"
            case "poll", (target, how):
                result = f"__syncthreads_{how}({listed})" + " != 0" * (how != "count")
                return f"update({target}, u32({result}));"
            case "vote", (target, how):
                return f"update({target}, vote_{how}({listed}));"
            case "shuffle", (target, how, width, guarded):
                return f"update({target}, {how}<{width}, {int(guarded)}>({listed}));"
            case "jump", (n, "next" | "done" as label):
                return f"if ({listed}) goto label{n}_{label};"
            case "jump", (n, label):
                return f"if ({listed} && fuel{n}-- > 0) goto label{n}_{label};"
            case "return", ():
                return f"if ({listed}) {{ {self.ending} }}"
            case "call", (target, *callees):
                one, other = (f"function_{self.kernel.seed}_{i}" for i in callees)
                callee = one if one == other else f"({operands[0]} ? {one} : {other})"
                arguments = ", ".join(
                    ["context", "depth - 1", "of_block", *operands[1:], "0", "0"][:6]
                )
                return f"if (depth) update({target}, {callee}({arguments}));"
        raise ValueError(node)

    def statement(self, node: Node) -> list[str]:
        operands = [expression(operand) for operand in node.operands]
        return self.compound(node, operands) if node.bodies else [self.simple(node, operands)]

    def function(self, head: str, start: list[str], function: Function, ending: str) -> list[str]:
        self.ending = ending.format(f"digest(of_block, of_warp, {', '.join(function.variables)})")
        lines = [*start, "NAMES;"]
        if self.has_table:
            lines += ["u8 *table[] = {global, shared, local};"]
        for number, (variable, kind) in enumerate(function.variables.items()):
            words = (WIDTHS[kind] + 31) // 32
            lines += [f"{kind} {variable} = initial<{kind}, {words}>(seed + {number});"]
        lines += [line for node in function.body for line in self.statement(node)]
        return [head, "{", *(f"    {line}" for line in [*lines, self.ending]), "}"]

    def lines(self) -> list[str]:
        seed, (own, *others) = self.kernel.seed, self.kernel.functions
        heads = [f"APART u32 function_{seed}_{i + 1}" for i in range(len(others))]
        parameters = "(Context context, u32 depth, u32 of_block, u32 seed, u8 *first, u8 *second)"
        lines = [head + parameters + ";" for head in heads]
        for head, function in zip(heads, others, strict=True):
            lines += self.function(head + parameters, [], function, "return {};")
        start = ["START;"] + ["FILL_CELLS;"] * self.has_cells
        start += ["CLEAR_COUNTERS;"] * self.has_counters + ["clear_board();"] * self.has_board
        ending = f"finish<{int(self.has_cells)}>(state, context, {{}}); return;"
        head = f'extern "C" __global__ void kernel_{seed}(State *state, u32 key)'
        return lines + self.function(head, start, own, ending)


def program(kernels: list[Kernel]) -> str:
    lines = ['#include "kernels.cuh"']
    for kernel in kernels:
        lines += ["", *Printer(kernel).lines()]
    lines += ["", "int main(int count, char **arguments)", "{", "    const Case cases[] = {"]
    lines += [
        f"        {{kernel_{k.seed}, {k.seed}, {k.shape[0]}, {k.shape[1]}}}," for k in kernels
    ]
    lines += ["    };", "    return run_cases(cases, count > 1 ? atoi(arguments[1]) : 0);", "}", ""]
    return "\n".join(lines)
