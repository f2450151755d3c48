"""Each guard of typed code is broken in mid-loop, by code that the compiler cannot see."""

import builtins
import gc
import math
import sys
import traceback
import weakref
from dataclasses import dataclass


def meddle(source, **names):
    eval(compile(source, "<meddling>", "exec"), globals(), names)


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    def __rmul__(self, factor):
        return Point(self.x * factor, self.y * factor)

    def __lt__(self, other):
        return self.x < other.x

    def norm(self, scale=1.0):
        return math.sqrt(self.x * self.x + self.y * self.y) * scale

    @property
    def ratio(self):
        return self.x / self.y


class Counter:
    __slots__ = ("count",)

    def __init__(self):
        self.count = 1000

    def bump(self):
        self.count += 1


def double(n):
    return n + n


def steps(n):
    total = 0
    while n > 1:
        n, total = n // 2, total + 1
    return total


def walk(change, undo="pass"):
    """The sum is virtual while the change is made, and must come out of it whole."""
    here, stride, counter, results = Point(0.0, 1.0), Point(1.0, 2.0), Counter(), []
    try:
        for turn in range(6):
            moved = here + 2.0 * stride
            if turn == 2:
                meddle(change, stride=stride, counter=counter)
            counter.bump()
            results.append((round(moved.norm(), 6), moved.ratio, here < moved, double(turn), steps(turn), abs(-turn)))
            here = moved
        results.append((vars(here), counter.count))
    except Exception as error:
        results.append((repr(error), [frame.name for frame in traceback.extract_tb(error.__traceback__)]))
    meddle(undo)
    print(change, results, sep="\n    ")


def replacing(name, replacement):
    walk(f"global saved, double; saved = {name}; {name} = {replacement}", f"global double; {name} = saved")


def instances():
    walk("pass")
    walk("stride.x = 3")
    walk("stride.y = -1.25")
    walk("stride.x = 'text'")
    walk("del stride.y")
    walk("del counter.count")
    walk("counter.count = 2**63 - 2")
    walk("stride.__dict__['x'] = 7.0")
    walk("stride.__class__ = type('Other', (Point,), {'x': property(lambda self: 0.5)})")
    walk("Point.y = property(lambda self: 4.0, lambda self, y: None)", "del Point.y")
    walk("Point.__setattr__ = lambda self, name, value: object.__setattr__(self, name, value + 1)", "del Point.__setattr__")
    walk("Point.norm.__defaults__ = (10.0,)", "Point.norm.__defaults__ = (1.0,)")
    walk("Point.norm.__defaults__ = None", "Point.norm.__defaults__ = (1.0,)")
    walk("global abs; abs = str", "global abs; del abs")
    replacing("Point.__add__", "lambda self, other: other")
    replacing("Point.__rmul__", "lambda self, other: NotImplemented")
    replacing("Point.__init__", "lambda self, x, y: vars(self).update(y=y, x=-x)")
    replacing("Point.norm", "staticmethod(lambda: 1)")
    replacing("Point.ratio", "'constant'")
    replacing("Counter.bump", "lambda self: None")
    replacing("double", "lambda n: -n")
    replacing("steps.__code__", "double.__code__")
    replacing("math.sqrt", "math.log")
    replacing("builtins.abs", "float")


def loops(change):
    """Each kind of virtual iterator is made real halfway, and taken apart again."""
    numbers, text, results = [1, 2, 3, 4, 5, 6, 7, 8], "abcdéfg😀", []
    for index, (number, letter, last) in enumerate(zip(numbers, text, reversed(numbers)), start=5):
        if index == 6:
            meddle(change, numbers=numbers)
        for offset in range(2):
            results.append((index + offset, number * last, letter.isalpha(), letter == "é", ord(letter), numbers[-1]))
    print(change, results, sep="\n    ")


def shared_boxes():
    cells = [n + 0.5 for n in range(3)]
    counts = [n + 1000 for n in range(3)]
    kept = []
    for turn in range(4):
        if turn == 2:
            kept = [cells[0], counts[0]]
        before = cells[1]
        for i in range(3):
            cells[i] += 1.0
            counts[i] -= 400
        kept.append(before)
    print(cells, counts, kept)


class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("freed", self.name)
        meddle("global LIMIT; LIMIT += 1")

    def size(self):
        return 1


LIMIT = 0


def lifetimes():
    items = [Loud("first"), Loud("second")]
    for turn in range(2):
        print(LIMIT + Loud("temporary").size() + LIMIT)
        pair = (Loud("paired"), turn)
        items[turn] = None
        print(LIMIT + pair[1])
    print("leaving")


def escapes():
    references = []
    for turn in range(3):
        point = Point(turn * 1.0, 2.0)
        alias = point
        alias.x += 1.0
        if turn == 1:
            references.append(weakref.ref(point))
        print(point.x, alias is point, [reference() is not None for reference in references])


def numbered(count):
    total = 0
    for n in range(count):
        total += (yield total * 0.5) or n


def resumes():
    generator = numbered(8)
    print([generator.send(sent) for sent in (None, None, 2**70, None, -(2**70), 0.25, None)])
    gc.collect()
    generator.close()


def comprehensions(values: list[int]):
    try:
        return [[v * v // (v - 3) for _ in range(2)] for v in values], sum(v + 1 for v in values)
    except Exception as error:
        return repr(error), [frame.name for frame in traceback.extract_tb(error.__traceback__)]


def handles(table: dict[str, int], keys: list[str]):
    total, misses = 0, 0.0
    for key in keys:
        try:
            total += 10 // table[key] + table.get(key + key, 1)
        except (KeyError, ZeroDivisionError):
            misses += 0.5
        finally:
            total += 1
    return total, misses


def depth(n):
    return 0 if n == 0 else depth(n - 1) + 1


def main():
    instances()
    for change in "pass", "numbers[2] = 0.5", "numbers[3] = 2**64", "del numbers[4:]", "numbers.append(9)":
        loops(change)
    shared_boxes()
    lifetimes()
    escapes()
    resumes()
    for values in [1, 2], [1, 2**40, 5], [4, 3]:
        print(comprehensions(values))
    print(handles({"a": 2, "b": 0, "aa": 7}, list("abcaba")))
    try:
        print(depth(50), depth(sys.getrecursionlimit() * 2))
    except RecursionError:
        print("too deep")


assert builtins.abs is abs
main()


@dataclass
class Pair:
    left: float
    right: float = 2.0


def pairs(change):
    results = []
    for turn in range(4):
        if turn == 2:
            meddle(change)
        try:
            pair = Pair(right=0.5, left=turn * 1.0) if turn % 2 else Pair(1.5)
            results.append(pair.left - pair.right)
        except TypeError as error:
            results.append(str(error))
    print(results, pair)


pairs("pass")
pairs("Pair.__init__.__defaults__ = (7.0,)")
pairs("def swapped(self, left, right=1.0):\n    self.left = right\n    self.right = left\nPair.__init__ = swapped")
