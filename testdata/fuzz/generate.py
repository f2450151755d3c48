#!/usr/bin/env python3
"""Print the random program of a seed: generate.py SEED."""

from __future__ import annotations

import random
import re
import symtable
import sys
import textwrap
from collections.abc import Callable, Collection
from pathlib import Path

from grammar import EXPRESSIONS, IMPOSTORS, LITERALS, LOOPS, STATEMENTS, VARIABLES, WORDS

TOPICS = [topic for topic in STATEMENTS if topic != "core"]
TYPE_OF = {name: kind for kind, names in VARIABLES.items() for name in names}
ANNOTATIONS = {"int": "int", "float": "float", "str": "str", "ints": "list[int]", "floats": "list[float]", "vec": "Vec"}
COUNTERS = ["n0", "n1", "n2"]
RESULT = "return RESULT"  # stands for all the variables, which are known only at the end
HOLE = re.compile(r"\$([A-Za-z]+)(2?)")
PRELUDE = (Path(__file__).parent / "prelude.py").read_text(encoding="utf-8")


def indent(code: str) -> str:
    return textwrap.indent(code, "    ")


def mentioned(names: Collection[str], code: str) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [name for name in names if name in words]


class Writer:
    """Writes the code of one function, from the templates of some topics."""

    def __init__(self, rng: random.Random, topics: Collection[str], budget: int) -> None:
        self.rng = rng
        self.topics = ["core", *topics]
        self.budget = budget  # statements left
        self.loops = 0  # that enclose the code being written
        self.can_break = False
        self.nested = False
        self.serial = 0

    def fill(self, template: str, depth: int = 2) -> str:
        chosen: dict[str, str] = {}

        def replace(hole: re.Match[str]) -> str:
            name = hole[1]
            if name.islower():
                return self.piece(name, depth)
            if hole[0] not in chosen:
                chosen[hole[0]] = self.variable(name, chosen.values())
            return chosen[hole[0]]

        return HOLE.sub(replace, template)

    def variable(self, name: str, taken: Collection[str]) -> str:
        if name == "N":
            return COUNTERS[self.loops]
        if name == "COUNTER":
            return self.rng.choice(COUNTERS[: max(self.loops, 1)])
        if name == "DEF":
            return f"inner{self.piece('tag', 0)}"
        names = VARIABLES[name.lower()]
        return self.rng.choice([name for name in names if name not in taken] or names)

    def piece(self, name: str, depth: int) -> str:
        if name in VARIABLES:
            return self.expression(name, depth)
        if name in WORDS:
            return self.fill(self.rng.choice(WORDS[name]), depth)
        match name:
            case "block":
                return self.block(1, 2)
            case "body":
                return self.loop_body()
            case "inner":
                return self.inner_body()
            case "jump":
                returns = ["return 0" if self.nested else RESULT]
                return self.rng.choice(["break", "continue", "continue"] * self.can_break + returns)
            case "swap":
                kind = self.rng.choice(["int", "int", "float", *self.kinds_in_use()])
                return self.fill(f"${kind.upper()} = {self.rng.choice(IMPOSTORS[kind])}")
            case "tag":
                self.serial += 1
                return str(self.serial)
        raise KeyError(name)

    def kinds_in_use(self) -> list[str]:
        return [kind for topic in self.topics for kind in EXPRESSIONS.get(topic, {})]

    def expression(self, kind: str, depth: int) -> str:
        choices = [forms[kind] for topic in self.topics if kind in (forms := EXPRESSIONS.get(topic, {}))]
        if depth > 0 and choices and self.rng.random() < 0.75:
            return self.fill(self.rng.choice(self.rng.choice(choices)), depth - 1)
        if self.rng.random() < 0.7:
            return self.rng.choice(VARIABLES[kind])
        return self.literal(kind)

    def literal(self, kind: str, impostor: bool = False) -> str:
        return self.fill(self.rng.choice((IMPOSTORS if impostor else LITERALS)[kind]))

    def draw(self, table: dict[str, list[str]]) -> str:
        return self.rng.choice(table[self.rng.choice([topic for topic in self.topics if topic in table])])

    def statement(self) -> str:
        self.budget -= 1
        if self.budget > 0 and self.loops < len(COUNTERS) and self.rng.random() < (0.15 if self.loops else 0.5):
            return self.fill(self.draw(LOOPS), 1)
        while True:
            template = self.draw(STATEMENTS)
            nests = "$block" in template or "$inner" in template
            if not (nests and self.budget <= 0) and not (self.nested and "$FUNC = $DEF" in template):
                return self.fill(template)

    def block(self, fewest: int, most: int) -> str:
        return indent("\n".join(self.statement() for _ in range(self.rng.randint(fewest, most))))

    def loop_body(self) -> str:
        outside = self.loops, self.can_break
        self.loops, self.can_break = self.loops + 1, True
        body = self.block(2, 5)
        self.loops, self.can_break = outside
        if self.rng.random() < 0.3:  # carry on after an error, with whatever it left half done
            body = indent(f"try:\n{body}\nexcept Exception as error:\n    note(str(error))")
        return body

    def inner_body(self) -> str:
        outside = self.can_break, self.nested
        self.can_break, self.nested = False, True
        body = self.block(1, 2)
        self.can_break, self.nested = outside
        return declare("nonlocal", mentioned([*TYPE_OF, *COUNTERS], body)) + declare_globals(body) + body

    def function(self, name: str, parameters: list[str], body: str, defaults: str = "") -> str:
        """Put a header, and a first value for every other variable, before a body."""
        start = [f"{variable} = {self.literal(TYPE_OF[variable])}\n" for variable in mentioned(TYPE_OF, body) if variable not in parameters]
        start += [f"{counter} = 0\n" for counter in mentioned(COUNTERS, body)]
        if self.rng.random() < 0.2:
            parameters = [f"{p}: {ANNOTATIONS.get(TYPE_OF.get(p, ''), 'object')}" for p in parameters]
        return f"def {name}({', '.join(parameters)}{defaults}):\n{declare_globals(body)}{indent(''.join(start))}{body}\n"


def declare(keyword: str, names: list[str]) -> str:
    return f"    {keyword} {', '.join(names)}\n" if names else ""


def declare_globals(body: str) -> str:
    return declare("global", sorted(set(re.findall(r"^ *(G\w) \S?= ", body, re.M))))


def valid(code: str) -> bool:
    """Templates can nest in ways that Python forbids, such as := in the iterable of a comprehension."""
    try:
        compile(code, "<generated>", "exec")
    except SyntaxError:
        return False
    return True


def box_class(rng: random.Random, write: Callable[[str, list[str], str], str]) -> str:
    """A class whose layout and small methods, which are likely to be inlined, differ in every program."""
    fields = ["self.x = i0", "self.y = f0", "self.items = [i0, 1, 2]"]
    rng.shuffle(fields)
    methods = {
        "__init__ i0 f0": "\n".join(fields),
        "__repr__": "return 'Box' + text((self.x, self.y, self.items, getattr(self, 'extra', None)))",
        "peek i0": "i1 = self.x\nif $bool:\n    return $int\nreturn i1 $additive $int",
        "poke i0": "i1 = self.x\nself.x = $int\nself.y += 1 / (i0 % 5)\nreturn i1",
        "__getitem__ i0": "return self.items[i0 % 4] $additive self.x",
        "__call__ f0": "return self.y * f0 $additive $float",
        "__add__ other": "i0, i1 = self.x, other.x\nreturn Box(i0 $additive i1 + $int, self.y $additive other.y)",
        "__rmul__ f0": "return Box(self.x // $divisor, self.y * f0)",
        "__lt__ other": "return self.x $compare other.y",
        "itself": "return self if self.x % 2 else Box(self.x + 1, self.y)",
        "both": "return self.x + $small, self.y",
        "size": "i0 = self.x\nreturn $int",
    }
    body = [rng.choice(["", "", "__slots__ = 'x', 'y', 'items', 'extra'\n"])]
    for signature, template in methods.items():
        name, *parameters = signature.split()
        body.append("@property\n" * (name == "size") + write(name, ["self", *parameters], indent(template)))
    point = f"@dataclasses.dataclass({rng.choice(['', 'slots=True', 'frozen=True'])})\nclass Point:\n    x: int\n    y: float = 0.5\n"
    return f"{point}\n\nclass Box:\n{indent(''.join(body))}"


def helpers(rng: random.Random, topics: list[str]) -> str:
    """What the topics "classes", "calls" and "generators" call."""

    def write(name: str, parameters: list[str], template: str, defaults: str = "") -> str:
        allowed = [topic for topic in ("floats", "bits", "globals", "builtins") if topic in topics and rng.random() < 0.5]
        while True:
            writer = Writer(rng, allowed, budget=0)
            writer.nested = True
            if valid(code := writer.function(name, parameters, writer.fill(template), defaults)):
                return code

    stream = "    for n0 in range(i0):\n        i2 = yield $int + i1\n        i2 = i2 or n0\n        i1 += i2\n    return i1"
    relay = "    try:\n        i1 = yield from stream(i0, $int)\n        yield i1\n    except KeyError:\n        yield -1\n    finally:\n        tick(0)"
    return "\n\n".join([
        box_class(rng, write),
        write("mix", ["i0", "i1"], rng.choice(["", "$block\n"]) + "    return i0 $additive i1 + $int", " = 4"),
        write("blend", ["f0", "f1"], "    return f0 * f1 $additive $float"),
        write("split", ["i0", "f0"], "    if $bool:\n        return i0, f0\n    return i0 + $int, f0 * $float"),
        write("stream", ["i0", "i1"], stream),
        write("relay", ["i0"], relay),
    ])  # fmt: skip


def case(rng: random.Random, name: str, topics: list[str], always: Collection[str]) -> str:
    """One function, and calls of it with the types that it expects and with others."""
    writer = Writer(rng, [*rng.sample(topics, min(len(topics), rng.randint(1, 4))), *always], budget=rng.randint(4, 14))
    body = indent(writer.fill(writer.draw(LOOPS), 1)) + "\n" + writer.block(1, 2) + "\n" + indent(RESULT)
    used = mentioned(TYPE_OF, body)
    shown = [variable for variable in used if TYPE_OF[variable] != "func"]
    body = body.replace(RESULT, f"return [{', '.join(shown + mentioned(COUNTERS, body))}]")
    parameters = [variable for variable in shown if TYPE_OF[variable] != "noisy" and rng.random() < 0.5]
    code = writer.function(name, parameters, body)
    calls = []
    for strangeness in (0, 0, 0, 0.15, 0.4) if parameters else (0,):
        arguments = [writer.literal(TYPE_OF[p], rng.random() < strangeness) for p in parameters]
        calls.append(f"attempt({', '.join([name, *arguments])})\n")
    if rng.random() < 0.5:  # a call site that tells the compiler what to expect
        arguments = [writer.literal(TYPE_OF[p]) for p in parameters]
        calls.append(f"attempt(lambda: {name}({', '.join(arguments)}))\n")
    return f"{code}\n\n{''.join(calls)}"


def library_import(library: str) -> str:
    """The line at which the runner splits a program in two modules."""
    names = [symbol.get_name() for symbol in symtable.symtable(library, "library", "exec").get_symbols() if symbol.is_local()]
    return f"from library import {', '.join(names)}\nMODULES.append(globals())\n"


def program(seed: int, cases: int = 8, without: Collection[str] = (), always: Collection[str] = ()) -> str:
    rng = random.Random(seed)
    topics = [topic for topic in TOPICS if topic not in without]
    library = f"{PRELUDE}\n\n{helpers(rng, topics)}"
    parts = [library, library_import(library) if seed % 2 else ""]
    while len(parts) < 2 + cases:
        if valid(code := case(rng, f"case{len(parts) - 2}", topics, always)):
            parts.append(code)
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(program(int(sys.argv[1])), end="")
