# Fused expressions make no temporary arrays, and behave as NumPy's own steps do.
cat >formulas.py <<'EOF'
import numpy as np

SCALE = 0.5


class Field:
    def __init__(self, x):
        self.x, self.rate = x, 3

    def energy(self, y):
        return np.sqrt(self.x * self.x + y * y) * SCALE + np.where(y > 1, self.rate * y, np.exp(-y)) ** 2


def stencil(u):
    return (u[2:, 1:-1] + u[:-2, 1:-1]) * (u[1:-1, 2:] - u[1:-1, :-2]) * (u[1:-1, 1:-1] + len(u))


def closure(k):
    return lambda x: (k * x + 1) * (x - k) * (x / k)


def count(x, y):
    return ((x * 2 > y + 1) & (x * y < 3)).sum()


def ratio(x, y):
    return (x + 1) / (y - 1) * 2


def advance(position, velocity):
    position += velocity * 0.5 - position / 4
    return position


def unbound(x):
    return x * 2 + later * x
    later = 1


def shifted(make, x):
    return make(x) + x, x - make(x), x * make(x)
EOF
cat >driver.py <<'EOF'
import warnings
import weakref
import zlib

import numpy as np

import formulas as m

x, y = np.linspace(0.5, 2, 250_000), np.linspace(2, 3, 250_000)
for value in m.Field(x).energy(y), m.stencil(x.reshape(500, 500)), m.closure(3)(x), m.count(x, y):
    print(type(value), value.dtype, value.shape, zlib.crc32(value.tobytes()))

for size in 3, 1000:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        print(m.ratio(np.ones(size), np.ones(size))[:3], [(str(w.message), w.lineno) for w in caught])
    position = np.full(size, 1e308)
    try:
        with np.errstate(over="raise"):
            m.advance(position, np.full(size, -1.7e308) * -1.05)
    except FloatingPointError as error:
        print(error, position[:3])
try:
    m.unbound(x)
except UnboundLocalError as error:
    print(error)

# An array that anything else can reach is never overwritten or used again.
kept = x.copy()
print([zlib.crc32(v.tobytes()) for make in (lambda _: kept, lambda _: kept[:], np.copy) for v in m.shifted(make, x)], (kept == x).all())
for source in x, np.ones(3):
    results = [m.closure(k)(source) for k in range(1, 5)]
    watched = weakref.ref(results.pop())
    print(watched(), [float(r[-1]) for r in results])
EOF
cat >peaks.py <<'EOF'
import tracemalloc

import numpy as np

import formulas as m

x, y = np.linspace(0.5, 2, 250_000), np.linspace(2, 3, 250_000)
for work, results in (lambda: m.Field(x).energy(y), 1), (lambda: m.stencil(x.reshape(500, 500)), 1), (lambda: m.closure(3)(x), 1), (lambda: m.count(x, y), 0):
    tracemalloc.start()
    work()
    left, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert left < x.nbytes / 10 and peak < (results + 0.1) * x.nbytes, (left, peak)
EOF
alike formulas.py python driver.py
python peaks.py
