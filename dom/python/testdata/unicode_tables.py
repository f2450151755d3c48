"""Write the parser's Unicode tables into the current folder.

Run it in dom/python with the newest CPython that the parser follows. The data
is the Unicode Character Database's, (c) Unicode, Inc., under the Unicode License.
"""

import ctypes
import gzip
import itertools
import sys
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

CODES = range(sys.maxunicode + 1)
ALIASES = range(0xF0000, 0xF0200)  # private code points under which CPython files them


def bounds(member: Callable[[str], bool]) -> str:
    runs = itertools.groupby(CODES, lambda code: member(chr(code)))
    return " ".join(f"{next(run):X}" for _, run in itertools.islice(runs, 1, None))


def aliases() -> Iterator[str]:
    """Only the C interface of unicodedata lists these."""
    load = ctypes.pythonapi.PyCapsule_Import
    load.restype = ctypes.POINTER(ctypes.c_void_p)
    signature = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_int, ctypes.c_int)
    get_name = signature(load(b"unicodedata._ucnhash_CAPI", 0)[0])
    name = ctypes.create_string_buffer(256)
    for code in ALIASES:
        if get_name(code, name, len(name), 1):
            yield name.value.decode()


def names() -> Iterator[str]:
    def stem(code: int) -> str:
        name = unicodedata.name(chr(code), "")
        return name.removesuffix(f"{code:04X}") if name.endswith(f"-{code:04X}") else name

    for name, run in itertools.groupby(CODES, stem):
        codes = list(run)
        if name.endswith("-") and name != unicodedata.name(chr(codes[0])):
            yield f"{codes[0]:X}-{codes[-1]:X} {name}\n"
        elif name and not name.startswith("HANGUL SYLLABLE "):
            yield f"{codes[0]:X} {name}\n"
    for alias in aliases():
        yield f"{ord(unicodedata.lookup(alias)):X} {alias}\n"


Path("unicode_names.txt.gz").write_bytes(gzip.compress("".join(names()).encode(), mtime=0))
Path("unicode_identifiers.txt").write_text(f"{bounds(str.isidentifier)}\n{bounds(lambda c: f'a{c}'.isidentifier())}\n")
