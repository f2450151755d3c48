"""Read and write attributes that __init__ sets, on objects that live in a list."""

N = 100000


class Counter:
    def __init__(self, step):
        self.step = step
        self.total = 0


def main(n):
    counters = [Counter(step) for step in range(100)]
    for _ in range(n):
        for counter in counters:
            counter.total = counter.total + counter.step
    return sum(counter.total for counter in counters)
