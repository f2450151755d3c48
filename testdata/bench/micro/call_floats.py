"""Call a small function on floats from compiled code."""

N = 100000


def foo(a, b):
    return a + b


def main(n):
    values, last = [k / 4 for k in range(100)], None
    for _ in range(n):
        for value in values:
            last = foo(value, 0.5)
    return last, n
