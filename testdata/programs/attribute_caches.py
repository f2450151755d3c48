"""Each change breaks, in mid-loop, something that an attribute cache relies on."""

import sys
import types


def read(owner):
    return owner.x


def write(owner, value):
    owner.x = value


def invoke(owner):
    return owner.m()


def attempt(action, *args):
    try:
        return action(*args)
    except (AttributeError, TypeError) as error:
        return f"{type(error).__name__}: {error} {getattr(error, 'name', None)}"


def plain():
    class Base:
        def m(self):
            return "base"

    class Plain(Base):
        def __init__(self):
            self.w = 0
            self.x = 1

    return Plain()


def slotted():
    class Base:
        __slots__ = ("x",)

        def m(self):
            return "base"

    class Slotted(Base):
        __slots__ = ()

        def __init__(self):
            self.x = 1

    return Slotted()


def with_dict():
    owner = plain()
    owner.__dict__ = {"x": 1}
    return owner


def crowded():
    owner = plain()
    for number in range(40):
        setattr(owner, f"a{number}", number)
    return owner


def with_default():
    class Defaults:
        x = "default"
        m = staticmethod(lambda: "static")

    return Defaults()


def with_property():
    class Base:
        @property
        def x(self):
            return self.stored

        @x.setter
        def x(self, value):
            self.stored = value

        @classmethod
        def m(cls):
            return cls.__name__

    class Guarded(Base):
        def m(self):
            return "via " + super().m()

    return Guarded()


def a_list():
    class Items(list):
        m = list.copy

    return Items()


def an_error():
    class Failure(Exception):
        def m(self):
            return "failure"

    return Failure()


def a_class():
    class Meta(type):
        pass

    class Holder(metaclass=Meta):
        x = 1

        @classmethod
        def m(cls):
            return cls.__name__

    return Holder


def a_module():
    class Module(types.ModuleType):
        def __getattr__(self, name):
            raise AttributeError(name)

    module = Module("module")
    module.x, module.m = 1, lambda: "function"
    return module


class Mutable:
    def __repr__(self):
        return "mutable"


def become_descriptor(owner):
    class Late(Mutable):
        pass

    type(owner).x = Late()
    attempt(read, owner)
    Late.__get__ = lambda self, instance, kind: "got"
    Late.__set__ = lambda self, instance, value: None


def change_class(owner):
    owner.__class__ = type("Other", (type(owner),), {"__slots__": (), "x": property(lambda self: "other"), "m": lambda self: "other"})


CHANGES = [
    lambda owner: delattr(owner, "x"),
    lambda owner: setattr(owner, "m", lambda: "own"),
    lambda owner: vars(owner).update(x="through vars", m=lambda: "through vars"),
    lambda owner: vars(owner).clear(),
    lambda owner: vars(owner).update({1: 2}),
    lambda owner: setattr(type(owner), "x", property(lambda self: "property")),
    lambda owner: setattr(type(owner), "x", property(lambda self: self.missing)),
    lambda owner: setattr(type(owner), "m", lambda self: "replaced"),
    lambda owner: setattr(type(owner).__mro__[-2], "m", lambda self: "inherited"),
    lambda owner: setattr(type(owner), "__getattribute__", lambda self, name: str),
    lambda owner: setattr(type(owner), "__getattr__", lambda self, name: "fallback"),
    lambda owner: setattr(type(owner), "__setattr__", lambda self, name, value: None),
    become_descriptor,
    change_class,
]

for make in plain, slotted, with_dict, crowded, with_default, with_property, a_list, an_error, a_class, a_module:
    for number, change in enumerate(CHANGES):
        owner, seen = make(), []
        for turn in range(5):
            if turn == 3:
                seen.append(attempt(change, owner))
            seen += attempt(read, owner), attempt(invoke, owner), hasattr(owner, "x"), getattr(owner, "y", turn)
            if turn:
                seen.append(attempt(write, owner, turn))
        print(make.__name__, number, seen[-11:])

# One site sees many layouts, and the order of assignment survives.
owners = [make() for make in (plain, slotted, with_dict, crowded, with_default, a_class, a_module)] * 2
print([(read(owner), invoke(owner), write(owner, 5)) for owner in owners])
first = plain()
del first.w, first.x
write(first, 2)
first.w = 3
print(vars(first))

# Globals and builtins.
import builtins


def measure(text):
    return len(text), isinstance(text, (int, str)) and "yes", LIMIT


LIMIT = 1
original = len
STEPS = [
    lambda: globals().update(LIMIT=2),
    lambda: setattr(builtins, "len", lambda text: "patched"),
    lambda: setattr(builtins, "len", original),
    lambda: setattr(sys.modules[__name__], "len", lambda text: "global"),
    lambda: globals().update({f"filler{number}": 0 for number in range(200)}),
    lambda: globals().pop("len"),
    lambda: globals().update(isinstance=lambda value, kinds: kinds[:0]),
    lambda: setattr(builtins, "LIMIT", 3),
    lambda: globals().pop("LIMIT"),
    lambda: delattr(builtins, "LIMIT"),
]
for step in STEPS:
    step()
    try:
        print([measure("abc") for _ in range(2)])
    except NameError as error:
        print(error, error.name)
