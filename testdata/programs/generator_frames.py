"""A generator's frame can be cleared, which finishes it."""
import inspect
import sys
import warnings


def clear(frame):
    try:
        frame.clear()
    except RuntimeError as error:
        print("refused", str(error).split()[-2:])


def generator():
    try:
        clear(sys._getframe())
        yield 1
        raise KeyError
    finally:
        print("finally")


for steps in range(2):
    running = generator()
    for _ in range(steps):
        next(running)
    frame = running.gi_frame
    clear(frame)
    print(inspect.getgeneratorstate(running))
    running.close()
    print(getattr(frame, "f_generator", None))
    clear(frame)


async def coroutine():
    pass


with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    unawaited = coroutine()
    clear(unawaited.cr_frame)
    unawaited.close()
print([str(warning.message) for warning in caught])


def catching():
    try:
        [1 / 0 for _ in "a"]
    except ZeroDivisionError as error:
        yield error


suspended = catching()
clear(next(suspended).__traceback__.tb_frame)
print(inspect.getgeneratorstate(suspended))
interpreted = eval("(x for x in 'ab')")
clear(interpreted.gi_frame)
print(list(interpreted))
