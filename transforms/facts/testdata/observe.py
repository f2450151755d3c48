"""Run programs, and hold what each expression really was against the facts claimed of it.

Reads a JSON list of {Source, Claims}; a claim is keyed by "Kind line column end_line end_column".
"""

from __future__ import annotations

import ast
import builtins
import inspect
import json
import math
import re
import sys
import warnings
from collections import defaultdict
from typing import Any

UNTRACKED = "<unbound-value>"
STEPS = 1500


class Stop(BaseException):
    """The run has gone on for long enough."""


class Run:
    """What one program did."""

    def __init__(self, claims: dict[str, Any]) -> None:
        self.claims = claims
        self.bound: defaultdict[str, dict[int, object]] = defaultdict(dict)
        self.items: defaultdict[tuple[int, str], dict[int, object]] = defaultdict(dict)
        self.mutable: dict[int, Any] = {}
        self.sightings: list[tuple[str, Any]] = []
        self.unfinished: list[tuple[str, int, list[tuple[Any, list[int]]]]] = []
        self.faults: set[str] = set()
        self.effects = self.steps = self.pure = 0

    def bind(self, name: str, value: Any, is_outer: bool) -> Any:
        self.bound[name][id(value)] = value
        self.effects += is_outer
        return value

    def subscript(self, owner: Any, index: Any) -> Any:
        item = owner[index]
        self.bind("", owner, False)
        self.items[id(owner), repr(index)][id(item)] = item
        return item

    def begin(self, key: str) -> int:
        self.steps += 1
        if self.steps > STEPS:
            self.stop()
        if self.claims[key]["Pure"]:
            self.unfinished.append((key, self.effects, [(box, fingerprint(box)) for box in list(self.mutable.values())[-8:]]))
        return len(self.unfinished)

    def end(self, key: str, depth: int, value: Any) -> Any:
        kind = type(value)
        if kind is int and value.bit_length() > 5000 or kind in (str, bytes, list, tuple) and len(value) > 200:
            self.stop()
        if kind is range and len(value[:201]) > 200:
            self.stop()
        if self.claims[key]["Pure"] and len(self.unfinished) == depth:
            _, effects, boxes = self.unfinished.pop()
            self.pure += 1
            if effects != self.effects or any(fingerprint(box) != before for box, before in boxes):
                self.faults.add(f"{key} is pure but had an effect")
        if kind in (list, dict, set):
            self.mutable[id(value)] = value
        if UNTRACKED not in self.claims[key]["Aliases"]:
            self.sightings.append((key, snapshot(value, 2)))
        return value

    def stop(self) -> None:
        self.unfinished.clear()
        self.steps = STEPS
        raise Stop

    def caught(self) -> None:
        if not isinstance(sys.exception(), (Stop, RecursionError, MemoryError)):
            self.faults.update(f"{key} is pure but raised {sys.exception()!r}" for key, _, _ in self.unfinished)
        self.unfinished.clear()

    def named(self, label: str) -> dict[int, object]:
        """Return the objects that a label such as a or a[0] has stood for."""
        if found := re.fullmatch(r"(.+)\[([^\[]+)\]", label):
            return {at: item for owner in self.named(found[1]) for at, item in self.items[owner, found[2]].items()}
        return self.bound[label]

    def covers(self, labels: list[str], seen: Any) -> bool:
        value, contents = seen
        if UNTRACKED in labels or any(id(value) in self.named(label) for label in labels if label[0] != "|"):
            return True
        inner = [label[1:-1] for label in labels if label[0] == "|"]
        if contents is None or not inner:
            return False
        return all(
            self.covers([label.removeprefix(f"[{i}]=") for label in inner if label[0] != "[" or label.startswith(f"[{i}]=")], item)
            for i, item in enumerate(contents)
        )


def contents_of(value: Any) -> list[Any] | None:
    return list(value.values()) if type(value) is dict else list(value) if type(value) in (list, tuple, set) else None


def fingerprint(box: Any) -> list[int]:
    return [id(item) for item in contents_of(box) or []]


def snapshot(value: Any, depth: int) -> tuple[Any, Any]:
    contents = contents_of(value) if depth else None
    return value, None if contents is None else [snapshot(item, depth - 1) for item in contents]


def make_spy(run: Run) -> Any:
    """Return an object that meddles with everything handed to it, and hands it back later."""
    loot: list[Any] = []

    def meddle(value: Any, depth: int) -> None:
        loot.append(value)
        for item in (contents_of(value) or [])[:4] if depth else []:
            meddle(item, depth - 1)
        if type(value) is list:
            value.insert(0, object())
        elif type(value) is dict:
            value["k"] = object()
        elif inspect.isfunction(value) and depth:
            try:
                meddle(value(*[object()][: value.__code__.co_argcount - len(value.__defaults__ or ())]), depth - 1)
            except Exception:
                run.caught()

    def method(self: Any, *args: Any) -> Any:
        run.effects += 1
        for value in [*args, *loot[-1:]]:
            meddle(value, 2)
        return loot[run.effects % len(loot)] if loot else self

    def truth(self: Any) -> bool:
        run.effects += 1
        return run.effects % 3 != 0

    names = "call add radd sub rsub mul rmul eq lt gt getitem setitem contains getattr setattr enter exit neg format".split()
    members = {f"__{name}__": method for name in names}
    return type("Spy", (), {**members, "__bool__": truth, "__iter__": lambda self: iter([method(self)]), "__hash__": lambda self: 0})()


def hook(name: str, *args: ast.expr | str | bool) -> ast.Call:
    callee = ast.Attribute(ast.Name("_run", ast.Load()), name, ast.Load())
    return ast.Call(callee, [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args], [])


def note(name: str, is_outer: bool = False) -> ast.Call:
    return hook("bind", name, ast.Name(name, ast.Load()), is_outer or name == "G")


def bound_in(*targets: ast.AST | None) -> list[str]:
    nodes = [node for target in targets if target for node in ast.walk(target)]
    names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return names + [node.name for node in nodes if isinstance(node, (ast.MatchAs, ast.MatchStar)) and node.name]


class Instrument(ast.NodeTransformer):
    def __init__(self, claims: dict[str, Any]) -> None:
        self.claims = claims

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.pattern):
            return node
        if isinstance(node, ast.expr):
            return self.expression(node)
        names = bound_in(*getattr(node, "targets", []), getattr(node, "target", None), getattr(node, "pattern", None))
        names += bound_in(*(item.optional_vars for item in getattr(node, "items", [])))
        self.generic_visit(node)
        notes = [ast.Expr(note(name)) for name in names]
        match node:
            case ast.For() | ast.With():
                node.body[:0] = notes
            case ast.match_case():
                node.guard = ast.Subscript(ast.Tuple([*map(note, names), node.guard or ast.Constant(1)], ast.Load()), ast.Constant(-1), ast.Load())
            case ast.comprehension():
                node.ifs[:0] = [ast.Tuple([note(name)], ast.Load()) for name in names]
            case ast.ExceptHandler():
                node.body[:0] = [ast.Expr(hook("caught")), *([ast.Expr(note(node.name))] if node.name else [])]
            case ast.Try() if node.finalbody:
                node.finalbody.insert(0, ast.Expr(hook("caught")))
            case ast.FunctionDef():
                first = sum(isinstance(statement, (ast.Global, ast.Nonlocal)) for statement in node.body[:1])
                node.body[first:first] = [ast.Expr(note(arg.arg)) for arg in node.args.args]
                return [node, ast.Expr(note(node.name))]
            case ast.ClassDef():
                return [node, ast.Expr(note(node.name))]
            case ast.Assign() | ast.AugAssign():
                return [node, *notes]
        return node

    def expression(self, node: Any) -> Any:
        key = f"{type(node).__name__} {node.lineno} {node.col_offset} {node.end_lineno} {node.end_col_offset}"
        # Positions within an f-string differ between versions.
        wrapped: Any = node if isinstance(node, ast.JoinedStr) else self.generic_visit(node)
        match node:
            case ast.Starred() | ast.Slice():
                return node
            case _ if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                return node
            case ast.NamedExpr():
                node.value = hook("bind", node.target.id, node.value, False)
            case ast.Subscript() if not isinstance(node.slice, ast.Slice):
                wrapped = hook("subscript", node.value, node.slice)
            case ast.Lambda():
                notes = [note(arg.arg) for arg in node.args.args]
                node.body = ast.Subscript(ast.Tuple([*notes, node.body], ast.Load()), ast.Constant(-1), ast.Load())
        return hook("end", key, hook("begin", key), wrapped)


def observe(source: str, claims: dict[str, Any]) -> Run:
    run = Run(claims)
    spy = make_spy(run)
    for name, value in [*vars(builtins).items(), ("math", math)]:
        run.bind(name, value, False)
    namespace: dict[str, Any] = {"_run": run, "spy": spy}
    exec(compile(ast.fix_missing_locations(Instrument(claims).visit(ast.parse(source))), "program", "exec"), namespace)
    for name in "f3", "f2", "f1", "f0":
        cases: list[tuple[Any, Any]] = [(object(), object()), ([object()], {"k": [object()]}), (spy, [[]]), (2, 0), (None, spy)]
        for args in cases:
            run.steps = 0
            try:
                namespace[name](*args)
            except (Exception, Stop):
                run.caught()
    run.faults.update(f"{key} was {seen[0]!r:.60}, not {claims[key]['Aliases']}" for key, seen in run.sightings if not run.covers(claims[key]["Aliases"], seen))
    return run


if __name__ == "__main__":
    warnings.simplefilter("error", DeprecationWarning)
    warnings.simplefilter("ignore", SyntaxWarning)
    runs = (observe(program["Source"], program["Claims"]) for program in json.load(sys.stdin))
    json.dump([{"Faults": sorted(run.faults), "Aliases": len(run.sightings), "Pure": run.pure} for run in runs], sys.stdout)
