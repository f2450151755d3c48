"""Numbers that typed code writes in place, in globals and in wide instances, while other code changes the rules."""
import math

elsewhere: dict[str, object] = {}
exec(
    """
class Mortal(float):
    def __del__(self):
        print("finalised")

def disturb(turn, names, wide):
    kind = type(wide)
    if turn == 2:
        names["level"] = Mortal(1.5)
        wide.a3 = Mortal(2.5)
    elif turn == 4:
        del names["spare"]
        names.update({f"new{k}": k for k in range(200)})
        value = wide.a5
        del wide.a5
        wide.a5 = value
    elif turn == 6:
        names["kept"] = names["level"], names["steps"], wide.a3, wide.count
    elif turn == 8:
        kind.a3 = property(lambda self: 7.0, lambda self, value: print("set", value))
    elif turn == 10:
        del kind.a3
        kind.__setattr__ = lambda self, name, value: object.__setattr__(self, name, value * 2)
    elif turn == 12:
        del kind.__setattr__
        wide.__dict__ = dict(reversed(vars(wide).items()))
    elif turn == 14:
        vars(wide)[1] = "not a name"
        names["steps"] = 2**63 - 2
""",
    elsewhere,
)
disturb = elsewhere["disturb"]


class Wide:
    def __init__(self) -> None:
        self.a0 = self.a1 = self.a2 = self.a3 = self.a4 = self.a5 = self.a6 = self.a7 = self.a8 = self.a9 = 0.5
        self.b0 = self.b1 = self.b2 = self.b3 = self.b4 = self.b5 = self.b6 = self.b7 = self.b8 = self.b9 = 1.5
        self.c0 = self.c1 = self.c2 = self.c3 = self.c4 = self.c5 = self.c6 = self.c7 = self.c8 = self.c9 = 2.5
        self.count = 1000
        self.is_on = False

    def step(self, other: "Wide") -> float:
        before = other.a3
        self.a3 += self.c9
        self.is_on = self.a3 > other.a3
        if self.count % 2:
            self.a5 = self.a3 * 0.5
        self.count += 1
        return before + other.a3 + self.a5


def bump() -> None:
    global steps
    steps += 1


wide, other = Wide(), Wide()
level, steps, kept = 0.25, 1000, None
for turn in range(18):
    alias = level
    spare = turn * 2.0
    if turn % 2 == 0:
        disturb(turn, globals(), wide)
    for inner in range(3):
        level = level * 0.5 + inner
        steps += 1
        fresh = level + steps
        bump()
        spare = fresh - steps
    print(turn, alias, level, steps, spare, kept, wide.step(wide), wide.step(other), wide.is_on, wide.count)

for turn in range(6):
    level = level * 1.5 + (math.inf if turn == 3 else 0.0)
    first = second = level - level
    third = first
    print(first in [second], third in [first], math.isnan(first))
print(list(globals())[-6:])
