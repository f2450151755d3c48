"""Compiled and interpreted generators and coroutines drive each other."""
import asyncio
import collections.abc
import contextlib
import gc
import inspect
import sys
import types
import warnings

exec("""
async def awaits(awaitable):
    return await awaitable

@types.coroutine
def delegates(awaitable):
    return (yield from awaitable)

async def collects(source):
    return [item async for item in source]

def guarded():
    try:
        yield "guarded"
    except KeyError:
        return "caught"
    finally:
        print("interpreted finally")
""")


def attempt(action, *args):
    try:
        print(action(*args))
    except BaseException as error:
        print(type(error).__name__, error)


@types.coroutine
def pause(value):
    return (yield value)


def plain():
    yield


async def compiled(awaitable):
    return await awaitable


for outer in awaits, delegates, compiled:
    for inner in awaits, delegates, compiled:
        running = outer(inner(pause("paused")))
        attempt(running.send, None)
        attempt(running.send, "resumed")
        attempt(running.send, None)
    waiting = compiled(pause(1))
    waiting.send(None)
    if outer is not delegates:
        attempt(outer(waiting).send, None)
        attempt(outer(plain()).send, None)
    attempt(waiting.throw, KeyError("thrown"))
    attempt(iter, waiting)


def delegating():
    print((yield from guarded()))
    yield "after"


for action in "throw", "close":
    generator = delegating()
    print(next(generator), generator.gi_yieldfrom.__name__)
    attempt(getattr(generator, action), *[KeyError][: action == "throw"])


async def ticks(count):
    try:
        for tick in range(count):
            await asyncio.sleep(0)
            yield tick
    finally:
        await asyncio.sleep(0)
        print("ticks closed")


@contextlib.asynccontextmanager
async def managed():
    try:
        yield "entered"
    except ValueError:
        print("suppressed")


async def main():
    print(await asyncio.gather(collects(ticks(2)), compiled(asyncio.sleep(0, "slept"))))
    async with managed() as value:
        raise ValueError(value)
    print(await anext(ticks(0), "default"))
    task = asyncio.create_task(compiled(asyncio.sleep(60)))
    await asyncio.sleep(0)
    print([frame.f_code.co_name for frame in task.get_stack()])
    task.cancel()
    print(await asyncio.gather(task, return_exceptions=True))
    global abandoned
    abandoned = ticks(5)
    await abandoned.__anext__()


asyncio.run(main())

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    kinds = "Iterable Generator Awaitable Coroutine AsyncGenerator".split()
    for value in plain(), pause(0), main(), ticks(0):
        print([kind for kind in kinds if isinstance(value, getattr(collections.abc, kind))], inspect.isawaitable(value))
    gc.collect()
print([str(warning.message) for warning in caught])


def nested(depth):
    try:
        if depth:
            result = yield from nested(depth - 1)
        else:
            result = yield [entry.function for entry in inspect.stack(0)[:4]]
            yield from guarded()
        raise ValueError(result)
    except ValueError as error:
        yield f"{depth} handles {sys.exception()!r}"
        return error.args


generator = nested(2)
print(next(generator), generator.gi_yieldfrom.gi_frame.f_back, inspect.getgeneratorstate(generator.gi_yieldfrom))
print(generator.send("sent"), generator.throw(KeyError), sys.exception(), list(generator))
