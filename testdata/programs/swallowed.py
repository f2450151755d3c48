"""An except clause that only gives a default does without a traceback, wherever nothing could tell."""

import sys
import traceback


class Noisy:
    def __del__(self):
        print("freed while handling", sys.exc_info()[0])


class Raises:
    def __init__(self, error):
        self.error = error

    def __getitem__(self, key):
        raise self.error


def lookup(table, key, value=None):
    try:
        value = table[key]
    except KeyError:
        value = 0
    except IndexError:
        value = "second clause"
    else:
        value = [value]
    finally:
        print("then", sys.exc_info()[0])
    return value


def either(owner, index):
    try:
        return owner.items[index]
    except (AttributeError, LookupError):
        return -1


def total(table, keys):
    found = 0
    for key in keys:
        try:
            found += int(table[key])
        except KeyError:
            continue
        except ValueError:
            break
        found += 1
    return found


def misspelt(table):
    try:
        return table[0]
    except (KeyError, NoSuchError):  # noqa: F821
        pass


def thrown_into():
    try:
        yield 1
    except KeyError:
        pass
    yield sys.exc_info()[0]


def attempt(function, *args):
    try:
        print(function(*args))
    except Exception as error:
        print(repr(error), repr(error.__context__), [entry.name for entry in traceback.extract_tb(error.__traceback__)])


kept = KeyError("kept")
for table in {1: 2}, {}, [], None, Raises(KeyError), Raises(kept), Raises(type("Own", (KeyError,), {})):
    attempt(lookup, table, 1)
print([entry.name for entry in traceback.extract_tb(kept.__traceback__)])
print(lookup({}, 1, Noisy()))

for owner in None, Raises(None), type("Holder", (), {"items": [5]}), type("Holder", (), {"items": {}}), type("Holder", (), {"items": 3}):
    attempt(either, owner, 0)
for _ in range(3):
    attempt(total, {n: str(n) for n in range(0, 400, 3)} | {300: "x"}, range(400))
attempt(misspelt, {})

for error in KeyError, kept:
    generator = thrown_into()
    next(generator)
    print(generator.throw(error), [entry.name for entry in traceback.extract_tb(kept.__traceback__)])

try:
    raise OSError
except OSError:
    print(lookup({}, 1), sys.exc_info()[0])
