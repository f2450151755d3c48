import math

LIMIT = 10
calls = 0


def double(v):
    return v + v  # pure: -


def triangle(n):
    total = 0
    for k in range(n):
        total += k
    return total


def count():
    global calls
    calls += 1


def forever(v):
    return forever(v)


def checked(v):
    if v < 0:
        raise ValueError
    return v


def probe(x, flag):
    x  # pure: true
    x + 1  # pure: -
    not x  # pure: -
    [x, (x, 1)]  # pure: true
    {x}  # pure: -
    k = 0 if x is None else 1
    k + LIMIT  # pure: true
    1 // k  # pure: -
    1 // (k + 1)  # pure: true
    (x, x)[k]  # pure: true
    (x, x)[k + 1]  # pure: -
    1 << k - 1  # pure: -
    2**2000 * 1.0  # pure: -
    str(10**5000)  # pure: -
    f"{k}: {LIMIT}"  # pure: true
    len("ab") + abs(k) + math.sqrt(k)  # pure: true
    math.sqrt(k - 1)  # pure: -
    double(k), double("a")  # pure: true
    double(x)  # pure: -
    double(k, k)  # pure: -
    triangle(LIMIT)  # pure: true
    checked(k)  # pure: true
    checked(k - 1)  # pure: -
    count()  # pure: -
    forever(1)  # pure: -
    (double, count)[k]  # pure: true
    (double, checked)[k](k)  # pure: true
    (double, forever)[k](k)  # pure: -
    [7 // d for d in range(1, 5)]  # pure: true
    [7 // d for d in range(5)]  # pure: -
    items = [1]
    flag(items)
    items[0]  # pure: -
    len(items)  # pure: true
    if flag:
        maybe = 1
    maybe  # pure: -
    if type(x) is int:
        x + 1  # pure: true
    if isinstance(x, int):
        x + 1  # pure: -
    while flag:
        k += 1
    (x, x)[k]  # pure: -
    (x, x)[k % 2]  # pure: true
