"""Deep recursion works or raises RecursionError, chains are freed, and loops let signals and threads in."""
import ctypes
import signal
import sys
import threading
import time


def depth(n):
    return 0 if n == 0 else depth(n - 1) + 1


def runaway(n):
    return runaway(n + 1) + 1


def runaway_generator():
    yield from runaway_generator()


async def runaway_coroutine():
    await runaway_coroutine()


class Runaway:
    def __getattr__(self, name):
        return getattr(self, name + "x"[:0])


def in_small_thread(action):
    def run():
        try:
            action()
        except RecursionError:
            print("RecursionError")

    threading.stack_size(1024 * 1024)
    thread = threading.Thread(target=run)
    thread.start()
    thread.join()


in_small_thread(lambda: runaway(0))
in_small_thread(lambda: next(runaway_generator()))
in_small_thread(lambda: runaway_coroutine().send(None))
in_small_thread(lambda: Runaway().x)

sys.setrecursionlimit(300_000)
print(depth(200_000))
in_small_thread(lambda: runaway(0))
try:
    runaway(0)
except RecursionError as error:
    print(error)
sys.setrecursionlimit(1000)


def chain(link):
    head = None
    for _ in range(100_000):
        head = link(head)
    del head
    print("freed")


def with_default(rest):
    return lambda rest=(rest,): rest


def holding(rest):
    yield rest


chain(lambda rest: lambda: rest)
chain(with_default)
chain(lambda rest: [holding(rest)])


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def interrupt(number, frame):
    raise TimeoutError(frame.f_code.co_name)


signal.signal(signal.SIGALRM, interrupt)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    fibonacci(90)
except TimeoutError as error:
    print("interrupted in", error)


def spin(started):
    try:
        started.set()
        while True:
            pass
    except KeyError:
        print("stopped from another thread")


started = threading.Event()
spinner = threading.Thread(target=spin, args=(started,))
spinner.start()
started.wait()
time.sleep(0.02)
ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(spinner.ident), ctypes.py_object(KeyError))
spinner.join()
