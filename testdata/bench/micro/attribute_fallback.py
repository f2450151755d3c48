"""The same after each object has been given a dict of its own, so that every guard fails."""

N = 100000


class Counter:
    def __init__(self, step):
        self.step = step
        self.total = 0


def main(n):
    counters = [Counter(step) for step in range(100)]
    for counter in counters:
        counter.__dict__ = {"total": 0, "step": counter.step}
    for _ in range(n):
        for counter in counters:
            counter.total = counter.total + counter.step
    return sum(counter.total for counter in counters)
