"""Attributes that are first set outside __init__ are absent until then, and keep the order of assignment."""

import copy

unseen = globals().__getitem__


class Node:
    limit = 10

    def __init__(self, key):
        self.key = key

    def open(self):
        self.visits = 0
        self.score = 0.0

    def open_backwards(self):
        self.score = 1.0
        self.visits = 1

    def tighten(self):
        self.limit = self.limit - 1


def update(nodes, between):
    for node in nodes:
        node.visits += 1
        between(node)
        node.score += 0.5
        node.limit = node.limit - 1
    return [vars(node) for node in nodes[-3:]]


def attempt(*args):
    try:
        return repr(unseen("update")(*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def opened(count):
    nodes = [Node(key) for key in range(count)]
    for node in nodes:
        if node.key % 2:
            node.open()
        else:
            node.open_backwards()
    return nodes


fresh = Node(-1)
print(vars(fresh), hasattr(fresh, "visits"), "score" in dir(fresh), fresh.limit)
print(update(opened(100), id))
print(attempt([*opened(3), Node(3)], id))
print(attempt(opened(3), lambda node: delattr(node, "score")))
print(attempt(opened(3), vars))
print(attempt(opened(3), lambda node: node.__dict__.clear()))

sample = opened(50)[-2]
sample.tighten()
del sample.score
sample.score = 2.0
print(vars(sample), vars(copy.copy(sample)), Node.limit)


def add_property(node):
    if node.key == 1:
        Node.score = property(lambda self: 100.0, lambda self, value: print("set", self.key, value))


print(attempt(opened(4), add_property))


class Gone(metaclass=lambda name, bases, namespace: sorted(key for key in namespace if key[0] != "_")):
    def start(self):
        self.started = True


class Slotted:
    __slots__ = ("first",)

    def start(self):
        self.second = 2


class Watched:
    def __setattr__(self, name, value):
        print("watched", name)
        object.__setattr__(self, name, value)

    def __del__(self):
        print("freed", vars(self))

    def start(self):
        self.started = True


print(Gone)
try:
    Slotted().start()
except AttributeError as error:
    print(error)
Watched().start()
