"""Ints of two words and unboxed complex numbers give Python's results, also when a guard fails in mid-loop."""

import math

MASK = (1 << 64) - 1
MULTIPLIER = 0x9E3779B97F4A7C15
MODULUS = 1000003
EDGES = [0, 1, -1, 5, 127, 128, 2**31, 2**32 - 1, 2**62, 2**63 - 1, 2**63, -(2**63), 2**64 - 1, 2**64, -(2**64) - 3, 2**127, 2**130]
PARTS = [0.0, -0.0, 1.5, -2.0, 1e308, 5e-324, math.inf, math.nan]


def attempt(function, *args):
    """Calls in a way that the compiler cannot follow, so that it trusts the annotations."""
    try:
        return repr(globals()[function.__name__](*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def on_words(a: int, b: int, which: int):
    if which == 0:
        return a * b & MASK, (a + b) & MASK, (a * MULTIPLIER + b) % 2**64, a & b, a | b, a ^ b
    if which == 1:
        return a & MASK, MASK & b, ~a & MASK, (a - b) & MASK, -b & 0xFF
    if which == 2:
        return (a << b % 140) & MASK, a >> b % 140, (a << 17 | a >> 47) & MASK
    if which == 3:
        x = a * MULTIPLIER & MASK
        return x < b, x == b, x >= 2**63, x // b, x % b, bool(x), x / 7, x * x * x % 1000
    x = a ^ MULTIPLIER
    x *= x
    x &= MASK
    return x, x + 1, [x], x * 0.5, x >> 64, x >> 63, x % 10, (x * b) % MODULUS


def narrow(a: int, b: int):
    return a * 0xCC9E2D51 & 0xFFFFFFFF, (a & 0xFFFFFFFF) * (b & 0xFFFFFFFFF) % 1000000007, (a * 2654435761 + b) % 2**32


def splitmix(state: int, count):
    total = 0
    for turn in range(count):
        state = (state + 0x9E3779B97F4A7C15) & MASK
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
        total ^= z ^ z >> 31
        if turn == 5:
            globals()["MASK"] = 0xFFFF
        elif turn == 9:
            globals()["MASK"] = (1 << 64) - 1
    return total


def fnv(items: list[int]):
    state = 0xCBF29CE484222325
    for item in items:
        state = (state ^ item) * 0x100000001B3 % 2**64
    return state


class Generator:
    def __init__(self, seed):
        self.state = seed

    def next(self):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) & MASK
        return self.state

    def stream(self):
        x = self.state | 1
        while True:
            x ^= x << 13 & MASK
            x ^= x >> 7
            yield x


def draws(seed: int):
    generator = Generator(seed)
    return [generator.next() % 1000 + generator.next() for _ in range(4)], [x for _, x in zip(range(4), generator.stream())]


def residues(count):
    results = []
    for turn in range(count):
        results.append(((turn - 3) * 999983 % MODULUS, (turn - 3) * 999983 // MODULUS))
        if turn == 4:
            globals()["MODULUS"] = -7
    globals()["MODULUS"] = 1000003
    return results


for a in EDGES:
    for b in EDGES:
        print([attempt(on_words, a, b, which) for which in range(5)], attempt(narrow, a, b))
    print(attempt(splitmix, a, 20), attempt(fnv, [1, 2, a, 3]), attempt(draws, a))
print(attempt(fnv, [1, 2.5]), attempt(fnv, [True, 7]), residues(9))


def on_complexes(a: float, b: float, c: float, d: float, which: int):
    z, w = complex(a, b), complex(c, d)
    if which == 0:
        return z + w, z - w, -z, z.real, w.imag
    if which == 1:
        return z * w, abs(z)
    if which == 2:
        return z / w
    if which == 3:
        return z + c, c + z, z - c, c - z, z + 1, 2 - z
    if which == 4:
        return z * c, c * z, z * 2, 1j * c
    return z / c, c / z


class Odd(complex):
    def __radd__(self, other):
        return 7j


def orbit(points):
    z, seen = 0j, []
    for c in points:
        z = z * z + c
        copy = z
        seen.append((copy is z, abs(z)))
    return z, seen


for a in PARTS:
    for b in PARTS[:5]:
        for c in PARTS:
            for d in PARTS[:3]:
                print([attempt(on_complexes, a, b, c, d, which) for which in range(6)])
print(orbit([0.1j, 0.2 + 0.1j, 0.3j]))
for odd in Odd(1, 1), 2, 1e200j, "x":
    print(attempt(globals()["orbit"], [0.1j, odd, 0.2j, 0.3j]))
