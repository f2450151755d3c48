"""A branch that never runs still makes its function a generator, and its names local."""

import sys

limit = 3


def nothing():
    if sys.version_info < (3,):
        yield


def read():
    if sys.version_info < (3,):
        limit = 1
    return limit


print(list(nothing()))
try:
    print(read())
except UnboundLocalError:
    print("unbound")
