"""Say how CPython scopes each of a JSON list of sources, or which error it finds after parsing."""

from __future__ import annotations
import __future__

import ast
import json
import symtable
import sys
from collections.abc import Iterator
from types import CodeType

FUNCTION, GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x1, 0x20, 0x80, 0x200


def is_spelt(name: str) -> bool:
    """Tell the program's variables from those that the compiler makes for itself."""
    return not name.startswith(".") and name not in ("format", "__classdict__", "__conditional_annotations__")


def codes(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        # Annotations that are kept as text have no scope.
        if isinstance(inner, CodeType) and not (inner.co_name == "__annotate__" and inner.co_flags & __future__.annotations.compiler_flag):
            # The qualified name of an __annotate__ function is not that of its code.
            name = inner.co_name if inner.co_name == "__annotate__" else inner.co_qualname
            suspends = bool(inner.co_flags & (GENERATOR | ASYNC_GENERATOR)), bool(inner.co_flags & (COROUTINE | ASYNC_GENERATOR))
            variables = inner.co_varnames if inner.co_flags & FUNCTION else ()
            names = (" ".join(filter(is_spelt, names)) for names in (variables, sorted(inner.co_cellvars), inner.co_freevars))
            yield "{} generator={} coroutine={} variables=[{}] cells=[{}] free=[{}]".format(name, *map(json.dumps, suspends), *names)
            yield from codes(inner)


def symbols(table: symtable.SymbolTable) -> Iterator[str]:
    if isinstance(table, symtable.Function):
        for symbol in table.get_symbols():
            if symbol.is_referenced() or symbol.is_assigned() or symbol.is_parameter():
                binding = "free" if symbol.is_free() else "local" if symbol.get_name() in table.get_locals() else "global"
                yield f"{table.get_name()}:{table.get_lineno()} {symbol.get_name()} {binding}"
    for child in table.get_children():
        yield from symbols(child)


def describe(source: str) -> dict[str, object]:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):
        return {"Unparsed": True}
    try:
        code = compile(source, "module.py", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"Error": f"{error.lineno}: {error.msg}"}
    return {"Codes": list(codes(code)), "Symbols": list(symbols(symtable.symtable(source, "module.py", "exec")))}


json.dump({"Minor": sys.version_info.minor, "Modules": [describe(source) for source in json.load(sys.stdin)]}, sys.stdout)
