#!/usr/bin/env python3
"""Compare random expressions over whole NumPy arrays, compiled and interpreted.

The interpreter that runs this is the oracle and the target, and needs NumPy. Each seed gives one
module of functions. They are called on operands of random dtypes, shapes, strides and edge values,
and must agree in their results' bits and layout, their warnings, their exceptions and what they write.
"""

from __future__ import annotations

import argparse
import importlib
import itertools
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

np: Any = importlib.import_module("numpy")

FUNCTIONS = 60
CONSTANTS = ["2", "3", "-1", "0", "1", "300", "70000", "0.5", "2.0", "-1.5", "1e-3", "s", "t", "s", "t", "K", "p.k"]
PARTS = ["[1:]", "[:-1]", "[::-1]", "[::2]", "[:9, None]", "[None, :]", "[1]", "[n]", "[:n + 1]", "[:, 1:]", "[1:, -1]"]
UNARY = "sqrt abs exp log sin cos tanh floor sign square isnan negative arctan log1p logical_not cbrt rint".split()
BINARY = "minimum maximum hypot arctan2 power add divide copysign logical_and".split()
REDUCTIONS = "sum sum mean max min any all".split()
DTYPES = ["f8"] * 12 + ["f4"] * 4 + ["i8"] * 4 + "? ? i1 u1 i2 u2 i4 u4 u8 q f2 c16 >f8 O".split()
SHAPES: list[tuple[int, ...]] = [(2,), (3,), (3,), (4,), (1,), (0,), (7,), (40,), (600,), (1100,), (9000,), (40000,)]
SHAPES += [(3, 3), (5, 3), (4, 1), (1, 5), (9, 140), (3, 600), (70, 20), (3, 4, 5), (2, 1, 3, 2)]
EDGES = [0.0, -0.0, 1.0, -1.0, float("inf"), float("nan"), 1e308, 5e-324, 1e-40, 3e38, 127, 2**31, 2**53 + 1, -(2**63)]


def operand(random: Random) -> str:
    name = random.choice(["a", "b", "c", "a", "b", "c", "p.a", "G", "q[0]", "h(a)"][: random.choice([6, 6, 10])])
    return name + random.choice(PARTS) if random.random() < 0.12 else name


def scalar(random: Random) -> str:
    if random.random() < 0.8:
        return random.choice(CONSTANTS)
    forms = ["(s * t)", "(1 - s)", "(s ** 2)", "(t / 3)", "len(a)", "a.size", "b.shape[0]", "np.cos(s)", "np.sqrt(t)", "(-s)"]
    return random.choice(forms)


def expression(random: Random, depth: int) -> str:
    if depth == 0:
        return operand(random)

    def inner() -> str:
        return expression(random, random.randrange(depth))

    def either() -> str:
        return scalar(random) if random.random() < 0.4 else inner()

    def pair(operators: str) -> str:
        left, right = random.sample([inner(), either()], 2)
        return f"({left} {random.choice(operators.split())} {right})"

    forms: list[tuple[int, Callable[[], str]]] = [
        (24, lambda: pair("+ - * /")),
        (3, lambda: pair("// % ** & | ^ < <= == != > >=")),
        (2, lambda: f"({inner()} ** {random.choice(['2', '2.0', '0.5', '3', '-1', '1.5'])})"),
        (2, lambda: f"({random.choice(['-', '-', '~', 'abs'])}({inner()}))"),
        (4, lambda: f"np.{random.choice(UNARY)}({inner()})"),
        (2, lambda: f"np.{random.choice(BINARY)}({inner()}, {either()})"),
        (2, lambda: f"np.where({pair('< > ==')}, {either()}, {either()})"),
        (1, lambda: f"{inner()}.{random.choice(REDUCTIONS)}()"),
        (1, lambda: f"np.{random.choice(REDUCTIONS)}({random.choice([inner(), pair('< >')])})"),
    ]
    return random.choices([form for _, form in forms], [weight for weight, _ in forms])[0]()


def function(random: Random, number: int) -> str:
    value = expression(random, random.randint(1, 4))
    target = random.choice(["a", "a", "a[1:]", "p.a", "a[n]"])
    body = random.choice([f"return {value}"] * 5 + [f"{target} {random.choice('+-*/')}= {value}; return a"])
    return f"def f{number}(a, b, c, s, t, n, p, q):\n    {body}\n"


class Holder:
    def __init__(self, a: object, k: object) -> None:
        self.a, self.k = a, k


def array(random: Random, shape: tuple[int, ...], dtype: str, is_wild: bool) -> Any:
    if is_wild and random.random() < 0.2:
        shape = tuple(random.choice([1, length]) for length in shape[random.randrange(len(shape)) :])
    step = random.choice([1, 1, 1, 1, 2, -1]) if is_wild else 1
    padding = random.choice([0, 0, 3]) if is_wild else 0
    whole = (*shape[:-1], (shape[-1] + padding) * abs(step))
    values = np.random.default_rng(random.getrandbits(32)).uniform(random.choice([1, 1, -9]), 9, whole)
    for _ in range(random.choice([0, 0, 0, 2]) if is_wild and values.size else 0):
        values.flat[random.randrange(values.size)] = random.choice(EDGES)
    with np.errstate(all="ignore"):
        made = (values > 5 if dtype == "?" else values.astype(dtype))[..., ::step][..., : shape[-1]]
    oddity = random.randrange(40) if is_wild else -1
    made.flags.writeable = oddity != 0
    return np.asfortranarray(made) if oddity == 1 else np.ma.masked_array(made) if oddity == 2 else made


def number(random: Random) -> object:
    kind = random.choice([float] * 6 + [int] * 3 + [np.float64, np.float64, np.float32, np.int64, np.uint8, np.bool_, bool])
    if random.random() < 0.1:
        return random.choice(EDGES)
    return kind(random.uniform(0, 6))


def arguments(seed: int) -> list[Any]:
    random = Random(seed)
    shape, dtype, is_wild = random.choice(SHAPES), random.choice(DTYPES), random.random() < 0.6
    shape = shape if dtype != "O" else (3,)
    arrays = [array(random, shape, random.choice([dtype] * 4 + [random.choice(DTYPES[:-1])]), is_wild) for _ in range(3)]
    if random.random() < 0.15:
        arrays[1] = random.choice([arrays[0], arrays[0][::-1], number(random)])
    return [*arrays, number(random), number(random), random.randint(-1, 2), Holder(arrays[2], number(random)), arrays[1:]]


def describe(value: Any) -> object:
    """A sum of two NaNs may have either one's sign, even within one of NumPy's loops."""
    if not isinstance(value, (np.ndarray, np.generic)) or value.dtype == object:
        return type(value), repr(value)
    items = np.array(value)
    if items.dtype.kind in "fc":
        items[np.isnan(items)] = np.nan
    strides = [stride for stride, length in zip(value.strides, value.shape, strict=True) if length > 1 and value.size]
    return type(value), value.dtype.str, value.dtype.char, value.shape, strides, value.flags.writeable, items.tobytes()


def outcome(names: dict[str, Any], name: str, seed: int) -> object:
    given = arguments(seed)
    names["G"], names["K"] = given[2], given[3]
    with warnings.catch_warnings(record=True) as caught, np.errstate(all=["warn", "warn", "raise", "ignore"][seed % 4]):
        warnings.simplefilter("always")
        try:
            result = describe(names[name](*given))
        except Exception as error:
            result = type(error), str(error)
    return result, [(w.category, str(w.message), w.lineno) for w in caught], [describe(value) for value in given[:3]]


def encourage(names: dict[str, Any], name: str) -> None:
    """A formula that declines often is tried less, so each trial follows some that are likely to work."""
    for shape, dtype in ((3, 3), "f8"), ((3,), "i8"), ((3,), "f8"):
        a, b, c = (np.full(shape, value, dtype) for value in (2, 3, 5))
        names["G"], names["K"] = c, 2
        try:
            with np.errstate(all="ignore"):
                names[name](a, b, c, 2, 3, 1, Holder(c, 2), [b, c])
        except Exception:
            continue


def check(seed: int, trials: int, build: list[str]) -> int:
    random = Random(seed)
    functions = [function(random, number) for number in range(FUNCTIONS)]
    source = "import numpy as np\ndef h(x): return x + x\n" + "".join(functions)
    oracle: dict[str, Any] = {}
    exec(source, oracle)
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, f"formulas_{seed}.py")
        module.write_text(source)
        subprocess.run([*build, "-o", Path(folder, "out"), module], check=True, stdout=subprocess.DEVNULL)
        sys.path.insert(0, str(Path(folder, "out")))
        compiled = vars(importlib.import_module(module.stem))
        del sys.path[0]
    differences = 0
    for number, text in enumerate(functions):
        for trial in (random.getrandbits(32) for _ in range(trials)):
            encourage(compiled, f"f{number}")
            want, got = (outcome(names, f"f{number}", trial) for names in (oracle, compiled))
            if want != got:
                given = [(v.dtype, v.shape, v.strides) if isinstance(v, np.ndarray) else v for v in arguments(trial)[:6]]
                print(f"seed {seed}, trial {trial}:\n{text}{given}\n  want {want!r:.300}\n  got  {got!r:.300}", flush=True)
                differences += 1
                break
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleach", default="pleach")
    parser.add_argument("--cflags", default="")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--trials", type=int, default=60, help="calls of each function")
    parser.add_argument("--minutes", type=float, default=0, help="go on to further seeds for this long")
    options = parser.parse_args()
    build = [options.pleach, "build", "--python", sys.executable, "-j", "1", f"--cflags={options.cflags}"]
    deadline, differences = time.monotonic() + 60 * options.minutes, 0
    for count in itertools.count(1):
        differences += check(options.seed + count - 1, options.trials, build)
        if time.monotonic() >= deadline:
            break
    print(f"NumPy {np.__version__}: {count * FUNCTIONS * options.trials} calls, {differences} differences")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
