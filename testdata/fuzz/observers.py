"""Ways of watching and changing a running function. This module is never compiled."""

from __future__ import annotations

import gc
import sys
import weakref
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

watches: list[weakref.ref[Any]] = []
originals: dict[FunctionType, Any] = {}


def describe(value: object) -> str:
    """Show a value without running any of the program's code."""
    if type(value) in (int, bool):
        assert isinstance(value, int)
        return f"{type(value).__name__} {value % 1000003}"
    if type(value) in (float, complex, str, type(None)):
        return ascii(value)
    if type(value) is tuple:
        return f"({', '.join(map(describe, value))})"
    return type(value).__name__


def look(depth: int = 1) -> int:
    """Print the variables of a caller."""
    frame = sys._getframe(depth)
    variables = frame.f_locals
    print("  sees", frame.f_code.co_name, [f"{name}={describe(variables[name])}" for name in sorted(variables)])
    if isinstance(variables, dict) and variables is not frame.f_globals:
        variables.clear()  # before 3.13 it is a copy, which would keep the values alive
    return 1


def assign(name: str, value: object) -> int:
    """Assign a variable of the caller, where CPython allows that."""
    if sys.version_info >= (3, 13):
        sys._getframe(1).f_locals[name] = value
    return 1


class Spy:
    """Looks at the frame that adds to it."""

    def __radd__(self, other: int) -> int:
        return other + look(2)


class Witness(int):
    """An int that looks at the frame in which it dies."""

    def __del__(self) -> None:
        if sys._getframe().f_back is not None and sys._getframe(1).f_code.co_name.startswith("case"):
            look(2)


def census(kind: type) -> int:
    """Count the instances that the collector can find."""
    return sum(type(item) is kind for item in gc.get_objects(0))


def watch(item: object) -> int:
    """Print a line when an object dies."""
    number = len(watches)
    watches.append(weakref.ref(item, lambda _: print("  died", number)))
    return 1


def set_cells(function: object, value: object) -> int:
    """Assign the variables that a function closes over."""
    for cell in getattr(function, "__closure__", None) or ():
        cell.cell_contents = value
    return 1


def swap_code(function: object, replacement: Callable[..., object]) -> int:
    """Make a function without a closure run the code of another."""
    if isinstance(function, FunctionType) and function.__closure__ is None:
        originals.setdefault(function, function.__code__)
        function.__code__ = replacement.__code__
    return 1


def report_call(frame: FrameType, event: str, _: object) -> None:
    """A call that began before the tracer was set may finish unseen, so this reports only functions that start."""
    if event == "call" and frame.f_code.co_name in ("mix", "blend", "fib", "split", "bump", "dot", "peek", "area"):
        print("  calls", frame.f_code.co_name)


def trace(on: bool) -> int:
    sys.settrace(report_call if on else None)
    return 1


def reset() -> None:
    """Undo all of the above, and start with an empty youngest generation, which stays uncollected."""
    trace(False)
    while originals:
        function, code = originals.popitem()
        function.__code__ = code
    gc.disable()
    gc.collect(0)
