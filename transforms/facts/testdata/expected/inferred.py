import heapq
import itertools
import math
import random
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache, partial, reduce
from typing import NamedTuple, Optional

Pair = namedtuple("Pair", "left right")
Grid = list[list[float]]


class Colour(Enum):
    RED = 1


class Edge(NamedTuple):
    to: int
    weight: float


@dataclass
class Body:
    mass: float
    tags: list[str] = field(default_factory=list)
    follower: Optional["Body"] = None


class Stack:
    def __init__(self, size):
        self.items = [0] * size
        self.top = 0

    @property
    def depth(self):
        return self.top

    @classmethod
    def small(cls):
        return cls(3)

    def __iter__(self):
        yield from self.items

    def __enter__(self):
        return self

    def __eq__(self, other):
        other  # inferred: Stack
        return self.top == other.top


@lru_cache(maxsize=None)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def same(value):
    return value


def shortest(graph, start):
    distance, heap = {start: 0.0}, [(0.0, start)]
    while heap:
        so_far, node = heapq.heappop(heap)
        for to, weight in graph[node]:
            distance[to] = so_far + weight
            heapq.heappush(heap, (distance[to], to))
    return distance


def grid(size, fill):
    return [[fill] * size for _ in range(size)]


def swap(items):
    items[0], items[1] = items[1], items[0]
    return items[0]  # inferred: int; str


class Machine:
    def run(self, name):
        return getattr(self, "do_" + name)(1.5)  # inferred: float

    def do_echo(self, value):
        return value


async def fetch():
    return b""


async def main(n):
    graph = defaultdict(list)
    graph[n].append(Edge(random.randrange(n), random.random()))
    shortest(graph, 0)  # inferred: dict[int, float]
    deque([(0, "a")]).popleft()  # inferred: tuple[int, str]
    Counter("abc")["x"]  # inferred: int
    Pair(1, 2.0).right  # inferred: float
    Body(1.0).tags  # inferred: list[str]
    Body(1.0).follower  # inferred: Body; None
    {"count": 1, "name": "s"}["count"]  # inferred: int
    [1, None, "a"][2]  # inferred: str
    Colour.RED  # inferred: Colour
    fibonacci(n)  # inferred: int
    same(1), same("a")  # inferred: tuple[int, str]
    grid(n, 0.0), grid(n, False)  # inferred: tuple[list[list[float]], list[list[bool]]]
    swap([1] * n), swap(["a"] * n)  # inferred: tuple[int, str]
    dict(a=1, b="")["a"]  # inferred: int
    bytearray(n)[3]  # inferred: int
    reduce(lambda x, y: x * y, [1.5], 1.0)  # inferred: float
    partial(same, 1.5)()  # inferred: float
    list(itertools.product(range(3), "ab"))  # inferred: list[tuple[int, str]]
    [list(column) for column in zip(*[[1.0]])]  # inferred: list[list[float]]
    Stack.small().depth  # inferred: int
    sorted(Stack(2))  # inferred: list[int]
    await fetch()  # inferred: bytes
    2**-1, 7 // 2, True + True, math.floor(0.5)  # inferred: tuple[float, int, int, int]
    first, *rest = 1, "a", "b"
    rest  # inferred: list[str]
    with Stack(1) as stack:
        stack  # inferred: Stack
    x = 1
    x = "now text"
    x  # inferred: str
    found = None if n else 2.5
    if found is not None:
        found  # inferred: float
    match Body(1.0) if n else 3:
        case Body(mass):
            mass  # inferred: float
        case int(number):
            number  # inferred: int


def from_annotations(a: str, b: "dict[str, int]", c: Grid, d: int | None = None):
    return a, b, c, d  # inferred: tuple[str, dict[str, int], list[list[float]], None|int]


def from_indexing(a, b):
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return a  # inferred: list[float]


def from_arithmetic(a, b):
    while b:
        a, b = b, a % b
    return a  # inferred: int


def from_methods(text, stack):
    return [word.lower() for word in text.split()], stack.depth  # inferred: tuple[list[str], int]


def from_a_callee(size):
    Stack(size)
    return size  # inferred: int


def from_nothing(value):
    return value  # inferred: -
