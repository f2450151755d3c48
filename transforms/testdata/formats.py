"""Evaluate expressions that format values, and say what each gave and what it ran on the way."""

import json
import sys
from typing import Any

events: list[str] = []


class Noisy:
    """A value whose every use shows, and whose three ways of being text all differ."""

    def __init__(self, name: str) -> None:
        self.name = name

    def note(self, use: str) -> str:
        events.append(f"{use} {self.name}")
        return f"{use}é{len(events)}"

    def __str__(self) -> str:
        return self.note("str")

    def __repr__(self) -> str:
        return self.note("repr")

    def __format__(self, spec: str) -> str:
        return self.note("format" + spec)

    def __call__(self, *_: object) -> "Noisy":
        return Noisy(self.note("call"))

    @property
    def part(self) -> "Noisy":
        return Noisy(self.note("part"))


def outcome(source: str) -> str:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    events.clear()
    try:
        result = repr(namespace["probe"](Noisy("a"), Noisy("b"), (1, 2), 42, -2.5, "text"))
    except Exception as error:
        result = "raises " + type(error).__name__
    return f"{result} after {events}"


json.dump([outcome(source) for source in json.load(sys.stdin)], sys.stdout)
