"""Check the stack depths that probes.py works out against the compiler's own, on modules of the standard library.

The recorder reads the frame at those depths, so a wrong one could crash the program that is profiled.
"""

import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "recorder"))
probes: Any = importlib.import_module("probes")

# The standard library has little of the newest syntax.
SAMPLE = """
async def f(a, *b, **c):
    async with a as x, b:
        async for y in x:
            try:
                yield [z async for z in await y if z]
            except* ValueError as group:
                del group
    match c:
        case {"k": [1, *rest], **others} | [rest, others] | f(rest, k=others) if rest < others < 3:
            return
"""


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


checked = 0
specs = map(importlib.util.find_spec, sys.argv[1:])
for text in [SAMPLE.encode(), *(Path(str(spec and spec.origin)).read_bytes() for spec in specs)]:
    for code in codes(compile(text, "", "exec")):
        instructions = probes.decode(code)
        depths = probes.stack_depths(code, instructions, probes.plan(code, "", "")[1])
        returns = {depths[index] for index, (operation, _, _) in instructions.items() if probes.NAMES[operation] == "RETURN_VALUE" and index in depths}
        assert depths and returns <= {1}, (code.co_qualname, returns)
        checked += 1
print(checked)
