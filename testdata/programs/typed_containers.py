"""Typed lookups, slices, strs and heaps give Python's results, also when a guard fails in mid-loop."""

import bisect
import heapq
from collections import Counter, OrderedDict, defaultdict, namedtuple

Point = namedtuple("Point", "x y")
unseen = globals().__getitem__


def attempt(name, *args):
    try:
        return repr(unseen(name)(*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Noisy:
    def __init__(self, key):
        self.key = key

    def __hash__(self):
        return hash(self.key)

    def __eq__(self, other):
        print("compared", self.key, other)
        return self.key == other

    def __lt__(self, other):
        print("ordered", self.key)
        return self.key < getattr(other, "key", other)

    def __gt__(self, other):
        return self.key > other

    def __repr__(self):
        return f"Noisy({self.key})"

    def __del__(self):
        if self.key == "watched":
            print("freed")


def tally(counts, numbers):
    for n in numbers:
        k = n + 0
        counts[k] = counts.get(k, 0) + 1000
        cell = (k, k % 3)
        if cell in counts:
            counts[cell] += 0.5
        else:
            counts[cell] = 1
        counts[k, -k, 1] = counts.get((k, -k, 1), 0) + k
    return counts


def visit(seen, numbers):
    order = []
    for n in numbers:
        k = n + 0
        if k not in seen or (k, 1) in seen or (k, k, k) in seen:
            order.append(k)
        seen.add(k)
        seen.add((k, k % 2))
        if k == 3:
            seen.discard(2)
    return order, [item for item in seen if not isinstance(item, Noisy)]


def replace_values(table, keys):
    kept = []
    for key in keys:
        if key in table:
            kept.append(table[key] if len(kept) % 2 else None)
            table[key] = Noisy("watched")
            print("replaced")
        table[key] = table.get(key, 0) and 2.5
    return table, kept


def shared_values(words):
    totals, snapshots = {}, []
    for word in words:
        totals[word] = totals.get(word, 1000) + 1
        snapshots.append(totals[word])
    return totals, snapshots


NUMBERS = [1, 2, -1, -2, 1, 3, 2, 2**61 - 1, 2**61, -(2**61), 0, 2**62, 2**61, -(2**63), 8, 16, 2]
tally({}, [1]), visit(set(), [1]), replace_values({}, ["a"])
for start in {}, {"name": 1}, {1.0: 5, (2.0, 2): 6, (True, -1, 1): 7}, {Noisy(3): 1, Noisy((2, 2)): 2}, {Point(1, 1): 4}:
    print(attempt("tally", dict(start), NUMBERS), attempt("visit", {key for key in start if key != "name"}, NUMBERS))
for kind in Counter, OrderedDict, lambda: defaultdict(int):
    print(attempt("tally", kind(), NUMBERS[:7]))
print(attempt("tally", {}, [1, 2**70, 1.5, 1]), attempt("visit", set(), range(200)))
print(attempt("replace_values", {"a": 1}, ["a", "b", "a", "b"]), shared_values("a b a a".split()))


def cut_text(text: str, low: int, high: int):
    return text[low:high], text[low:], text[:high], text[low:high:2], text[low::-1], text[:high:-2], text[::-1], text[:] is text


def cut_list(items: list, low: int, high: int):
    return items[low:high], items[low:], items[:high], items[low:high:3], items[low::-1], items[low:high:-1], items[:] is items


def cut_bytes(data: bytes, low: int, high: int):
    return data[low:high], data[low:high:2], data[low::-1], (1, 2, 3, 4)[low:high], (1, 2, 3, 4)[low:high:-1]


def splice(items: list, low: int, high: int, new):
    kept = items[low:high]
    items[low:high] = kept[::-1]
    items[:low] = kept
    items[high:] = new
    items[low:high] = items
    return items, kept


def overwrite():
    items = [Noisy("watched"), Noisy("watched"), 3]
    items[:2] = [1, 2]
    print("assigned")


BOUNDS = [0, 1, 3, 7, -1, -3, -9, 2**40, -(2**63), 2**63]
for low in BOUNDS:
    for high in BOUNDS:
        print([attempt("cut_text", text, low, high) for text in ("hedges", "héß€𝄞", "", "x")], attempt("cut_bytes", b"abcde", low, high))
        print(attempt("cut_list", [1, 2, 3, 4, 5], low, high), [attempt("splice", [1, 2, 3, 4], low, high, new) for new in ((8,), "ab", 5)])
print(attempt("cut_list", (1, 2, 3), 1, None), attempt("cut_text", b"abc", 1.5, 2))
overwrite()


class Loud(str):
    def lower(self):
        return "overridden"

    def __radd__(self, other):
        return "added"


def describe(words):
    lines = []
    for index, word in enumerate(words):
        lines.append(word.lower() + "-" + f"{index - 1}{word}" + str(index * 2**40) + " ".join(word.split("e")) + word[:1])
        lines.append(("x" + word).startswith(word, 1))
    return lines


def misuse(text: str, items: list, which: int):
    for _ in range(2):
        if which == 0:
            text.lower(1)
        elif which == 1:
            items.index(9)
        elif which == 2:
            text.strip(5)
        else:
            items.insert(0)


describe(["a"])
print(attempt("describe", ["Hedge", "Éte", Loud("Loud"), "", "end"]), [attempt("misuse", "a", [], which) for which in range(4)])


class Shape:
    pass


class Pretender:
    @property
    def __class__(self):
        print("asked")
        return Shape


def classify(values):
    kinds = []
    for value in values:
        kinds.append((isinstance(value, Shape), isinstance(value, (int, float)), isinstance(value, str)))
        if value == "patch":
            globals()["Shape"] = (bytes, list)
    return kinds


print(attempt("classify", [Shape(), True, 1.5, Loud("a"), Pretender(), None, "patch", [], b""]))


def churn(items):
    heap, out = [], []
    for index, item in enumerate(items):
        heapq.heappush(heap, item)
        if index % 3 == 2:
            out.append(heapq.heappop(heap))
        print(heap)
    while heap:
        out.append(heapq.heappop(heap))
    return out, [(bisect.bisect_left(out, item), bisect.bisect_right(out, item)) for item in items], heapq.heappop(heap or [0])


SCRAMBLED = [n * 37 % 11 for n in range(20)]
for items in (
    SCRAMBLED,
    [(n % 3, n / 2, str(n)) for n in SCRAMBLED],
    [1, 1.0, True, 2**70, 2.5, 2**53 + 1, 2.0**53, -0.0, 0, float("nan"), 3],
    [(1, Noisy(3)), (2, Noisy(1)), (1, Noisy(2)), (0, Noisy(5)), (1, Noisy(0))],
    [(), (1,), (1, 2), (1,), ("a",)],
):
    print(attempt("churn", items))
