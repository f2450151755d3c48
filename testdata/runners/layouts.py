#!/usr/bin/env python3
"""Find the patch releases of CPython that the runtime compiles to the same code for.

Give the include folder of each release. A module that is built for one release of a run that
this prints can run natively on the others; loader/releases.c of the runtime has those runs.
"""

import argparse
import hashlib
import itertools
import re
import subprocess
import tempfile
from pathlib import Path

RUNTIME = Path(__file__).resolve().parents[2] / "pipeline/internal/cruntime/c"


def release_of(include: Path) -> tuple[int, ...]:
    text = (include / "patchlevel.h").read_text()
    return tuple(int(number) for number in re.findall(r"#define PY_(?:MAJOR|MINOR|MICRO)_VERSION\s+(\d+)", text))


def object_digests(include: Path) -> dict[str, bytes]:
    """Compiles each file of the runtime, and one more that has every inline function of its headers."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        cc = ["cc", "-O1", "-w", "-DNDEBUG", f"-I{work}", f"-I{RUNTIME}", f"-I{include}"]
        header = subprocess.check_output([*cc, "-E", RUNTIME / "pleach.h"], text=True)
        inline = sorted(set(re.findall(r"^static inline [^=;{]*?\b(pl_\w+)\(", header, re.MULTILINE)))
        (work / "inline.c").write_text(f"void *all[] = {{{', '.join(inline)}}};\n")
        subprocess.check_call([*cc, "-c", RUNTIME / "pleach.h", "-o", work / "pleach.h.gch"])
        digests = {}
        for source in [work / "inline.c", *sorted(RUNTIME.glob("*/*.c"))]:
            if source.name != "releases.c":
                subprocess.check_call([*cc, "-include", "pleach.h", "-c", source, "-o", "made.o"], cwd=work)
                name = source.name if source.parent == work else str(source.relative_to(RUNTIME))
                digests[name] = hashlib.sha256((work / "made.o").read_bytes()).digest()
        return digests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("includes", type=Path, nargs="+")
    measured = ((release_of(include), object_digests(include)) for include in sorted(parser.parse_args().includes, key=release_of))
    before: dict[str, bytes] = {}
    for digests, run in itertools.groupby(measured, key=lambda pair: pair[1]):
        releases = [".".join(map(str, release)) for release, _ in run]
        changed = [name for name in digests if before.get(name, digests[name]) != digests[name]]
        print(f"{releases[0]} to {releases[-1]}; {len(changed)} files changed: {' '.join(changed[:6])}", flush=True)
        before = digests


if __name__ == "__main__":
    main()
