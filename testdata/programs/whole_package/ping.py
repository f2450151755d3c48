LIMIT = 0

from . import pong


class Ball:
    def __init__(self, speed):
        self.speed = speed


def bounce(n):
    return "ping" if n == 0 else pong.bounce(n - 1)


def limit():
    return LIMIT
