"""A display of constants is built from a frozenset, so its numbers may come in another order."""

print(list(set([0, 8, 16, 24, 32])), list(set([33, 1, 9, 17, 25, 41])), list(set((-1, 7, 15))))
