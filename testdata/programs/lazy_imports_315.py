"""Lazy imports, and unpacking in comprehensions."""

import sys

lazy import colorsys
lazy import xml.dom as dom
lazy from fractions import Fraction
lazy from sys import missing

print([name in sys.modules for name in ("colorsys", "xml.dom", "fractions")])


def use():
    return colorsys.__name__, dom.__name__, Fraction(1, 2)


print(use(), type(globals()["colorsys"]).__name__)
try:
    missing
except ImportError as error:
    print(type(error).__name__)

rows = [(1, 2), (3,)]
print([*row for row in rows], {*row for row in rows}, list(*row for row in rows), {**{row: 0} for row in rows})
