import bisect
import builtins
import collections
import dataclasses
import enum
import heapq
import math
import traceback

import observers

MODULES = [globals()]  # and that of the cases, if they are in another
NAN, INF = float("nan"), float("inf")
G0, G1, GF, GL, TICKS = 3, -7, 0.5, [1, 2, 3, 4], 0
MASK = 0xFFFFFFFFFFFFFFFF
PRIME = 1099511628211
Span = collections.namedtuple("Span", "start stop")


def text(value):
    if type(value) is int and value.bit_length() > 200:
        return f"<{value.bit_length()} bits, {value % 1000003}>"
    if type(value) in (list, tuple):
        return type(value).__name__ + "(" + ", ".join(map(text, value)) + ")"
    if type(value) is dict:
        return "dict " + text(list(value.items()))
    if type(value) is set:  # the hash of a NaN is its address, so the order may differ
        return "set " + text(sorted(map(text, value)))
    return repr(value)


def note(value):
    print("  note", text(value))
    return value


def tick(value):
    global TICKS
    TICKS += 1
    return value


def rebind(name, value):
    for names in MODULES:
        names[name] = value
    return 1


class Odd(int):
    def __add__(self, other):
        return tick(int(self) - other)

    def __rmul__(self, other):
        return tick(other + int(self))

    def __lt__(self, other):
        return tick(int(self) > other)

    def __repr__(self):
        return f"Odd({text(int(self))})"


class Fuzzy(float):
    def __radd__(self, other):
        return tick(other - float(self))

    def __mul__(self, other):
        return tick(7)

    def __repr__(self):
        return f"Fuzzy({float(self)})"


class Shifted(list):
    def __getitem__(self, index):
        return tick(list.__getitem__(self, index))

    def append(self, item):
        self.insert(0, item)


class Meddler(int):
    """An int whose death changes what the loop around it relies on."""

    def __del__(self):
        global G0
        G0 = 2.5 if G0 == 3 else 3
        GL[:] = [5] if len(GL) > 1 else [1, 2, 3]


class Noisy:
    def __init__(self, tag):
        self.tag = tag

    def __del__(self):
        print("  del", text(self.tag))

    def __repr__(self):
        return "Noisy"


class Guard:
    def __init__(self, swallow):
        self.swallow = swallow

    def __enter__(self):
        return tick(4)

    def __exit__(self, kind, error, trace):
        note(kind and kind.__name__)
        return self.swallow


class Vec:
    scale = 2

    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return Vec(self.x - other.x, self.y - other.y)

    def __mul__(self, factor):
        return Vec(self.x * factor, self.y * factor)

    def __neg__(self):
        return Vec(-self.x, -self.y)

    def __eq__(self, other):
        return isinstance(other, Vec) and self.x == other.x

    def __lt__(self, other):
        return self.y < other.y

    def __bool__(self):
        return self.x > 0

    def __repr__(self):
        return type(self).__name__ + text(vars(self))

    def dot(self, other):
        return self.x * 0.5 * other.x + self.y * other.y

    def bump(self, step=1):
        self.x += step
        return self.x

    @property
    def size(self):
        return abs(self.x) + self.scale


class SubVec(Vec):
    def __init__(self, x, y):
        self.extra = 0
        self.y = y
        self.x = x

    def __radd__(self, other):
        return SubVec(other.x - self.x, self.y)

    def bump(self, step=2):
        return super().bump(-step)


class Cell:
    __slots__ = ("value", "next")

    def __init__(self, value, next=None):
        self.value = value
        self.next = next

    def __repr__(self):
        return f"Cell({text(getattr(self, 'value', None))})"


class Shape:
    corners = 0

    def __init__(self, side):
        self.side = side

    def __repr__(self):
        return type(self).__name__ + text(vars(self))

    def area(self):
        return self.side * 3 + self.corners

    def grown(self, by, *, times=2):
        return self.side + by * times

    @staticmethod
    def double(n):
        return n + n

    @classmethod
    def unit(cls):
        return cls(1)


class Square(Shape):
    corners = 4

    def __init__(self, side):
        super().__init__(side + 1)

    def area(self):
        return super().area() - self.side


class Framed(Shape):
    def area(self):
        return super().area() // 2


class Tile(Square, Framed):
    """Its order puts Framed between Square and the base that Square names."""


class Mode(enum.Enum):
    OFF = 0
    ON = 1
    AUTO = 2


class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 2


def classify(subject, mode):
    match subject, mode:
        case Point(0, y), Mode.OFF:
            return int(y == 0.0)
        case Point(x=x), Mode.ON | Mode.AUTO if x > 1:
            return x
        case Span(start, stop), _:
            return stop - start
        case int(n), Rank.HIGH:
            return n + 1
    return 0


def scramble(word):
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
    return word ^ word >> 31


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def attempt(case, *args):
    print("==", case.__name__, text(args))
    observers.reset()
    saved, members = [dict(names) for names in MODULES], {kind: dict(vars(kind)) for kind in (Vec, Shape, Square, Point)}
    try:
        print("  gives", text(case(*args)))
    except Exception as error:
        lines = [(frame.f_code.co_name, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        print("  raises", type(error).__name__, error, type(error.__context__).__name__, lines)
    observers.reset()
    print("  leaves", text((args, [[names[name] for name in ("G0", "G1", "GF", "GL", "TICKS")] for names in MODULES])))
    for names, before in zip(MODULES, saved):
        for name in set(names) - set(before):
            del names[name]
        names.update(before)
    GL[:] = [1, 2, 3, 4]
    Shape.grown.__kwdefaults__["times"] = 2
    for kind, before in members.items():
        for name, value in list(vars(kind).items()):
            if name not in before:
                delattr(kind, name)
            elif value is not before[name]:
                setattr(kind, name, before[name])
