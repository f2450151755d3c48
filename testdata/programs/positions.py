"""Where each construct says that it failed."""

import asyncio
import sys
import traceback


class Bad:
    """Fails in whichever special method it is told to."""

    def __init__(self, *failing):
        self.failing = failing
        self.items = 1

    def check(self, name, result=None):
        if name in self.failing:
            raise KeyError(name)
        return result

    def __bool__(self):
        return self.check("bool", True)

    def __hash__(self):
        return self.check("hash", 1)

    def __lt__(self, other):
        return self.check("lt", self)

    def __eq__(self, other):
        return self.check("eq", False)

    def __radd__(self, other):
        return self.check("add", self)

    def __format__(self, spec):
        return self.check("format", "")

    def __iter__(self):
        return self.check("iter", self)

    def __next__(self):
        if not self.items:
            raise StopIteration
        self.items -= 1
        return self.check("next", self)

    def __aiter__(self):
        return self.check("aiter", self)

    async def __anext__(self):
        self.check("anext")
        raise StopAsyncIteration

    def __enter__(self):
        return self.check("enter")

    def __exit__(self, *details):
        return self.check("exit")

    async def __aenter__(self):
        return self.check("aenter")

    async def __aexit__(self, *details):
        return self.check("aexit")


def case(function):
    try:
        result = function()
        if asyncio.iscoroutine(result):
            result.send(None)
    except Exception as error:
        entries = traceback.extract_tb(error.__traceback__.tb_next)
        first = function.__code__.co_firstlineno
        spans = [
            (e.name, e.lineno - first, e.end_lineno - first, e.colno, e.end_colno)
            for e in entries
            if e.lineno >= first
        ]
        print(function.__name__, repr(error), spans)
        if function.__doc__:
            print("its frame stopped at", error.__traceback__.tb_next.tb_frame.f_lineno - first)
    else:
        print(function.__name__, "did not fail")


# fmt: off
@case
def condition():
    if (1 and
            Bad("bool")):
        pass


@case
def loop_condition():
    while (not
           Bad("bool")):
        pass


@case
def chain():
    return (Bad("bool") <
            2 < 3)


@case
def short_circuit():
    return (0 or
            Bad("bool") or 1)


@case
def conditional():
    return (1 if
            Bad("bool") else 2)


@case
def failed_comparison():
    assert (
        Bad() == 2)


@case
def iterating():
    for _ in (
            Bad("iter")):
        pass


@case
def advancing():
    for _ in (
            Bad("next")):
        pass


@case
def comprehension_iterable():
    return [x for x in
            Bad("iter")]


@case
def comprehension_step():
    return [y for x in "a"
            for y in Bad("next")]


@case
def comprehension_filter():
    return [x for x in Bad("bool")
            if x]


@case
def comprehension_element():
    return {
        x for x in Bad("hash")}


@case
def comprehension_entry():
    return {
        x:
        1 for x in Bad("hash")}


@case
def drained_element():
    return list(
        1 / x for x in (1, 0))


@case
def drained_total():
    return sum(
        x for x in Bad("add"))


@case
def drained_truth():
    return any(
        x for x in Bad("bool"))


@case
def entering():
    with Bad(), \
            Bad("enter"):
        pass


@case
def leaving():
    with (Bad("exit"),
          Bad()):
        return 1


@case
def through_with():
    """The frame goes back to the line that raised."""
    with Bad():
        {}[0]
        print("not reached")


@case
def through_finally():
    """The frame stays in the clause."""
    try:
        {}[0]
    finally:
        pass


@case
def past_handler():
    """The frame stays at the last test."""
    try:
        {}[0]
    except TypeError:
        pass


@case
def in_named_handler():
    """Unbinding the name does not move the frame."""
    try:
        {}[0]
    except KeyError as error:
        [][error.args[0]]


@case
def raised_again():
    """The traceback gains no entry."""
    try:
        {}[0]
    except KeyError:
        raise


@case
def method_chain():
    return (Bad("x")
            .check("y", Bad("x"))
            .check("x"))


@case
def attribute_chain():
    return (Bad()
            .failing
            .missing)


@case
def augmented():
    holder = Bad()
    (holder
     .items) += "text"


@case
def unpacking():
    (a,
     (b, c)) = 1, Bad()


@case
def formatting():
    return f"a{Bad('format')}b"


@case
def decorating():
    @Bad("x").check
    @int
    def inner():
        pass


@case
def class_body():
    class Inner(
            Bad):
        value = 1 / 0


@case
def matching():
    match [1, Bad("eq")]:
        case [1,
              2]:
            pass


@case
def spreading():
    print(1,
          *Bad("next"))


@case
def importing():
    from sys import (
        missing)


@case
def unbound_in_comprehension():
    [later for _ in "a"]
    later = sys


@case
async def async_iterating():
    async for _ in (
            Bad("aiter")):
        pass


@case
async def async_advancing():
    async for _ in (
            Bad("anext")):
        pass


@case
async def async_comprehension():
    return [x async for x in
            Bad("anext")]


@case
async def async_leaving():
    async with (
            Bad("aexit")):
        pass
