"""Fast paths agree with CPython at the edges of what they accept."""

import collections
import itertools
import zlib


class Text(str):
    pass


class Left:
    def __add__(self, other):
        return "left" if isinstance(other, int) else NotImplemented

    __mul__ = __lt__ = __eq__ = __getitem__ = __add__
    __hash__ = None

    def __contains__(self, item):
        return item

    def __len__(self):
        return -1

    def __repr__(self):
        return type(self).__name__


class Right(Left):
    def __radd__(self, other):
        return "right"

    def __gt__(self, other):
        return []

    def __bool__(self):
        return 1


def grow(a, b):
    kept = a = a * 60
    a += b
    a = a + b
    a += a
    return kept, a


def store(a, b):
    table = {"a": 1, 1: 2} if a else {}
    table[a] = b
    table[b] = a
    return table, table.get(a), table.get(0, b), table.setdefault(2, a), a in table, b in {*table}, (a, b) in {(a, b): 0}


def splice(a, b):
    items = list(range(5))
    items[b[0] : b[1]] = a
    return items


def unpack(a, b):
    first, second = a
    return second, first


NUMBERS = [0, 1, -1, 7, -300, 2**30 - 1, -(2**30), 2**59, -(2**63), 2**64, 10**19, -(10**35), 2**120 - 1, 2**127, True, 0.5, -0.0, 1e999]
OTHERS = ["", "a", "ab", " aB1\x1c", "-012", "9" * 36, "é", "a€", Text("ab"), b"", b"ab", (), ("a", 1), ("b", "a"), [1, 2], [3, 1, 4, 1, 5], None]
OTHERS += [{1: 2}, collections.Counter("a"), frozenset({"a", 1}), bytearray(b"ab"), Left(), Right()]
SMALL = [None, 0, 1, -1, 2, -9, 9, 2**40, "a"]

ARITHMETIC = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a / b,
    lambda a, b: (a // b, a % b, divmod(a, b)),
    lambda a, b: (a & b, a | b, a ^ b, a >> b),
    lambda a, b: (a == b, a != b, 1 if a == b else 0),
    lambda a, b: (a < b, a <= b, 1 if a > b else 0, a >= b, min(a, b), max(a, b)),
    lambda a, b: a in b,
    lambda a, b: a[b],
    lambda a, b: f"{a}{b!r}|{a!s:>3}",
    lambda a, b: (a.startswith(b), a.endswith(b), a.find(b), a.count(b), a.strip(b), a.lstrip(b), a.rstrip(b), a.index(b)),
    lambda a, b: a.join(b),
    lambda a, b: a.split(b),
    lambda a, b: ((1, a) < (1, b), (a, 0) == (b, 0), (a,) >= (b, a), min([a, b]), max((a, b))),
    store,
]
UNARY = [
    lambda a, b: (-a, abs(a), a + 1, a - 1, a < 7, ~a),
    lambda a, b: (not a, "same" if a == "ab" else "other", 1 if a != "" else 0),
    lambda a, b: (str(a), repr(a), type(a)),
    lambda a, b: int(a),
    lambda a, b: (len(a), a[0], a[-1]),
    lambda a, b: chr(ord(a)),
    lambda a, b: (a.lower(), a.upper(), a.isalpha(), a.isalnum(), a.isdigit(), a.isspace(), a.strip()),
    lambda a, b: (sum(a), list(a), tuple(a)),
    lambda a, b: (round(a), hash(a), hash((a, 1))),
    lambda a, b: a.split(),
    unpack,
]
SCALING = [lambda a, b: a * b, lambda a, b: a << b, lambda a, b: a**b]
BOUNDED = [lambda a, b: a[b[0] : b[1]], lambda a, b: [a[b[0] : b[1] : step] for step in (-1, 2, -3, 1)], splice]
BOUNDED += [lambda a, b: (a.find(a[:1], b[0], b[1]), a.startswith(a[1:], b[0]), a.endswith(a[:1], b[0], b[1]))]


def check(operations, lefts, rights):
    for operation in operations:
        checksum = 0
        for a, b in itertools.product(lefts, rights):
            try:
                result = operation(a, b)
            except Exception as error:
                result = error
            checksum = zlib.crc32(ascii(result).encode(), checksum)
        print(operation.__code__.co_firstlineno, checksum)


check(ARITHMETIC, NUMBERS + OTHERS, NUMBERS + OTHERS)
check(UNARY, NUMBERS + OTHERS, [None])
check(SCALING, NUMBERS + OTHERS, [0, 1, 2, -1, 31, 33, 64, 100, 0.5, Right()])
check(SCALING[:1], NUMBERS, NUMBERS)
check(BOUNDED, OTHERS, list(itertools.product(SMALL, SMALL)))
SPECS = ["", "d", "5d", "05d", "04", "x", "08X", "f", ".2f", "08.0f", "7.1", ".f", "s", "3s", ".1d", "%", "d%%", "999d", "d}{", "\0"]
check([lambda a, b: f"{a:{b}}", lambda a, b: f"<%{b}>%s" % (a, a), lambda a, b: f"%{b}" % a], NUMBERS + OTHERS, SPECS)
check([lambda a, b: ("<{:" + b + "}>{}").format(a, a), lambda a, b: ("{" + b + "}").format(a)], NUMBERS + OTHERS, SPECS)
check([grow], ["a", "é", [1], 3], ["b", "€", Text("c"), [2], 4])

stack, table = [], {}
for number in range(3000):
    stack.append(number)
    table[number * 1024] = table[str(number)] = number
    if number % 3 == 0:
        del table[stack.pop() * 1024]
print(sum(stack.pop() for _ in range(2000)), len(table), sum(table[key] for key in table))
for template in "no fields", "".join(["made ", "later"]):
    print(template % () is template, template.format() is template)
