"""Unboxed arithmetic gives Python's results at every edge, also when a guard fails in mid-loop."""

import math

EDGES = [0, 1, -1, 2, -7, 63, 64, 257, 2**30, 2**31, 2**32 + 1, 2**53, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**63]
REALS = [0.0, -0.0, 1.0, -1.5, 0.1, 2.5, 3.5, 1e308, -1e-308, 2.0**53, 2.0**63, math.inf, -math.inf, math.nan]


def attempt(function, *args):
    """Calls in a way that the compiler cannot follow, so that it trusts the annotations."""
    try:
        return repr(globals()[function.__name__](*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def on_ints(a: int, b: int, which: int):
    if which == 0:
        return a + b, a - b, a * b, -a, ~a, abs(a)
    if which == 1:
        return a // b, a % b, divmod(a, b), a // 3, a % 8, a // -3, a % -5
    if which == 2:
        return a / b
    if which == 3:
        return a & b, a | b, a ^ b, a << b % 70, a >> b % 70, a**2, a**3
    if which == 4:
        return a >> b if b < 100 else a < b
    return a < b, a == b, a >= b, min(a, b), max(a, b, 3), float(a), math.gcd(a, b), math.isqrt(a)


def on_floats(x: float, y: float, which: int):
    if which == 0:
        return x + y, x - y, x * y, -x, abs(x), x < y, x == y, x != y, min(x, y), max(x, y), bool(x)
    if which == 1:
        return x / y, x // y, x % y
    if which == 2:
        return x**y, x**2
    if which == 3:
        return int(x), round(x), math.floor(x), math.ceil(x)
    return math.sqrt(x), math.log(y), math.exp(x), math.sin(y), math.atan2(x, y)


def on_both(a: int, x: float):
    return a + x, a * x, a < x, a == x, max(a, x), min(x, a, 0), a / 7


def running_total(values):
    total = 0
    for value in values:
        total += value
        total = total * 1 - 0
    return total, -total, total * -1


def factorials(count):
    product, results = 1, []
    for n in range(1, count):
        product *= n
        results.append(product % 1000003)
    return product, results[-3:]


def changes_type(count):
    x, seen = 1, []
    for turn in range(count):
        for step in range(3):
            x = x + step
            if turn == 4 and step == 1:
                x = globals()["REALS"][4] if count > 7 else 2**70
        if turn == 6:
            x = 5
        seen.append(x)
    return seen


def last_of(count):
    for n in range(count):
        half = n / 2
    return n, half


def keeps_identity(x: float):
    y = x - x
    z = y
    cells = [0.5]
    cells[0] = y
    return [y] == [z], y in cells, y is z


def passes_through(n: int, x: float):
    return n if n + 1 > x * 2 else x


def ranges(start: int, stop: int, step: int):
    taken = []
    for n in range(start, stop, step):
        taken.append(n)
        if len(taken) == 3:
            break
    for n in reversed(range(start % 3, stop % 5)):
        taken.append(n)
    return taken


def squares_agree():
    x, differences = 0.123456789, 0
    for _ in range(20000):
        x = (x * 997.0 + 0.31) % 1000.0
        differences += x**2 != pow(x, 2.0, None)
    return differences


def main():
    for which in range(6):
        for a in EDGES:
            print([attempt(on_ints, a, b, which) for b in EDGES])
    for which in range(5):
        for x in REALS:
            print([attempt(on_floats, x, y, which) for y in REALS])
    for a in EDGES:
        print([attempt(on_both, a, x) for x in REALS])
    print(attempt(on_ints, True, False, 0), attempt(on_floats, 1, 2, 0), attempt(on_ints, "a", 2, 0))
    for values in [], [1, 2], [0.5, 1], [1, -1], [2**53, 1], [1, 0.5, 2**60]:
        print(running_total(values))
    print(factorials(30), changes_type(7), changes_type(9))
    print(attempt(last_of, 3), attempt(last_of, 0))
    print(keeps_identity(math.inf), keeps_identity(2.0))
    big, real = 10**6, 1e9
    print(passes_through(big, 0.5) is big, passes_through(big, real) is real)
    for bounds in (0, 5, 2), (9, 0, -4), (3, 3, 1), (1, 5, 0), (2**63 - 2, 2**63 + 5, 1), (0, 2**62, 2**61):
        print(attempt(ranges, *bounds))
    print(squares_agree())


main()
