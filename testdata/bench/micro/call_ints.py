"""Call a small function on ints from compiled code."""

N = 100000


def foo(a, b):
    return a + b


def main(n):
    values, last = list(range(1000, 1100)), None
    for _ in range(n):
        for value in values:
            last = foo(value, 7)
    return last, n
