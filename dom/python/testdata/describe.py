"""Read a JSON list of sources in base 64; write what CPython makes of each.

The parser's tests compare their own trees with these descriptions.
"""

import ast
import base64
import json
import sys


def describe(node: object, positions: bool) -> str:
    if not isinstance(node, ast.AST):
        return "item(" + ("" if node is None else f"text={node};") + ")"
    text = type(node).__name__
    if positions and node._attributes:
        text += str([getattr(node, name) for name in node._attributes])
    if isinstance(node, ast.JoinedStr) and sys.version_info < (3, 12):
        positions = False  # they are exact only since PEP 701
    text += "("
    for name, value in ast.iter_fields(node):
        if name == "value" and isinstance(node, (ast.Constant, ast.MatchSingleton)):
            text += f"type={type(value).__name__};value={str(value).encode('utf-8', 'surrogatepass').hex()};"
        elif isinstance(value, (ast.AST, list)):
            children = value if isinstance(value, list) else [value]
            text += "".join(f"{name}={describe(child, positions)};" for child in children)
        elif value:
            text += f"{name}={value};"
    return text + ")"


def outcome(source: bytes) -> str:
    try:
        return describe(ast.parse(source), True)
    except (SyntaxError, ValueError, SystemError):  # 3.11 has a bug that gives the last
        return ""


sys.set_int_max_str_digits(0)
trees = [outcome(base64.b64decode(source)) for source in json.load(sys.stdin)]
json.dump({"minor": sys.version_info.minor, "trees": trees}, sys.stdout)
