"""Merge sort, quicksort and a binary heap: indexing, swaps, slices and recursion."""

import sys

N = 9


def numbers(count, seed):
    values = []
    for _ in range(count):
        seed = seed * 48271 % 2147483647
        values.append(seed % 1000000)
    return values


def merge_sort(items):
    if len(items) <= 1:
        return items
    middle = len(items) // 2
    left, right = merge_sort(items[:middle]), merge_sort(items[middle:])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    merged.extend(left[i:])
    merged.extend(right[j:])
    return merged


def quicksort(items, low, high):
    if low >= high:
        return
    pivot = items[(low + high) // 2]
    i, j = low, high
    while i <= j:
        while items[i] < pivot:
            i += 1
        while items[j] > pivot:
            j -= 1
        if i <= j:
            items[i], items[j] = items[j], items[i]
            i += 1
            j -= 1
    quicksort(items, low, j)
    quicksort(items, i, high)


class Heap:
    def __init__(self):
        self.items = []

    def __len__(self):
        return len(self.items)

    def push(self, item):
        items = self.items
        items.append(item)
        at = len(items) - 1
        while at > 0 and items[(at - 1) // 2] > items[at]:
            parent = (at - 1) // 2
            items[parent], items[at] = items[at], items[parent]
            at = parent

    def pop(self):
        items = self.items
        top, last = items[0], items.pop()
        if items:
            at, items[0] = 0, last
            while (child := 2 * at + 1) < len(items):
                if child + 1 < len(items) and items[child + 1] < items[child]:
                    child += 1
                if items[at] <= items[child]:
                    break
                items[at], items[child] = items[child], items[at]
                at = child
        return top


def main(n):
    checksum = 0
    for turn in range(n):
        values = numbers(12000, turn + 1)
        merged = merge_sort(values)
        heap = Heap()
        for value in values:
            heap.push(value)
        drained = []
        while heap:
            drained.append(heap.pop())
        quicksort(values, 0, len(values) - 1)
        assert values == merged == drained
        checksum += values[len(values) // 2]
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
