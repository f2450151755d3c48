"""Call a small compiled function on ints from code that stays interpreted."""

N = 100000


def foo(a, b):
    return a + b


exec('''
def main(n):
    values, last = list(range(1000, 1100)), None
    for _ in range(n):
        for value in values:
            last = foo(value, 7)
    return last, n
''')
