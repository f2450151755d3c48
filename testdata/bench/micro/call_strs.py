"""Call a small function on strs from compiled code."""

N = 100000


def foo(a, b):
    return a + b


def main(n):
    values, last = [str(k) for k in range(100)], None
    for _ in range(n):
        for value in values:
            last = foo(value, "px")
    return last, n
