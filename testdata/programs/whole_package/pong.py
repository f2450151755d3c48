from . import EARLY, ping

SEEN = EARLY, ping.LIMIT, hasattr(ping, "bounce")


def bounce(n):
    return "pong" if n == 0 else ping.bounce(n - 1)
