"""A typed version goes on with whatever other code assigns through its frame."""
import signal
import sys
from collections.abc import Iterator
from types import FrameType

elsewhere = {"sys": sys}
exec(
    """
def assign(name, value, depth=1):
    sys._getframe(depth).f_locals[name] = value
    return 0

class Mortal:
    def __init__(self, name, value):
        self.name, self.value = name, value

    def __del__(self):
        assign(self.name, self.value, 2)
""",
    elsewhere,
)
assign, Mortal = elsewhere["assign"], elsewhere["Mortal"]


def operand_keeps_its_value(count: int) -> tuple[int, int, list[int]]:
    items = [count * 1000]
    return count + assign("count", 50), count, (items, assign("items", None))[0]


def by_a_finaliser(count: int) -> object:
    items = [Mortal("total", 1000.5), Mortal("step", "text"), 0]
    total, step = 0, 1
    for index in range(count - 1):
        total += step
        items[index] = index
        total += 1
    return total, step


def counts_down(depth: int) -> int:
    if depth == 0:
        return int(assign("total", 7.5, 4))
    return counts_down(depth - 1) + 1


def through_direct_calls(count: int) -> float:
    total = 0
    for _ in range(count):
        found = counts_down(2)
        total += found
    return total


def suspended(count: int) -> Iterator[int]:
    level = 1
    for _ in range(count):
        level *= 2
        yield level


def of_a_generator(count: int) -> list[int]:
    generator, found = suspended(count), []
    for level in generator:
        found.append(level)
        generator.gi_frame.f_locals["level"] = level + 100  # type: ignore[attr-defined]
    return found


def unread_and_unbound(count: int) -> object:
    spare = count * 2.0
    assign("spare", "kept")
    assign("later", [count])
    if count < 0:
        later = [0]
    return sorted(locals().items(), key=str), later


def by_a_signal_handler(_: int) -> float:
    def handler(_: int, frame: FrameType | None) -> None:
        assert frame is not None
        frame.f_locals["limit"] = -1.0

    def spin(limit: float) -> float:
        turns = 0.0
        while turns < limit:
            turns += 1.0
        return limit

    signal.signal(signal.SIGVTALRM, handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
    limit = spin(1e10)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return limit


for probe in (operand_keeps_its_value, by_a_finaliser, through_direct_calls, of_a_generator, unread_and_unbound, by_a_signal_handler):
    print(probe.__name__, probe(3))
