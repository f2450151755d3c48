#!/usr/bin/env python3
"""Compare what random programs print compiled with what they print interpreted.

The interpreter that runs this is both the oracle and the target. A seed always
gives the same program. Each one that differs is saved, and --shrink cuts a saved
one down to something that can go into testdata/programs.
"""

from __future__ import annotations

import argparse
import difflib
import itertools
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from generate import TOPICS, program
from shrink import shrink

ORACLE_SECONDS = 2
COMPILED_SECONDS = 10
ORACLE_BYTES = 1 << 30
COMPILED_BYTES = 3 << 30
ADDRESS = re.compile(r" at 0x[0-9a-f]+")


class Unfit(Exception):
    """The program fails or runs away when interpreted, so it shows nothing."""


def execute(folder: Path, seconds: int, memory: int) -> tuple[int, str]:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    done = subprocess.run(
        [sys.executable, "-uBS", "-Wignore", "-c", "import sample"],
        cwd=folder, env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONMALLOC": "debug"}, preexec_fn=limit,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace",
    )  # fmt: skip
    return done.returncode, ADDRESS.sub("", done.stdout)


def write_modules(folder: Path, source: str) -> list[str]:
    """All that stands before a program's import from `library` becomes that module."""
    library, line, rest = source.partition("\nfrom library import ")
    modules = {"library.py": library, "sample.py": line + rest} if line else {"sample.py": source}
    for name, text in modules.items():
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copy(Path(__file__).with_name("observers.py"), folder)
    return list(modules)


def difference(source: str, args: argparse.Namespace) -> str:
    """Return "" if the program behaves the same both ways; else a word for how it does not, and details."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        modules = write_modules(folder, source)
        status, want = execute(folder, ORACLE_SECONDS, ORACLE_BYTES)
        if status != 0 or re.search("MemoryError|RecursionError|Exception ignored", want):
            raise Unfit
        build = [args.pleach, "build", "--python", sys.executable, f"--cflags={args.cflags}", *modules]
        built = subprocess.run(build, cwd=folder, env=os.environ | {"PLEACH_CACHE": args.cache}, capture_output=True, errors="replace")
        if built.returncode != 0:
            return f"unbuilt\n{built.stderr[:1000]}"
        for module in modules:
            (folder / module).unlink()  # so that only the compiled modules can be imported
        status, got = execute(folder, COMPILED_SECONDS, COMPILED_BYTES)
    if status != 0:
        return f"died with status {status}\n{got[-600:]}"
    changes = difflib.unified_diff(want.splitlines(), got.splitlines(), "interpreted", "compiled", n=1, lineterm="")
    return "\n".join(["differs", *(line[:300] for line in itertools.islice(changes, 2, 12))]) if got != want else ""


def search(args: argparse.Namespace) -> int:
    deadline = time.monotonic() + 60 * args.minutes if args.minutes else None
    passed = failed = unfit = 0
    for seed in itertools.count(args.seed) if deadline else range(args.seed, args.seed + args.count):
        if deadline and time.monotonic() > deadline:
            break
        source = program(seed, args.cases, args.without, args.always)
        try:
            report = difference(source, args)
        except Unfit:
            unfit += 1
            continue
        if report:
            failed += 1
            args.save.mkdir(parents=True, exist_ok=True)
            saved = args.save / f"seed_{seed}.py"
            saved.write_text(source, encoding="utf-8")
            print(f"FAIL {saved}: {report}", flush=True)
        else:
            passed += 1
    print(f"{passed} passed, {failed} failed, {unfit} skipped")
    return int(failed > 0 or passed == 0)


def cut_down(args: argparse.Namespace) -> int:
    source = args.shrink.read_text(encoding="utf-8")
    symptom = difference(source, args).partition("\n")[0]
    if not symptom:
        sys.exit(f"{args.shrink} behaves the same compiled")

    def still_fails(candidate: str) -> bool:
        try:
            return difference(candidate, args).partition("\n")[0] == symptom
        except Unfit:
            return False

    smallest = shrink(source, still_fails)
    print(smallest, end="")
    print(difference(smallest, args), file=sys.stderr)
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pleach", required=True, type=os.path.abspath, metavar="BIN")
    add("--seed", type=int, default=0, help="the first seed (default 0)")
    add("--count", type=int, default=10, help="how many seeds to try (default 10)")
    add("--minutes", type=float, help="instead, try seeds for this long")
    add("--cases", type=int, default=8, help="functions in each program (default 8)")
    add("--without", action="append", default=[], choices=TOPICS, help="leave a topic out (repeatable)")
    add("--always", action="append", default=[], choices=TOPICS, help="put a topic in every function (repeatable)")
    add("--cflags", default="", help="for the C compiler; -O0 tries more programs in the time")
    add("--save", type=Path, default=Path("build/fuzz"), metavar="DIR", help="where programs that differ go")
    add("--shrink", type=Path, metavar="FILE", help="print a small program that fails as this one does")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    # The runtime is compiled once, and the programs do not fill the user's cache.
    with tempfile.TemporaryDirectory() as args.cache:
        return cut_down(args) if args.shrink else search(args)


if __name__ == "__main__":
    sys.exit(main())
