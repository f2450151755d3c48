"""The runtime's shortcuts give what CPython gives, also where what they assume has been changed."""
import bisect
import collections
import dataclasses
import enum
import gc
import weakref

elsewhere = {"__name__": "elsewhere"}
exec("""
async def doubled(value):
    spare = value
    return spare * 2
def counted(limit):
    yield from range(limit)
class Plain:
    def __init__(self, key): self.key = key
    def __hash__(self): return hash(self.key)
    def __eq__(self, other): return self.key == other.key
    @property
    def shown(self): return self.key
""", elsewhere)


def show(function, *args):
    try:
        print(ascii(function(*args)))
    except Exception as error:
        print(type(error).__name__, ascii(error.args), type(error.__context__).__name__)


TEXTS = ["12", "-0", "3.6", "many", "", "-", ".", "1.", ".5", "-0.0", "1e1", "1_0", " 7", "7 x", "it's", "a\\b", "1\0", "\t1", "inf", "nope", "1.2.3",
         "0.1", "123456789012345", "1234567890123456789", "0.30000000000000004", "999999999999999.9", "é", "٣", "x" * 300, "1e", "+4", "1\x1f"]
for text in TEXTS:
    show(lambda: int(text))
    show(lambda: float(text))


def missing(table, key):
    try:
        raise ValueError
    except ValueError:
        return table[key]


for key in ("a", 1, (1, 2), (), None, 2.5, []):
    show(missing, {"b": 1, 3: 2}, key)
    show(missing, {}, key)


def displays(a, b):
    return {"x": a, "y": b}, {a: 1, b: 2, "c": 3}, {"v": 0, "w": 1, "x": 2, "y": 3, "z": [a]}


for pair in [("a", "b"), ("a", "a"), ("c", "".join(["c"])), ("a", 1), ("".join("ab"), "".join("ab"))] * 2:
    made = displays(*pair)
    print(made, [[table[key] for key in table] for table in made], gc.is_tracked(made[2]))

Point = collections.namedtuple("Point", "x y")


class Tracked(Point):
    __slots__ = ()

    def __del__(self):
        print("finalised", self.x)


class Shifted(Point):
    y = property(lambda self: self[1] + 1)


def fields(point):
    return point.x, point.y, point[0], point[-1], point[1:], type(point[:]).__name__


for _ in range(3):
    for make in (Point, Tracked, Shifted, lambda x, y: tuple.__new__(Point, [x])):
        show(lambda: fields(make(1, 2)))
Point.x = Point.y
show(fields, Point(3, 4))


class Source(str):
    pass


for source in (Source("plain text"), Source("naïve ✓"), Source("")):
    for low, high in ((0, 99), (2, 5), (-3, -1), (5, 2)):
        print(ascii(source[low:high]), type(source[low:high]).__name__)
        show(lambda: source[low])


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 1


@dataclasses.dataclass(frozen=True)
class Frozen:
    colour: Colour
    size: int = 1


@dataclasses.dataclass(frozen=True, slots=True)
class Slotted:
    size: int


def enums():
    table = {Colour.RED: 1, 1: "one", "RED": 2}
    made = [Frozen(colour, size) for size in range(3) for colour in Colour], [Slotted(size) for size in range(3)]
    return table[Colour.RED], table[Level.LOW], Colour.BLUE in table, Colour.RED in (1, "red", Colour.RED), [(c.name, c.value) for c in Colour], made


show(enums)
enum.hash = lambda name: 7
show(enums)
del enum.hash
Colour.RED._value_ = "crimson"
show(enums)
for cell in Frozen.__init__.__closure__:
    if cell.cell_contents is object:
        cell.cell_contents = type("Loud", (), {"__setattr__": staticmethod(lambda *args: print(args[1:]))})
show(lambda: vars(Frozen(Colour.BLUE)))

Plain = elsewhere["Plain"]
for key in (1, "a", (1, 2), 2.5, []):
    show(lambda: (Plain(key).shown, Plain(key) in {Plain(key)}))


class Invalid(ValueError):
    def __init__(self, field, problem="is wrong"):
        super().__init__(f"{field} {problem}")
        self.field = field


class Bag(dict):
    def __init__(self, first):
        dict.__init__(self)
        object.__init__(self)
        object.__setattr__(self, "first", first)

    def __delitem__(self, key):
        print("deleted", key)


for _ in range(3):
    print(Invalid("size").args, vars(Invalid("size", "is big")), vars(Bag(1)))
    del Bag(1)["key"]
show(lambda: Invalid())
show(lambda: dict.__init__([]))
show(lambda: int.__add__(1))


def extremes(items):
    def shrinking(item):
        del items[-1]
        return item

    return min(items, key=abs), max(items, key=lambda item: (item % 3, -item)), max(items, key=shrinking), items


for items in ([3, -1, 1, 5, -5], [2], [], [1, "a"]):
    show(extremes, items)

for values in ([5, 1, 3, 3, 9, 0], [1, 2.0, 2, True, 1 << 40, -1], [1, "a"]):
    for insert in (bisect.insort, bisect.insort_left):
        ordered = []
        for value in values:
            show(lambda: (insert(ordered, value), ordered, bisect.bisect_left(ordered, 2), bisect.bisect(ordered, 3)))


def accept(a, b=2, *rest, c=3, **extra):
    return a, b, rest, c, extra


class Holder:
    accept = accept

    def __repr__(self):
        return "holder"


for args, keywords in [((1,), {"c": 4}), ([1, 2, 3], {"d": 5}), ((1,), {"a": 1}), ((), {"b": 1}), ((1,), {1: 2})] * 2:
    show(lambda: accept(*args, **keywords))
    show(lambda: Holder().accept(*args, **keywords))


async def awaiting():
    return [await elsewhere["doubled"](number) for number in range(3)]


show(awaiting().send, None)
for make in (lambda: elsewhere["counted"](3), lambda: elsewhere["doubled"](3)):
    made = make()
    frame = getattr(made, "gi_frame", None) or made.cr_frame
    print(made.__qualname__, dict(frame.f_locals), frame.f_lineno, frame.f_lasti, weakref.ref(made)() is made)
    show(made.send, None)
    made.close()
show(lambda: elsewhere["counted"]())
