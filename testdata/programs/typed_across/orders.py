"""Loops whose guards are on patterns, builtins, defaults and the caches of attributes; upsets.py breaks each."""

import abc
import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import shapes

LEVEL = 0


class Stage(enum.Enum):
    OPEN = 1
    DONE = 2


class Marker:
    pass


class Priced(abc.ABC):  # noqa: B024
    pass


@dataclass
class Line:
    cents: int
    count: int
    discount = 0

    def mark_down(self) -> None:
        self.discount = 1

    def __bool__(self) -> bool:
        return self.cents > 0


@dataclass
class Order:
    line: Line
    stage: Stage = Stage.OPEN


class Till(dict[int, int]):
    """Its instances have dicts of their own."""

    rounding = 5
    marker = Marker()

    def __init__(self) -> None:
        self.opened = 1
        self.note = self.tally

    def tally(self, amount: int) -> int:
        return amount + 1

    @property
    def age(self) -> int:
        return self.opened


def serve(turns: int, upset: Callable[[dict[str, Any]], None]) -> list[object]:
    seen: list[object] = []
    till, prices = Till(), {0: 10, 1: 11}
    add = seen.append
    for turn in range(turns):
        order = Order(Line(turn * 100, 2))
        if turn == 4:
            upset({"till": till, "order": order, "prices": prices})
        add(1 if order.line else 0)
        match order.line:
            case Line(0, count):
                add(count)
            case Line(cents, count=2):
                add(cents)
            case _:
                add("no line")
        try:
            price = prices[turn % 3]
        except KeyError:
            price = -1
        add((price, order.line.discount, len(prices), order.stage == Stage.OPEN, isinstance(order, Priced), type(order) is Order))
        add((till.rounding, till.marker is Till.marker, till.tally(turn), till.note(turn), till.age, hasattr(order, "gift")))
    return seen


def level() -> int:
    return LEVEL


def wait() -> int:
    """Runs no unknown code, so its guards are checked again only after a signal."""
    turns = 0
    while level() + abs(-1) + shapes.Square.SIDES < 10:
        turns += 1
    return level() + abs(-1) + shapes.Square.SIDES


ROWS = [[1.0, 2.0], [3.0, 4.0]]


def wait_for_rows(rows: list[list[float]], row: int) -> float:
    """Writes nothing, so what it reads is read again only after a signal."""
    turns = 0
    while rows[row][turns % 2] + len(rows) < 10:
        turns += 1
    return rows[row][0] + len(rows)
