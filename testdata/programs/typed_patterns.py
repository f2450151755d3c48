"""Match statements, enums and named tuples in typed code, and each way to break their guards."""

import collections
import enum
import math
import signal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple


class Colour(enum.Enum):
    RED = 1
    GREEN = 2


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Word(str, enum.Enum):
    YES = "yes"
    NO = "no"


@dataclass
class Point:
    x: int
    y: int = 0


@dataclass
class Circle:
    centre: Point
    radius: float


class Pair(NamedTuple):
    left: int
    right: int


Cell = collections.namedtuple("Cell", "row column")


class Shifted(Point):
    @property
    def y(self) -> int:  # type: ignore[override]
        print("read y")
        return self.x + 1

    @y.setter
    def y(self, value: int) -> None:
        pass


class Impostor:
    x, y = 5, 6

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return Point


class Agreeable:
    def __eq__(self, other: object) -> bool:
        return True


def describe(subject: Any, colour: Any) -> Any:
    match subject, colour:
        case Point(0, 0), _:
            return "origin"
        case Point(x, y), Colour.RED if x > y:
            return x - y
        case Circle(centre=Point(x=x), radius=radius), Colour.RED | Colour.GREEN:
            return x * radius
        case Pair(left, right), _:
            return left * right
        case int(number), Level.HIGH:
            return number + 1
        case str(), Word.YES:
            return "text"
        case [first, *rest], _:
            return first, len(rest)
        case Point(y=y), _:
            return y
    return None


def survey(change: Callable[[list[Any]], object]) -> None:
    subjects: list[Any] = [Point(0), Point(3, 1), Point(1, 3), Circle(Point(2), 1.5), Pair(2, 3), 7, True, "s", [1, 2], None]
    for turn in range(3):
        if turn == 1:
            change(subjects)
        try:
            print([describe(s, c) for s in subjects for c in (Colour.RED, Level.HIGH, Word.YES)])
        except TypeError as error:
            print(error)


survey(lambda subjects: subjects.extend([Shifted(4), Impostor(), Cell(1, 2), Level.LOW, Word.NO]))
survey(lambda subjects: delattr(subjects[1], "x"))
for match_args in ("y", "x"), ("x",), ["x", "y"], ("x", "x"), ("x", "y"):
    survey(lambda _: setattr(Point, "__match_args__", match_args))


def compare(items: list[Any]) -> list[tuple[bool, ...]]:
    return [(item == Colour.RED, Level.LOW != item, item == Word.NO) for item in items]


members = [*Colour, *Level, *Word]
print(compare(members), compare([1, 1.0, True, "no", None, b"", Agreeable()]))
Colour.__eq__ = lambda self, other: "patched"  # type: ignore[method-assign,assignment,return-value]
print(compare(members))
del Colour.__eq__


def area(cells: list[Any]) -> int:
    total = 0
    for cell in [*cells, Cell(2, 3)]:
        total += cell.row * cell.column
    return total


print(area([Cell(4, 5)]))
Cell.row = property(lambda self: 100)  # type: ignore[assignment]
print(area([Cell(4, 5)]))

# A guard that is hoisted out of a loop is checked again after a signal's handler.
STEP = 0


def advance(n: int) -> int:
    return n


def spin() -> int:
    n = 0
    while n < 1:
        n = advance(n) + STEP + math.floor(0.5)
    return n


def one_more(n: int) -> int:
    return n + 1


def interrupted(change: Callable[[], object]) -> int:
    signal.signal(signal.SIGALRM, lambda *_: change())
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    return spin()


code, floor = advance.__code__, math.floor
print(interrupted(lambda: globals().update(STEP=2)))
STEP = 0
print(interrupted(lambda: setattr(advance, "__code__", one_more.__code__)))
advance.__code__ = code
print(interrupted(lambda: setattr(math, "floor", lambda _: 3)))
math.floor = floor
