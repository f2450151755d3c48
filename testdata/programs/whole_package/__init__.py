"""Relative and circular imports, a namespace package, data files and reloading."""

import importlib
import importlib.resources
import os
import pickle
import pkgutil
import sys

EARLY = "set before the submodules load"

from . import ping
from .inner import *
from .spaced.deep import leaf

print(__name__, __package__, __spec__.parent, [os.path.basename(folder) for folder in __path__], __doc__)
print(ping.bounce(5), ping.pong.SEEN)
print(exported(), "hidden" in globals(), inner.sibling.__name__)
print(leaf.__name__, leaf.__package__, spaced.__file__, leaf.root_name())
with open(os.path.join(os.path.dirname(__file__), "data", "words.txt"), encoding="utf-8") as file:
    print(file.read().split())
print(importlib.resources.files(__name__).joinpath("data/words.txt").read_text(encoding="utf-8").split())
print(pkgutil.get_data(__name__, "data/words.txt"))
print(sorted((found.name, found.ispkg) for found in pkgutil.iter_modules(__path__)))
print(importlib.import_module(".0001_first", __name__).NUMBER)
print(pickle.loads(pickle.dumps(ping.Ball(3))).speed, ping.Ball.__module__)

for attempt in range(2):
    try:
        from . import failing
    except LookupError as error:
        print(error, __name__ + ".failing" in sys.modules)
try:
    from .ping import absent
except ImportError as error:
    print(str(error).partition(" (")[0])
try:
    from ... import beyond
except ImportError as error:
    print(error)

# A module imported afresh has globals of its own.
first = ping
del sys.modules[first.__name__]
second = importlib.import_module(first.__name__)
first.LIMIT, second.LIMIT = 1, 2
print(first is second, first.limit(), second.limit(), first.Ball is second.Ball)
print(importlib.reload(second) is second, second.limit())
