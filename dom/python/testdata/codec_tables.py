"""Prints, as JSON, what each codec named on the command line is called and decodes."""

import contextlib
import encodings.aliases
import itertools
import json
import sys
from collections.abc import Iterator

HIGH, ANY, DIGITS = range(0x80, 0x100), range(0x100), range(0x30, 0x3A)


def candidates(name: str) -> Iterator[tuple[int, ...]]:
    yield from itertools.product(HIGH)
    yield from itertools.product(HIGH, ANY)
    if name == "euc_jp":
        yield from itertools.product([0x8F], HIGH, HIGH)
    if name == "gb18030":
        yield from itertools.product([*range(0x81, 0x86), 0x90, 0xE3], DIGITS, HIGH, DIGITS)


def characters(name: str) -> dict[str, int]:
    """Maps each code, in hexadecimal, to its character."""
    table = {}
    for code in map(bytes, candidates(name)):
        if code[:1].hex() not in table:
            with contextlib.suppress(UnicodeDecodeError):
                if len(text := code.decode(name)) == 1:
                    table[code.hex()] = ord(text)
    return table


def describe(name: str) -> dict[str, object]:
    aliases = [alias.lower() for alias, of in encodings.aliases.aliases.items() if of == name]
    table = {} if name == "utf_8" else characters(name)
    return {"names": [name, *sorted(aliases)], "characters": table}


json.dump({name: describe(name) for name in sys.argv[1:]}, sys.stdout)
