"""Reads a code object, and says where in it the recorder is to look at values.

A probe stands before an instruction, and names a slot of the frame: a variable, or a place on the
stack of operands. The interpreter does not say how deep that stack is, so this works it out for each
instruction as the bytecode compiler does, by following the jumps. Labels say what a probe stands for,
in fields that are separated by tabs, and fold.go reads them.

It runs inside the program that is profiled, so it imports as little as it can.
"""

import opcode
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

    Instruction = tuple[int, int, int]  # its operation, its argument, and where the next one is
    Position = tuple[int | None, int | None, int | None, int | None]
    Probe = tuple[int, int, int, int, bytes]  # where it stands, its kind, its slot, its attribute's name, its label

VALUE, CELL, CALLEE, CONSTANT, ATTRIBUTE_LOAD, ATTRIBUTE_STORE = range(6)
OPTIMIZED, VARARGS, VARKEYWORDS, GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x1, 0x4, 0x8, 0x20, 0x80, 0x200

NAMES = opcode.opname
JUMPS = frozenset(opcode.hasjrel)
ENDS = {"RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"}
LOADS = {"LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_FAST_BORROW"}
DOUBLE_LOADS = {"LOAD_FAST_LOAD_FAST", "LOAD_FAST_BORROW_LOAD_FAST_BORROW"}
SITES = {"BINARY_SUBSCR", "BINARY_SLICE", "CALL", "CALL_KW", "CALL_FUNCTION_EX"}
# From 3.14 a subscript is one of the binary operations.
SUBSCRIPT = next((number for number, (name, _) in enumerate(getattr(opcode, "_nb_ops", ())) if name == "NB_SUBSCR"), None)


def decode(code: "CodeType") -> "dict[int, Instruction]":
    """Map the index of each instruction, or of the first prefix that extends its argument, to it."""
    units, instructions = code.co_code, {}
    operations, index, start, argument = units[::2] + b"\xff", 0, 0, 0
    while index < len(operations) - 1:
        operation, argument = operations[index], argument << 8 | units[2 * index + 1]
        index += 1
        if operation != opcode.EXTENDED_ARG:
            while operations[index] == 0:  # its caches
                index += 1
            instructions[start] = operation, argument, index
            start, argument = index, 0
    return instructions


def handlers(code: "CodeType") -> "Iterator[tuple[int, int]]":
    """Yield the index of each exception handler, and the depth of the stack there."""
    numbers, number = [], 0
    for byte in code.co_exceptiontable:
        number = number << 6 | byte & 63
        if not byte & 64:
            numbers.append(number)
            number = 0
    for target, depth in zip(numbers[2::4], numbers[3::4]):
        yield target, (depth >> 1) + (depth & 1) + 1


def stack_depths(code: "CodeType", instructions: "dict[int, Instruction]", start: int) -> dict[int, int]:
    """Map each instruction that can be reached to the depth of the stack before it. If they do not add up, map none."""
    depths: dict[int, int] = {}
    pending = [(start, 0), *handlers(code)]
    while pending:
        index, depth = pending.pop()
        while index not in depths and index in instructions:
            depths[index] = depth
            operation, argument, index = instructions[index]
            given = argument if operation >= opcode.HAVE_ARGUMENT or sys.version_info >= (3, 13) else None
            if operation in JUMPS:
                target = index - argument if "BACKWARD" in NAMES[operation] else index + argument
                if NAMES[operation] != "END_ASYNC_FOR":  # whose target is only for tools
                    pending.append((target, depth + opcode.stack_effect(operation, given, jump=True)))
            depth += opcode.stack_effect(operation, given, jump=False)
            if not 0 <= depth <= code.co_stacksize:
                return {}
            if NAMES[operation] in ENDS:
                break
        else:
            if depths.get(index, depth) != depth:
                return {}
    return depths


def label(*fields: object) -> bytes:
    return "\t".join(map(str, fields)).encode("utf-8", "surrogateescape")


def find_probes(code: "CodeType", instructions: "dict[int, Instruction]", start: int, positions: "list[Position]") -> "list[Probe]":
    variables = list(dict.fromkeys(code.co_varnames + code.co_cellvars)) + list(code.co_freevars)
    yields = code.co_flags & (GENERATOR | ASYNC_GENERATOR)
    depths = stack_depths(code, instructions, start)
    probes: list[Probe] = []
    operations: dict[Position, tuple[str, int]] = {}
    loaded: set[tuple[str, int | None]] = set()
    previous = ""

    def variable(kind: int, slot: int, name: str, at: int) -> None:
        if (name, line) not in loaded:
            loaded.add((name, line))
            probes.append((at, kind, slot, 0, label("variable", line, name)))

    def site(kind: int = VALUE) -> None:
        # Calling a decorator or an __exit__ method has the position of an expression, but not its value.
        if following in depths and column is not None and operations.setdefault(positions[index], (name, argument)) == (name, argument):
            probes.append((following, kind, len(variables) + depths[following] - 1, 0, label("site", line, column, end_line, end_column)))

    def attribute(kind: int, number: int) -> None:
        probes.append((index, kind, top, number, label("attribute", line, code.co_names[number])))

    for index, (operation, argument, following) in instructions.items():
        name, (line, end_line, column, end_column) = NAMES[operation], positions[index]
        is_await, previous = previous == "SEND", name
        if index not in depths or line is None:
            continue
        top = len(variables) + depths[index] - 1
        if name in LOADS or name in DOUBLE_LOADS:
            for slot in (argument,) if name in LOADS else divmod(argument, 16):
                variable(VALUE, slot, variables[slot], index)
        elif name == "STORE_FAST_LOAD_FAST":
            variable(VALUE, top if argument >> 4 == argument & 15 else argument & 15, variables[argument & 15], index)
        elif name == "LOAD_DEREF":
            variable(CELL, argument, variables[argument], index)
        elif name == "LOAD_NAME" and following in depths:
            variable(VALUE, top + 1, code.co_names[argument], following)
        elif name == "LOAD_METHOD" or name == "LOAD_GLOBAL" and argument & 1 or name == "LOAD_SUPER_ATTR" and argument & 1:
            site(CALLEE)
        elif name == "LOAD_ATTR":
            number, is_method = (argument, 0) if sys.version_info < (3, 12) else divmod(argument, 2)
            site(CALLEE if is_method else VALUE)
            attribute(ATTRIBUTE_LOAD, number)
        elif name == "STORE_ATTR":
            attribute(ATTRIBUTE_STORE, argument)
        elif name in SITES or name == "LOAD_GLOBAL" or name == "BINARY_OP" and argument == SUBSCRIPT:
            site()
        elif name == "YIELD_VALUE" and yields and not is_await or name == "RETURN_VALUE" and not yields:
            probes.append((index, VALUE, top, 0, label("result", line)))
        elif name == "RETURN_CONST" and not yields:
            probes.append((index, CONSTANT, argument, 0, label("result", line)))
    return probes


def plan(code: "CodeType", source: str, module: str) -> "tuple[bytes, int, int, int, int, list[Probe]]":
    """Return what new_code in recorder.c takes. source is the code's file, and module the __name__ that it runs under."""
    instructions = decode(code)
    start = next(index for index, (operation, _, _) in instructions.items() if NAMES[operation] == "RESUME")
    positions = list(code.co_positions())
    lines = [line for line, _, _, _ in positions if line] or [0]
    # Several lambdas may share a line, so a place in the body tells them apart.
    spans = (position for position in positions[start + 1 :] if position[3] and position[0])
    line, _, column, _ = next(spans, (code.co_firstlineno, 0, 0, 0))
    parameters = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & VARARGS) + bool(code.co_flags & VARKEYWORDS)
    kind = "function" if code.co_flags & OPTIMIZED else "body"
    heading = label(kind, module, code.co_name, code.co_firstlineno, line, column, source)
    return heading, start, min(lines), max(lines) - min(lines) + 1, parameters, find_probes(code, instructions, start, positions)
