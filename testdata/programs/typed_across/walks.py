from collections.abc import Callable

from . import shapes
from .shapes import Circle, Square, Vector, digits

SCALE = 100.0  # not the one that shapes.scaled reads


def walk(turns: int, change: Callable[[], None]) -> tuple[float, int]:
    total, count = 0.0, 0
    figures = [Square(), Circle()]
    for turn in range(turns):
        if turn == 4:
            change()
        total += (Vector(turn * 0.5, 1.0) + Vector(-3.0, SCALE)).size() + shapes.scaled(turn * 1.0)
        count += digits(turn * 40) + figures[turn % 2].corners()
    return total, count
