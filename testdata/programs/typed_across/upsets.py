"""Changes that come in the middle of the loops of orders.py."""

import builtins
import contextlib
import signal
from collections.abc import Callable, Iterator
from typing import Any

from . import orders, shapes

State = dict[str, Any]
undoing = contextlib.ExitStack()


def patch(owner: object, name: str, value: object) -> None:
    if name in vars(owner):
        undoing.callback(setattr, owner, name, vars(owner)[name])
    else:
        undoing.callback(delattr, owner, name)
    setattr(owner, name, value)


def patching(owner: object, name: str, value: object) -> Callable[..., None]:
    def change(*_: object) -> None:
        patch(owner, name, value)

    change.__name__ = f"{getattr(owner, '__name__', '')}.{name}"
    return change


def shadowing(name: str, value: object) -> Callable[[State], None]:
    def change(state: State) -> None:
        vars(state["till"])[name] = value

    change.__name__ = f"own {name}"
    return change


def default_becomes_descriptor(state: State) -> None:
    patch(orders.Stage, "__get__", lambda self, instance, owner=None: self if instance is None else "hidden")
    patch(orders.Stage, "__set__", lambda self, instance, value: None)


def getter_gets_other_code(state: State) -> None:
    getter = vars(orders.Till)["age"].fget
    undoing.callback(setattr, getter, "__code__", getter.__code__)
    getter.__code__ = (lambda self: 99).__code__


def attribute_appears(state: State) -> None:
    state["order"].gift = True


def default_is_overridden(state: State) -> None:
    state["order"].line.discount = 2


def class_is_registered(state: State) -> None:
    orders.Priced.register(orders.Order)


DURING_ORDERS = [
    patching(orders.Line, "__match_args__", ("count", "cents")),
    patching(orders.Line, "__match_args__", ["cents"]),
    patching(orders.Line, "cents", property(lambda self: 7, lambda self, value: None)),
    patching(orders.Line, "__eq__", None),
    patching(orders.Stage, "__eq__", lambda self, other: "asked"),
    patching(orders, "Line", type("Other", (orders.Line,), {"__match_args__": ("count", "count")})),
    patching(orders, "KeyError", IndexError),
    patching(orders, "KeyError", 3),
    patching(orders, "len", lambda value: "own len"),
    patching(builtins, "type", lambda value: None),
    patching(orders, "isinstance", lambda value, classes: "own isinstance"),
    patching(orders.Marker, "__get__", lambda self, instance, owner=None: self if instance is None else 0),
    patching(orders.Till, "rounding", 10),
    patching(orders.Order, "gift", 1),
    patching(orders.Line, "discount", 9),
    patching(orders.Line, "__bool__", lambda self: False),
    patching(orders.Line, "__bool__", lambda self: 1),
    shadowing("rounding", 1),
    shadowing("marker", 1),
    shadowing("tally", abs),
    shadowing("note", hex),
    shadowing("opened", 2),
    default_becomes_descriptor,
    getter_gets_other_code,
    attribute_appears,
    default_is_overridden,
    class_is_registered,
]

DURING_WAITS = [patching(orders, "LEVEL", 20), patching(orders, "level", lambda: 30), patching(orders, "abs", lambda value: 40), patching(shapes.Square, "SIDES", 50)]


def rows() -> Any:
    return vars(orders)["ROWS"]


def row_is_replaced(*_: object) -> None:
    rows()[1] = [20.0, 20.0]


def row_becomes_a_tuple(*_: object) -> None:
    rows()[1] = (30, 30)


def rows_are_added(*_: object) -> None:
    rows().extend([[]] * 100)


def rows_are_dropped(*_: object) -> None:
    rows().clear()


DURING_READS = [row_is_replaced, row_becomes_a_tuple, rows_are_added, rows_are_dropped]


@contextlib.contextmanager
def undone() -> Iterator[None]:
    with undoing:
        yield


@contextlib.contextmanager
def soon(change: Callable[..., None]) -> Iterator[None]:
    before = signal.signal(signal.SIGALRM, change)
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    yield
    signal.signal(signal.SIGALRM, before)
