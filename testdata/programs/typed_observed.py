"""Whoever looks at the frame of a typed version sees the true value of each variable."""
import gc
import signal
import sys
import weakref
from collections.abc import Iterator
from types import FrameType

seen: list[object] = []


def shown(frame: FrameType | None) -> object:
    assert frame is not None
    plain = (int, float, complex, str, tuple, Point)
    return frame.f_code.co_name, sorted((k, repr(v)) for k, v in frame.f_locals.items() if isinstance(v, plain))


# These stay interpreted, as another module's functions would.
elsewhere = {"seen": seen, "shown": shown, "sys": sys}
exec(
    """
def look(depth=1):
    seen.append(shown(sys._getframe(depth)))
    return 1

class Spy:
    def __add__(self, other):
        return look(2)

    __radd__ = __add__

    def __bool__(self):
        return look(2) == 1

class Mortal:
    def __del__(self):
        look(2)
""",
    elsewhere,
)
look, Spy, Mortal = elsewhere["look"], elsewhere["Spy"], elsewhere["Mortal"]


class Point:
    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    def __repr__(self) -> str:
        return f"Point({self.x}, {self.y})"


class Holder:
    def __init__(self) -> None:
        self.item = Point(0.0, 0.0)
        self.count = 0

    def hold(self, item: Point) -> None:
        self.item = item

    def reset(self, count: int) -> None:
        self.count = count + 1


def in_a_call(count: int) -> float:
    total = 0.0
    for index in range(count):
        unused = index * 1000
        pair = (index, total)
        letter = "abc"[index]
        turn = 1j * index
        if index % 2:
            sometimes = total * 0.5
        total += index + 0.25
        look()
    return total


def in_a_special_method(count: int) -> int:
    spy, total = Spy(), 0
    for index in range(count):
        square = index * index
        total += spy + square
    return total


def while_a_generator_is_consumed(count: int) -> object:
    scale = count * 0.5
    return sum(Spy() for index in range(count)), all(Spy() for index in range(count)), sum(look() * scale for index in range(count))


def in_a_finaliser(count: int) -> int:
    items = [Mortal(), [Mortal()], {"deep": (Mortal(),)}]
    total = 0
    for index in range(count):
        point = Point(index * 0.5, 1.0)
        total += index * 300
        items[index] = total
    return total


def as_it_replaces_an_object(count: int) -> float:
    total = 0.5
    for index in range(count):
        value = Mortal()
        total += index
        value = total * 2.0
        value = Mortal()
        value = seldom_looks(3, total)
    return total


def seldom_looks(depth: int, scale: float) -> float:
    half = scale / 2
    if depth == 0:
        return float(2**70 * depth + look(1) + look(2) + look(3) + look(4))
    return seldom_looks(depth - 1, half) + half


def through_direct_calls(count: int) -> float:
    total = 0.0
    for index in range(count):
        point = Point(index * 1.5, 2.0)
        total += seldom_looks(2, total + 8.0)
        point.x += 1.0
        total += point.x
    return total


def overflows(value: int, spy: object) -> int:
    total = 0
    for _ in range(2):
        total += value * value
    return total + look(2) if total > 2**64 else total


def after_a_callee_deoptimises(count: int) -> int:
    total = 0
    for index in range(count):
        point = Point(index * 2.0, 1.0)
        total += overflows(2**40 if index == 1 else index, None) % 7
        point.y += 1.0
        total += int(point.y)
    return total


def in_inlined_code(count: int) -> int:
    holder = Holder()
    for index in range(count):
        if index == 1:
            holder.item = holder.count = Mortal()
            holder.item = Mortal()
        holder.hold(Point(index * 1.0, 2.0))
        holder.reset(index)
    return holder.count


def suspended(count: int) -> Iterator[int]:
    level = 0.5
    for index in range(count):
        level *= 3.0
        doubled = index * 2
        yield doubled


def of_a_generator(count: int) -> None:
    generator = suspended(count)
    for _ in generator:
        seen.append(shown(generator.gi_frame))  # type: ignore[attr-defined]


def fails(count: int) -> float:
    total = 0.0
    for index in range(count, -1, -1):
        before = total + 1.0
        total += 6 / index
    return total


def in_a_traceback(count: int) -> None:
    try:
        fails(count)
    except ZeroDivisionError as error:
        assert error.__traceback__ and error.__traceback__.tb_next
        seen.append(shown(error.__traceback__.tb_next.tb_frame))


def outlives(count: int) -> FrameType:
    frame = sys._getframe()
    total = 0
    for index in range(count):
        total += index * 500
    return frame


def after_the_return(count: int) -> None:
    seen.append(shown(outlives(count)))


def in_a_signal_handler(_: int) -> None:
    done = []

    def handler(_: int, frame: FrameType | None) -> None:
        assert frame is not None
        variables = frame.f_locals
        if variables.get("turns"):
            done.append(variables["double"] == variables["turns"] * 2.0 == variables["point"].x)

    def spin(done: list[bool]) -> None:
        turns = 0
        while not done:
            turns, double, point = turns + 1, turns * 2.0 + 2.0, Point(turns * 2.0 + 2.0, 0.0)

    signal.signal(signal.SIGVTALRM, handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
    spin(done)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    seen.append(done[0])


def points_alive() -> list[Point]:
    return [item for item in gc.get_objects() if type(item) is Point]


def changed_by_a_finder(count: int) -> float:
    total = 0.0
    for index in range(count):
        point = Point(index * 1.0, 0.0)
        found = points_alive()[0]
        found.y = 5.0
        total += point.y + (weakref.ref(found)() is point)
        del found
    return total


def reads_its_own(count: int) -> list[int]:
    found = []
    for index in range(count):
        square = index * index
        found.append(locals()["square"] + eval("index"))
    return found


for probe in (
    in_a_call, in_a_special_method, while_a_generator_is_consumed,
    in_a_finaliser, as_it_replaces_an_object, through_direct_calls, after_a_callee_deoptimises, in_inlined_code,
    of_a_generator, in_a_traceback, after_the_return, in_a_signal_handler, changed_by_a_finder, reads_its_own,
):
    gc.collect()
    print(probe.__name__, probe(3))
    for entry in seen:
        print("   ", entry)
    seen.clear()
