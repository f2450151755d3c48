"""sum() of a generator expression rounds as the builtin of each version does, whatever kinds of item follow one another."""

import itertools
from fractions import Fraction


class Whole(int):
    def __radd__(self, other):
        return other + 0.25


class Real(float):
    def __radd__(self, other):
        return other + 0.5


def attempt(name, items):
    try:
        return repr(globals()[name](items))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def of_anything(items):
    return sum(item for item in items)


def of_floats(items: list[float]):
    return sum(item * 1 for item in items), sum(item for item in items)


def of_ints(items: list[int]):
    return sum(item for item in items), sum(item > 0 for item in items if not isinstance(item, complex))


ITEMS = [3, True, 2**53 + 1, 2**63 - 1, 2**70, 10**400, 0.1, -0.0, 1e16, float("inf"), 0.1 + 1e16j, Fraction(1, 3), Whole(2), Real(2)]
ENDINGS = [], [0.1, 0.1, 1.0, -1e16, 0.3], [1, 0.7, 0.1j, 1j, -1e16j, 1, 0.1]
for start in itertools.chain([()], itertools.product(ITEMS, repeat=1), itertools.product(ITEMS, repeat=2), itertools.product([1e16], [1.0], ITEMS)):
    print([attempt(name, [*start, *ending]) for ending in ENDINGS for name in ("of_anything", "of_floats", "of_ints")])
print(attempt("of_floats", [0.1] * 10), attempt("of_floats", [1.0, 1e100, 1.0, -1e100]), attempt("of_anything", [1.5, "a"]))
