"""Bouncing particles and k-means: floats in attributes, tuples as points, module-level state."""

import math
import sys

N = 16
GRAVITY = -9.81
seed = 12345


def random():
    global seed
    seed = (seed * 1664525 + 1013904223) % 4294967296
    return seed / 4294967296


class Particle:
    def __init__(self):
        self.x, self.y = random() * 100, random() * 100
        self.vx, self.vy = random() - 0.5, random() - 0.5

    def move(self, dt):
        self.vy += GRAVITY * dt
        self.x += self.vx * dt
        self.y += self.vy * dt
        if self.y < 0:
            self.y, self.vy = -self.y, -self.vy * 0.9

    def position(self):
        return self.x, self.y


def distance(a, b):
    return math.sqrt(sum((p - q) ** 2 for p, q in zip(a, b)))


def nearest(point, centres):
    return min(range(len(centres)), key=lambda k: distance(point, centres[k]))


def cluster(points, count):
    centres = points[:count]
    for _ in range(4):
        groups = [[] for _ in centres]
        for point in points:
            groups[nearest(point, centres)].append(point)
        centres = [(sum(x for x, _ in group) / len(group), sum(y for _, y in group) / len(group)) for group in groups if group]
    return centres


def estimate_pi(samples):
    inside = 0
    for _ in range(samples):
        x, y = random(), random()
        if math.hypot(x, y) <= 1:
            inside += 1
    return 4 * inside / samples


def main(n):
    checksum = 0.0
    for _ in range(n):
        particles = [Particle() for _ in range(600)]
        for _ in range(100):
            for particle in particles:
                particle.move(0.05)
        checksum += cluster([particle.position() for particle in particles], 6)[0][0] + estimate_pi(25000)
    return round(checksum, 6)


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
