"""Finds modules for the test of what a rewrite guarantees, and judges the results with CPython's own tools.

It reads a question as JSON and prints the answer: `sample` or `judge`, as the first argument says.
"""

from __future__ import annotations

import ast
import builtins
import collections
import io
import json
import random
import re
import symtable
import sys
import sysconfig
import tokenize
from collections.abc import Iterator
from pathlib import Path

MARK = re.compile(r"\bX(\d+)\b")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# The pragmas that the standard library has, which go with their code.
PRAGMA = re.compile(r"#\s*(noqa|type:|pragma:|pylint:|nosec|fmt: skip)", re.IGNORECASE)


def tokens(source: str) -> list[tokenize.TokenInfo]:
    return list(tokenize.generate_tokens(io.StringIO(source).readline))


def sample(seed: int, count: int, most_bytes: int) -> list[dict[str, str]]:
    """Return modules of the standard library, with a numbered noqa on some lines."""
    chance = random.Random(seed)
    library = Path(sysconfig.get_path("stdlib"))
    paths = sorted(p for pattern in ("*.py", "asyncio/*.py", "email/*.py", "unittest/*.py") for p in library.glob(pattern))
    modules = []
    for path in chance.sample([p for p in paths if 2000 < p.stat().st_size <= most_bytes], count):
        with tokenize.open(path) as file:
            source = file.read()
        lines, found = source.split("\n"), tokens(source)
        for before, token in zip(found, found[1:]):
            ends_code = token.type in (tokenize.NEWLINE, tokenize.NL) and before.type not in (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE)
            if ends_code and before.end[0] == token.start[0] and chance.random() < 0.15:
                lines[token.start[0] - 1] += f"  # noqa: X{token.start[0]}"
        modules.append({"Name": path.name, "Source": "\n".join(lines)})
    return modules


def prose(source: str) -> Iterator[tuple[int, str]]:
    for token in tokens(source):
        if token.type == tokenize.COMMENT and (text := PRAGMA.split(token.string)[0].strip()):
            yield token.start[0], text


def definitions(tree: ast.Module) -> list[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
    return [node for node in ast.walk(tree) if isinstance(node, DEFINITIONS)]


def lost_comments(old: str, new: str) -> Iterator[str]:
    """A comment may be lost only from inside a definition that is gone."""
    before = definitions(ast.parse(old))
    gone = collections.Counter(d.name for d in before) - collections.Counter(d.name for d in definitions(ast.parse(new)))
    lines, excused = old.split("\n"), set[int]()
    for definition in before:
        if definition.name in gone:
            end = definition.end_lineno or 0
            while end < len(lines) and lines[end].strip()[:1] in ("", "#"):
                end += 1
            excused.update(range(min(node.lineno for node in [definition, *definition.decorator_list]), end + 1))
    kept = "\n".join(token.string for token in tokens(new) if token.type == tokenize.COMMENT)
    for text, count in collections.Counter(text for line, text in prose(old) if line not in excused).items():
        if kept.count(text) < count:
            yield f"lost the comment {text}"


def stray_pragmas(old: str, new: str) -> Iterator[str]:
    """A name that stands once in the module must be covered by the same numbered noqa as before, and no noqa may be alone."""

    def coverage(source: str) -> Iterator[tuple[str, set[str]]]:
        names: list[str] = []
        marks: set[str] = set()
        for token in tokens(source):
            if token.type == tokenize.NAME:
                names.append(token.string)
            elif token.type == tokenize.COMMENT and "noqa" in token.string:
                marks = set(MARK.findall(token.string))
            elif token.type in (tokenize.NEWLINE, tokenize.NL):
                yield from ((name, marks) for name in names)
                names, marks = [], set()

    before = list(coverage(old))
    counts = collections.Counter(name for name, _ in before)
    # The rules' own names and keywords are all shorter, or have no underscore.
    wanted = {name: marks for name, marks in before if counts[name] == 1 and "_" in name.strip("_") and name != "length_hint"}
    for name, marks in coverage(new):
        if not wanted.get(name, set()) <= marks:
            yield f"{name} is no longer covered by X{wanted[name]}"
    yield from (f"a pragma is alone: {line}" for line in new.split("\n") if line.strip().startswith("# noqa: X"))


def moved_docstrings(old: str, new: str) -> Iterator[str]:
    def docstrings(source: str) -> list[tuple[str, str | None]]:
        tree = ast.parse(source)
        return [("", ast.get_docstring(tree, clean=False))] + [(d.name, ast.get_docstring(d, clean=False)) for d in definitions(tree)]

    before, after = docstrings(old), docstrings(new)
    strings = {node.value.value for node in ast.walk(ast.parse(new)) if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)}
    texts = collections.Counter(text for _, text in before)
    for name, text in after:
        if text is not None and (name, text) not in before:
            yield f"{name} has gained the docstring {text[:40]!r}"
    for name, text in before:
        if text is not None and text in strings and texts[text] == 1 and (name, text) not in after:
            yield f"{name} has lost its docstring"


def global_reads(table: symtable.SymbolTable) -> set[str]:
    reads = {s.get_name() for s in table.get_symbols() if s.is_referenced() and (s.is_global() or table.get_type() != "function")}
    return reads.union(*(global_reads(child) for child in table.get_children()))


def wrong_imports(old: str, new: str) -> Iterator[str]:
    def survey(source: str) -> tuple[set[str], set[str]]:
        table = symtable.symtable(source, "module", "exec")
        return {s.get_name() for s in table.get_symbols() if s.is_imported()}, global_reads(table)

    (imported_before, read_before), (imported, read) = survey(old), survey(new)
    statements = [node for node in ast.parse(new).body if isinstance(node, (ast.Import, ast.ImportFrom))]
    for name in (imported_before - imported) & read - set(dir(builtins)):
        # A rule may also have deleted the block that held an import, or made it a function.
        if any(name == (alias.asname or alias.name) for node in ast.parse(old).body if isinstance(node, (ast.Import, ast.ImportFrom)) for alias in node.names):
            if len(re.findall(rf"^\s+(?:from \S+ )?import\b[^#]*?\b{name}\b", new, re.MULTILINE)) == 0:
                yield f"{name} is used, but no longer imported"
    for name in imported - read:
        only_there = len(re.findall(rf"\b{name}\b", new)) == 1
        for node in statements:
            marked = "noqa" in "".join(new.split("\n")[node.lineno - 1 : node.end_lineno])
            freed = name in read_before or name not in imported_before
            if only_there and freed and not marked and any(name == (alias.asname or alias.name) for alias in node.names):
                yield f"{name} is imported, but no longer used"


def compiles(source: str) -> bool:
    try:
        compile(source, "module", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True


def judge(old: str, new: str, refused: bool) -> list[str]:
    """Return what is wrong with a result, or with refusing it because it does not compile."""
    if refused:
        return ["it was refused, but compiles"] if compiles(new) else []
    if not compiles(new):
        return ["it does not compile"]
    return [fault for check in (lost_comments, stray_pragmas, moved_docstrings, wrong_imports) for fault in check(old, new)]


def main() -> None:
    question = json.load(sys.stdin)
    if sys.argv[1] == "sample":
        json.dump(sample(question["Seed"], question["Count"], question["MostBytes"]), sys.stdout)
    else:
        json.dump([judge(case["Old"], case["New"], case["Refused"]) for case in question], sys.stdout)


if __name__ == "__main__":
    main()
