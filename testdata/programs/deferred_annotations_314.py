"""Annotations that are evaluated on demand, and template strings."""

import dataclasses
import inspect
import sys
from annotationlib import Format, get_annotations

counted: Later
if not sys:
    skipped: int


def outer():
    local = float

    def function(a: Later, /, b: local, *c: list[Missing], d: 1 + 2 = 0) -> "text":
        pass

    class Record:
        kind = bytes
        __private: kind
        near: local
        if sys:
            taken: Later
        else:
            untaken: Later

    return function, Record


function, Record = outer()
Later = int
print(__annotate__(1), Record.__annotations__, list(vars(Record)))
print(function.__annotate__.__qualname__, Record.__annotate__.__qualname__, inspect.signature(function.__annotate__))
try:
    function.__annotations__
except NameError as error:
    print(error)
print(get_annotations(function, format=Format.STRING), get_annotations(Record, format=Format.STRING))
print(get_annotations(function, format=Format.FORWARDREF)["c"].__args__[0].__forward_arg__)


@dataclasses.dataclass
class Node:
    next: Node | None = None


print(Node(Node()))

width = 6
template = t"a{Later!r:>{width}}{width = }" t"b"
print(template.strings, template.interpolations, t"".strings)
