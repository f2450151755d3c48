"""list(sorted(xs)) drops its copy only while both names mean the builtins."""

import builtins
from collections.abc import Callable, Iterable, Iterator


def ordered(source: Callable[[], Iterable[int]]) -> object:
    return list(sorted(source(), key=lambda x: -x))


def later(xs: list[int]) -> Iterator[object]:
    yield list(sorted((yield None) or xs))


def patching() -> list[int]:
    globals()["list"] = tuple
    return [1, 2]


def main() -> None:
    kept = [3, 1, 2]
    for _ in range(3):
        print(ordered(lambda: kept), ordered(lambda: kept) is kept)
    print(*later(kept))

    # The names are read before the argument is evaluated.
    print(ordered(patching), ordered(lambda: kept))
    del globals()["list"]

    original = builtins.sorted
    setattr(builtins, "sorted", lambda xs, key: xs)
    print(ordered(lambda: kept), ordered(lambda: kept) is kept)
    setattr(builtins, "sorted", original)


main()
