"""Dijkstra and breadth-first search on a grid: heaps, deques, sets and tuple keys."""

import heapq
import sys
from collections import deque

N = 14
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def make_grid(size, seed):
    grid = []
    for _ in range(size):
        row = []
        for _ in range(size):
            seed = (seed * 1103515245 + 12345) % 2147483648
            row.append(1 + (seed >> 16) % 9)
        grid.append(row)
    return grid


def neighbours(x, y, size):
    for dx, dy in STEPS:
        nx, ny = x + dx, y + dy
        if 0 <= nx < size and 0 <= ny < size:
            yield nx, ny


def cheapest(grid):
    size = len(grid)
    best = {(0, 0): 0}
    queue = [(0, 0, 0)]
    while queue:
        cost, x, y = heapq.heappop(queue)
        if cost > best[x, y]:
            continue
        for nx, ny in neighbours(x, y, size):
            total = cost + grid[ny][nx]
            if total < best.get((nx, ny), 1 << 28):
                best[nx, ny] = total
                heapq.heappush(queue, (total, nx, ny))
    return best[size - 1, size - 1]


def flood(grid, limit):
    size = len(grid)
    seen = {(0, 0)}
    queue = deque([(0, 0, 0)])
    furthest = 0
    while queue:
        x, y, distance = queue.popleft()
        furthest = max(furthest, distance)
        for dx, dy in STEPS:
            nx, ny = x + dx, y + dy
            if 0 <= nx < size and 0 <= ny < size and grid[ny][nx] <= limit and (nx, ny) not in seen:
                seen.add((nx, ny))
                queue.append((nx, ny, distance + 1))
    return furthest + len(seen)


def main(n):
    checksum = 0
    for turn in range(n):
        grid = make_grid(130, turn + 1)
        checksum = (checksum * 31 + cheapest(grid) + flood(grid, 8)) % 1000000007
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
