"""Calls turn to their bytecode under a tracer or a profiler, with another __code__, and on a short stack."""
import sys
import threading
import types


def add(a, b=1, *rest, scale=2, **extra):
    return (a + b + sum(rest)) * scale, extra


def small(n):
    return n + 1


def counting(limit):
    for number in range(limit):
        yield small(number)


class Box:
    def __init__(self, size):
        self.size = size

    def grown(self):
        return Box(self.size + 1)


def switched_on_midway(switch, observer):
    total = 0
    for index in range(6):
        if index == 3:
            switch(observer)
        total += small(index) + Box(index).grown().size
    extra = add(1, 2, 3, 4, scale=3, label="x"), list(counting(2))
    switch(None)
    return total, extra


events = []


def observe(frame, event, argument):
    if frame.f_code.co_name != "switched_on_midway":
        events.append((event, frame.f_code.co_name, frame.f_lineno - frame.f_code.co_firstlineno))
    return observe


for switch in (sys.settrace, sys.setprofile):
    print(switched_on_midway(switch, observe), events)
    events.clear()

if hasattr(sys, "monitoring"):
    monitoring = sys.monitoring
    monitoring.use_tool_id(3, "test")
    monitoring.register_callback(3, monitoring.events.LINE, lambda code, line: events.append((code.co_name, line)))
    print(switched_on_midway(lambda on: monitoring.set_local_events(3, small.__code__, monitoring.events.LINE if on else 0), True), events)
    monitoring.free_tool_id(3)


def replaced_midway():
    results, own = [], small.__code__
    for index in range(6):
        if index in (2, 4):
            small.__code__ = (lambda n: -n).__code__ if index == 2 else own
        results.append(small(index))
    return results


print(replaced_midway(), isinstance(small, types.FunctionType), issubclass(type(small), types.FunctionType))
print(Box.grown.__code__ in [c for c in compile(open(__file__).read(), __file__, "exec").co_consts for c in getattr(c, "co_consts", ())])


def ping(n):
    return n and pong(n - 1) + 1


def pong(n):
    return n and ping(n - 1) + 1


def deep():
    print(ping(50_000), [ping(n) for n in (10, 20_000)])


sys.setrecursionlimit(60_000)
for size in (128, 256, 2048):
    threading.stack_size(size * 1024)
    thread = threading.Thread(target=deep)
    thread.start()
    thread.join()

elsewhere = {}
exec("import sys\ndef variables(*names):\n    return [sys._getframe(1).f_locals.get(name) for name in names]", elsewhere)
variables = elsewhere["variables"]


def comprehensions(items, offset):
    hidden = "outer"
    nested = [[variables("item", "hidden", "offset") + [offset, item] for hidden in "ab"] for item in items]
    return nested, variables("hidden"), list(variables("item", "offset") + [offset] for item in items)


print(comprehensions(["x", "y"], "z"))
