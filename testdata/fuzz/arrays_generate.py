"""Random functions with loops over NumPy arrays. A seed always gives the same module.

Each takes three vectors a, b and c, a vector of indices p, a matrix m, an int n and a number x.
An annotation tells the compiler a type, and without one it has to allow for any.
"""

from __future__ import annotations

import random
from dataclasses import dataclass

FLOATS = ["float64", "float64", "float64", "float32", "float32"]
INTS = ["int64", "int64", "int32", "int32", "uint8", "uint8", "int8", "int16", "uint16", "uint32", "uint64"]
DTYPES = [*FLOATS, *INTS, "bool_"]
VECTORS = ["a", "b", "c"]
VARIABLES = ["s", "t", "u"]

HEADER = """from __future__ import annotations
import math
import sys
import numpy as np

seen = []

def look():
    seen.append(dict(sys._getframe(1).f_locals))

def twice(v):
    return v + v
"""


@dataclass
class Function:
    name: str
    source: str
    dtypes: dict[str, str]  # that it is usually called with


class Writer:
    """Writes one function. A plain one keeps to what a kernel can run."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.counters: list[str] = []
        self.items: list[str] = []
        self.rows: list[str] = []
        self.is_whole = rng.random() < 0.35
        self.is_plain = rng.random() < 0.5

    def pick(self, *choices: str) -> str:
        return self.rng.choice(choices)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def index(self) -> str:
        if not self.counters or self.chance(0.08):
            return self.pick("0", "1", "-1", "2", "n - 1")
        i = self.rng.choice(self.counters)
        if self.chance(0.6):
            return i
        return self.pick(f"{i} - 1", f"{i} + 1", f"n - 1 - {i}", f"p[{i}]", f"p[{i}] + 1", f"({i} + 3) % n", f"{i} // 2", f"-{i}")

    def element(self) -> str:
        if self.rows and self.chance(0.4):
            return f"{self.rng.choice(self.rows)}[{self.index()}]"
        if self.chance(0.75):
            return f"{self.rng.choice(VECTORS)}[{self.index()}]"
        return self.pick("m[{}, {}]", "m[{}, {}]", "m[{}][{}]").format(self.index(), self.index())

    def literal(self) -> str:
        if self.is_whole or self.chance(0.4):
            return self.pick("1", "2", "3", "7", "1", "2", "0", "-1", "255", "300", "True")
        return self.pick("0.5", "0.1", "2.0", "-1.5", "0.25", "0.0", "1e30", "1e-30")

    def atom(self) -> str:
        kinds = [self.element] * 5 + [self.literal] * 2 + [lambda: self.pick(*VARIABLES, "x", *self.counters, *self.items, *self.items)] * 3
        return self.rng.choice(kinds)()

    def call(self, depth: int) -> str:
        forms = ["abs({})", "min({}, {})", "max({}, {})", "-{}", "twice({})", "np.maximum({}, {})", "np.minimum({}, {})", "np.abs({})", "int({})"]
        if self.is_whole:
            forms += ["~{}", "+{}", "np.square({})", f"np.{self.rng.choice(INTS)}({{}})", "bool({})", "[3, 1, 4, 1][{} & 3]"]
        else:
            forms += ["float({})", "math.sqrt(abs({}))", "np.sqrt(abs({}))", "np.sqrt({})", "math.floor({})", "round({})", "{} ** 2", "math.sin({})"]
            forms += [f"np.{self.pick('exp', 'log', 'sin', 'cos', 'tanh', 'log1p', 'arctan', 'floor', 'ceil', 'rint', 'isnan', 'square')}({{}})"] * 3
            forms += [f"np.{self.rng.choice(DTYPES)}({{}})"] * 2
        if not self.is_plain:
            forms += ["sum(v * {} for v in b[:5])", "len(a) + a.size + m.shape[1] + m.ndim + {}"]
        return "(" + self.rng.choice(forms).format(self.expression(depth), self.expression(depth)) + ")"

    def operator(self) -> str:
        if self.chance(0.75):
            return self.pick("+", "+", "-", "*")
        return self.pick("&", "|", "^", ">>", "<<", "//", "%") if self.is_whole else self.pick("/", "/", "/", "//", "%", "**")

    def expression(self, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.25):
            return self.atom()
        if self.chance(0.2):
            return self.call(depth - 1)
        if self.chance(0.08):
            return self.pick(f"({self.test()})", f"({self.atom()} if {self.test()} else {self.atom()})")
        operator = self.operator()
        # A power or a shift of Python's own ints could outgrow the memory.
        right = self.pick("2", "3", "0.5", f"({self.element()} % 4)") if operator in ("**", "<<") else self.expression(depth - 1)
        left = self.element() if operator in ("**", "<<", "*") else self.expression(depth - 1)
        return f"({left} {operator} {right})"

    def test(self) -> str:
        if self.chance(0.15):
            return self.element()
        return f"{self.expression(1)} {self.pick('<', '<=', '>', '>=', '==', '!=')} {self.atom()}"

    def say(self, level: int, text: str) -> None:
        self.lines.append("    " * level + text)

    def statement(self, level: int, loops_left: int) -> None:
        roll = self.rng.random()
        if roll < 0.35:
            self.say(level, f"{self.element()} {self.pick('=', '=', '=', '+=', '-=')} {self.expression()}")
        elif roll < 0.65:
            self.say(level, f"{self.rng.choice(VARIABLES)} {self.pick('=', '+=', '+=', '-=')} {self.expression()}")
        elif roll < 0.78 and level < 5:
            self.say(level, f"if {self.test()}:")
            self.statement(level + 1, 0)
            if self.chance(0.3):
                self.say(level + 1, self.pick("break", "continue", "return s, t"))
            elif self.chance(0.3):
                self.say(level, "else:")
                self.statement(level + 1, 0)
        elif roll < 0.92 and loops_left > 0:
            self.loop(level, loops_left - 1)
        elif self.is_plain:
            self.say(level, f"last = {self.expression(1)}")
        else:
            first, second = self.element(), self.element()
            self.say(level, self.pick("look()", f"{first}, {second} = {second}, {first}", "a, b = b, a", f"c = m[{self.index()}]", "s, t = t, s"))

    def loop(self, level: int, loops_left: int) -> None:
        i, v, w = f"i{level}", f"v{level}", f"w{level}"
        counters, items, rows = self.counters, self.items, self.rows
        self.counters = [*counters, i]
        if level > 1 and self.chance(0.6):
            self.say(level, f"for {i} in {self.pick('range(3)', 'range(1, 4)', 'range(p[0], p[1] % 8)')}:")
        elif level > 1:
            self.say(level, f"for {i} in range(1, min(n, 12) - 1):")
        elif self.chance(0.65):
            ranges = ["range(1, n - 1)"] * 4 + ["range(n)", "range(len(a))", "range(n - 2, 0, -1)", "range(1, n - 1, 2)"]
            self.say(level, f"for {i} in {self.rng.choice(ranges)}:")
        elif self.chance(0.2):
            self.say(level, f"for {i}, row in enumerate(m):")
            self.rows = [*rows, "row"]
        elif self.chance(0.2):
            self.say(level, f"{i} = 0")
            self.say(level, f"while {i} < n - 2:")
            self.say(level + 1, f"{i} += 1")
        elif self.chance(0.4):
            self.say(level, f"for {i}, {v} in enumerate({self.pick('a', 'b', 'm[1]')}):")
            self.items = [*items, v]
        else:
            target, source = self.rng.choice([(v, "a"), (v, "reversed(b)"), (f"{v}, {w}", "zip(a, c)"), (f"{v}, {w}", "zip(b, range(9))")])
            self.say(level, f"for {target} in {source}:")
            self.counters, self.items = counters, [*items, *target.split(", ")]
        if self.chance(0.2):
            self.say(level + 1, f"row{level} = m[{self.index()}]")
            self.rows = [*self.rows, f"row{level}"]
        for _ in range(self.rng.choice([1, 1, 2, 2, 3])):
            self.statement(level + 1, loops_left)
        self.counters, self.items, self.rows = counters, items, rows

    def function(self, name: str) -> Function:
        usual = INTS if self.is_whole else FLOATS
        common = self.rng.choice(usual)
        dtypes = {array: common if self.chance(0.7) else self.rng.choice(DTYPES) for array in [*VECTORS, "m"]}
        dtypes["p"] = self.pick("int64", "int32", "uint8")
        is_annotated = self.chance(0.7)
        arrays = ", ".join(f"{array}: NDArray[np.{dtype}]" if is_annotated else f"{array}: np.ndarray" for array, dtype in dtypes.items())
        self.say(0, f"def {name}({arrays}, n: int, x{self.pick('', ': int' if self.is_whole else ': float')}):")
        for variable in VARIABLES:
            self.say(1, f"{variable} = {self.pick('0', '0' if self.is_whole else '0.0', f'np.{common}(1)', 'a[0]')}")
        for _ in range(self.rng.choice([1, 1, 2])):
            self.loop(1, 2)
        self.say(1, self.pick("return s, t, u", "return locals()"))
        return Function(name, "\n".join(self.lines) + "\n", dtypes)


def functions(seed: int, count: int) -> list[Function]:
    return [Writer(random.Random(f"{seed} {number}")).function(f"f{number}") for number in range(count)]


def module(members: list[Function]) -> str:
    return "\n".join([HEADER, *(function.source for function in members)])
