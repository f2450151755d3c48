"""Compile the module on standard input, and describe its code objects as JSON.

Usage: compile.py source|tree. The Go package beside this file reads the answer.

The code for one optimisation level is a marshalled pair (codes, bodies). `codes` has each code
object by its index, or None if that level has none. `bodies` has a triple for each body with hooks:
its index, its code, and for each hook the pair of a constant's place and the index that it serves.
"""

import _ast as ast
import binascii
import marshal
import sys
from _json import encode_basestring_ascii
from opcode import opmap, opname

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any

    Key = tuple[str, tuple[int, ...]]

Code = type((lambda: 0).__code__)
IS_FUNCTION = 1  # in co_flags
MODULE_KEY = ("<module>", (0, 0, 0, 0))
LOAD_CONST, EXTENDED_ARG, RESUME, CACHE = (opmap[name] for name in ("LOAD_CONST", "EXTENDED_ARG", "RESUME", "CACHE"))

# Where instructions share a span, a frame points at one that can run other code, as it does when interpreted.
QUIET_STARTS = ("CACHE", "COPY", "END_", "EXTENDED", "JUMP", "KW_", "LOAD_CONST", "LOAD_SMALL", "NOP", "NOT_", "POP_TOP", "PRECALL", "PUSH", "RETURN", "SWAP")
IS_QUIET = [name.startswith(QUIET_STARTS) for name in opname]


def constant(kind: str, *texts: str) -> object:
    makers: dict[str, Callable[..., object]] = {
        "None": lambda: None,
        "ellipsis": lambda: ...,
        "bool": lambda text: text == "true",
        "int": lambda text: int(text, 16),
        "float": float.fromhex,
        "complex": lambda *parts: complex(*map(float.fromhex, parts)),
        "bytes": bytes.fromhex,
        "str": lambda text: bytes.fromhex(text).decode("utf-8", "surrogatepass"),
    }
    return makers[kind](*texts)


def build_tree(text: str) -> "Any":
    import json

    nodes: list[Any] = []
    for record in json.loads(text):
        fields = record.get("Scalars", {})
        if not hasattr(ast, record["Kind"]):  # an item of a list of strings, or a missing entry
            nodes.append(next(iter(fields.values()), None))
            continue
        fields.update((name, nodes[index]) for name, index in record.get("Children", {}).items())
        fields.update((name, [nodes[index] for index in indices]) for name, indices in record.get("Lists", {}).items())
        if "Constant" in record:
            fields["value"] = constant(*record["Constant"])
        if "str" in fields:  # the text of an interpolation, which may look like a number
            fields["str"] = str(fields["str"])
        kind = getattr(ast, record["Kind"])
        place = zip(("lineno", "end_lineno", "col_offset", "end_col_offset"), record.get("Span", ()))
        nodes.append(kind(**{name: value for name, value in fields.items() if name in kind._fields}, **dict(place)))
    return nodes[-1]


def span_of(position: "tuple[int | None, ...]") -> tuple[int, ...]:
    return tuple(part or 0 for part in position)


def children(code: "CodeType") -> "Iterator[tuple[Key, int, CodeType]]":
    """Yields the key of each code object that another loads, its place among the constants, and itself."""
    if not any(isinstance(value, Code) for value in code.co_consts):
        return
    instructions, argument, seen = code.co_code, 0, set()
    for operation, low, position in zip(instructions[::2], instructions[1::2], code.co_positions()):
        argument = argument << 8 | low
        if operation == LOAD_CONST and isinstance(child := code.co_consts[argument], Code) and argument not in seen:
            seen.add(argument)
            # A module's own annotations may be loaded at the span of a definition that has some too.
            is_own = child.co_name == "__annotate__" and "__conditional_annotations__" in child.co_names
            yield (child.co_name, MODULE_KEY[1] if is_own else span_of(position)), argument, child
        if operation != EXTENDED_ARG:
            argument = 0


def all_codes(module: "CodeType") -> "dict[Key, CodeType]":
    found: dict[Key, CodeType] = {MODULE_KEY: module}
    pending = [module]
    for code in pending:
        for key, _, child in children(code):
            if found.setdefault(key, child) is child:
                pending.append(child)
    return found


def add_hooks(tree: "Any", mark: bytes) -> "dict[bytes, Key]":
    """Puts a hook on each definition that an interpreted body makes, and returns what each serves."""
    hooks: dict[bytes, Key] = {}

    def hook(node: "Any") -> "Any":
        name = mark + b"%d" % len(hooks)
        hooks[name] = getattr(node, "name", "<lambda>"), (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
        return ast.Constant(name, **place(node))

    def place(node: "Any") -> "dict[str, Any]":
        return {name: getattr(node, name) for name in node._attributes}

    def hooked(node: "Any") -> "Any":
        return ast.Call(hook(node), [node], [], **place(node)) if isinstance(node, ast.Lambda) else node

    pending: list[tuple[Any, bool]] = [(tree, True)]
    while pending:
        node, is_interpreted = pending.pop()
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        for field in node._fields:
            # Annotations may be kept as text, and the others are evaluated in scopes that get no hooks.
            if field in ("annotation", "returns", "type_params") or type(node).__name__ in ("GeneratorExp", "TypeAlias"):
                continue
            inside = is_interpreted
            if field == "body" and (is_function or isinstance(node, ast.ClassDef)):
                inside = not is_function
            value = getattr(node, field, None)
            # In a native body, only a statement can lead to a class.
            wanted = ast.AST if inside else (ast.stmt, ast.excepthandler, ast.match_case)
            pending += [(part, inside) for part in (value if isinstance(value, list) else [value]) if isinstance(part, wanted)]
            if inside and value is not None:
                setattr(node, field, [hooked(part) for part in value] if isinstance(value, list) else hooked(value))
        if is_interpreted and hasattr(node, "decorator_list"):
            node.decorator_list.append(hook(node))
    return hooks


def is_body(code: "CodeType") -> bool:
    """Whether some code runs as a part of a definition, and so is interpreted if that is."""
    return not code.co_flags & IS_FUNCTION or code.co_name.startswith(("<generic parameters", "<listcomp", "<setcomp", "<dictcomp"))


def marshal_level(plain: "dict[Key, CodeType]", hooked: "CodeType", hooks: "dict[bytes, Key]", indices: "dict[Key, int]") -> bytes:
    bodies = []

    def finish(key: "Key", code: "CodeType") -> "CodeType":
        constants = list(code.co_consts)
        for child_key, at, child in children(code):
            constants[at] = finish(child_key, child)
        if key not in plain or not is_body(code):
            return plain.get(key, code)
        places = tuple((at, indices.get(hooks[value], -1)) for at, value in enumerate(constants) if isinstance(value, bytes) and value in hooks)
        code = code.replace(co_consts=tuple(constants))
        if code == plain[key]:
            return plain[key]
        bodies.append((indices[key], code, places))
        return code

    finish(MODULE_KEY, hooked)
    return marshal.dumps((tuple(plain.get(key) for key in indices), tuple(bodies)))


def describe(key: "Key", code: "CodeType", is_hooked: bool) -> str:
    operations = code.co_code[::2]
    start = operations.index(RESUME)
    places: dict[Any, int] = {}
    for index, position in enumerate(code.co_positions()):
        operation = operations[index]
        if operation != CACHE and index >= start and position[0]:
            known = places.setdefault(position, index)
            if IS_QUIET[operations[known]] and not IS_QUIET[operation]:
                places[position] = index

    def names(texts: tuple[str, ...]) -> str:
        return "[" + ",".join(map(encode_basestring_ascii, texts)) + "]"

    return (
        f'{{"Name":{encode_basestring_ascii(key[0])},"Definition":{list(key[1])},"Hooked":{str(is_hooked).lower()},"Start":{start},'
        f'"VarNames":{names(code.co_varnames)},"CellVars":{names(code.co_cellvars)},"FreeVars":{names(code.co_freevars)},'
        f'"Places":{sorted([*span_of(position), index] for position, index in places.items())}}}'
    )


def answer(form: str, data: bytes) -> str:
    text = data.decode("utf-8", "surrogatepass")

    def compiled(source: "Any", level: int, flags: int = 0) -> "Any":
        return compile(source, "", "exec", flags, dont_inherit=True, optimize=level)

    tree = build_tree(text) if form == "tree" else compiled(text, 0, ast.PyCF_ONLY_AST)
    # A level differs from the one before only if the module has what it removes.
    removed = [("",), ("assert", "Assert", "__debug__"), ('"', "'")]
    levels = [level for level, words in enumerate(removed) if any(word in text for word in words)]
    plain = [all_codes(compiled(tree, level)) for level in levels]
    hooks = add_hooks(tree, b"hook %d " % binascii.crc32(data))
    indices = {key: index for index, key in enumerate(plain[0])}
    marshalled, last = ['""'] * len(removed), None
    for level, codes in zip(levels, plain):
        if codes[MODULE_KEY] != last:
            blob = marshal_level(codes, compiled(tree, level), hooks, indices)
            marshalled[level], last = '"' + binascii.b2a_base64(blob, newline=False).decode() + '"', codes[MODULE_KEY]
    served = set(hooks.values())
    described = [describe(key, code, key in served) for key, code in plain[0].items()]
    return f'{{"Levels":[{",".join(marshalled)}],"Codes":[{",".join(described)}]}}'


def refusal(line: int | None, column: int | None, message: str) -> str:
    return f'{{"Refusal":{{"Line":{line or 1},"Col":{column or 1},"Message":{encode_basestring_ascii(message)}}}}}'


# The conversion of a tree to objects and back takes more levels than compiling its source does.
sys.setrecursionlimit(5000)
try:
    print(answer(sys.argv[1], sys.stdin.buffer.read()))
except SyntaxError as error:
    print(refusal(error.lineno, error.offset, error.msg))
except (RecursionError, MemoryError):
    print(refusal(1, 1, "the module is nested too deeply for Python to compile"))
