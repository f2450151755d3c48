"""Functions can be copied, rebuilt, given other code and called wrongly, as interpreted ones can."""
import collections
import copy
import gc
import inspect
import pickle
import sys
import types
import typing
import weakref
from unittest import mock


def attempt(action, *args, **keywords):
    try:
        print(action(*args, **keywords))
    except Exception as error:
        print(type(error).__name__, error)


def signature(a, b=2, /, c=3, *, d, e=5):
    return a, b, c, d, e


def variadic(a, /, *rest, **named):
    return a, rest, named


class Name(str):
    pass


for args, keywords in [
    ((), {}), ((1,), {}), ((1,), {"d": 4}), ((1, 2, 3, 4), {"d": 4}), ((1, 2, 3), {"c": 3}),
    ((), {"a": 1, "d": 4}), ((1,), {"dd": 4}), ((1,), {Name("d"): 4}), ((1,), {"".join(["d"]): 0, "e": 1}),
]:
    attempt(signature, *args, **keywords)
    attempt(variadic, *args, **keywords)
signature.__defaults__, signature.__kwdefaults__ = (7, 8, 9, 10), {"d": 0, "e": 1}
signature.__qualname__ = "renamed"
attempt(signature)
attempt(signature, 1, 2, 3, 4)
for attribute in "__name__ __qualname__ __defaults__ __kwdefaults__ __code__ __annotations__ __dict__ __closure__".split():
    attempt(setattr, signature, attribute, 1)

scale = 2


def make(offset):
    def scaled(x, y=1):
        "Scales."
        return (lambda: x)() * scale + offset + y

    return scaled


scaled = make(100)
rebuilt = types.FunctionType(scaled.__code__, {"scale": 3}, "rebuilt", (5,), (types.CellType(1000),))
print(scaled(1), rebuilt(1), rebuilt.__doc__, scaled.__closure__[0].cell_contents)
scaled.__closure__[0].cell_contents = 200
print(scaled(1), inspect.getclosurevars(scaled).nonlocals)


def first():
    return "first"


def second():
    return sys._getframe().f_code.co_name, sys._getframe(1).f_code.co_name


original = first.__code__
for code in second.__code__, second.__code__.replace(co_name="other"), eval("lambda: 'made'").__code__, original:
    first.__code__ = code
    print(first())
attempt(setattr, first, "__code__", scaled.__code__)
print(copy.copy(first) is first, copy.deepcopy([first])[0] is first, pickle.loads(pickle.dumps(first)) is first)
print(hasattr(first, "__set_name__"), dir(first) == dir(eval("lambda: 0")), repr(first).split(" at ")[0])
for ours, theirs in (first, eval("lambda: 0")), ((x for x in ()), eval("(x for x in ())")):
    kind = type(ours)
    print(isinstance(theirs, kind), isinstance(1, kind), kind == type(theirs), kind != int, {type(theirs): kind}[kind])
print(type(first)(scaled.__code__, globals(), None, (0,), scaled.__closure__)(1))
attempt(type(x for x in ()))
attempt(type, "Sub", (type(first),), {})
attempt(types.new_class, "Sub", (object, type(x for x in ())))
print(type(first).__doc__ == types.FunctionType.__doc__, (x for x in ()).send.__doc__)
attempt(mock.create_autospec(variadic))


def new(cls):
    return object.__new__(cls)


def hook(cls, *args):
    print("hook", cls.__name__, *args)


Made = type("Made", (), {"__new__": new, "__init_subclass__": hook, "__class_getitem__": hook, "plain": hook})
print([vars(Made)[name].__class__.__name__ for name in ("__new__", "__init_subclass__", "__class_getitem__", "plain")])


class Derived(Made):
    Made[int]
    Point = collections.namedtuple("Point", "x y")


print(Derived.Point.__module__, (lambda: typing.TypeVar("T"))().__module__)
group = ExceptionGroup("both", [KeyError(1), ValueError(2)])
print(group.split(lambda error: isinstance(error, KeyError)), repr(group.subgroup(lambda error: error.args == (2,))))


def cyclic():
    def inner():
        return inner

    inner.self = inner
    return weakref.ref(inner)


reference = cyclic()
gc.collect()
print(reference())
