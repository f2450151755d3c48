"""Cut a program down while something stays true of it."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any


class Shrinker:
    """Edits a tree in place, and undoes each edit that loses the fault."""

    def __init__(self, source: str, still_fails: Callable[[str], bool]) -> None:
        self.tree = ast.parse(source)
        self.still_fails = still_fails

    def attempt(self, owner: ast.AST, field: str, value: Any) -> bool:
        old = getattr(owner, field)
        setattr(owner, field, value)
        if self.still_fails(ast.unparse(self.tree) + "\n"):
            return True
        setattr(owner, field, old)
        return False

    def statements(self, owner: ast.AST, field: str) -> None:
        """Drop runs of statements, long ones first, then put blocks in place of what holds them."""
        size = len(getattr(owner, field))
        while size:
            end = len(getattr(owner, field))
            while end > 0:
                block = getattr(owner, field)
                rest = block[: max(end - size, 0)] + block[end:]
                if rest or field == "orelse":
                    self.attempt(owner, field, rest)
                end -= size
            size //= 2
        for index in reversed(range(len(getattr(owner, field)))):
            block = getattr(owner, field)
            if isinstance(block[index], ast.If | ast.For | ast.While | ast.Try | ast.With):
                self.attempt(owner, field, block[:index] + block[index].body + block[index + 1 :])

    def blocks(self, node: ast.AST) -> None:
        for field in ("body", "orelse", "finalbody"):
            if isinstance(getattr(node, field, None), list):
                self.statements(node, field)
        for child in reversed(list(ast.iter_child_nodes(node))):
            if not isinstance(child, ast.expr):
                self.blocks(child)

    def expressions(self, node: ast.AST) -> None:
        """Put an operand in place of its operation."""
        for field, value in ast.iter_fields(node):
            while isinstance(value, ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.IfExp | ast.Compare):
                operands = (child for child in ast.iter_child_nodes(value) if isinstance(child, ast.expr))
                value = next((operand for operand in operands if self.attempt(node, field, operand)), None)
        for child in ast.iter_child_nodes(node):
            self.expressions(child)


def shrink(source: str, still_fails: Callable[[str], bool]) -> str:
    shrinker = Shrinker(source, still_fails)
    shrinker.statements(shrinker.tree, "body")
    shrinker.blocks(shrinker.tree)
    shrinker.expressions(shrinker.tree)
    shrinker.statements(shrinker.tree, "body")
    return ast.unparse(shrinker.tree) + "\n"
