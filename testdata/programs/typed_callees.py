"""Inherited, static and class methods, loops over dicts and shortcuts of builtins stay right when a guess fails in mid-loop."""

import math
from collections import namedtuple
from typing import NamedTuple

unseen = globals().__getitem__


def attempt(name, *args):
    try:
        return repr(unseen(name)(*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Base:
    def __init__(self, a):
        self.a = a

    def size(self, x):
        return x + self.a

    @staticmethod
    def double(x):
        return x * 2

    @classmethod
    def named(cls, x):
        return len(cls.__name__) + x


class Child(Base):
    def __init__(self, a, b):
        super().__init__(a)
        self.b = b

    def size(self, x, *, scale=1):
        return super().size(x) * scale + self.b


class Between(Base):
    def size(self, x):
        return -100


def run(text):
    exec(text, globals())


def calls(change):
    results = []
    for turn in range(6):
        child = Child(turn, 1)
        results.append((child.size(2), Base.size(child, 3), Base.double(turn), Child.named(turn), math.comb(5, turn)))
        if turn == 2:
            run(change)
    return results


for change, undo in (
    ("", ""),
    ("old = Base.size; Base.size = lambda self, x: 0.5", "Base.size = old"),
    ("old = Base.__dict__['double']; Base.double = classmethod(lambda cls, x: cls.__name__)", "Base.double = old"),
    ("Child.named = staticmethod(abs)", "del Child.named"),
    ("Child.__bases__ = (Between,)", "Child.__bases__ = (Base,)"),
    ("Child.size.__kwdefaults__['scale'] = 2.5", "Child.size.__kwdefaults__ = {'scale': 1}"),
    ("Child.size.__kwdefaults__ = None", "Child.size.__kwdefaults__ = {'scale': 1}"),
    ("old = Child; Child = type('Meta', (type,), {'named': property(lambda cls: str)})('Other', (old,), {})", "Child = old"),
    ("old = Child; Child = type('Mixed', (old, Between), {})", "Child = old"),
    ("super = lambda *args: Between(0)", "del super"),
    ("old = math; math = type('Fake', (), {'comb': lambda self, a, b: 'bound'})()", "math = old"),
):
    print(change, attempt("calls", change))
    run(undo)


class Link:
    def __init__(self, rest):
        self.rest = rest

    def __del__(self):
        print("unlinked")


def depth(link, spare):
    if link is None:
        return 0
    return 1 + depth(link.rest, Link(None))


def halvings(n):
    return n if n <= 1 else halvings(n // 2) + 1


def base_cases(change):
    results = []
    for turn in range(4):
        results.append((halvings(turn), halvings(turn * 2**61), depth(None, Link(None)), depth(Link(None), None)))
        print("turn", turn)
        if turn == 1:
            run(change)
    return results


print(attempt("base_cases", ""), attempt("base_cases", "halvings.__code__ = (lambda n: 'replaced').__code__"))


def spoil(table, odd):
    table.update(odd)


def unchanged(table, key):
    pass


def grows(table, key):
    if key == 3:
        table[20 + len(table)] = 0.5


def shrinks(table, key):
    if key == 2:
        table.pop(5, None)


def swaps(table, key):
    if key < 30:
        table[key + 10] = table.pop(key)


def walk(change, odd):
    table = {key: key * 1.5 for key in range(6)}
    del table[1]
    unseen("spoil")(table, odd)
    seen = []
    for key, value in table.items():
        seen.append(value * 2 + key)
        change(table, key)
    for key in table:
        seen.append(key + 1)
    for index, value in enumerate(table.values()):
        seen.append((index, value * 2))
    return seen, [pair for pair in zip(iter("abc"), table)]


def lazily():
    table = {"a": 1, "b": 2}
    for key, value in table.items():
        yield key, value
        table["b"] = "changed"


for change in unchanged, grows, shrinks, swaps:
    print([attempt("walk", change, odd) for odd in ({}, {2: 7}, {3: 2**70, 4.5: 1j}, {0: "text"})])
print(list(lazily()))

Pair = namedtuple("Pair", "x y", defaults=[0])


class Triple(NamedTuple):
    x: int
    y: int
    z: int = 5


class Checked(Pair):
    def __init__(self, x, y):
        print("checked", x)


def records():
    for turn in range(4):
        pair = Pair(turn, y=[turn])
        print(pair, Pair(turn), Triple(1, 2, turn), hash(Triple(1, 2, turn)) == hash((1, 2, turn)), Checked(turn, 1), attempt("Pair", 1, 2, 3))
    Pair.__new__.__globals__["_tuple_new"] = lambda cls, items: items[::-1]
    print(Pair(1, 2))


records()


def on_lists(index: int):
    items = list(range(10, 0, -2))
    items.insert(index, "new")
    return items, [None] * index, [[]] * -1, index in [1, 2.0, 3], index in (0, True), items.pop(index)


def on_numbers(a: int, b: int, m: int):
    n = a + 0
    return n.bit_length(), n.bit_count(), pow(a, b, m)


def on_chars(text: str):
    return [(c in "az\x7f\0", c.upper(), c.lower()) for c in text]


def total(items):
    return sum(items)


def extremes(items):
    return min(items), max(items)


def drains():
    def two():
        yield 1
        return "done"

    for generator in two(), (x for x in "a"):
        try:
            while True:
                print(next(generator))
        except StopIteration as stop:
            print(stop.args)


print([attempt("on_lists", index) for index in (0, 1, 2, 5, 6, 40, -1, -6, -7)])
for a in 0, 1, -5, 2**40 + 1, 2**63 - 1, -(2**63), 2**64:
    print([attempt("on_numbers", a, b, m) for b in (0, 65537, -1) for m in (1, 7, 2**61 - 1, 0, -3)])
for items in [], [-0.0], [0.1] * 10, [1e100, 1.0, -1e100], [math.inf, 1.0], [0.5, 1], [3, -1, 3.0, -1.0], [(1, "b"), (1, "a")], [1, "a"]:
    print(attempt("total", items), attempt("extremes", items))
print(on_chars("aZ\x7f\0éß€"))
drains()
