"""Fourier transforms on complex numbers, and a numerical integral: complex and math."""

import cmath
import math
import sys

N = 22


def transform(values):
    count = len(values)
    if count == 1:
        return values
    even, odd = transform(values[0::2]), transform(values[1::2])
    result = [0j] * count
    for k in range(count // 2):
        twiddle = cmath.exp(-2j * math.pi * k / count) * odd[k]
        result[k] = even[k] + twiddle
        result[k + count // 2] = even[k] - twiddle
    return result


def escape_time(c):
    z = 0j
    for turn in range(60):
        z = z * z + c
        if abs(z) > 2:
            return turn
    return 60


def simpson(function, low, high, steps):
    width = (high - low) / steps
    total = function(low) + function(high)
    for k in range(1, steps):
        total += function(low + k * width) * (4 if k % 2 else 2)
    return total * width / 3


def main(n):
    checksum = 0.0
    for turn in range(n):
        signal = [complex(math.sin(k * (turn + 1) / 50), 0) for k in range(4096)]
        checksum += max(abs(value) for value in transform(signal))
        checksum += sum(escape_time(complex(x / 20 - 2, y / 20 - 1)) for x in range(60) for y in range(40))
        checksum += simpson(lambda x: math.exp(-x * x) * math.cos(x), 0.0, 1.0 + turn, 20000)
    return round(checksum, 6)


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
