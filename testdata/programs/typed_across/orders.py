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
        add((price, len(prices), order.stage == Stage.OPEN, isinstance(order, Priced), type(order) is Order))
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
