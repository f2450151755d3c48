"""Ways out of loops and clauses, and when what they hold is let go."""

import builtins
import itertools
import sys


class Noisy:
    def __init__(self, name, truth=True):
        self.name, self.truth = name, truth

    def __bool__(self):
        print("truth of", self.name)
        return self.truth

    def __del__(self):
        print("freed", self.name)


def numbers():
    try:
        yield from range(3)
    finally:
        print("iterator closed")


def holds_its_iterator(how):
    for _ in numbers():
        print("in the body")
        if how == "return":
            return print("returning")
        if how == "raise":
            raise ValueError(print("raising"))
        while how == "spin":
            while True:
                print("spinning")
                [].pop()
        break


for how in ("return", "raise", "spin", "break"):
    try:
        holds_its_iterator(how)
    except Exception as error:
        print(repr(error))


def long_finally(first, second):
    log = []
    for turn in range(2):
        try:
            if first == "return":
                return log + ["first"]
            if first == "break":
                break
            if first == "continue":
                continue
            if first == "raise":
                raise KeyError(turn)
        finally:
            log.append((turn, repr(sys.exception())))
            if second == "return":
                return log + ["second"]
            if second == "break":
                break
            if second == "continue":
                continue
            if second == "raise":
                raise IndexError(turn)
        log.append("after")
    return log


ways = ("return", "break", "continue", "raise", "fall")
for first, second in itertools.product(ways, ways):
    try:
        print(first, second, long_finally(first, second), sys.exception())
    except LookupError as error:
        print(first, second, repr(error), repr(error.__context__))


def overridden():
    try:
        return Noisy("first result")
    finally:
        print("in finally")
        return 2


def swapped():
    a, b = Noisy("a"), Noisy("b")
    a, b = [], []
    return a, b


print(overridden(), swapped())
no, yes = Noisy("no", False), Noisy("yes")
print((no and yes or yes).name, ((yes or no) and no).name, not (no and yes))
del no, yes


def drained(scale):
    print(sum(x * scale for x in range(4)), any(x > 1 for x in numbers()), all(x for x in numbers()))
    print(tuple(x + y for x in "ab" for y in "cd"), set(x % 2 for x in range(5)))
    try:
        list(next(iter(())) for _ in "a")
    except RuntimeError as error:
        print(repr(error), repr(error.__cause__))


drained(2)
drained(0.5)
original, builtins.sum = builtins.sum, lambda items: (type(items).__name__, *items)
drained(2)
builtins.sum = original


def comprehension_variables(x):
    late = [lambda: x for x in range(3)]
    seen = [sorted(name for name in locals() if name.isidentifier()) for x in "a" for y in "b"]
    [last := x * 2 for x in range(3)]
    return x, [function() for function in late], seen, last


print(comprehension_variables("outer"))


def split(group):
    try:
        raise group
    except* KeyError as keys:
        print("keys", keys.exceptions)
        raise ValueError("new") from None
    except* TypeError:
        raise
    finally:
        print("keys" in locals())


try:
    split(ExceptionGroup("all", [KeyError(1), TypeError(2), OSError(3)]))
except ExceptionGroup as group:
    print(repr(group))
