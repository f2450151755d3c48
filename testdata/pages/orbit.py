from math import sqrt


def orbit(steps, log):
    """Follow a planet around its sun."""
    x, y, vx, vy = 1.0, 0.0, 0.0, 1.1
    for step in range(steps):
        pull = -0.001 / sqrt(x * x + y * y) ** 3
        vx += pull * x
        vy += pull * y
        x += 0.001 * vx
        y += 0.001 * vy
        if step % 1000 == 0:
            log.write(f"{step}: {x:.3f} {y:.3f}\n")
    return x, y


def farthest(planets):
    best = 0.0
    for planet in planets:
        best = max(best, planet.distance)
    return best


if __name__ == "__main__":
    import sys

    print(orbit(100_000, sys.stderr))
