"""A frame keeps its variables, its line and its caller after the call has ended."""
import gc
import inspect
import sys
import traceback
import warnings
import weakref


class Noisy:
    def __init__(self, name):
        self.name = name

    def __repr__(self):
        return self.name

    def __del__(self):
        print("freed", self.name)


def describe(frame):
    return frame.f_code.co_name, frame.f_lineno, sorted(frame.f_locals.items())


def outer(shared):
    def inner(own):
        kept = [shared, own]
        return sys._getframe()

    return inner(Noisy("own"))


frame = outer(Noisy("shared"))
print(describe(frame), frame.f_back.f_code.co_name, frame.f_back.f_back.f_code.co_name)
frame.clear()
print(describe(frame))
del frame
print("frames dropped")


def fails(value):
    raise ValueError(value.name)


try:
    fails(Noisy("argument"))
except ValueError as error:
    print(traceback.format_exception(error)[-2].split("\n")[1:])
    print(describe(error.__traceback__.tb_next.tb_frame))
    traceback.clear_frames(error.__traceback__)
    print("cleared")


def cycle():
    held = Noisy("in a cycle")
    frame = sys._getframe()
    return weakref.ref(held)


reference = cycle()
gc.collect()
print(reference())


def steps(first):
    second = yield first
    yield second


generator = steps(Noisy("first"))
frame = generator.gi_frame
print(describe(frame), frame.f_back)
next(generator)
generator.send("second")
print(describe(frame), frame is generator.gi_frame, inspect.getgeneratorlocals(generator))
print(list(generator), generator.gi_frame, frame.f_lineno)
del frame, generator


def deprecated():
    warnings.warn("old", stacklevel=2)


class Body:
    names = [entry.function for entry in inspect.stack()[:2]]
    with warnings.catch_warnings(record=True) as caught:
        deprecated()


print(Body.names, Body.caught[0].lineno, inspect.getsource(deprecated))

events = []
sys.setprofile(lambda frame, event, arg: events.append(event))


class Profiled:
    pass


sys.setprofile(None)
print(events.count("call") == events.count("return"))
