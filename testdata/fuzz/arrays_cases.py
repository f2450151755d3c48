"""What random loops do not reach: arrays that change in mid-loop, signals, long loops and other buffers.

arrays.py --program compares what this prints compiled with what it prints interpreted.
"""

from __future__ import annotations

import array
import ctypes
import math
import signal
import sys
import warnings
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np  # type: ignore[import-not-found]


def show(function: Callable[..., object], *arguments: Any) -> None:
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            result = function(*arguments)
        except Exception as error:
            assert error.__traceback__ is not None and error.__traceback__.tb_next is not None
            variables = error.__traceback__.tb_next.tb_frame.f_locals
            result = error, {name: (type(value).__name__, value) for name, value in variables.items() if np.isscalar(value) and name != "view"}
    sums = [zlib.crc32(argument.tobytes()) for argument in arguments if isinstance(argument, np.ndarray)]
    print(function.__name__, type(result).__name__, result, sums, [str(warning.message) for warning in warned])


def changed_midway(a: Any, change: Callable[[Any], object]) -> Any:
    total = 0.0
    for turn in range(4):
        for i in range(6):
            total += a[i]
            a[i] = total
        if turn == 1:
            change(a)
    return total


def swap_sqrt(a: Any) -> Any:
    original, total = np.sqrt, 0.0
    for turn in range(3):
        for i in range(len(a)):
            total += np.sqrt(a[i]) + np.float32(a[i])
        np.sqrt = np.square if turn == 0 else original
    return total


def row_is_taken_first(m: Any) -> Any:
    def flatten() -> int:
        m.resize((m.size,))
        return 1

    for i in range(1):
        m[i + 1][flatten()] += 5
    return m.tolist()


def late_error(a: Any, out: Any, errors: str) -> None:
    with np.errstate(all=errors):
        for i in range(len(a)):
            square = a[i] * a[i]
            out[i] += square


def too_long_to_undo(m: Any) -> None:
    for _ in range(2):
        for i in range(1, m.shape[0]):
            for j in range(1, m.shape[1]):
                m[i, j] = m[i - 1, j] * 0.5 + m[i, j - 1] * 0.25


def add_rows(m: np.ndarray, out: np.ndarray) -> None:
    for k in range(m.shape[0]):
        for j in range(len(out)):
            out[j] += m[k, j] * m[k, j]


def truncated(a: np.ndarray) -> Any:
    for i in range(len(a)):
        a[i] = int(a[i])
    return a.tolist()


def last_row(m: np.ndarray, never_plain: np.ndarray) -> Any:
    for i in range(len(m)):
        row = m[i]
        row[0] += never_plain[i]
    for i in range(len(m)):
        m[i, 1] += never_plain[i]
    return locals()["row"].tolist()


def rows_outlive_their_array(m: np.ndarray) -> Any:
    def take_away() -> None:
        frame = sys._getframe(1)
        frame.f_locals["m"] = None
        if sys.version_info < (3, 13):
            ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), 0)

    total = 0.0
    for row in m:
        for j in range(len(row)):
            total += row[j]
        if total < 4:
            take_away()
    return total, locals()["row"].tolist()


def scatter(places: Any, counts: Any) -> None:
    for number, place in enumerate(places):
        counts[place] += number


def waits_for_signal(flag: Any) -> str:
    def handle(number: int, frame: Any) -> None:
        print("the handler sees", repr(frame.f_locals["last"]))
        flag[0] = 1

    signal.signal(signal.SIGVTALRM, handle)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    while True:
        last = flag[0] * 2
        if last:
            return "served"


def seen_by_callee(a: Any) -> Any:
    def peek() -> str:
        return repr(sorted((name, type(value).__name__) for name, value in sys._getframe(1).f_locals.items()))

    best, where = -math.inf, -1
    for i, (x, y) in enumerate(a):
        if x * y > best:
            best, where = x * y, i
    return best, where, peek()


def nan_is_itself(a: Any) -> list[bool]:
    found = []
    for i in range(len(a)):
        value = a[i] + 1
        other = value
        found.append(other in [value] and a[i] not in [a[i]])
    return found


def elements(a: Any) -> Any:
    for i in range(len(a)):
        yield a[i] * 2


def fill_array(code: str, step: int) -> list[Any]:
    ints = array.array("i", range(300)) if code == "i" else array.array(code, [0] * 300)
    floats = array.array("f", [0.1] * 300)
    for i in range(1, 300):
        ints[i] = ints[i - 1] + step
        floats[i] = floats[i - 1] * 1.5
    return [ints[-1], floats[100], floats[-1]]


def fill_view(source: Any, step: int) -> list[int]:
    view = memoryview(source)[::step]
    for turn in range(2):
        for i in range(len(view)):
            view[i] = (view[i - 1] + i) % 300
        if turn == 0 and step == 2:
            view.release()
    return view.tolist()[-3:]


def fill_doubles(size: int) -> list[Any]:
    data = bytearray(8 * size)
    view = memoryview(data).cast("d")
    for i in range(size):
        view[i] = i / 3
        data[0] = data[8 * i + 6]
    return view.tolist()[:3]


changes: list[Callable[[Any], object]] = [
    lambda a: None,
    lambda a: a.resize((3,), refcheck=False),
    lambda a: a.resize((5000,), refcheck=False),
    lambda a: a.resize((6, 1), refcheck=False),
    lambda a: a.setflags(write=False),
    lambda a: a.__setstate__(np.arange(6, dtype=np.int16).__reduce__()[2]),
]
for change in changes:
    show(changed_midway, np.arange(6.0), change)
show(swap_sqrt, np.arange(9.0))
show(row_is_taken_first, np.zeros((2, 3)))
for errors in "warn", "raise", "ignore":
    for odd in 1e200, 1e-200, np.inf, np.nan:
        values = np.linspace(1, 2, 9000)
        values[7777] = odd
        show(late_error, values, np.ones(18000)[::2], errors)
        show(late_error, values, np.ones(9000, np.float32), errors)
matrix = np.ones((9, 40))
matrix[5, 20] = 1e200
for errors in "warn", "raise":
    with np.errstate(all=errors):
        show(add_rows, matrix, np.zeros(40))
print(rows_outlive_their_array(np.arange(9.0).reshape(3, 3).copy()))
show(last_row, np.arange(140.0).reshape(70, 2), np.ones(70, np.float16))
show(truncated, np.linspace(-1.5, 1.5, 7))
show(too_long_to_undo, np.ones((4, 90000)))
show(scatter, np.arange(9000) % 7, np.zeros(7, np.int64))
show(scatter, np.arange(9000) % 8, np.zeros(7, np.int64))
show(scatter, np.arange(9000) // 1280, np.zeros(7, np.int32))
show(waits_for_signal, np.zeros(1, np.uint8))
show(seen_by_callee, np.arange(12, dtype=np.float32).reshape(6, 2))
show(nan_is_itself, np.array([np.nan, 1.0, np.nan]))
print([type(x).__name__ for x in elements(np.ones(2, np.int8))])
for code in "ibBHqQd":
    show(fill_array, code, 1)
    show(fill_array, code, -(2**56))
for source in bytearray(40), bytearray(9), bytes(9), array.array("h", range(99)), np.arange(9), np.ones(9), np.ones((3, 3), np.uint8):
    for step in 1, -1, 2:
        show(fill_view, source, step)
show(fill_doubles, 50)
