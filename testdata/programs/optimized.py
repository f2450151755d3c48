"""What the optimize phase rewrites behaves as it did, whatever is patched."""
import builtins
import sys


def trace(value):
    print("evaluated", value)
    return value


def folded():
    return len("abc"), ord("a") + 1, max(1, 2.0, True), abs(-0.0), pow(2, 70), -7 // 2, "ab" * 2, 1 < 2 < 2


def reductions(items):
    return sum([x in (1, 2) for x in items if trace(x)]), any([not trace(x) for x in items]), all([x is None for x in items]), sum([1 for _ in ()])


def joined(items):
    return "-".join(trace(x) for x in items)


class Ranked:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        print("compared", self.rank, other.rank)
        return self.rank < other.rank


def extremes(items):
    try:
        return min(x for x in items), max(x * 2 for x in items), max(Ranked(trace(x)) for x in items).rank
    except (TypeError, ValueError) as error:
        return error


def keywords():
    def f(a, b, c=3):
        return a, b, c

    one, two = 1, 2
    return f(trace(1), b=trace(2)), f(b=two, a=one), f(b=trace(1), a=trace(2)), f(1, 2, c=4)


def callers_variable(name):
    return sys._getframe(1).f_locals[name]


def stores():
    limit = 5
    return callers_variable("limit")


def branches(flag):
    verbose = False
    if verbose:
        yield "never"
    while 0:
        trace("never")
    else:
        trace("else")
    if 0:
        unbound = 1
    try:
        unbound
    except UnboundLocalError:
        trace("unbound")
    yield not (flag is None), not (flag in [1])


print(folded(), reductions([0, 1, 5]), joined("ab"), keywords(), stores(), list(branches(1)))
print([extremes(items) for items in ([3, 1, 1.0, 5], [float("nan"), 1], [2.5, -1.5], [], [1, "a"], [2**70, 1])])
for items in [1], iter(lambda: next(iter(())), 0), None:
    try:
        print(joined(items))
    except TypeError as error:
        print(error)
len = ord = lambda text: 100
saved = dict(vars(builtins))
vars(builtins).update(sum=lambda items: items, any=type, max=min, list=None)
patched = folded(), reductions([2]), joined("c"), extremes([1, 2])
vars(builtins).update(saved)
print(patched)
