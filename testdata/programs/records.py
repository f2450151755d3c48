"""Instances that are filled without running an interpreted __init__ follow its code, and do not keep it alive."""

import gc
import weakref
from collections import namedtuple
from dataclasses import dataclass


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
