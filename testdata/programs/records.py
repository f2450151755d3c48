"""Instances that are filled without running an interpreted __init__ follow its code, and do not keep it alive."""

import gc
import sys
import traceback
import weakref
from collections import namedtuple
from dataclasses import dataclass, field


def interpreted_init(body):
    namespace = {}
    exec(f"def __init__(self, a, b): {body}", namespace)
    return namespace.pop("__init__")


def swap_code():
    kind = type("Pair", (), {"__init__": interpreted_init("self.a = a; self.b = b")})
    for turn in range(8):
        print([vars(kind(1, 2)) for _ in range(4)])
        # The old code goes first, so that the new one can take its address.
        kind.__init__.__code__ = interpreted_init("pass").__code__
        kind.__init__.__code__ = interpreted_init("self.a = a; self.b = b" if turn % 2 else "self.a = b; self.b = a").__code__


def used_and_dropped():
    @dataclass
    class Size:
        width: int

    point = namedtuple("Point", "x y")
    print([(Size(n).width, point(n, 2)) for n in range(4)])
    return weakref.ref(Size.__init__.__code__), weakref.ref(point.__new__.__code__)


swap_code()
used_and_dropped()  # A call site may keep the first code that it meets.
codes = [code for _ in range(3) for code in used_and_dropped()]
gc.collect()
print([code() for code in codes])


def with_factories(**options):
    @dataclass(**options)
    class Basket:
        owner: str
        items: list = field(default_factory=list)
        prices: dict = field(default_factory=dict, init=False)
        tags: set = field(default_factory=set, kw_only=True)
        limit: int = field(default=3, kw_only=True)

    made = [Basket("a") for _ in range(4)] + [Basket("b", [1], limit=2), Basket(owner="c", tags={1})]
    print(made, len({id(basket.items) for basket in made}))
    for args, keywords in ((), {}), (("a", [], {}), {}), (("a",), {"prices": 1}), (("a",), {"owner": 1}):
        try:
            Basket(*args, **keywords)
        except TypeError as error:
            print(error)
    for cell in Basket.__init__.__closure__:
        if cell.cell_contents is dict:
            cell.cell_contents = lambda: sys._getframe(1).f_code.co_name
    print([Basket("d") for _ in range(2)])


def with_finisher(**options):
    callers = []

    @dataclass(**options)
    class Span:
        low: int
        high: int = 5
        notes: list = field(default_factory=list)

        def __post_init__(self):
            if self.low > 2:
                callers.append(sys._getframe(1))
            if self.low > self.high:
                raise ValueError(self)

    for low in range(8):
        try:
            print(Span(low))
        except ValueError as error:
            print(error, [(entry.name, entry.lineno, entry.colno, entry.end_colno) for entry in traceback.extract_tb(error.__traceback__)[1:]])
    print([(frame.f_code.co_name, frame.f_lineno, frame.f_back.f_code.co_name, frame.f_locals["low"], sorted(frame.f_locals)) for frame in callers])
    del Span.__post_init__
    for _ in range(4):
        try:
            Span(1)
        except AttributeError as error:
            print(error)


for options in {}, {"frozen": True}, {"slots": True}, {"frozen": True, "slots": True}:
    with_factories(**options)
    with_finisher(**options)
