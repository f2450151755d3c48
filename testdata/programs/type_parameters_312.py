"""Type parameters, aliases and inlined comprehensions."""

import sys
from typing import Generic, get_args

type Pair[T] = tuple[T, T]
type Late = [Later for _ in range(2)]
Later = int
print(Pair, Pair.__type_params__, Pair.__value__, Pair[int], Pair.__module__, Late.__value__)


def first[T: Later, U: (int, str), *Ts, **P](a: T, b=2, *rest: *Ts, c: U = 3) -> T:
    return a, b, c, T.__bound__, U.__constraints__


print(first(1), first.__type_params__, first.__annotations__, first.__qualname__)


class Box[T, __U](dict, metaclass=type):
    size = 3
    type Own = (size, T, __U)

    def get[V: size](self, default: size) -> V:
        return T, V, V.__bound__, super().get("key", default), __class__

    class Inner[W](list[size]):
        pass


print(Box.__mro__[2] is Generic, get_args(Box.__orig_bases__[1]), Box.Own.__value__)
print(Box().get(1), Box.get.__qualname__, Box.get.__annotations__, Box.Inner.__orig_bases__)

shadowed = "global"
print([shadowed for shadowed in "ab"], shadowed, [locals()["shown"] for shown in "ab"], "shown" in globals())


class Body:
    shadowed = "class"
    outer = [shadowed for _ in "a"]
    late = [lambda: shadowed for shadowed in "ab"]


print(Body.shadowed, Body.outer, [function() for function in Body.late])


def restored(x):
    try:
        [locals()[x] for x in ("x", "missing")]
    except KeyError:
        pass
    return x, [sys._getframe().f_code.co_name for _ in "a"]


print(restored("kept"))
