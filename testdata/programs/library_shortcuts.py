"""What the runtime does itself for struct, str, imports and slices gives what CPython's own code would."""

import itertools
import struct
import sys
import types
import zlib


def outcome(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return type(error).__name__, str(error)


def digest(results):
    return zlib.crc32(ascii(list(results)).encode())


def pack(format, *numbers):
    return struct.pack(format, *numbers)


def unpack(format, data):
    return struct.unpack(format, data)


edges = [sign * 2**bits + step for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1) for step in (-1, 0)] + [True, 1.0, None]
for order, code in itertools.product("<>!=@", "bBhHiIlLqQdx?\x02"):
    packed = digest(outcome(pack, order + code, number) for number in edges)
    print(order, ascii(code), packed, digest(outcome(unpack, order + code, bytes(range(first, first + size))) for first in (1, 240) for size in (1, 2, 4, 8)))
print(pack("<Bhq", 1, -2, 3), unpack(">HB", b"abc"), outcome(pack, "<BB", 1), outcome(pack, "<"), outcome(unpack, "<B", bytearray(1)))


def texts(text, part, start):
    return text.startswith(part, start), text.startswith(part), text.count(part, start), text.replace(part, "-"), text.capitalize(), outcome(text.rindex, part)


samples = ["", "a", "aB cD", "a\x00a" * 9, "banana bandana", "\xe9a"]
print(digest(texts(*args) for args in itertools.product(samples, ["", "a", "\x00", "ban", "\xe9"], range(-3, 18))))


def copied(items: list[int], others: list[int], low: int, high: int):
    items[low:high] = others[low + 1 : high + 1]
    first = list(items)
    items[:high] = items[high - 1 :: -1]
    second = list(items)
    items[low:high] = items[low - 1 : high - 1]
    third = list(items)
    items[low:high] = others[::2]
    return first, second, third, items


for size in 0, 1, 6, 300:
    bounds = [-400, -2, -1, 0, 1, 2, 3, 5, 200, 400]
    print(digest(copied(list(range(size)), list(range(1000, 1000 + size)), low, high) for low in bounds for high in bounds))


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("freed", self.name)


def overwritten(count: int):
    items, zeros = [Noisy(1), Noisy(2), Noisy(3)], [0, 0, 0]
    items[:count] = zeros[:count]
    print(len(items))


overwritten(2)


def against(items, limit):
    return [len(items) + 1 < limit, limit <= len(items) + 1, len(items) + 1 == limit]


for limit in 2, 3, 2.5, 2**70, True, "a":
    print(outcome(against, [0], *[limit]))


def imports():
    import made_here
    from made_here import value

    return made_here.__name__, value


def module_with(**names):
    module = types.ModuleType("made_here")
    vars(module).update(names, __spec__=types.SimpleNamespace(_initializing=False, name="made_here"))
    return module


def asked(name):
    print("asked for", name)
    raise AttributeError(name)


for module in module_with(value=1), module_with(value=2, __path__=[]), module_with(value=3, __getattr__=asked), None:
    sys.modules["made_here"] = module
    print(outcome(imports))
