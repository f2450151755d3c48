"""Call the functions of a random module on random arrays, interpreted and compiled, and compare all that can be seen.

That is the result, the bytes of every array, the warnings, any exception, and the variables in
the frame. arrays.py runs this in the folder of the built module, on an interpreter with NumPy.
"""

from __future__ import annotations

import importlib
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

from arrays_generate import DTYPES, Function, functions, module

np: Any = importlib.import_module("numpy")

FLOAT_EDGES = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 1e308, -1e308, 3e38, 5e-324, 1e-300, 1e-40, 2.0**53, 2.0**63, -0.5]
SIGNALLING_NANS = {"float32": np.uint32(0x7FA00000), "float64": np.uint64(0x7FF4000000000000)}


class Subclass(np.ndarray):  # type: ignore[misc]
    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) * 2


class Inputs:
    """Makes the arguments of one call. Most are ordinary, so that the call gets far."""

    def __init__(self, seed: str, function: Function) -> None:
        self.rng = random.Random(seed)
        self.numbers = np.random.RandomState(self.rng.getrandbits(32))
        self.is_odd = self.rng.random() < 0.4
        self.size = self.rng.choice([3, 5, 9, 13, 17, 33, 70] * 4 + [1100, 0, 1])
        self.buffers: list[Any] = []
        self.arguments: dict[str, Any] = {}
        for name, dtype in function.dtypes.items():
            self.arguments[name] = self.array(name, self.rng.choice(DTYPES) if self.sometimes(0.1) and name != "p" else dtype)
        self.arguments["n"] = self.size + (self.rng.choice([-1, 1, 2]) if self.sometimes(0.2) else 0)
        self.arguments["x"] = self.rng.choice([0.5, 2, 3, -1.25, np.float64(1.5), np.float32(0.1), np.int32(2), 2**70] if self.sometimes(0.5) else [0.5, 2])
        self.errors = self.rng.choice([{"all": "raise"}, {"all": "warn"}, {"all": "ignore"}, {"under": "raise"}]) if self.sometimes(0.3) else {}
        self.warnings = "error" if self.sometimes(0.2) else "always"

    def sometimes(self, share: float) -> bool:
        return self.is_odd and self.rng.random() < share

    def values(self, dtype: str, count: int) -> Any:
        if dtype.startswith("float"):
            values, edges = self.numbers.uniform(self.rng.choice([-3, 0.5]), 3, count).astype(dtype), FLOAT_EDGES
        elif dtype == "bool_":
            return self.numbers.rand(count) < 0.5
        else:
            limits = np.iinfo(dtype)
            values = self.numbers.randint(self.rng.choice([1, 1, 0, max(limits.min, -4)]), 7, count).astype(dtype)
            edges = [limits.min, limits.max, limits.max - 1, limits.max // 2 + 1, 0]
        with np.errstate(all="ignore"):
            for _ in range(self.rng.choice([1, 2, count // 2]) if count > 0 and self.sometimes(0.5) else 0):
                values[self.rng.randrange(count)] = self.rng.choice(edges)
        if dtype in SIGNALLING_NANS and count > 0 and self.sometimes(0.05):
            values.view(SIGNALLING_NANS[dtype].dtype)[self.rng.randrange(count)] = SIGNALLING_NANS[dtype]
        return values

    def array(self, name: str, dtype: str) -> Any:
        n = self.size
        if name == "p":
            return self.numbers.randint(-2 if self.sometimes(0.2) else 0, max(min(n, 200) - 1, 1), n).astype(dtype)
        if name == "m":
            buffer = self.values(dtype, n * n if n < 100 else 3 * n)
            # A large matrix overlaps itself, and so is cheap.
            array = buffer.reshape(n, n) if n < 100 else np.lib.stride_tricks.as_strided(buffer, (n, n), (buffer.itemsize,) * 2)
            array = self.rng.choice([array] * 4 + [array.T, array[::-1]])
        else:
            shared = [buffer for buffer in self.buffers if buffer.dtype == dtype]
            buffer = self.rng.choice(shared) if shared and self.rng.random() < 0.25 else self.values(dtype, 2 * n + 8)
            array = buffer[self.rng.randrange(4) :][:: self.rng.choice([1] * 10 + [2, -1, -2])][:n]
        self.buffers.append(buffer)
        return self.disguised(array) if self.sometimes(0.08) else array

    def disguised(self, array: Any) -> Any:
        """Something that typed code must leave to NumPy."""
        unaligned = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
        unaligned[...] = array
        read_only = array.view()
        read_only.flags.writeable = False
        disguises: list[Callable[[], Any]] = [
            lambda: unaligned,
            lambda: read_only,
            lambda: array.view(Subclass),
            lambda: array.astype(array.dtype.newbyteorder()),
            lambda: array.astype(object),
            lambda: array.astype(np.complex128),
            lambda: np.ma.masked_equal(array, 2),
            lambda: array[..., None],
            lambda: array.tolist(),
        ]
        with np.errstate(all="ignore"):
            return self.rng.choice(disguises)() if self.size < 100 else array


def described(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: described(item) for name, item in sorted(value.items())}
    if isinstance(value, (list, tuple)):
        return [described(item) for item in value]
    if isinstance(value, np.ndarray) and value.size > 5000:
        return type(value).__name__, value.shape
    if isinstance(value, np.ndarray) and value.dtype == object:
        return described(np.asarray(value).tolist())
    if isinstance(value, (np.ndarray, np.generic)):
        return type(value).__name__, value.dtype.str, value.shape, np.asarray(value).tobytes().hex()
    # Which of two NaNs comes through Python's own arithmetic is up to the C compiler.
    return type(value).__name__, value.hex() if isinstance(value, float) else hex(value) if isinstance(value, int) else repr(value)


def outcome(names: dict[str, Any], function: Function, seed: str) -> dict[str, Any]:
    inputs, seen = Inputs(seed, function), {}
    names["seen"].clear()
    with warnings.catch_warnings(record=True) as warned, np.errstate(**inputs.errors):
        warnings.simplefilter(inputs.warnings)  # type: ignore[arg-type]
        try:
            seen["result"] = names[function.name](**inputs.arguments)
        except Exception as error:
            assert error.__traceback__ is not None and error.__traceback__.tb_next is not None
            place = error.__traceback__.tb_next
            seen["error"], seen["variables"] = (repr(error), place.tb_lineno), dict(place.tb_frame.f_locals)
    seen["warnings"] = [(str(warning.message), warning.lineno) for warning in warned]
    seen["looks"] = [{name: value for name, value in look.items() if np.isscalar(value)} for look in names["seen"][:50]]
    seen["buffers"], seen["arguments"] = inputs.buffers, inputs.arguments
    described_all: dict[str, Any] = described(seen)
    return described_all


def first_difference(want: Any, got: Any, path: str = "") -> str:
    if isinstance(want, dict) and isinstance(got, dict) and want.keys() == got.keys():
        return next(first_difference(want[key], got[key], f"{path}.{key}") for key in want if want[key] != got[key])
    if isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        return next(first_difference(a, b, f"{path}[{i}]") for i, (a, b) in enumerate(zip(want, got, strict=True)) if a != b)
    return f"{path}:\n  interpreted {want!s:.600}\n  compiled    {got!s:.600}"


def main(seed: int, count: int, calls: int) -> int:
    members = functions(seed, count)
    sys.path.insert(0, "")
    compiled, interpreted = importlib.import_module("sample"), {"__name__": "sample"}
    assert compiled.__spec__ is not None and str(compiled.__spec__.origin).endswith(".so"), "the module was not compiled"
    exec(compile(module(members), "sample.py", "exec"), interpreted)
    failures = 0
    for function in members:
        for call in range(calls):
            case = f"{seed} {function.name} {call}"
            want, got = outcome(interpreted, function, case), outcome(vars(compiled), function, case)
            if want != got:
                print(f"seed {seed}, NumPy {np.__version__}, call {call} of\n{function.source}{first_difference(want, got)}\n")
                failures += 1
                break
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
