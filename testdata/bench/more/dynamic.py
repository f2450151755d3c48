"""Sieves, knapsacks and union-find: whole lists of ints and bools."""

import sys

N = 8


def primes_below(limit):
    is_prime = [True] * limit
    is_prime[0] = is_prime[1] = False
    for candidate in range(2, int(limit**0.5) + 1):
        if is_prime[candidate]:
            for multiple in range(candidate * candidate, limit, candidate):
                is_prime[multiple] = False
    return [number for number, flag in enumerate(is_prime) if flag]


def knapsack(items, capacity):
    best = [0] * (capacity + 1)
    for weight, worth in items:
        for room in range(capacity, weight - 1, -1):
            best[room] = max(best[room], best[room - weight] + worth)
    return best[capacity]


def all_distances(size):
    infinity = float("inf")
    distance = [[0 if i == j else (i * j) % 17 + 1 if (i + j) % 3 else infinity for j in range(size)] for i in range(size)]
    for k in range(size):
        for i in range(size):
            for j in range(size):
                if distance[i][k] + distance[k][j] < distance[i][j]:
                    distance[i][j] = distance[i][k] + distance[k][j]
    return sum(sum(row) for row in distance)


class Sets:
    def __init__(self, size):
        self.parent = list(range(size))
        self.rank = [0] * size

    def find(self, item):
        while self.parent[item] != item:
            self.parent[item] = self.parent[self.parent[item]]
            item = self.parent[item]
        return item

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        if self.rank[a] < self.rank[b]:
            a, b = b, a
        self.parent[b] = a
        if self.rank[a] == self.rank[b]:
            self.rank[a] += 1
        return True


def main(n):
    checksum = 0
    for turn in range(n):
        primes = primes_below(200000 + turn)
        checksum += knapsack([(p % 50 + 1, p % 91) for p in primes[:100]], 1500) + all_distances(55)
        sets = Sets(20000)
        checksum += sum(sets.union(p % 20000, p * 7 % 19997) for p in primes)
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
