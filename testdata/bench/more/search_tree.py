"""A balanced search tree and a linked cache: recursion, rotations and special methods."""

import sys

N = 5


class Node:
    def __init__(self, key, value):
        self.key = key
        self.value = value
        self.left = None
        self.right = None
        self.height = 1


def height(node):
    return node.height if node else 0


class Tree:
    def __init__(self):
        self.root = None

    def _update(self, node):
        node.height = 1 + max(height(node.left), height(node.right))

    def _rotate_left(self, node):
        top = node.right
        node.right, top.left = top.left, node
        self._update(node)
        self._update(top)
        return top

    def _rotate_right(self, node):
        top = node.left
        node.left, top.right = top.right, node
        self._update(node)
        self._update(top)
        return top

    def _insert(self, node, key, value):
        if node is None:
            return Node(key, value)
        if key < node.key:
            node.left = self._insert(node.left, key, value)
        elif key > node.key:
            node.right = self._insert(node.right, key, value)
        else:
            node.value = value
            return node
        self._update(node)
        balance = height(node.left) - height(node.right)
        if balance > 1:
            if key > node.left.key:
                node.left = self._rotate_left(node.left)
            return self._rotate_right(node)
        if balance < -1:
            if key < node.right.key:
                node.right = self._rotate_right(node.right)
            return self._rotate_left(node)
        return node

    def __setitem__(self, key, value):
        self.root = self._insert(self.root, key, value)

    def __contains__(self, key):
        node = self.root
        while node is not None and node.key != key:
            node = node.left if key < node.key else node.right
        return node is not None

    def __iter__(self):
        return self._walk(self.root)

    def _walk(self, node):
        if node is not None:
            yield from self._walk(node.left)
            yield node.key, node.value
            yield from self._walk(node.right)


def main(n):
    checksum = 0
    seed = 1
    for _ in range(n):
        tree = Tree()
        for k in range(12000):
            seed = seed * 48271 % 2147483647
            tree[seed % 50000] = k
        checksum += sum(1 for key in range(30000) if key in tree)
        for key, value in tree:
            checksum = (checksum * 31 + key + value) % 1000000007
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
