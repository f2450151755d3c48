"""Typed loops over an array.array give Python's results, also when a guard fails in mid-loop."""

from array import array

unseen = globals().__getitem__


def attempt(name, *args):
    try:
        return repr(unseen(name)(*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Loud(array):
    def __getitem__(self, index):
        print("read", index)
        return super().__getitem__(index)

    def __setitem__(self, index, item):
        print("wrote", index, item)
        super().__setitem__(index, item)

    def __len__(self):
        return 2


def scale(values, factor):
    total = 0.0
    for i in range(len(values)):
        values[i] = values[i] * factor
        values[-1] += 1
        total += values[i]
    return total, values


def accumulate(values, step):
    for i in range(1, len(values)):
        values[i] = values[i - 1] + step
        values[0] ^= 1
    return values


def visit(rows, indexes):
    seen = []
    for row in rows:
        for index in indexes:
            seen.append(row[index + 0] + len(row))
            row[index + 0] = index > 0
    return seen, rows


def resize_while_reading(values, change):
    total = 0
    for i in range(6):
        total += values[i]
        values[i] = total
        if i == 2:
            change(values)
    return total, values[:8]


class Grid:
    def __init__(self, width, height):
        self.width = width
        self.cells = array("d", [0.0]) * (width * height)

    def __getitem__(self, place):
        x, y = place
        return self.cells[y * self.width + x]

    def __setitem__(self, place, value):
        x, y = place
        self.cells[y * self.width + x] = value


def smooth(grid, steps, between):
    for step in range(steps):
        grid[step, 1] = grid[step, 0] + step * 0.5
        grid[step, 0] += 1.0
        between(step)
    return grid.cells


def train():
    scale(array("d", [1.0, 2.0]), 1.5)
    accumulate(array("i", [1, 2, 3]), 2)
    visit([array("l", [1, 2, 3])], [0, 1])
    resize_while_reading(array("q", range(6)), len)
    smooth(Grid(3, 2), 3, abs)


train()
for code in "dfbBhHiIlLqQ":
    for factor in (2.0, 1e38, 1e308, float("nan"), 3):
        print(code, attempt("scale", array(code, [1, 2, 3, 4]), factor))
    for step in (1, -1, 100, 2**15 - 1, 2**31 - 1, 2**62, 2**63 - 1, 0.5):
        values = array(code, [1, 0, 0, 0, 0])
        print(code, attempt("accumulate", values, step), values)
print(attempt("accumulate", array("Q", [2**64 - 3, 0, 0]), 1))
print(attempt("scale", array("d"), 2.0), attempt("scale", [1.0, 2.0], 2.0))
print(attempt("scale", Loud("d", [1, 2, 3]), 2.0))
print(attempt("accumulate", bytearray(4), 100), attempt("accumulate", (1, 2), 1))

mixed = [array(code, [5, 6, 7]) for code in "lbLdH"] + [[5, 6, 7], Loud("l", [5, 6, 7])]
print(attempt("visit", mixed, [0, -1, 2, -3]))
for index in (3, -4, 2**63, 1.0):
    print(attempt("visit", [array("l", [5, 6, 7])], [1, index]))

for change in (lambda a: a.extend(range(100000)), lambda a: a.__delitem__(slice(3, None)), array.reverse):
    print(attempt("resize_while_reading", array("q", range(6)), change))

exported = array("d", [1.0, 2.0])
with memoryview(exported) as view:
    print(attempt("scale", exported, 2.0), view.tolist())


def patch_at_one(step):
    if step == 1:
        Grid.__setitem__ = lambda self, place, value: print("patched", place, value)


print(attempt("smooth", Grid(3, 2), 3, abs))
print(attempt("smooth", Grid(3, 2), 4, abs))
print(attempt("smooth", Grid(4, 2), 4, patch_at_one))
del Grid.__setitem__
print(attempt("smooth", Grid(3, 2), 3, abs))
