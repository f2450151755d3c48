"""Calls, constructors and isinstance stay right when what they remember changes, and objects die in order."""

import abc
import dataclasses
import gc
import weakref


def attempt(action):
    try:
        return action()
    except (AttributeError, TypeError) as error:
        return str(error)


def target(a, /, b=2, *, c=3):
    return a, b, c


class Point:
    def __init__(self, x, y=0):
        self.x, self.y = x, y

    def __call__(self, extra=None):
        return self.x, extra

    def __repr__(self):
        return f"{type(self).__name__}{sorted(vars(self).items())}"


class Sub(Point):
    def __init__(self, x, y=0):
        super().__init__(y, x)


def calls():
    return [
        attempt(shape)
        for shape in (
            lambda: target(1),
            lambda: target(1, c=4, b=5),
            lambda: target(a=1),
            lambda: target(1, 2, b=3),
            lambda: target(1, 2, 3),
            lambda: Point(1),
            lambda: Point(y=1, x=2),
            lambda: Sub(1, 2),
            lambda: Point(1)(extra=2),
            lambda: object.__new__(Point),
        )
    ]


for change in (
    lambda: None,
    lambda: setattr(target, "__defaults__", (7, 8)),
    lambda: target.__kwdefaults__.update(c=9),
    lambda: setattr(target, "__kwdefaults__", None),
    lambda: setattr(Point, "__init__", lambda self, x, y=5: setattr(self, "x", x * y)),
    lambda: setattr(Point, "__new__", lambda cls, x, y=0: object.__new__(Sub)),
    lambda: setattr(Point, "__init__", lambda self, x, y=0: x),
    lambda: setattr(Point, "__new__", lambda cls, x, y=0: str),
    lambda: setattr(Point, "__abstractmethods__", {"area"}),
):
    change()
    print(calls(), calls())


for slots in False, True:

    @dataclasses.dataclass(slots=slots)
    class Record:
        x: int
        y: int = 5

    for change in (
        lambda: None,
        lambda: setattr(Record.__init__, "__defaults__", (6, 7)),
        lambda: setattr(Record.__init__, "__code__", (lambda self, y, x: Point.__setattr__(self, "x", x)).__code__),
    ):
        change()
        for turn in range(3):
            shapes = lambda: Record(1), lambda: Record(y=1, x=2), lambda: Record(), lambda: Record(1, x=2), lambda: Record(1, 2, 3)
            print([attempt(lambda: repr(shape())) for shape in shapes])


class Shape(abc.ABC):
    pass


class Loose:
    pass


class Other:
    pass


for change in (
    lambda: None,
    lambda: Shape.register(Loose),
    lambda: Shape._abc_caches_clear(),
    lambda: setattr(Other, "__class__", property(lambda self: Loose)),
    lambda: setattr(Loose, "__getattribute__", lambda self, name: int),
    lambda: setattr(abc.ABCMeta, "__instancecheck__", lambda cls, value: value == 1),
):
    attempt(change)
    print([isinstance(value, kind) for _ in range(2) for value in (Loose(), Other(), 1) for kind in (Shape, Loose, (str, int))])


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print(self.name, end=" ")


class Pair:
    def __init__(self, first, second):
        self.first, self.second = first, second


class Slots:
    __slots__ = ("b", "a")

    def __init__(self, first, second):
        self.b, self.a = first, second


def drop(value):
    del value
    print("dropped", end=" ")


for turn in range(3):
    for make in Pair, Slots, lambda a, b: (a, b), lambda a, b: [a, b], lambda a, b: {1: a, 2: b}, lambda a, b: lambda: (a, b):
        make(Noisy("first"), Noisy("second"))
    drop(Noisy("argument"))
    watched = Pair(1, 2)
    reference = weakref.ref(watched, lambda _: print("callback", end=" "))
    del watched
    print(vars(Pair(turn, None)), gc.is_tracked(Pair(1, 2)))
    if turn == 1:
        Pair.__del__ = lambda self: print("pair", end=" ")

chain = None
for link in range(100000):
    chain = Slots([(chain,)], None)
del chain
print("freed")

# These callees take their arguments as a tuple.
for arguments in (), (1,), [2], (1, 2):
    try:
        print((5).__add__(*arguments), int.__add__(5, *arguments))
    except TypeError as error:
        print(error)
