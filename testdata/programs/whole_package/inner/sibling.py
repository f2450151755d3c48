from ..ping import bounce

hidden = 1


def exported():
    return bounce(2), __package__
