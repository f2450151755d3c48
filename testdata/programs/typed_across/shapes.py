SCALE = 2.0


class Vector:
    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def size(self) -> float:
        return abs(self.x) + abs(self.y)


class Square:
    SIDES = 4

    def corners(self) -> int:
        return 4


class Circle:
    def corners(self) -> int:
        return 0


def scaled(value: float, offset: float = 0.5) -> float:
    return value * SCALE + offset


def digits(number: int) -> int:
    count = 0
    while number > 0:
        number //= 10
        count += 1
    return count


def spread(values, step):  # type: ignore[no-untyped-def]  # Only its uses may suggest the types.
    low = high = values[0]
    for value in values:
        if value - 1 < low:
            low = value
        high = high + value // step + value % 2
    return high - low
