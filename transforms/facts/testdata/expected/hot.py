from dataclasses import dataclass


def stamped(init):
    def wrapper(self, *args):
        self.stamp = 0
        init(self, *args)

    return wrapper


def prepare(size, target):
    target.size = size
    deeper(target)


def deeper(target):
    target.too_deep = 1


class Base:  # hot: _Base__secret; a; b
    def __init__(self):
        self.a, self.b = 1, 2
        self.__secret = 3


class Child(Base):  # hot: _Base__secret; a; b; size; stamp
    @stamped
    def __init__(self, other):
        super().__init__()
        other.not_mine = 1
        prepare(1, self)


class Heir(Base):  # hot: _Base__secret; a; b
    pass


@dataclass
class Record:  # hot: derived; x
    x: int

    def __post_init__(self):
        self.derived = self.x


class Bare:  # hot: -
    pass
