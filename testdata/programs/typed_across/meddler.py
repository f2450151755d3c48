import contextlib
import traceback
import types
from collections.abc import Iterator

from . import shapes, walks


def nothing() -> None:
    pass


def global_of_the_callee() -> None:
    vars(shapes)["SCALE"] = 3


def global_deleted() -> None:
    del vars(shapes)["SCALE"]


def builtin_shadowed() -> None:
    vars(shapes)["abs"] = lambda value: 1.0


def function_replaced() -> None:
    vars(shapes)["scaled"] = lambda value: -value


def same_code_with_other_globals() -> None:
    vars(shapes)["scaled"] = types.FunctionType(shapes.scaled.__code__, {"SCALE": 7.0}, None, (0.25,))


def code_replaced() -> None:
    shapes.digits.__code__ = (lambda number: 50).__code__


def defaults_removed() -> None:
    shapes.scaled.__defaults__ = None


def method_replaced() -> None:
    setattr(shapes.Circle, "corners", lambda self: 0.5)  # noqa: B010


def class_replaced() -> None:
    vars(shapes)["Vector"] = type("Longer", (shapes.Vector,), {"size": lambda self: 1e6})


def module_replaced() -> None:
    vars(walks)["shapes"] = types.SimpleNamespace(scaled=abs)


CHANGES = [
    nothing, global_of_the_callee, global_deleted, builtin_shadowed, function_replaced, same_code_with_other_globals,
    code_replaced, defaults_removed, method_replaced, class_replaced, module_replaced,
]  # fmt: skip


@contextlib.contextmanager
def undone() -> Iterator[None]:
    names, code, corners = dict(vars(shapes)), shapes.digits.__code__, vars(shapes.Circle)["corners"]
    yield
    vars(shapes).pop("abs", None)
    vars(shapes).update(names)
    vars(walks)["shapes"], shapes.digits.__code__, shapes.scaled.__defaults__ = shapes, code, (0.5,)
    setattr(shapes.Circle, "corners", corners)  # noqa: B010


def lines_of(error: BaseException) -> list[tuple[str, int]]:
    return [(frame.f_code.co_name, line) for frame, line in traceback.walk_tb(error.__traceback__)]
